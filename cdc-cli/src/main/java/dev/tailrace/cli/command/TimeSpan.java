package dev.tailrace.cli.command;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * Reads a length of time such as {@code 500ms}, {@code 90 min}, {@code 1.5h}, {@code 1h 30m} or {@code PT5M}. The library
 * reads the same in configuration files, but not through its public API.
 */
final class TimeSpan implements ITypeConverter<Duration> {
    private static final Pattern PART = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,19})?|\\.\\d{1,19})\\s*([a-z]+)\\s*");
    private static final Duration LONGEST = Duration.ofDays(365);

    @Override
    public Duration convert(String text) {
        Duration time = parse(text)
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is not a time with a unit, such as 30s, 90 min or 1.5h."));
        if (time.compareTo(Duration.ofMillis(1)) < 0) {
            throw new TypeConversionException("it must be 1 ms or more.");
        } else if (time.compareTo(LONGEST) > 0) {
            throw new TypeConversionException("'" + text + "' is longer than a year.");
        }
        return time.truncatedTo(ChronoUnit.MILLIS);
    }

    /** A time of any length, or none for other text. */
    static Optional<Duration> parse(String text) {
        String plain = text.replaceAll("\\h", " ").strip().toLowerCase(Locale.ROOT);
        try {
            return Optional.of(plain.startsWith("p") ? Duration.parse(plain) : sumOfParts(plain));
        } catch (DateTimeParseException | IllegalArgumentException | ArithmeticException e) {
            return Optional.empty();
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
