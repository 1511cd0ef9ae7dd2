package dev.tailrace.mysql.internal.charset;

/** A collation and its character set, in which one character takes at most {@code longest} bytes. */
public record Collation(String name, String charset, int longest) {
    public static final Collation BINARY = new Collation("binary", "binary", 1);

    public boolean isBinary() {
        return equals(BINARY);
    }
}
