package dev.tailrace.postgres.internal.pgoutput;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.benchmarks.DiscardedEvents;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.spool.Spool;
import dev.tailrace.internal.spool.SpoolSpace;
import dev.tailrace.postgres.internal.catalog.Catalog;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.catalog.TableNotes;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The time to decode one change, from messages that a real server wrote, by the kind of the table's columns. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
public class PgOutputDecoding {
    private static final int CHANGES = 10_000;
    private static final Map<String, String> COLUMNS = Map.of(
            "numbers",
            "id * 7919 AS whole, id % 20 AS small, (id * 1.37)::numeric(12, 2) AS amount, id / 7.0::float8 AS ratio",
            "times",
            "date '2025-01-01' + id AS day, to_timestamp(id * 1000.003) AS instant,"
                    + " to_timestamp(id * 1000.003)::timestamp AS local, id * interval '1 minute' AS span",
            "texts",
            "'NEW'::text AS short, repeat(md5(id::text), 3) AS long, 'größe ' || id AS accented, md5(id::text)::uuid AS token");

    @Param({"numbers", "times", "texts"})
    public String columns = "";

    private List<byte[]> messages = List.of();
    private @Nullable Relation relation;

    @Setup
    public void record(Blackhole blackhole) throws SQLException, IOException {
        try (PostgresServer server = PostgresServer.start();
                TestDatabase database = server.createDatabase();
                Connection control = Connections.pin(database.connect())) {
            String rows = "SELECT id, " + COLUMNS.get(columns) + " FROM generate_series(1, " + CHANGES + ") AS id";
            database.execute("CREATE TABLE t AS " + rows
                    + " WITH NO DATA; ALTER TABLE t ADD PRIMARY KEY (id); CREATE PUBLICATION p FOR TABLE t");
            database.execute("SELECT pg_create_logical_replication_slot('s', 'pgoutput')");
            database.execute("INSERT INTO t " + rows);
            messages = Sql.list(control, """
                    SELECT 'w'::bytea || int8send(0) || int8send(0) || int8send(0) || data
                    FROM pg_logical_slot_peek_binary_changes('s', NULL, NULL, 'proto_version', '1', 'publication_names', 'p')""", row -> row.getBytes(1));
            RelationBinder binder = binder(control);
            decode(
                    (message, xid, events) -> {
                        relation = binder.bind(message, xid, events).orElseThrow();
                        return Optional.of(relation);
                    },
                    blackhole);
        }
    }

    @Benchmark
    @OperationsPerInvocation(CHANGES)
    public void change(Blackhole blackhole) throws SQLException, IOException {
        decode((message, xid, events) -> Optional.ofNullable(relation), blackhole);
    }

    @SuppressWarnings("NullAway") // without generated columns, nothing needs a connection
    private void decode(Relations relations, Blackhole blackhole) throws SQLException, IOException {
        DiscardedEvents events = new DiscardedEvents(blackhole);
        try (PgOutputDecoder decoder = new PgOutputDecoder(
                relations,
                new GeneratedValues(null),
                (first, count) -> List.of(),
                RowLimit.byDefault(),
                new Spool(SpoolSpace.byDefault()),
                new ResumePoint(Position.of(1, 0), Map.of()),
                MessagePrefixes.NONE)) {
            for (byte[] message : messages) {
                decoder.unwrap(new Message(ByteBuffer.wrap(message)), events);
            }
        }
        events.require(CHANGES);
    }

    private static RelationBinder binder(Connection control) throws SQLException {
        Catalog catalog = new Catalog(control, new TableSelection(List.of(), List.of(), List.of()));
        TableId id = new TableId("public", "t");
        PgTable table = requireNonNull(catalog.load(List.of(id)).get(id));
        Map<String, String> notes = TableNotes.describe(table, Optional.empty()).notes();
        return new RelationBinder(
                catalog,
                List.of(table),
                Map.of(id, new TableState(table.schema(), TableState.Snapshotted.DONE, notes)));
    }
}
