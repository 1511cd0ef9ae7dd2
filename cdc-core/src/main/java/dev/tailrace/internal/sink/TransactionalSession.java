package dev.tailrace.internal.sink;

import dev.tailrace.Batch;
import dev.tailrace.Checkpoint;
import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.TransactionalSink;
import dev.tailrace.internal.checkpoint.CheckpointTable;
import dev.tailrace.internal.checkpoint.Fencing;
import dev.tailrace.internal.checkpoint.Journal;
import dev.tailrace.internal.jdbc.Abort;
import dev.tailrace.internal.jdbc.Borrowed;
import dev.tailrace.internal.jdbc.Engine;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.WriterLock;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a {@link TransactionalSink} does with one connection. */
public final class TransactionalSession implements AutoCloseable {
    private static final String TABLE = "_cdc_progress";
    /** Long, since it also limits the user's statements. A limit on their connections takes its place. */
    private static final Duration SILENCE = Duration.ofMinutes(15);

    private static final int LOCK_SECONDS = 60;
    private static final long NOT_LOADED = -1;

    private final Borrowed borrowed;
    private final Connection connection;
    private final Connection guarded;
    private final String pipeline;
    private final CheckpointTable table;
    private final String lockSubject;
    private final Journal journal = new Journal();
    /** The row's beat as this session last knew it. Any other means that someone else has written. */
    private long beat = NOT_LOADED;

    private TransactionalSession(Borrowed borrowed, String pipeline) throws SQLException {
        this.borrowed = borrowed;
        this.connection = borrowed.connection();
        this.guarded = GuardedConnection.around(connection);
        this.pipeline = pipeline;
        this.table = new CheckpointTable(connection, TABLE, pipeline);
        this.lockSubject = connection.getCatalog() + "/" + connection.getSchema() + "/" + TABLE + "/" + pipeline;
        borrowed.outlastIdleness(table.engine());
    }

    public static TransactionalSession connect(DataSource dataSource, String pipeline) {
        Borrowed borrowed = Borrowed.from(dataSource, "the target", SILENCE);
        try {
            return new TransactionalSession(borrowed, pipeline);
        } catch (SQLException | RuntimeException e) {
            borrowed.close();
            throw e instanceof SQLException sql ? Failures.connecting("the target", sql) : (RuntimeException) e;
        }
    }

    public String pipeline() {
        return pipeline;
    }

    public Optional<Checkpoint> load() {
        try {
            journal.forget();
            // In this order, a write in between leaves the beat stale, which the first claim notices.
            beat = table.entry().map(CheckpointTable.Entry::beat).orElse(0L);
            return table.checkpoint();
        } catch (SQLException e) {
            throw Failures.sql("Cannot read the checkpoint from the target's table " + TABLE, e);
        }
    }

    public void evict() {
        try {
            if (table.engine() == Engine.POSTGRESQL) {
                WriterLock.evictOnPostgres(connection, lockSubject);
            } else if (table.engine() == Engine.MYSQL) {
                WriterLock.evictOnMySql(connection, WriterLock.name(lockSubject));
            }
        } catch (SQLException e) {
            throw Failures.sql("Cannot end the earlier writer's session on the target", e);
        }
    }

    public void open(Checkpoint checkpoint, boolean needsSavepoints) {
        if (needsSavepoints && table.engine() == Engine.DUCKDB) {
            throw new TailraceException("DuckDB has no savepoints, so a rejected change cannot be undone alone."
                    + "\nFix: remove withDeadLetters(...), and check each change before you write it.");
        } else if (beat == NOT_LOADED) {
            load();
        }
        try {
            table.engine().beforeWriting(connection);
            CheckpointTable.Entry entry = table.entry().orElse(null);
            if (entry == null) {
                table.insert(checkpoint.pipelineId(), 0);
            } else if (entry.beat() == 0
                    && !entry.owner().equals(checkpoint.pipelineId())
                    && table.take(entry, checkpoint.pipelineId(), 0)) {
                beat = 1; // an earlier start got no further than this row
            }
        } catch (SQLException e) {
            throw Failures.sql("Cannot prepare the target's table " + TABLE, e);
        }
    }

    public void write(
            Batch batch, TransactionalSink.Writer writer, TransactionalSink.@Nullable DeadLetterWriter deadLetters)
            throws Exception {
        boolean claimed;
        boolean committed = false;
        try {
            claimed = claim(batch.checkpoint());
            if (claimed) {
                apply(batch, writer, deadLetters);
                commit(batch.checkpoint());
                committed = true;
            }
        } finally {
            end(committed);
        }
        if (!claimed) {
            throw refusal(batch.checkpoint());
        }
    }

    private boolean claim(Checkpoint writer) {
        try {
            table.engine().beforeWriting(connection);
            connection.setAutoCommit(false);
            if (table.engine() == Engine.POSTGRESQL) {
                WriterLock.takeOnPostgres(connection, lockSubject, LOCK_SECONDS);
            } else if (table.engine() == Engine.MYSQL) {
                WriterLock.takeOnMySql(connection, WriterLock.name(lockSubject), LOCK_SECONDS);
            }
            return table.claimAt(beat, writer);
        } catch (SQLException e) {
            throw Failures.sql("Cannot lock the checkpoint in the target's table " + TABLE, e);
        }
    }

    private void apply(
            Batch batch, TransactionalSink.Writer writer, TransactionalSink.@Nullable DeadLetterWriter deadLetters)
            throws Exception {
        if (batch.changes().isEmpty()) {
            return;
        } else if (deadLetters == null) {
            writer.write(guarded, BatchPart.durableOnReturn(batch, batch.changes()));
            Interrupts.requireNone();
            return;
        }
        Rejections.DEFAULT.isolate(
                batch.changes(),
                changes -> {
                    Savepoint before = connection.setSavepoint();
                    try {
                        writer.write(guarded, BatchPart.durableOnReturn(batch, changes));
                        Interrupts.requireNone();
                    } catch (Exception e) {
                        undo(before, e);
                        throw e;
                    }
                    connection.releaseSavepoint(before);
                },
                (change, cause) -> deadLetters.write(guarded, change, cause));
    }

    private void undo(Savepoint savepoint, Exception cause) {
        try {
            connection.rollback(savepoint);
            connection.releaseSavepoint(savepoint);
        } catch (SQLException wholeTransactionIsGone) {
            throw new RetryableException(Failures.ofSink(cause).getMessage(), cause);
        }
    }

    /** The checkpoint comes last, and only if the claim still stands: a swallowed error may have undone both. */
    private void commit(Checkpoint checkpoint) throws SQLException {
        boolean saved;
        try {
            saved = table.saveAt(beat + 1, checkpoint, journal);
        } catch (SQLException e) {
            if (!"25P02".equals(e.getSQLState())) {
                throw e;
            }
            saved = false;
        }
        if (!saved) {
            throw new TailraceException("The database rolled the batch back while the writer went on."
                    + "\nFix: let the writer throw each SQLException, or undo it to a savepoint. Nothing is lost.");
        }
        connection.commit();
        beat += 2;
        table.engine().afterCommit(connection);
    }

    private void end(boolean committed) {
        Failures.closeQuietly(() -> {
            if (!committed) {
                journal.forget();
                connection.rollback();
            }
            connection.setAutoCommit(true);
            if (table.engine() == Engine.MYSQL) {
                WriterLock.releaseOnMySql(connection, WriterLock.name(lockSubject));
            }
        });
    }

    private TailraceException refusal(Checkpoint writer) throws SQLException {
        CheckpointTable.Entry entry = table.entry().orElse(null);
        if (entry != null) {
            Fencing.admit(writer, entry.owner(), entry.token());
        }
        return new RetryableException("The checkpoint in the target's table " + TABLE + " changed since it was read.");
    }

    /** From any thread. */
    public void abort() {
        Abort.now(connection);
    }

    @Override
    public void close() {
        borrowed.close();
    }
}
