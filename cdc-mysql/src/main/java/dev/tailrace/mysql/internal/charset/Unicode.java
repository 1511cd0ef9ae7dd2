package dev.tailrace.mysql.internal.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.mysql.internal.bytes.Cursor;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The Unicode encodings. A leading byte order mark is data in all of them. */
public final class Unicode {
    private Unicode() {}

    static @Nullable TextDecoder decoder(String charset) {
        return switch (charset) {
            case "utf8mb3", "utf8mb4", "binary" -> Unicode::utf8;
            case "utf16" -> (data, from, length) -> strictly(StandardCharsets.UTF_16BE, data, from, length);
            case "utf16le" -> (data, from, length) -> strictly(StandardCharsets.UTF_16LE, data, from, length);
            case "ucs2" -> (data, from, length) -> fixedWidth(2, data, from, length);
            case "utf32" -> (data, from, length) -> fixedWidth(4, data, from, length);
            default -> null;
        };
    }

    static byte[] encode(String charset, String text) {
        return text.getBytes(
                switch (charset) {
                    case "utf16", "ucs2" -> StandardCharsets.UTF_16BE;
                    case "utf16le" -> StandardCharsets.UTF_16LE;
                    case "utf32" -> Charset.forName("UTF-32BE");
                    default -> UTF_8;
                });
    }

    public static String utf8(byte[] data, int from, int length) {
        String text = new String(data, from, length, UTF_8);
        return text.indexOf('\uFFFD') < 0 ? text : strictly(UTF_8, data, from, length);
    }

    static UndecodableException noCharacter() {
        return new UndecodableException("it holds bytes that are no character of its character set");
    }

    private static String strictly(Charset charset, byte[] data, int from, int length) {
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(data, from, length))
                    .toString();
        } catch (CharacterCodingException e) {
            throw noCharacter();
        }
    }

    private static String fixedWidth(int width, byte[] data, int from, int length) {
        StringBuilder text = new StringBuilder(length / width);
        Cursor in = new Cursor(data, from, from + length);
        while (in.hasMore()) {
            int point = (int) in.bigEndian(width);
            if (!Character.isValidCodePoint(point) || Character.getType(point) == Character.SURROGATE) {
                throw noCharacter();
            }
            text.appendCodePoint(point);
        }
        return text.toString();
    }
}
