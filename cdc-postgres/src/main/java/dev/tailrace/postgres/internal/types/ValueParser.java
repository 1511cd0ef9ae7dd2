package dev.tailrace.postgres.internal.types;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Turns PostgreSQL's text for one type, under our pinned settings, into the Java value. Parsers keep no state. */
@FunctionalInterface
public interface ValueParser {
    /** Parses UTF-8 from {@code start} up to {@code end}. */
    Object parse(byte[] text, int start, int end);

    default Object parse(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return parse(bytes, 0, bytes.length);
    }
}
