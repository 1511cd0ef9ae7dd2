package dev.tailrace.mysql.internal.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tailrace.Interval;
import dev.tailrace.internal.source.DecimalText;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Numbers, dates and times as the server prints them in a result, from {@code start} up to {@code end}. */
public final class ResultText {
    private static final int DATE_LENGTH = 10;
    private static final int DATE_TIME_LENGTH = 19;
    private static final int FRACTION_DIGITS = 6;
    private static final long MICROS = 1_000_000;

    private ResultText() {}

    /** The number must fit a long. ZEROFILL may put any number of zeros before it. */
    public static long whole(byte[] text, int start, int end) {
        boolean negative = start < end && text[start] == '-';
        long magnitude = digits(text, negative ? start + 1 : start, end); // wraps for the smallest long, to itself
        return negative ? -magnitude : magnitude;
    }

    public static BigDecimal decimal(byte[] text, int start, int end) {
        if (end - start > DecimalText.LONGEST) {
            return new BigDecimal(ascii(text, start, end));
        }
        BigDecimal number = DecimalText.parse(text, start, end);
        if (number == null) {
            throw malformed();
        }
        return number;
    }

    public static double real(byte[] text, int start, int end) {
        return Double.parseDouble(ascii(text, start, end));
    }

    public static Object date(byte[] text, int start, int end) {
        require(end - start == DATE_LENGTH);
        return Temporals.date(year(text, start), pair(text, start + 5), pair(text, start + 8));
    }

    public static Object dateTime(byte[] text, int start, int end, int digits) {
        require(end - start >= DATE_TIME_LENGTH);
        return Temporals.dateTime(
                year(text, start),
                pair(text, start + 5),
                pair(text, start + 8),
                pair(text, start + 11),
                pair(text, start + 14),
                pair(text, start + 17),
                micros(text, start + DATE_TIME_LENGTH + 1, end),
                digits);
    }

    /** The text must be in UTC. */
    public static Object timestamp(byte[] text, int start, int end, int digits) {
        Object value = dateTime(text, start, end, digits);
        return value instanceof LocalDateTime utc ? utc.toInstant(ZoneOffset.UTC) : value;
    }

    public static Interval time(byte[] text, int start, int end) {
        int colon = start;
        while (colon < end && text[colon] != ':') {
            colon++;
        }
        require(end - colon >= 6);
        boolean negative = text[start] == '-';
        long seconds = digits(text, negative ? start + 1 : start, colon) * 3600
                + pair(text, colon + 1) * 60L
                + pair(text, colon + 4);
        long micros = seconds * MICROS + micros(text, colon + 7, end);
        return new Interval(0, 0, negative ? -micros : micros);
    }

    private static int micros(byte[] text, int from, int end) {
        int micros = 0;
        for (int i = from; i < from + FRACTION_DIGITS; i++) {
            micros = micros * 10 + (i < end ? digit(text[i]) : 0);
        }
        return micros;
    }

    private static long digits(byte[] text, int start, int end) {
        require(start < end);
        long number = 0;
        for (int i = start; i < end; i++) {
            number = number * 10 + digit(text[i]);
        }
        return number;
    }

    private static int year(byte[] text, int at) {
        return pair(text, at) * 100 + pair(text, at + 2);
    }

    private static int pair(byte[] text, int at) {
        return digit(text[at]) * 10 + digit(text[at + 1]);
    }

    private static int digit(byte character) {
        require(character >= '0' && character <= '9');
        return character - '0';
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw malformed();
        }
    }

    private static UndecodableException malformed() {
        return new UndecodableException("its text is not that of its type");
    }

    private static String ascii(byte[] text, int start, int end) {
        return new String(text, start, end - start, ISO_8859_1);
    }
}
