package dev.tailrace.internal.lease;

import dev.tailrace.internal.checkpoint.CheckpointTable;
import dev.tailrace.internal.checkpoint.RequestTable;
import dev.tailrace.internal.jdbc.Borrowed;
import dev.tailrace.internal.jdbc.Failures;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One connection to one pipeline's row, made when needed and made again after a failure. */
final class StoreLink implements AutoCloseable {
    private static final String TABLE = "_cdc_checkpoints";

    /** Safe to run twice. */
    @FunctionalInterface
    interface Step<T> {
        T run(CheckpointTable table) throws SQLException;
    }

    private final DataSource dataSource;
    private final String pipeline;
    private final Duration timeout;
    private @Nullable Borrowed open;
    private volatile long answeredNanos = System.nanoTime();

    StoreLink(DataSource dataSource, String pipeline, Duration timeout) {
        this.dataSource = dataSource;
        this.pipeline = pipeline;
        this.timeout = timeout;
    }

    String pipeline() {
        return pipeline;
    }

    /** From any thread, even while another waits for the store. */
    Duration silence() {
        return Duration.ofNanos(System.nanoTime() - answeredNanos);
    }

    <T> T run(Step<T> step) {
        return run(TABLE, step);
    }

    <T> T onRequests(Step<T> step) {
        return run(RequestTable.TABLE, step);
    }

    private synchronized <T> T run(String subject, Step<T> step) {
        boolean mayBeStale = open != null;
        Borrowed borrowed = open != null ? open : Borrowed.from(dataSource, "the checkpoint store", timeout);
        open = borrowed;
        try {
            CheckpointTable table = new CheckpointTable(borrowed.connection(), TABLE, pipeline);
            table.engine().beforeWriting(borrowed.connection());
            T result = step.run(table);
            table.engine().afterCommit(borrowed.connection());
            answeredNanos = System.nanoTime();
            return result;
        } catch (SQLException e) {
            close();
            if (mayBeStale) {
                return run(subject, step);
            }
            throw Failures.sql("Cannot use the checkpoint store's table " + subject, e);
        }
    }

    @Override
    public synchronized void close() {
        Failures.closeQuietly(open);
        open = null;
    }
}
