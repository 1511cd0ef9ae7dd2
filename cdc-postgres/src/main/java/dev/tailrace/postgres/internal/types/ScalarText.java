package dev.tailrace.postgres.internal.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.SpecialValue;
import dev.tailrace.internal.source.DecimalText;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.UUID;

/** Parsers for numbers, strings, bytes and UUIDs. */
final class ScalarText {
    /** The most digits before and after the point, with sign and point. */
    private static final int LONGEST_NUMERIC = 131_072 + 16_383 + 2;

    private ScalarText() {}

    static String string(byte[] text, int start, int end) {
        return new String(text, start, end - start, UTF_8);
    }

    static Boolean bool(byte[] text, int start, int end) {
        if (end - start != 1 || (text[start] != 't' && text[start] != 'f')) {
            throw new IllegalArgumentException("not a boolean");
        }
        return text[start] == 't';
    }

    static long whole(byte[] text, int start, int end) {
        boolean negative = start < end && text[start] == '-';
        int first = negative ? start + 1 : start;
        if (first == end) {
            throw new IllegalArgumentException("a number has no digits");
        }
        long negated = 0; // the smallest long has no positive twin
        for (int i = first; i < end; i++) {
            negated = Math.subtractExact(Math.multiplyExact(negated, 10), digit(text[i]));
        }
        return negative ? negated : Math.negateExact(negated);
    }

    static Object decimal(byte[] text, int start, int end) {
        if (start == end || text[end - 1] > '9') { // NaN and the infinities
            return new SpecialValue(string(text, start, end));
        } else if (end - start > DecimalText.LONGEST) {
            return plain(string(text, start, end));
        }
        BigDecimal number = DecimalText.parse(text, start, end);
        if (number == null) {
            throw missingDigit();
        }
        return number;
    }

    /** Reads the C locale's form, such as {@code -$1,234.50}. */
    static BigDecimal money(byte[] text, int start, int end) {
        return plain(string(text, start, end).replace("$", "").replace(",", ""));
    }

    /** The server writes no exponent, and one could stand for a billion digits. */
    private static BigDecimal plain(String number) {
        if (number.length() > LONGEST_NUMERIC || number.indexOf('e') >= 0 || number.indexOf('E') >= 0) {
            throw new IllegalArgumentException("not a numeric");
        }
        return new BigDecimal(number);
    }

    static byte[] bytes(byte[] text, int start, int end) {
        if (end - start < 2 || text[start] != '\\' || text[start + 1] != 'x' || (end - start) % 2 != 0) {
            throw new IllegalArgumentException("not bytea in hex");
        }
        byte[] bytes = new byte[(end - start) / 2 - 1];
        for (int i = 0, at = start + 2; i < bytes.length; i++, at += 2) {
            bytes[i] = (byte) ((HexFormat.fromHexDigit(text[at]) << 4) | HexFormat.fromHexDigit(text[at + 1]));
        }
        return bytes;
    }

    static UUID uuid(byte[] text, int start, int end) {
        if (end - start != 36) {
            throw new IllegalArgumentException("not a UUID");
        }
        return new UUID(hex(text, start, start + 18), hex(text, start + 19, end));
    }

    private static long hex(byte[] text, int start, int end) {
        long bits = 0;
        for (int i = start; i < end; i++) {
            if (text[i] != '-') {
                bits = (bits << 4) | HexFormat.fromHexDigit(text[i]);
            }
        }
        return bits;
    }

    static int digit(byte character) {
        if (character < '0' || character > '9') {
            throw missingDigit();
        }
        return character - '0';
    }

    private static IllegalArgumentException missingDigit() {
        return new IllegalArgumentException("a digit is missing");
    }
}
