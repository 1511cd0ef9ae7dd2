package dev.tailrace.connect.internal.limit;

/** The most bytes that a record may have, the setting that says so, and the words that follow "Fix:". */
public record Limit(long bytes, String setting, String remedy) {
    public static final Limit NONE = new Limit(Long.MAX_VALUE, "", "");
}
