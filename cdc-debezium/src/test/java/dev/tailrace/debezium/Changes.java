package dev.tailrace.debezium;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Source;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.Declarations;
import dev.tailrace.internal.source.SourceSession;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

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
        return DebeziumFormat.builder("shop")
                .source(source("jdbc:postgresql:sales"))
                .property("database.dbname", "sales")
                .schemas(false);
    }

    static Source source(String url) {
        return source(url, () -> Declarations.NONE);
    }

    interface Catalog {
        Declarations lookUp() throws SQLException;
    }

    static Source source(String url, Catalog catalog) {
        return () -> new Connector() {
            @Override
            public SourceSession connect(PipelineState state) {
                throw new UnsupportedOperationException();
            }

            @Override
            public Optional<JdbcUrl> url() {
                return Optional.of(JdbcUrl.parse(url));
            }

            @Override
            public Declarations declarations(TableSchema schema) throws SQLException {
                return catalog.lookUp();
            }
        };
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
