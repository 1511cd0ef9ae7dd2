package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.Source;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.source.ChunkedTable;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** One table's chunk reader, driven as core drives it. */
final class Chunks implements AutoCloseable {
    final SourceSession session;
    final ResumePoint start;
    final Optional<ChunkedTable> chunked;
    final Map<TableId, TableState> states;
    private final Map<String, Optional<ChunkedTable>> byName;

    /** Starts a new pipeline's snapshot, and reads the first of its tables. */
    Chunks(PostgresSource.Builder source) throws SQLException {
        session = source.build().connector().connect(PipelineState.unborn(Follower.NAME));
        Inspection inspection = session.inspect();
        assertThat(inspection.findings()).isEmpty();
        start = session.start(1);
        states = new HashMap<>();
        byName = new HashMap<>();
        try (Snapshot snapshot = session.openSnapshot(inspection.tableIds())) {
            for (TableId id : inspection.tableIds()) {
                SourceTable table = snapshot.table(id);
                states.put(id, new TableState(table.schema(), TableState.Snapshotted.PENDING, table.notes()));
                byName.put(id.name(), snapshot.chunked(id, 2));
            }
        }
        chunked = byName.get(inspection.tableIds().get(0).name());
    }

    private Chunks(Chunks other, String table) {
        session = other.session;
        start = other.start;
        states = other.states;
        byName = other.byName;
        chunked = byName.get(table);
    }

    /** Another table of the same snapshot. */
    Chunks of(String table) {
        return new Chunks(this, table);
    }

    ChunkedTable table() {
        return chunked.orElseThrow();
    }

    List<ArrayRow> read(String after, String upTo) throws SQLException {
        return read(start.position(), after, upTo);
    }

    List<ArrayRow> read(Position shown, String after, String upTo) throws SQLException {
        List<ArrayRow> rows = new ArrayList<>();
        table().read(shown, after, upTo, (row, bytes) -> rows.add(row));
        return rows;
    }

    List<ArrayRow> fetch(List<String> keys) throws SQLException {
        List<ArrayRow> rows = new ArrayList<>();
        table().fetch(start.position(), keys, (row, bytes) -> rows.add(row));
        return rows;
    }

    /** The whole table, in chunks of this many rows. */
    List<List<ArrayRow>> scan(int size) throws SQLException {
        List<List<ArrayRow>> chunks = new ArrayList<>();
        String after = null;
        do {
            String upTo = table().keyAfter(after, size);
            chunks.add(read(after, upTo));
            assertThat(chunks).hasSizeLessThan(1000);
            after = upTo;
        } while (after != null);
        return chunks;
    }

    @Override
    public void close() {
        session.close();
    }

    /** Chunks of ten rows, one at a time, so that a race can name the chunk that it is with. */
    static Follower inTens(TestDatabase database, Source source) {
        return new Follower(database, source)
                .with(builder ->
                        builder.snapshotChunkRows(10).snapshotParallelism(1).idleBeat(Duration.ofMillis(50)));
    }

    static long count(Follower follower, Operation operation) {
        return follower.changes().stream()
                .filter(change -> change.operation() == operation)
                .count();
    }

    static <T> Future<T> inBackground(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        new Thread(task).start();
        return task;
    }
}
