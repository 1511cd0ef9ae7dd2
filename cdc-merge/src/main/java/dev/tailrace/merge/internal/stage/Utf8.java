package dev.tailrace.merge.internal.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Encodes large text in pieces. {@link String#getBytes} first takes three bytes for each character, and then a copy. */
public final class Utf8 {
    /** Shorter text is not worth the care. */
    private static final int LARGE_CHARS = 1 << 16;

    private Utf8() {}

    public static boolean isLarge(@Nullable Object value) {
        return value instanceof String text && text.length() > LARGE_CHARS;
    }

    public static long length(String text) {
        long length = 0;
        for (byte[] piece : pieces(text)) {
            length += piece.length;
        }
        return length;
    }

    public static byte[] of(String text) {
        if (!isLarge(text)) {
            return text.getBytes(UTF_8);
        }
        ByteBuffer all = ByteBuffer.allocate(Math.toIntExact(length(text)));
        pieces(text).forEach(all::put);
        return all.array();
    }

    public static Iterable<byte[]> pieces(String text) {
        return pieces(text, LARGE_CHARS);
    }

    /** Each is made when it is asked for, from about so many characters. */
    public static Iterable<byte[]> pieces(String text, int chars) {
        return () -> new Iterator<>() {
            private int from;

            @Override
            public boolean hasNext() {
                return from < text.length();
            }

            @Override
            public byte[] next() {
                int to = from + Math.min(chars, text.length() - from);
                if (to < text.length() && Character.isHighSurrogate(text.charAt(to - 1))) {
                    to++;
                }
                byte[] piece = text.substring(from, to).getBytes(UTF_8);
                from = to;
                return piece;
            }
        };
    }
}
