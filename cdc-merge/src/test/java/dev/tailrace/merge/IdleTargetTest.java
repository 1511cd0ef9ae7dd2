package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.DOCS;
import static dev.tailrace.merge.Feed.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.TransactionalSink;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.merge.Warehouse.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A source may take longer over its first batch than the target lets a session be idle. */
class IdleTargetTest extends SinkFixture {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void bothSinksOutlastTheTargetsIdleTimeout(Engine engine) throws Exception {
        warehouse = Warehouse.of(engine);
        // Loading a sink's classes could take up the one second that its connection may be idle.
        assertThat(MergeSink.into(warehouse.dataSource()).loadCheckpoint("shop"))
                .isEmpty();
        DataSource impatient = Warehouse.dataSource(this::impatientConnection);
        restart(MergeSink.into(impatient), DOCS);
        List<Integer> written = new ArrayList<>();
        TransactionalSink own = TransactionalSink.into(
                impatient, (connection, batch) -> written.add(batch.rows().size()));
        try {
            own.open(Feed.context(feed.state(), DOCS));
            awaitTheEndOfAYoungerSession();

            feed.snapshot(DOCS, row(1, 1, "a"));
            deliver();
            own.write(feed.slice(0, feed.size()));
        } finally {
            own.close();
        }

        assertThat(warehouse.rows(DOCS)).containsExactly("1|1|a");
        assertThat(written).containsExactly(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aPoolGetsItsConnectionBackWithItsTimeout(Engine engine) throws Exception {
        warehouse = Warehouse.of(engine);
        try (Connection pooled = connectionWithTimeout(600)) {
            Connection lent = Warehouse.answering(Connection.class, pooled, "close", null);
            restart(MergeSink.into(Warehouse.dataSource(() -> lent)), DOCS);
            sink.close();

            String query = engine.isMySql()
                    ? "SELECT @@wait_timeout"
                    : "SELECT setting::int / 1000 FROM pg_settings WHERE name = 'idle_session_timeout'";
            assertThat(Sql.<Integer>one(pooled, query, row -> row.getInt(1))).isEqualTo(600);
        }
    }

    private Connection impatientConnection() throws SQLException {
        return connectionWithTimeout(1);
    }

    private Connection connectionWithTimeout(int seconds) throws SQLException {
        Connection connection = warehouse.dataSource().getConnection();
        limitIdleness(connection, seconds);
        return connection;
    }

    private void limitIdleness(Connection connection, int seconds) throws SQLException {
        Sql.execute(
                connection,
                warehouse.engine().isMySql()
                        ? "SET wait_timeout = " + seconds
                        : "SET idle_session_timeout = '" + seconds + "s'");
    }

    private void awaitTheEndOfAYoungerSession() throws SQLException {
        boolean mySql = warehouse.engine().isMySql();
        try (Connection witness = warehouse.dataSource().getConnection()) {
            long id = Sql.one(
                    witness, mySql ? "SELECT connection_id()" : "SELECT pg_backend_pid()", row -> row.getLong(1));
            limitIdleness(witness, 1);
            String alive = mySql
                    ? "SELECT 1 FROM information_schema.processlist WHERE id = "
                    : "SELECT 1 FROM pg_stat_activity WHERE pid = ";
            while (!warehouse.query(alive + id).isEmpty()) {
                LockSupport.parkNanos(20_000_000);
            }
        }
    }
}
