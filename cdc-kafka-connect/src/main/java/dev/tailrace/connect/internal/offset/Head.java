package dev.tailrace.connect.internal.offset;

import dev.tailrace.internal.checkpoint.CheckpointDelta;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The offset that a share's records carry: where it stands once Kafka has them.
 *
 * @param run rises with each start of the share's task
 * @param owner tells apart two starts that took the same number
 * @param sequence rises with each head of a run
 * @param resnapshot the last {@code resnapshot.id} that the checkpoint shows
 * @param spare other bases that may be stored, for the next run to remove
 * @param checkpoint packed, and only its difference from the base if there is one
 */
record Head(
        long run,
        String owner,
        long sequence,
        String resnapshot,
        @Nullable Base base,
        List<Base> spare,
        String checkpoint) {
    /** Runs take turns among so many partitions, so that a zombie's late offset cannot replace its successor's. */
    private static final int COPIES = 3;

    static Map<String, String> partition(Plan plan, int share, long run) {
        return OffsetEntry.partition("head/" + plan.id() + "/" + share + "/" + run % COPIES);
    }

    static List<Map<String, String>> partitions(Plan plan, int share) {
        return IntStream.range(0, COPIES)
                .mapToObj(copy -> partition(plan, share, copy))
                .toList();
    }

    static List<Head> allIn(Map<Map<String, String>, Map<String, Object>> stored, Plan plan, int share) {
        return partitions(plan, share).stream()
                .map(stored::get)
                .filter(Objects::nonNull)
                .map(Head::parse)
                .toList();
    }

    static Head parse(Map<String, ?> offset) {
        OffsetEntry.requireVersion(offset);
        Base base = offset.get("base") == null
                ? null
                : Base.stored(OffsetEntry.text(offset, "base"), OffsetEntry.number(offset, "pieces"));
        return new Head(
                OffsetEntry.number(offset, "run"),
                OffsetEntry.text(offset, "owner"),
                OffsetEntry.number(offset, "sequence"),
                OffsetEntry.text(offset, "resnapshot"),
                base,
                offset.get("spare") == null ? List.of() : Base.parseAll(OffsetEntry.text(offset, "spare")),
                OffsetEntry.text(offset, "checkpoint"));
    }

    Map<String, ?> offset() {
        Map<String, Object> offset = new LinkedHashMap<>();
        offset.put("version", OffsetEntry.VERSION);
        offset.put("run", run);
        offset.put("owner", owner);
        offset.put("sequence", sequence);
        offset.put("resnapshot", resnapshot);
        if (base != null) {
            offset.put("base", base.series());
            offset.put("pieces", base.pieces());
        }
        if (!spare.isEmpty()) {
            offset.put("spare", Base.formatAll(spare));
        }
        offset.put("checkpoint", checkpoint);
        return Collections.unmodifiableMap(offset);
    }

    /** Its progress is right even without the base's tables. */
    PipelineState over(@Nullable PipelineState baseState) {
        return CheckpointDelta.apply(Packing.unpack(checkpoint), baseState);
    }
}
