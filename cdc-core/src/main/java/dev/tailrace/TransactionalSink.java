package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.sink.TransactionalSession;
import java.sql.Connection;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Commits your JDBC writes and the checkpoint in one transaction, so that each logged change takes effect in your tables
 * exactly once. The pipeline needs no {@link CheckpointStore}.
 *
 * <p>It works on PostgreSQL, MySQL, MariaDB, SQLite, H2 and DuckDB, and keeps the checkpoint in the table
 * {@code _cdc_progress}. A sink serves one pipeline, and holds one connection while it is open.
 */
public final class TransactionalSink implements CheckpointingSink {
    /** Your writes. */
    @FunctionalInterface
    public interface Writer {
        /** Writes a batch that is not empty. The sink commits or rolls back, and the connection refuses to do either. */
        void write(Connection connection, Batch batch) throws Exception;
    }

    /** Takes a change that the {@link Writer} keeps rejecting. */
    @FunctionalInterface
    public interface DeadLetterWriter {
        /** Returning skips the change. What it writes on the connection commits with the rest of the batch. */
        void write(Connection connection, RowChange change, Exception cause) throws Exception;
    }

    private final DataSource dataSource;
    private final Writer writer;
    private final @Nullable DeadLetterWriter deadLetters;
    private volatile @Nullable TransactionalSession session;

    private TransactionalSink(DataSource dataSource, Writer writer, @Nullable DeadLetterWriter deadLetters) {
        this.dataSource = dataSource;
        this.writer = writer;
        this.deadLetters = deadLetters;
    }

    /** A sink that runs the writer once for each batch. It does not connect until the pipeline starts. */
    public static TransactionalSink into(DataSource target, Writer writer) {
        return new TransactionalSink(requireNonNull(target, "target"), requireNonNull(writer, "writer"), null);
    }

    /**
     * A sink like this one that finds each change which the writer rejects three times, as {@link Sinks#deadLetters}
     * does, and gives it to this handler. It undoes failed tries by savepoints, which DuckDB lacks.
     */
    public TransactionalSink withDeadLetters(DeadLetterWriter handler) {
        return new TransactionalSink(dataSource, writer, requireNonNull(handler, "handler"));
    }

    @Override
    public Optional<Checkpoint> loadCheckpoint(String pipeline) {
        return sessionFor(pipeline).load();
    }

    @Override
    public Optional<Checkpoint> readCheckpoint(String pipeline) {
        try (TransactionalSession reader = TransactionalSession.connect(dataSource, pipeline)) {
            return reader.load();
        }
    }

    @Override
    public void evictEarlierWriter(String pipeline) {
        sessionFor(pipeline).evict();
    }

    @Override
    public void open(SinkContext context) {
        sessionFor(context.checkpoint().pipelineName()).open(context.checkpoint(), deadLetters != null);
    }

    @Override
    public void write(Batch batch) throws Exception {
        if (session == null) {
            throw new IllegalStateException("The sink is not open.");
        }
        session.write(batch, writer, deadLetters);
    }

    private TransactionalSession sessionFor(String pipeline) {
        if (session == null) {
            session = TransactionalSession.connect(dataSource, pipeline);
        } else if (!session.pipeline().equals(pipeline)) {
            throw new TailraceException("This sink already serves pipeline " + session.pipeline() + "."
                    + "\nFix: make another one for " + pipeline + ".");
        }
        return session;
    }

    @Override
    public void abort() {
        TransactionalSession open = session;
        if (open != null) {
            open.abort();
        }
    }

    @Override
    public void close() {
        Failures.closeQuietly(session);
        session = null;
    }
}
