package dev.tailrace.merge.internal.stage;

import static java.util.stream.Collectors.joining;

import dev.tailrace.SpecialValue;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.merge.internal.sql.TargetColumn;
import dev.tailrace.merge.internal.sql.TargetTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Stages with plain JDBC batches, for an engine that runs in this process and has no faster way in. */
public final class BatchStage implements Stage {
    private static final int ROWS_PER_CALL = 1000;

    private final Connection connection;
    private final String sqlName;
    private final TargetTable table;
    private final List<TargetColumn> columns;
    private final List<Converter> converters;
    private final List<Boolean> decodes;

    /** Turns a value of one typed column into what the driver stores exactly. */
    @FunctionalInterface
    public interface Converter {
        /** Returns an {@link Unfit} if there is no such thing. */
        Object convert(Object value);
    }

    /** Describes a value that a column cannot hold, without giving it away. */
    public record Unfit(String what) {}

    /**
     * The temporary table must exist.
     *
     * @param decodes the columns for which a cast to {@code TEXT} reads bytes as UTF-8, which spares copies of large text
     */
    public BatchStage(
            Connection connection,
            String sqlName,
            TargetTable table,
            Function<TargetColumn, Converter> converters,
            Predicate<TargetColumn> decodes) {
        this.connection = connection;
        this.sqlName = sqlName;
        this.table = table;
        this.columns = table.stageColumns();
        this.decodes = columns.stream().map(decodes::test).toList();
        this.converters = columns.stream()
                .<Converter>map(column ->
                        column.storage() == TargetColumn.Storage.TYPED ? converters.apply(column) : ValueText::of)
                .toList();
    }

    /** For an engine with one zero. */
    public static Object unlessNegativeZero(Object value) {
        return value instanceof Number number && Double.compare(number.doubleValue(), -0.0) == 0
                ? new Unfit("a negative zero")
                : unlessSpecial(value);
    }

    public static Object unlessSpecial(Object value) {
        return value instanceof SpecialValue ? new Unfit("a special value") : value;
    }

    /** For a decimal of a stated size. */
    public static Converter fitting(DecimalSize size) {
        return value -> value instanceof BigDecimal decimal
                ? Objects.<Object>requireNonNullElse(size.fit(decimal), new Unfit("too many digits"))
                : unlessSpecial(value);
    }

    @Override
    public String load(List<@Nullable Object[]> rows) throws SQLException {
        String marks =
                decodes.stream().map(casts -> casts ? "CAST(? AS TEXT)" : "?").collect(joining(", "));
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO " + sqlName + " VALUES (" + marks + ")")) {
            int bound = 0;
            for (@Nullable Object[] row : rows) {
                for (int i = 0; i < row.length; i++) {
                    Object value = row[i];
                    Object converted = value == null ? null : converters.get(i).convert(value);
                    if (converted instanceof Unfit unfit) {
                        throw new UnfitValueException(table, columns.get(i), row, unfit.what());
                    }
                    boolean encodes = decodes.get(i) && Utf8.isLarge(converted);
                    insert.setObject(i + 1, encodes ? Utf8.of(String.valueOf(converted)) : converted);
                }
                insert.addBatch();
                if (++bound % ROWS_PER_CALL == 0 || bound == rows.size()) {
                    insert.executeBatch();
                }
            }
        }
        return sqlName;
    }

    @Override
    public void clear() throws SQLException {
        Sql.execute(connection, "DELETE FROM " + sqlName);
    }
}
