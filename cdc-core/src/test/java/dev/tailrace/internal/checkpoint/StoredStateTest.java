package dev.tailrace.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TransactionalSink;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.replay.UnfinishedReplay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens a state folder and a database that hold what is built here. Users have such state, so neither may change. */
class StoredStateTest {
    private static final Path STORED = Path.of("src/test/resources/stored");
    private static final TableId FIRST = new TableId("shop", "t0");
    private static final List<Request> REQUESTS = List.of(
            new Request("c-1", Request.Kind.RESNAPSHOT, Set.of(FIRST)),
            new Request("b-2", Request.Kind.PAUSE_SNAPSHOTS, Set.of()),
            new Request("a-3", Request.Kind.RESUME_SNAPSHOTS, Set.of()));
    private static final LastError ERROR =
            new LastError(Instant.parse("2026-01-02T03:04:05.678Z"), "The source is \"down\".", null);

    @TempDir
    Path folder;

    /** Large enough to be stored in pieces, with every field that a checkpoint can have. */
    private static PipelineState state(int from, int to) {
        Map<TableId, TableState> tables = new HashMap<>();
        for (int n = from; n < to; n++) {
            TableId id = new TableId("shop", "t" + n);
            Column key = Column.of("id", ColumnType.of(ColumnType.Kind.BIGINT, "bigint"));
            Column mail = Column.of("mail", ColumnType.of(ColumnType.Kind.TEXT, "text"));
            tables.put(
                    id,
                    new TableState(
                            TableSchema.of("postgresql", id, List.of(key, mail), List.of("id")),
                            List.of(Snapshotted.PENDING, Snapshotted.DETACHED, Snapshotted.DONE)
                                    .get(n % 3),
                            Map.of("oid", "" + n),
                            n == 0 ? new AppliedRules("f00d", Set.of("mail"), Set.of("mail")) : AppliedRules.NONE));
        }
        Position at = Position.of(2, to);
        ScanState scan = new ScanState(new OrderKey(Position.of(2, 1), 1), "by id", "41", false, Set.of("7"), to, 900);
        return new PipelineState(
                "shop",
                "id-1",
                7,
                false,
                "a source",
                new ResumePoint(at, Map.of("timeline", "3")),
                new OrderKey(at, 9),
                tables,
                Set.of(FIRST),
                Set.of("shop.t0.secret"),
                new SnapshotState(Map.of(FIRST, scan), true, false, true));
    }

    /** The last save, which has a table less than the one before it. */
    private static PipelineState latest() {
        return state(0, 84);
    }

    @Test
    void aStateFolderOpensWholeAndGoesOn() throws IOException {
        try (Stream<Path> files = Files.list(STORED.resolve("state-folder"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
        assertThat(folder.resolve("shop.checkpoint")).content().startsWith("tailrace-checkpoint 2 ");

        opensWholeAndGoesOn((ReachableStore) CheckpointStore.file(folder));
    }

    @Test
    void theTablesOfAJdbcStoreOpenWholeAndGoOn() throws Exception {
        opensWholeAndGoesOn((ReachableStore) CheckpointStore.jdbc(loaded("jdbc-store.sql")));
    }

    @Test
    void theTableOfATransactionalSinkOpensWhole() throws Exception {
        TransactionalSink sink = TransactionalSink.into(loaded("transactional-sink.sql"), (connection, batch) -> {});

        assertThat(sink.readCheckpoint("shop")).contains(state(0, 2).withOwner(7, true));
    }

    @Test
    void noSourceGoesOnFromTheCheckpointOfAnUnfinishedReplay() throws IOException {
        PipelineState state = CheckpointFormat.parse(Files.readString(STORED.resolve("unfinished-replay.checkpoint")));

        assertThatThrownBy(() -> UnfinishedReplay.refuse(state)).hasMessageContaining("a replay of pipeline shop");
    }

    private static void opensWholeAndGoesOn(ReachableStore store) {
        assertThat(store.read("shop")).contains(latest());
        assertThat(store.requests("shop")).isEqualTo(REQUESTS);
        assertThat(store.lastError("shop")).contains(ERROR);

        try (CheckpointStore.Lease lease = store.acquire("shop")) {
            lease.save(state(0, 86));
        }
        assertThat(store.read("shop")).contains(state(0, 86));
    }

    private JdbcDataSource loaded(String dump) throws SQLException, IOException {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:" + folder.resolve("store"));
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(Files.readString(STORED.resolve(dump)));
        }
        return database;
    }
}
