package dev.tailrace.mysql.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Interval;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyTextTest {
    @Test
    void aStoredKeyKeepsItsMeaning() {
        Object[] values = {
            -7L,
            "a,b\\",
            new byte[] {0, -1},
            new BigDecimal("1.50"),
            0.5f,
            LocalDate.of(2026, 1, 2),
            Instant.parse("2026-01-02T03:04:05.6Z"),
            new Interval(0, 0, -90_000_001)
        };
        List<String> names =
                IntStream.range(0, values.length).mapToObj(n -> "k" + n).toList();
        List<Column> columns = names.stream()
                .map(name -> Column.of(name, ColumnType.of(ColumnType.Kind.OTHER, "any")))
                .toList();
        TableSchema schema = TableSchema.of("mysql", new TableId("shop", "t"), columns, names);
        String stored = "-7,a\\,b\\\\,00ff,1.50,0.5,2026-01-02,2026-01-02 03:04:05.600000,-00:01:30.000001";

        assertThat(KeyText.of(new ArrayRow(schema, values))).isEqualTo(stored);
        assertThat(KeyText.values(stored))
                .containsExactly(
                        "-7",
                        "a,b\\",
                        "00ff",
                        "1.50",
                        "0.5",
                        "2026-01-02",
                        "2026-01-02 03:04:05.600000",
                        "-00:01:30.000001");
    }
}
