package dev.tailrace.postgres.internal.pgoutput;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Failures;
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
import dev.tailrace.testkit.internal.fuzz.Fuzz;
import dev.tailrace.testkit.internal.fuzz.ReadingEvents;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Damages one message at a time of a real server's stream. */
class PgOutputFuzzTest {
    @Test
    void messages() throws Exception {
        try (PostgresServer server = PostgresServer.start();
                TestDatabase db = server.createDatabase();
                Connection control = Connections.pin(db.connect())) {
            db.execute("""
                    CREATE TYPE mood AS ENUM ('fine');
                    CREATE TABLE t (id int PRIMARY KEY, big text, n numeric(9, 2), at timestamptz(3), span interval, ns int2[], m mood, b bytea);
                    ALTER TABLE t ALTER big SET STORAGE EXTERNAL;
                    CREATE TABLE loose (u uuid, d date, ok bool); ALTER TABLE loose REPLICA IDENTITY FULL;
                    INSERT INTO t (id, big) VALUES (0, repeat('x', 9000)); CREATE PUBLICATION p FOR ALL TABLES""");
            db.execute("SELECT pg_create_logical_replication_slot('s', 'pgoutput')");
            db.execute("""
                    INSERT INTO t VALUES (1, 'é', -1.5, '2020-02-29 01:02:03.4+05', '1 year -2 days 03:00', '{{1,NULL},{3,4}}', 'fine', 'ab');
                    UPDATE t SET id = id + 2; DELETE FROM t WHERE id = 3;
                    INSERT INTO loose VALUES ('00000000-0000-0000-0000-00000000000a', '0044-03-15 BC', true); UPDATE loose SET ok = NULL; TRUNCATE t, loose;
                    SELECT pg_logical_emit_message(true, 'm', 'bound'), pg_logical_emit_message(false, 'm', 'alone')""");
            // The message is not sent, but takes up enough memory to have what came before it streamed.
            String overflow = "SELECT pg_logical_emit_message(true, 'x', repeat('x', 70000));";
            db.execute("BEGIN; INSERT INTO t (id) VALUES (5); SAVEPOINT a; INSERT INTO t (id) VALUES (6);" + overflow
                    + "ROLLBACK TO a; UPDATE t SET big = 'y'; TRUNCATE loose;" + overflow + "COMMIT");
            Sql.execute(control, "SET logical_decoding_work_mem = '64kB'");
            List<byte[]> messages = new ArrayList<>(Sql.list(control, """
                    SELECT 'w'::bytea || int8send(0) || int8send(0) || int8send(0) || data
                    FROM pg_logical_slot_peek_binary_changes('s', NULL, NULL, 'proto_version', '2', 'streaming', 'on', 'publication_names', 'p')""", row -> row.getBytes(1)));
            assertThat(messages).map(message -> (char) message[25]).contains('B', 'S', 'E', 'c');
            // Logical messages are not asked for together with streaming, so they come from a reading of their own.
            List<byte[]> logical = Sql.list(control, """
                    SELECT 'w'::bytea || int8send(0) || int8send(0) || int8send(0) || data
                    FROM pg_logical_slot_peek_binary_changes('s', NULL, NULL, 'proto_version', '1', 'messages', 'on', 'publication_names', 'p')
                    WHERE get_byte(data, 0) = ascii('M') AND length(data) < 100""", row -> row.getBytes(1));
            messages.add(1, logical.get(1));
            messages.add(0, logical.get(0));
            messages.add(
                    ByteBuffer.allocate(18).put((byte) 'k').putLong(1L << 40).array());
            RelationBinder binder = binder(control);
            assertThat(decode(messages, binder)).isEqualTo(10);

            Fuzz.allowing(TailraceException.class, 4000).bytes(messages, (damaged, index) -> {
                List<byte[]> stream = new ArrayList<>(messages);
                stream.set(index, damaged);
                try {
                    decode(stream, binder);
                } catch (SQLException e) {
                    throw Failures.ofSource(e); // the catalog refuses a type modifier
                }
            });
        }
    }

    private static RelationBinder binder(Connection control) throws SQLException {
        Catalog catalog = new Catalog(control, new TableSelection(List.of(), List.of(), List.of()));
        List<PgTable> tables =
                List.copyOf(catalog.load(List.of(new TableId("public", "t"), new TableId("public", "loose")))
                        .values());
        return new RelationBinder(
                catalog,
                tables,
                tables.stream()
                        .collect(Collectors.toMap(
                                PgTable::id,
                                table -> new TableState(
                                        table.schema(),
                                        TableState.Snapshotted.DONE,
                                        TableNotes.describe(table, Optional.empty())
                                                .notes()))));
    }

    private static long decode(List<byte[]> stream, RelationBinder binder) throws SQLException, IOException {
        PgOutputDecoder decoder = new PgOutputDecoder(
                binder,
                new GeneratedValues(null),
                (first, count) -> Collections.nCopies(count, CommitLog.Outcome.KEPT),
                RowLimit.byDefault(),
                new Spool(SpoolSpace.byDefault()),
                Wire.START,
                MessagePrefixes.NONE.plus("m"));
        ReadingEvents events = new ReadingEvents();
        for (byte[] message : stream) {
            Wire.feed(new Message(ByteBuffer.wrap(message)), decoder, events);
        }
        return events.rows();
    }
}
