package dev.tailrace.internal.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapWeightTest {
    private static final int COLUMNS = 50;
    private static final int REFERENCE_BYTES = 4;

    /** The bytes of a value in PostgreSQL's binary COPY, and of its objects with compressed references. */
    @ParameterizedTest
    @CsvSource({
        "INTEGER, 0, 8, 16",
        "BIGINT, 0, 12, 24",
        "UUID, 0, 20, 32",
        "INSTANT, 0, 12, 24",
        "TIMESTAMP, 0, 12, 72",
        "DECIMAL, 12, 16, 40",
        "DECIMAL, 38, 26, 112",
        "DECIMAL, 0, 26, 112",
        "TEXT, 0, 28, 64"
    })
    void aBinaryRowWeighsNoLessThanItsValues(ColumnType.Kind kind, int precision, int wireBytes, int heapBytes) {
        HeapWeight weights = new HeapWeight();
        long narrow = weights.of(table(ColumnType.of(ColumnType.Kind.BOOLEAN, "bool"), 1), 1);

        long weight = weights.of(table(ColumnType.of(kind, "t").withSize(precision, 0), COLUMNS), COLUMNS * wireBytes);

        long values = (long) COLUMNS * (heapBytes + REFERENCE_BYTES);
        assertThat(weight).isGreaterThan(narrow).isBetween(values, 3 * values);
    }

    @Test
    void aWeightDoesNotDependOnWhatWasWeighedBefore() {
        ColumnType type = ColumnType.of(ColumnType.Kind.INTEGER, "int");
        TableSchema narrow = table(type, 2);
        TableSchema widened = table(type, COLUMNS);
        TableSchema other =
                TableSchema.of("postgresql", new TableId("app", "other"), List.of(Column.of("id", type)), List.of());
        HeapWeight weights = new HeapWeight();

        for (TableSchema shape : List.of(narrow, other, narrow, other, widened, widened, other, narrow)) {
            assertThat(weights.of(shape, 7)).isEqualTo(new HeapWeight().of(shape, 7));
        }
    }

    private static TableSchema table(ColumnType type, int columns) {
        return TableSchema.of(
                "postgresql",
                new TableId("app", "wide"),
                IntStream.range(0, columns)
                        .mapToObj(n -> Column.of("c" + n, type))
                        .toList(),
                List.of());
    }
}
