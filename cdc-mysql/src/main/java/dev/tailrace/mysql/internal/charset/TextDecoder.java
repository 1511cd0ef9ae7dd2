package dev.tailrace.mysql.internal.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.mysql.internal.bytes.Cursor;
import dev.tailrace.mysql.internal.bytes.UndecodableException;

/** Turns the bytes of one character set into text. */
@FunctionalInterface
public interface TextDecoder {
    /** Throws {@link UndecodableException} if some bytes stand for no character */
    String decode(byte[] data, int from, int length);

    default String decode(Cursor in, int length) {
        return decode(in.data(), in.take(length), length);
    }

    /** For SQL, whose binary literals may hold any bytes. What does not convert becomes U+FFFD. */
    default String decodeLeniently(byte[] data, int from, int length) {
        return new String(data, from, length, UTF_8);
    }
}
