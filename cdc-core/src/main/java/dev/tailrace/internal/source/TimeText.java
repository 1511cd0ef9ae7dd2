package dev.tailrace.internal.source;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a length of time such as {@code 500ms}, {@code 90 min}, {@code 1.5h}, {@code 1h 30m} or {@code PT5M}. The command
 * line, which uses only the public API, has a twin of this, and its test holds the two equal.
 */
public final class TimeText {
    private static final Pattern PART = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,19})?|\\.\\d{1,19})\\s*([a-z]+)\\s*");

    private TimeText() {}

    /** Throws {@link IllegalArgumentException} for other text. Whether the time is too long or short is the caller's to say. */
    public static Duration parse(String text) {
        String plain = text.replaceAll("\\h", " ").strip().toLowerCase(Locale.ROOT);
        try {
            return plain.startsWith("p") ? Duration.parse(plain) : sumOfParts(plain);
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new IllegalArgumentException("not a time", e);
        }
    }

    private static Duration sumOfParts(String plain) {
        Matcher part = PART.matcher(plain);
        BigDecimal millis = BigDecimal.ZERO;
        int at = 0;
        do {
            if (!part.region(at, plain.length()).lookingAt()) {
                throw new IllegalArgumentException("not a number with a unit");
            }
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(millisIn(part.group(2)))));
            at = part.end();
        } while (at < plain.length());
        return Duration.ofMillis(millis.toBigInteger().longValueExact());
    }

    private static long millisIn(String unit) {
        return switch (unit) {
            case "ms", "msec", "millis", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            case "w", "week", "weeks" -> 604_800_000;
            default -> throw new IllegalArgumentException("not a unit of time");
        };
    }
}
