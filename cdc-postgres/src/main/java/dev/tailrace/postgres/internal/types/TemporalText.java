package dev.tailrace.postgres.internal.types;

import dev.tailrace.Interval;
import dev.tailrace.SpecialValue;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;

/** Parses dates, times and intervals in the ISO date style and the {@code postgres} interval style. */
final class TemporalText {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    private final byte[] text;
    private final int end;
    private int at;

    private TemporalText(byte[] text, int start, int end) {
        this.text = text;
        this.at = start;
        this.end = end;
    }

    static Object date(byte[] text, int start, int end) {
        return isInfinite(text, start, end) ? special(text, start, end) : new TemporalText(text, start, end).readDate();
    }

    static Object time(byte[] text, int start, int end) {
        long micros = new TemporalText(text, start, end).readClock();
        return micros == MICROS_PER_DAY ? special(text, start, end) : LocalTime.ofNanoOfDay(micros * 1000);
    }

    static Object offsetTime(byte[] text, int start, int end) {
        TemporalText in = new TemporalText(text, start, end);
        long micros = in.readClock();
        return micros == MICROS_PER_DAY
                ? special(text, start, end)
                : OffsetTime.of(LocalTime.ofNanoOfDay(micros * 1000), ZoneOffset.ofTotalSeconds(in.readOffset()));
    }

    static Object timestamp(byte[] text, int start, int end) {
        if (isInfinite(text, start, end)) {
            return special(text, start, end);
        }
        TemporalText in = new TemporalText(text, start, end);
        LocalDate date = in.readDate();
        in.expect(' ');
        return LocalDateTime.of(date, LocalTime.ofNanoOfDay(in.readClock() * 1000));
    }

    static Object instant(byte[] text, int start, int end) {
        if (isInfinite(text, start, end)) {
            return special(text, start, end);
        }
        TemporalText in = new TemporalText(text, start, end);
        long day = in.readDate().toEpochDay();
        in.expect(' ');
        long micros = in.readClock();
        return Instant.ofEpochSecond(day * 86_400 - in.readOffset(), micros * 1000);
    }

    /** Reads the likes of {@code 1 year 2 mons -3 days +04:05:06.5}. */
    static Object interval(byte[] text, int start, int end) {
        if (ScalarText.string(text, start, end).endsWith("infinity")) {
            return special(text, start, end);
        }
        TemporalText in = new TemporalText(text, start, end);
        long months = 0;
        long days = 0;
        long micros = 0;
        while (in.at < end) {
            int sign = in.readSign();
            int numberAt = in.at;
            long number = sign * in.readNumber();
            if (!in.accept(' ')) {
                in.at = numberAt;
                micros = sign * in.readClock(); // wraps for the smallest long, to the right value
                break;
            }
            switch (text[in.at]) {
                case 'y' -> months += 12 * number;
                case 'm' -> months += number;
                case 'd' -> days += number;
                default -> throw new IllegalArgumentException("an interval has an unknown unit");
            }
            while (in.at < end && !in.accept(' ')) {
                in.at++;
            }
        }
        return new Interval(Math.toIntExact(months), Math.toIntExact(days), micros);
    }

    private static boolean isInfinite(byte[] text, int start, int end) {
        return start < end && text[end - 1] == 'y';
    }

    private static SpecialValue special(byte[] text, int start, int end) {
        return new SpecialValue(ScalarText.string(text, start, end));
    }

    /** " BC" comes at the very end, after any time and offset. 1 BC is the year 0. */
    private LocalDate readDate() {
        int year = Math.toIntExact(readNumber());
        expect('-');
        int month = (int) readNumber();
        expect('-');
        return LocalDate.of(text[end - 1] == 'C' ? 1 - year : year, month, (int) readNumber());
    }

    private long readClock() {
        long seconds = readNumber();
        for (int field = 0; field < 2; field++) {
            expect(':');
            seconds = seconds * 60 + readNumber();
        }
        long micros = 0;
        if (accept('.')) {
            int first = at;
            micros = readNumber();
            for (int digits = at - first; digits < 6; digits++) {
                micros *= 10;
            }
        }
        return seconds * MICROS_PER_SECOND + micros;
    }

    private int readOffset() {
        int sign = readSign();
        long seconds = readNumber() * 3600;
        for (int unit = 60; unit > 0 && accept(':'); unit /= 60) {
            seconds += readNumber() * unit;
        }
        return sign * Math.toIntExact(seconds);
    }

    private int readSign() {
        return !accept('+') && accept('-') ? -1 : 1;
    }

    private long readNumber() {
        int first = at;
        long number = 0;
        while (at < end && text[at] >= '0' && text[at] <= '9') {
            number = number * 10 + (text[at++] - '0');
        }
        if (at == first) {
            throw new IllegalArgumentException("a date or time lacks a number");
        }
        return number;
    }

    private boolean accept(char wanted) {
        boolean found = at < end && text[at] == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private void expect(char wanted) {
        if (!accept(wanted)) {
            throw new IllegalArgumentException("a date or time lacks '" + wanted + "'");
        }
    }
}
