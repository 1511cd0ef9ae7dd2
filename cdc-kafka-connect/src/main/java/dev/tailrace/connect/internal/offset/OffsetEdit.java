package dev.tailrace.connect.internal.offset;

import dev.tailrace.TailraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Judges a request of Connect's offsets API. It may remove all offsets, or restore ones that were stored before. */
public final class OffsetEdit {
    private OffsetEdit() {}

    /** Returns the plans that the request removes, and throws if it would leave offsets that cannot be gone on from. */
    public static List<Plan> removedPlans(Map<Map<String, ?>, Map<String, ?>> request) {
        List<Plan> removed = new ArrayList<>();
        request.forEach((partition, offset) -> {
            String path =
                    partition != null && partition.size() == 1 && partition.get(OffsetEntry.FIELD) instanceof String own
                            ? own
                            : "";
            if (offset != null) {
                check(path, offset);
            } else if (request.containsKey(Plan.PARTITION) && request.get(Plan.PARTITION) == null) {
                Plan.ofMark(path).ifPresent(removed::add);
            } else if (path.startsWith("head/") || path.startsWith("piece/")) {
                throw new TailraceException(
                        "A part of the offsets cannot be removed, since the log before them is gone."
                                + "\nFix: DELETE all of them, or set resnapshot.id to read tables again.");
            }
        });
        return removed;
    }

    private static void check(String path, Map<String, ?> offset) {
        if (path.equals("plan")) {
            Plan.parse(offset);
        } else if (path.startsWith("head/")) {
            Head.parse(offset).over(null);
        } else if (path.startsWith("piece/")) {
            OffsetEntry.requireVersion(offset);
            OffsetEntry.text(offset, "data");
        } else if (Plan.ofMark(path).isEmpty()) {
            throw new TailraceException("The request has a partition that is not Tailrace's."
                    + "\nFix: give offsets as GET /connectors/NAME/offsets printed them. To begin at a place in the"
                    + " log, DELETE the offsets and set start.at or from.debezium.");
        }
    }
}
