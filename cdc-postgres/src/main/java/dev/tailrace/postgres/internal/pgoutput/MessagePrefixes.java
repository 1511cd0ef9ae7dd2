package dev.tailrace.postgres.internal.pgoutput;

import dev.tailrace.ResumePoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Which logical messages are wanted: those with one of these prefixes. One that ends in a star is only the beginning. */
public record MessagePrefixes(List<String> prefixes) {
    public static final MessagePrefixes NONE = new MessagePrefixes(List.of());

    private static final String KEY = "messages";

    public MessagePrefixes {
        prefixes = List.copyOf(prefixes);
    }

    /** Those of the pipeline that saved the point, for a status that was not told them. */
    public static MessagePrefixes of(ResumePoint saved) {
        return new MessagePrefixes(saved.data().getOrDefault(KEY, "").lines().toList());
    }

    public void putIn(Map<String, String> resumeData) {
        if (!isEmpty()) {
            resumeData.put(KEY, String.join("\n", prefixes));
        }
    }

    public MessagePrefixes plus(String typed) {
        String prefix = typed.strip();
        int star = prefix.indexOf('*');
        if (prefix.isEmpty()
                || prefix.equals(".*") // a regular expression, which here would match next to nothing
                || prefix.lines().count() > 1
                || (star >= 0 && star < prefix.length() - 1)) {
            throw new IllegalArgumentException("'" + prefix + "' is no message prefix."
                    + "\nFix: write one such as orders, or a beginning such as orders.*, or * for all.");
        }
        List<String> more = new ArrayList<>(prefixes);
        more.add(prefix);
        return new MessagePrefixes(more);
    }

    public boolean isEmpty() {
        return prefixes.isEmpty();
    }

    /** Never true of the empty messages with which Tailrace and its testkit flush the log. */
    public boolean wants(String prefix, int contentBytes) {
        if (contentBytes == 0 && (prefix.equals("tailrace") || prefix.equals("tailrace-testkit"))) {
            return false;
        }
        return matches(prefix);
    }

    /** Those of the earlier prefixes that have messages which these leave out. */
    public List<String> droppedFrom(MessagePrefixes earlier) {
        return earlier.prefixes.stream().filter(prefix -> !matches(prefix)).toList();
    }

    private boolean matches(String prefix) {
        for (String wanted : prefixes) {
            if (wanted.endsWith("*")
                    ? prefix.regionMatches(0, wanted, 0, wanted.length() - 1)
                    : prefix.equals(wanted)) {
                return true;
            }
        }
        return false;
    }
}
