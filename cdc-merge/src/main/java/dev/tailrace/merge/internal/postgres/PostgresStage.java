package dev.tailrace.merge.internal.postgres;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Interval;
import dev.tailrace.SpecialValue;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.merge.internal.sql.TargetColumn;
import dev.tailrace.merge.internal.sql.TargetColumn.Storage;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.DecimalSize;
import dev.tailrace.merge.internal.stage.Stage;
import dev.tailrace.merge.internal.stage.UnfitValueException;
import dev.tailrace.merge.internal.stage.ValueText;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Stages with COPY, in a table that lasts as long as the session so that batches leave the catalog alone. */
final class PostgresStage implements Stage {
    private static final int ROW_OVERHEAD_BYTES = 32;
    private static final Pattern PLACE = Pattern.compile("(?m)^COPY _cdc_\\w+, line (\\d+), column (c\\d+): ");
    private static final long FIRST_DAY = LocalDate.of(-4713, 11, 24).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(5_874_897, 12, 31).toEpochDay();
    private static final long LAST_TIMESTAMP_DAY = LocalDate.of(294_276, 12, 31).toEpochDay();

    private final Connection connection;
    private final StageTables.Loan loan;
    private final TargetTable table;
    private final List<TargetColumn> columns;
    private final List<Optional<DecimalSize>> sizes;
    private final boolean sameEngine;

    PostgresStage(Connection connection, StageTables.Loan loan, TargetTable table) {
        this.connection = connection;
        this.loan = loan;
        this.table = table;
        this.columns = table.stageColumns();
        this.sizes = columns.stream()
                .map(column -> DecimalSize.of(column.source().type(), Integer.MAX_VALUE))
                .toList();
        this.sameEngine = table.schema().engine().equals(PostgresDialect.ENGINE);
    }

    @Override
    public String load(List<@Nullable Object[]> rows) throws SQLException {
        String name = loan.table().name;
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + name + " (" + String.join(", ", loan.columns()) + ") FROM STDIN");
        try {
            CopyText text = new CopyText(copy);
            for (@Nullable Object[] row : rows) {
                for (int i = 0; i < row.length; i++) {
                    append(text, row, i);
                    text.raw().append(i == row.length - 1 ? '\n' : '\t');
                    text.sendIfFull();
                }
            }
            loan.table().loaded(text.send() + copy.endCopy() * ROW_OVERHEAD_BYTES);
        } catch (PSQLException e) {
            throwIfUnfit(e, rows);
            throw e;
        } finally {
            if (copy.isActive()) {
                Failures.closeQuietly(copy::cancelCopy);
            }
        }
        return IntStream.range(0, columns.size())
                .mapToObj(n -> loan.columns().get(n) + " AS " + table.quote(columns.get(n)))
                .collect(joining(", ", "(SELECT ", " FROM " + name + ")"));
    }

    @Override
    public void clear() throws SQLException {
        loan.table().clear(connection);
    }

    /** The server may refuse what an older version, or another engine, took. It names the line and column. */
    private void throwIfUnfit(PSQLException failure, List<@Nullable Object[]> rows) {
        ServerErrorMessage error = failure.getServerErrorMessage();
        Matcher place = PLACE.matcher(error == null ? "" : String.valueOf(error.getWhere()));
        if (String.valueOf(failure.getSQLState()).startsWith("22") && place.find()) {
            int line = Integer.parseInt(place.group(1));
            int index = loan.columns().indexOf(place.group(2));
            if (line <= rows.size() && index >= 0) {
                throw new UnfitValueException(table, columns.get(index), rows.get(line - 1), "a value");
            }
        }
    }

    private void append(CopyText out, @Nullable Object[] row, int index) throws SQLException {
        Object value = row[index];
        if (value == null) {
            out.raw().append("\\N");
            return;
        } else if (value instanceof Long || value instanceof Integer) {
            out.raw().append(((Number) value).longValue());
            return;
        }
        TargetColumn column = columns.get(index);
        boolean typed = column.storage() == Storage.TYPED;
        boolean spellsZero = column.storage() == Storage.ESCAPED_TEXT;
        if (value instanceof byte[] bytes && !spellsZero) {
            out.append(bytes);
            return;
        }
        String problem = typed ? problem(value, index) : null;
        if (problem != null) {
            throw new UnfitValueException(table, column, row, problem);
        }
        // ISO 8601 is the one form that PostgreSQL reads for the whole range of an interval.
        if (!out.append(typed && value instanceof Interval ? value.toString() : ValueText.of(value), spellsZero)) {
            throw new UnfitValueException(table, column, row, "a zero character");
        }
    }

    private @Nullable String problem(Object value, int index) {
        if (value instanceof String) {
            return null;
        } else if (value instanceof SpecialValue) {
            return sameEngine ? null : "a special value";
        } else if (value instanceof BigDecimal decimal) {
            Optional<DecimalSize> size = sizes.get(index);
            return size.isPresent() && size.get().fit(decimal) == null ? "too many digits" : null;
        } else if (value instanceof LocalDate date) {
            return problem(date.toEpochDay(), LAST_DAY, 0);
        } else if (value instanceof LocalDateTime time) {
            return problem(time.toLocalDate().toEpochDay(), LAST_TIMESTAMP_DAY, time.get(ChronoField.NANO_OF_SECOND));
        } else if (value instanceof Instant time) {
            return problem(
                    Math.floorDiv(time.getEpochSecond(), 86_400),
                    LAST_TIMESTAMP_DAY,
                    time.get(ChronoField.NANO_OF_SECOND));
        } else if (value instanceof LocalTime time) {
            return problem(0, 0, time.get(ChronoField.NANO_OF_SECOND));
        } else if (value instanceof OffsetTime time) {
            return problem(0, 0, time.get(ChronoField.NANO_OF_SECOND));
        }
        return null;
    }

    private static @Nullable String problem(long day, long lastDay, int nanos) {
        if (day < FIRST_DAY || day > lastDay) {
            return "a date out of range";
        }
        return nanos % 1000 == 0 ? null : "a fraction of a microsecond";
    }
}
