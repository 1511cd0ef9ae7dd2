package dev.tailrace.connect.internal.offset;

import dev.tailrace.TailraceException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of Connect's offsets. A partition has a single field, since Connect compares partitions as serialised text.
 *
 * @param offset null to remove the entry
 */
public record OffsetEntry(
        Map<String, String> partition, @Nullable Map<String, ?> offset) {
    static final String FIELD = "tailrace";
    static final long VERSION = 1;

    static Map<String, String> partition(String path) {
        return Map.of(FIELD, path);
    }

    static void requireVersion(Map<String, ?> offset) {
        long version = number(offset, "version");
        if (version != VERSION) {
            throw new TailraceException("The connector's offsets have format version " + version
                    + ", and this release reads version " + VERSION + ".\nFix: upgrade the plugin.");
        }
    }

    static long number(Map<String, ?> offset, String field) {
        if (offset.get(field) instanceof Number number) {
            return number.longValue();
        }
        throw damaged("one lacks the number " + field);
    }

    static String text(Map<String, ?> offset, String field) {
        if (offset.get(field) instanceof String text) {
            return text;
        }
        throw damaged("one lacks the text " + field);
    }

    static TailraceException damaged(String how) {
        return new TailraceException("The connector's offsets are damaged: " + how
                + ".\nFix: stop the connector, and restore its offsets as GET /connectors/NAME/offsets gave them."
                + " Or DELETE them, which reads every table again.");
    }
}
