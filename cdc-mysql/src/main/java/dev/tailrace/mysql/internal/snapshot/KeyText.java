package dev.tailrace.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Interval;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A row's key as text: each value as the server would print it, or in hexadecimal, with commas between them. */
public final class KeyText {
    private static final DateTimeFormatter DATE_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final long MICROS = 1_000_000;

    private KeyText() {}

    public static String of(ArrayRow row) {
        TableSchema schema = row.schema();
        StringJoiner key = new StringJoiner(",");
        for (int n = 0; n < schema.key().size(); n++) {
            key.add(text(requireNonNull(row.raw(schema.keyIndex(n)))));
        }
        return key.toString();
    }

    static List<String> values(String key) {
        List<String> values = new ArrayList<>();
        StringBuilder value = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < key.length(); i++) {
            char c = key.charAt(i);
            if (c == ',' && !escaped) {
                values.add(value.toString());
                value.setLength(0);
            } else if (c != '\\' || escaped) {
                value.append(c);
            }
            escaped = c == '\\' && !escaped;
        }
        values.add(value.toString());
        return values;
    }

    private static String text(Object value) {
        if (value instanceof String text) {
            return text.replace("\\", "\\\\").replace(",", "\\,");
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Float || value instanceof Double) {
            // The server compares a FLOAT as a DOUBLE, and takes -0 for 0.
            return Double.toString(((Number) value).doubleValue() + 0.0);
        } else if (value instanceof LocalDateTime time) {
            return DATE_TIME.format(time);
        } else if (value instanceof Instant time) {
            return DATE_TIME.format(time.atOffset(ZoneOffset.UTC));
        } else if (value instanceof Interval time) {
            long micros = Math.abs(time.micros());
            long seconds = micros / MICROS;
            return String.format(
                    Locale.ROOT,
                    "%s%02d:%02d:%02d.%06d",
                    time.micros() < 0 ? "-" : "",
                    seconds / 3600,
                    seconds / 60 % 60,
                    seconds % 60,
                    micros % MICROS);
        }
        return value.toString();
    }
}
