package dev.tailrace.faults.takeover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.faults.takeover.Keeper.Database;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.lease.JdbcCheckpointStore;
import dev.tailrace.testkit.Expected;
import dev.tailrace.testkit.RecordingSink;
import dev.tailrace.testkit.ScriptedSource;
import dev.tailrace.testkit.internal.jdbc.UrlDataSource;
import dev.tailrace.testkit.internal.net.LoopbackProxy;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JdbcStoreTest {
    private static final Duration SHORT = Duration.ofSeconds(1);

    @TempDir
    Path folder;

    private static Checkpoint checkpoint(String name, long token) {
        return PipelineState.unborn(name).withOwner(token, false);
    }

    @ParameterizedTest
    @EnumSource
    void keepsEachPipelinesCheckpointAndLetsOneOwnerWriteIt(Keeper kind) {
        Database database = kind.create(folder);
        CheckpointStore store = CheckpointStore.jdbc(database.dataSource(), Instances.LEASE);
        assertThat(store.read("p")).isEmpty();
        Checkpoint lower = checkpoint("p", 1);
        Checkpoint upper = checkpoint("P", 2);
        try (CheckpointStore.Lease lease = store.acquire("p");
                CheckpointStore.Lease other = store.acquire("P")) {
            assertThat(store.read("p")).isEmpty();
            lease.save(lower);
            lease.save(lower);
            other.save(upper);
            assertThatThrownBy(() -> store.acquire("p")).hasMessageContaining("already running");
        }
        assertThat(store.read("p")).contains(lower);
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            lease.delete();
        }
        assertThat(store.read("p")).isEmpty();
        assertThat(store.read("P")).contains(upper);
    }

    @ParameterizedTest
    @EnumSource
    void aLargeCheckpointIsKeptInPiecesThatLaterSavesLeaveAlone(Keeper kind) {
        Database database = kind.create(folder);
        CheckpointStore store = CheckpointStore.jdbc(database.dataSource(), Instances.LEASE);
        Map<TableId, TableState> tables = new HashMap<>();
        for (int number = 0; number < 100; number++) {
            TableId id = new TableId("s", "t" + number);
            List<Column> columns = List.of(Column.of("id", ColumnType.of(ColumnType.Kind.BIGINT, "bigint")));
            tables.put(
                    id,
                    new TableState(
                            TableSchema.of("postgresql", id, columns, List.of("id")),
                            TableState.Snapshotted.DONE,
                            Map.of()));
        }
        PipelineState first = PipelineState.unborn("p").withTables(tables, Set.of());
        PipelineState second = first.withoutTable(new TableId("s", "t7"));
        String pieces = "SELECT pipeline_name FROM _cdc_checkpoints WHERE length(checkpoint_text) > 1000";
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            lease.save(first);
            List<String> written = database.column(pieces);
            lease.save(second);
            assertThat(database.column(pieces)).singleElement().isIn(written).isNotEqualTo("p");
        }
        assertThat(store.read("p")).contains(second);
        try (CheckpointStore.Lease lease = store.acquire("p");
                CheckpointStore.Lease keepsTheTable = store.acquire("q")) {
            lease.save(first);
            assertThat(database.column(pieces)).hasSize(1);
            lease.delete();
            assertThat(database.column("SELECT pipeline_name FROM _cdc_checkpoints"))
                    .containsExactly("q");
        }
    }

    @Test
    void aLeaseThatWasNotRenewedIsTakenAndThenWritesNothing() {
        Database database = Keeper.POSTGRESQL.create(folder);
        CheckpointStore store = CheckpointStore.jdbc(database.dataSource(), SHORT);
        Checkpoint newer = checkpoint("p", 2);
        try (LoopbackProxy proxy = LoopbackProxy.to(Keeper.POSTGRESQL.port());
                CheckpointStore.Lease old = CheckpointStore.jdbc(new UrlDataSource(proxy.url(database.url())), SHORT)
                        .acquire("p")) {
            proxy.cut();
            old.save(checkpoint("p", 1)); // a broken connection alone costs nothing
            proxy.refuse();
            try (CheckpointStore.Lease heir = store.acquire("p")) {
                heir.save(newer);
                proxy.heal();
                assertThatThrownBy(() -> old.save(checkpoint("p", 3))).hasMessageContaining("taken over");
                assertThatThrownBy(old::delete).hasMessageContaining("taken over");
                old.close();
                heir.save(newer);
            }
        }
        assertThat(store.read("p")).contains(newer);
    }

    @Test
    void readsFormatOneAndRefusesALaterOrDamagedRow() {
        Database database = Keeper.H2.create(folder);
        Checkpoint stored = checkpoint("p", 7);
        database.execute("""
                CREATE TABLE _cdc_checkpoints (pipeline_name VARCHAR(63) PRIMARY KEY, format_version INTEGER NOT NULL,
                  owner_id VARCHAR(100) NOT NULL, lease_millis BIGINT NOT NULL, beat BIGINT NOT NULL,
                  fencing_token BIGINT NOT NULL, checkpoint_text VARCHAR NOT NULL);
                INSERT INTO _cdc_checkpoints VALUES ('p', 1, '', 10000, 41, 7, '%1$s'), ('later', 2, '', 0, 0, 0, ''),
                  ('foreign', 1, '', 0, 0, 0, '%1$s'), ('torn', 1, '', 0, 0, 0, left('%1$s', 60))
                """.formatted(stored.format()));
        CheckpointStore store = CheckpointStore.jdbc(database.dataSource());
        store.acquire("p").close();
        assertThat(store.read("p")).contains(stored);
        assertThatThrownBy(() -> store.acquire("later")).hasMessageContaining("has format 2");
        assertThatThrownBy(() -> store.read("foreign")).hasMessageContainingAll("belongs to pipeline p", "Fix:");
        assertThatThrownBy(() -> store.read("torn")).hasMessageContainingAll("damaged", "Fix:");
    }

    @Test
    void aUserWhoMayNotCreateTheTableIsGivenItsDefinitionAndLeavesItBehind() {
        Database database = Keeper.POSTGRESQL.create(folder);
        database.execute("CREATE ROLE store_user LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC");
        JdbcCheckpointStore store = new JdbcCheckpointStore(
                new UrlDataSource(database.url().replace("user=postgres", "user=store_user")), Instances.LEASE);
        assertThatThrownBy(() -> store.acquire("p"))
                .satisfies(refusal -> database.execute(
                        refusal.getMessage().substring(refusal.getMessage().indexOf("CREATE TABLE"))));
        database.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON _cdc_checkpoints TO store_user");
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            lease.save(checkpoint("p", 1));
            assertThat(store.requests("p")).isEmpty();
            Request pause = Request.of(Request.Kind.PAUSE_SNAPSHOTS, List.of());
            assertThatThrownBy(() -> store.post("p", pause)).hasMessageContaining("CREATE TABLE _cdc_requests");
            new JdbcCheckpointStore(database.dataSource(), SHORT).post("p", pause);
            assertThat(store.requests("p"))
                    .as("in a table that it may not read")
                    .isEmpty();
            lease.delete();
        }
        assertThat(database.column("SELECT count(*) FROM _cdc_checkpoints")).containsExactly("0");
    }

    @Test
    void aCheckpointWaitsForTheDiskEvenWhereCommitsDoNot() {
        Database database = Keeper.POSTGRESQL.create(folder);
        CheckpointStore store =
                CheckpointStore.jdbc(new UrlDataSource(database.url() + "&options=-c%20synchronous_commit=off"));
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            database.execute("""
                    CREATE TABLE seen (setting text);
                    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
                      $$ BEGIN INSERT INTO seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;
                    CREATE TRIGGER note AFTER UPDATE ON _cdc_checkpoints FOR EACH ROW EXECUTE FUNCTION note()
                    """);
            lease.save(checkpoint("p", 1));
        }
        assertThat(database.column("SELECT setting FROM seen")).containsOnly("on");
    }

    @Test
    void aFailureToConnectShowsNoPassword() {
        // DriverManager quotes the whole URL when no driver takes it.
        CheckpointStore store = CheckpointStore.jdbc((DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DataSource.class},
                (proxy, method, arguments) ->
                        DriverManager.getConnection("jdbc:nothing://127.0.0.1/db?password=hunter2")));
        assertThatThrownBy(() -> store.read("p"))
                .hasMessageContaining("Cannot connect to the checkpoint store")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aMissingPasswordIsFinalAndAFullServerIsNot() {
        // PostgreSQL's driver and MySQL file these under one SQLSTATE.
        assertThatThrownBy(() -> refusing(new SQLException("no password was provided", "08004"))
                        .read("p"))
                .hasMessageContaining("no password was provided")
                .isNotInstanceOf(RetryableException.class);
        assertThatThrownBy(() -> refusing(new SQLException("Too many connections", "08004", 1040))
                        .read("p"))
                .isInstanceOf(RetryableException.class);
    }

    @Test
    void aPoolWithNoDriverIsFinalAndSaysToAddOne() {
        try (var pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:nothing:db;pwd=hunter2");
            assertThatThrownBy(() -> CheckpointStore.jdbc(pool).read("p"))
                    .isNotInstanceOf(RetryableException.class)
                    .hasMessageContaining("Fix: add the JDBC driver of the checkpoint store")
                    .hasMessageNotContaining("hunter2");
        }
    }

    private CheckpointStore refusing(SQLException refusal) {
        return CheckpointStore.jdbc((DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    throw refusal;
                }));
    }

    @ParameterizedTest
    @EnumSource
    void keepsRequestsInOrderUntilTheyAreRemovedOrDropped(Keeper kind) {
        Database database = kind.create(folder);
        JdbcCheckpointStore store = new JdbcCheckpointStore(database.dataSource(), Instances.LEASE);
        JdbcCheckpointStore asker = new JdbcCheckpointStore(database.dataSource(), Instances.LEASE);
        Request first = new Request("z", Request.Kind.RESNAPSHOT, Set.of(new TableId("é'", "t")));
        Request second = new Request("a", Request.Kind.PAUSE_SNAPSHOTS, Set.of());
        assertThat(asker.isLeased("p")).isFalse();
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            assertThat(store.requests("p")).isEmpty();
            asker.post("p", first);
            asker.post("p", second);
            asker.post("P", first);
            database.execute("INSERT INTO _cdc_requests VALUES ('p', 'torn', 1, 0, 'tailrace-req')");
            assertThat(store.requests("p")).containsExactly(first, second);
            store.remove("p", first);
            store.remove("p", first);
            assertThat(store.requests("p")).containsExactly(second);
            assertThat(asker.isLeased("p")).isTrue();
            lease.delete();
        }
        assertThat(database.column("SELECT pipeline_name FROM _cdc_requests")).containsExactly("P");
        try (CheckpointStore.Lease lease = store.acquire("P")) {
            lease.delete();
        }
        assertThat(store.requests("P")).isEmpty();
        if (Set.of(Keeper.POSTGRESQL, Keeper.MYSQL, Keeper.MARIADB).contains(kind)) {
            assertThatThrownBy(() -> database.column("SELECT 1 FROM _cdc_requests"))
                    .hasMessageContaining("exist");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aLockedTableOfRequestsDoesNotHoldUpTheLease(Keeper kind) throws SQLException {
        Database database = kind.create(folder);
        JdbcCheckpointStore store = new JdbcCheckpointStore(database.dataSource(), SHORT);
        store.post("p", Request.of(Request.Kind.PAUSE_SNAPSHOTS, List.of()));
        try (CheckpointStore.Lease lease = store.acquire("p");
                Connection locker = database.dataSource().getConnection()) {
            locker.setAutoCommit(false);
            Sql.execute(locker, kind == Keeper.POSTGRESQL ? "LOCK _cdc_requests" : "LOCK TABLES _cdc_requests WRITE");
            assertThatThrownBy(() -> store.requests("p"))
                    .isInstanceOf(RetryableException.class)
                    .hasMessageContaining("is locked");
            lease.save(checkpoint("p", 1));
            assertThat(store.read("p")).isPresent();
        }
    }

    @Test
    void h2IsKeptFromWritingInTheBackground() {
        Database database = Keeper.H2.create(folder);
        try (var lease = CheckpointStore.jdbc(database.dataSource()).acquire("p")) {
            database.execute("SET WRITE_DELAY 500");
            lease.save(checkpoint("p", 1));
            assertThat(database.column(Keeper.H2_WRITE_DELAY)).containsOnly("0");
        }
    }

    @Test
    void theLeaseOfAKilledOwnerDoesNotCountAsHeld() {
        Database database = Keeper.H2.create(folder);
        JdbcCheckpointStore store = new JdbcCheckpointStore(database.dataSource(), SHORT);
        store.acquire("p").close();
        database.execute("UPDATE _cdc_checkpoints SET owner_id = 'killed', lease_millis = 200");
        assertThat(store.isLeased("p")).isFalse();
    }

    @Test
    void aUserWhoMayNotMakeTheTableOfRequestsCanStillHaveAStoppedPipelineReadAgain() throws InterruptedException {
        Database database = Keeper.POSTGRESQL.create(folder);
        CheckpointStore owners = CheckpointStore.jdbc(database.dataSource(), SHORT);
        owners.acquire("p").close();
        database.execute("CREATE ROLE asker LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC;"
                + " GRANT SELECT, INSERT, UPDATE, DELETE ON _cdc_checkpoints TO asker");
        ScriptedSource source = ScriptedSource.create();
        source.table("t").key("id", ColumnType.Kind.INTEGER).create().insert(1);
        RecordingSink sink = RecordingSink.create();
        PipelineBuilder pipeline = Pipeline.builder("p")
                .source(source)
                .sink(sink)
                .listener(sink)
                .checkpoints(
                        CheckpointStore.jdbc(new UrlDataSource(database.url().replace("user=postgres", "user=asker"))));
        try (Pipeline running = pipeline.start()) {
            assertThat(running.awaitCaughtUp(Duration.ofMinutes(1))).isTrue();
            assertThatThrownBy(pipeline.admin()::resnapshot).hasMessageContaining("CREATE TABLE _cdc_requests");
        }
        pipeline.admin().resnapshot();
        try (Pipeline unused = pipeline.start()) {
            sink.awaitChanges(Expected.read("t", 1), Expected.read("t", 1));

            database.execute("GRANT CREATE ON SCHEMA public TO asker");
            pipeline.admin().resnapshot();
            sink.awaitChanges(Expected.read("t", 1));
        }
    }
}
