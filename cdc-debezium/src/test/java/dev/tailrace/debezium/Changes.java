package dev.tailrace.debezium;

import java.nio.charset.StandardCharsets;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.Origin;
import java.time.Instant;
import java.util.List;

/** Changes of a table with the key {@code id} and one more column, {@code v}. */
final class Changes {
    private static final Instant COMMIT = Instant.parse("2026-01-02T03:04:05.678901Z");

    private Changes() {}

    static TableSchema table(String engine, ColumnType type) {
        return TableSchema.of(
                engine,
                new TableId("s", "t"),
                List.of(Column.of("id", ColumnType.of(Kind.INTEGER, "int")), Column.of("v", type)),
                List.of("id"));
    }

    static RowChange insert(String engine, ColumnType type, Object value) {
        return logged(Position.of(1, 100), "7", 3, null, Row.of(table(engine, type), 1, value));
    }

    static RowChange change(Row before, Row after) {
        return logged(Position.of(1, 100), "7", 3, before, after);
    }

    static RowChange logged(Position position, String transaction, long txSeq, Row before, Row after) {
        Operation operation = after == null ? Operation.DELETE : before == null ? Operation.INSERT : Operation.UPDATE;
        return new CapturedRow(
                operation,
                new Origin(position, transaction, COMMIT),
                txSeq,
                (ArrayRow) before,
                (ArrayRow) after,
                null,
                true);
    }

    static DebeziumFormat.Builder format() {
        return DebeziumFormat.builder("shop").database("sales").schemas(false);
    }

    /** What is logged meanwhile. */
    static String logOf(Runnable work) {
        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            work.run();
        } finally {
            System.setErr(stderr);
        }
        return log.toString(StandardCharsets.UTF_8);
    }

    /** The JSON of {@code v} in the new row. */
    static String sent(DebeziumFormat.Builder format, RowChange change) {
        String value = format.build().records(change).get(0).value();
        return value.substring(value.lastIndexOf("\"v\":") + 4, value.indexOf("},\"source\":{\"version\":\"3"));
    }
}
