package dev.tailrace.merge.internal.sink;

import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Abort;
import dev.tailrace.internal.jdbc.Borrowed;
import dev.tailrace.internal.jdbc.Engine;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.rows.Merging;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.sql.SqlDialect.Trouble;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.RowHash;
import dev.tailrace.merge.internal.stage.Stage;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** One connection to the target: its transactions, its stages, and the wording of its errors. */
final class Target implements AutoCloseable {
    private static final Duration SILENCE = Duration.ofMinutes(15);

    private final Borrowed borrowed;
    private final Connection connection;
    private final SqlDialect dialect;
    private final AutoCloseable settings;
    private final Map<TableId, String> stageNames = new HashMap<>();
    private final Map<TableId, ReadyStage> stages = new HashMap<>();
    private boolean inTransaction;

    private record ReadyStage(TargetTable table, Stage stage) {}

    /** What a transaction does. */
    @FunctionalInterface
    interface Work<T> {
        T run() throws SQLException;
    }

    private Target(Borrowed borrowed) throws SQLException {
        this.borrowed = borrowed;
        this.connection = borrowed.connection();
        this.dialect = Dialects.detect(connection);
        borrowed.outlastIdleness(Engine.of(connection));
        this.settings = dialect.session().borrow(connection);
        connection.setAutoCommit(false);
    }

    static Target connect(DataSource dataSource) {
        Borrowed borrowed = Borrowed.from(dataSource, "the target", SILENCE);
        try {
            return new Target(borrowed);
        } catch (SQLException | RuntimeException e) {
            borrowed.close();
            throw e instanceof SQLException sql ? Failures.connecting("the target", sql) : (RuntimeException) e;
        }
    }

    /** From another thread, ends a call that no interrupt can. */
    void abort() {
        Abort.now(connection);
    }

    Connection connection() {
        return connection;
    }

    SqlDialect dialect() {
        return dialect;
    }

    /** {@code doing} reads like "Cannot write to the target". */
    <T> T transaction(String doing, Work<T> work) {
        try {
            T result = withinTransaction(doing, work);
            commit(doing);
            return result;
        } finally {
            rollBack();
        }
    }

    /** A transaction that writes only stages, and that no writer waits for. */
    <T> T reading(String doing, Work<T> work) {
        try {
            inTransaction = true;
            dialect.session().beginReading(connection);
            T result = work.run();
            connection.commit();
            end();
            return result;
        } catch (SQLException e) {
            throw failure(doing, e);
        } finally {
            rollBack();
        }
    }

    /** Works in the open transaction or a new one, which the caller must commit or roll back. */
    <T> T withinTransaction(String doing, Work<T> work) {
        try {
            if (!inTransaction) {
                inTransaction = true;
                dialect.session().begin(connection);
            }
            return work.run();
        } catch (SQLException e) {
            throw failure(doing, e);
        }
    }

    void commit(String doing) {
        try {
            dialect.session().commit(connection);
        } catch (SQLException e) {
            throw failure(doing, e);
        }
        end();
    }

    /** Does nothing after a commit. */
    void rollBack() {
        if (inTransaction) {
            stages.clear();
            dialect.session().forgetStages();
            try {
                connection.rollback();
            } catch (SQLException e) {
                Failures.closeQuietly(connection); // or leaving manual commit would commit
            }
            end();
        }
    }

    private void end() {
        inTransaction = false;
        Failures.closeQuietly(() -> dialect.session().end(connection));
    }

    Merging merging(TargetTable table, Instant now, Consumer<String> missing) {
        return new Merging(connection, table, Map.of(), this::stage, now, missing);
    }

    Merging merging(TableRecord record, Instant now, Consumer<String> missing) {
        return new Merging(connection, record.table(), record.types(), this::stage, now, missing);
    }

    /** Only the cause has the driver's whole message, which may hold row values. */
    TailraceException failure(String doing, SQLException cause) {
        String state = cause.getSQLState() == null ? "" : " (SQLSTATE " + cause.getSQLState() + ")";
        Trouble trouble = dialect.session().classify(cause);
        String message = doing + state + ".\n" + ServerWords.withoutValues(cause, trouble);
        return switch (trouble) {
            // The next start finds out what was lost.
            case PASSING, MISSING -> new RetryableException(message, cause);
            case VALUE ->
                new TailraceException(
                        message + "\nFix: if a column's type cannot hold the value, start again"
                                + " with --as-text table.column (storeAsText in the API).",
                        cause);
            case FINAL ->
                new TailraceException(
                        message + "\nFix: "
                                + dialect.session()
                                        .fixFor(cause)
                                        .orElse("put that right on the target, then start again. Nothing is lost."),
                        cause);
        };
    }

    void execute(List<String> statements) throws SQLException {
        for (String statement : statements) {
            Sql.execute(connection, statement);
        }
    }

    private Stage stage(TargetTable table) throws SQLException {
        ReadyStage ready = stages.get(table.id());
        if (ready == null || !ready.table().equals(table)) {
            String name = stageNames.computeIfAbsent(table.id(), id -> "_cdc_stage_" + RowHash.ofName(id.toString()));
            ready = new ReadyStage(table, dialect.session().stage(connection, name, table));
            stages.put(table.id(), ready);
        }
        return ready.stage();
    }

    /** Gives the connection back as it came, since it may be a pool's. */
    @Override
    public void close() {
        rollBack();
        Failures.closeQuietly(() -> {
            connection.setAutoCommit(true);
            dialect.session().dropStages(connection, stageNames.values());
            settings.close();
        });
        borrowed.close();
    }
}
