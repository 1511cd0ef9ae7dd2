package dev.tailrace.merge.internal.mysql;

import dev.tailrace.Interval;
import dev.tailrace.SpecialValue;
import dev.tailrace.merge.internal.sql.TargetColumn;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.UnfitValueException;
import dev.tailrace.merge.internal.stage.ValueText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells a stage's values in SQL, and refuses those that the server would change without a word. */
final class MySqlLiterals {
    private static final int[] NANOS_PER_DIGIT = {
        1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000
    };
    private static final String OUT_OF_RANGE = "a date out of range";

    private final TargetTable table;
    private final List<TargetColumn> columns;
    private final int[] fractionDigits;
    private final boolean fromMySql;
    private final boolean mariaDb;

    MySqlLiterals(TargetTable table, boolean mariaDb) {
        this.table = table;
        this.columns = table.stageColumns();
        this.fractionDigits = columns.stream()
                .mapToInt(column -> Math.min(MySqlTypes.length(column), 6))
                .toArray();
        this.fromMySql = MySqlTypes.isMySql(table.schema().engine());
        this.mariaDb = mariaDb;
    }

    /** The value as a number, flag, text or bytes. */
    @Nullable
    Object checked(@Nullable Object[] row, int index) {
        Object value = row[index];
        if (value == null) {
            return null;
        }
        TargetColumn column = columns.get(index);
        Object stored = column.storage() == TargetColumn.Storage.TYPED ? value : ValueText.of(value);
        if (stored instanceof Instant instant) {
            stored = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        }
        String problem = problem(stored, index);
        if (problem != null) {
            throw new UnfitValueException(table, column, row, problem);
        }
        return stored instanceof Number || stored instanceof Boolean || stored instanceof byte[]
                ? stored
                : ValueText.of(stored);
    }

    private @Nullable String problem(Object value, int index) {
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            if (mariaDb && Double.compare(number, -0.0) == 0) {
                return "a negative zero";
            }
            return Double.isFinite(number) ? null : "a special value";
        } else if (value instanceof SpecialValue special) {
            return fromMySql || special.text().equals("24:00:00") ? null : "a special value";
        } else if (value instanceof LocalDate date) {
            return inRange(date) ? null : OUT_OF_RANGE;
        } else if (value instanceof LocalDateTime time) {
            return inRange(time.toLocalDate()) ? fraction(time.toLocalTime().toNanoOfDay(), index) : OUT_OF_RANGE;
        } else if (value instanceof LocalTime time) {
            return fraction(time.toNanoOfDay(), index);
        } else if (value instanceof Interval span) {
            return span.months() == 0 && span.days() == 0
                    ? fraction(span.micros() % 1_000_000 * 1000, index)
                    : "days or months";
        }
        return null;
    }

    private static boolean inRange(LocalDate date) {
        return date.getYear() >= 1 && date.getYear() <= 9999;
    }

    private @Nullable String fraction(long nanos, int index) {
        return nanos % NANOS_PER_DIGIT[fractionDigits[index]] == 0 ? null : "too fine a fraction of a second";
    }

    /** Appends what {@link #checked} returned, for a session in which a backslash escapes. */
    static void append(StringBuilder out, @Nullable Object value) {
        if (value instanceof String text) {
            out.append('\'')
                    .append(text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0"))
                    .append('\'');
        } else if (value instanceof byte[] bytes) {
            HexFormat.of().formatHex(out.append("_binary X'"), bytes).append('\'');
        } else if (value instanceof BigDecimal decimal) {
            out.append(decimal.toPlainString());
        } else if (value instanceof Double || value instanceof Float) {
            // A float goes as the double that equals it; without an exponent, it would be read as a decimal.
            String digits = Double.toString(((Number) value).doubleValue());
            out.append(digits).append(digits.contains("E") ? "" : "E0");
        } else {
            out.append(value);
        }
    }
}
