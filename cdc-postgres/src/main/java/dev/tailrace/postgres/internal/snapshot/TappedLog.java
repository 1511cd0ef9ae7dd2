package dev.tailrace.postgres.internal.snapshot;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.LogReader;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.source.UnseenStep;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A log reader that also names each transaction to the {@link ChunkReaders}, while they need that. */
final class TappedLog implements LogReader {
    private final LogReader log;
    private final ChunkReaders readers;
    private @Nullable Tap tap;

    TappedLog(LogReader log, ChunkReaders readers) {
        this.log = log;
        this.readers = readers;
    }

    @Override
    public boolean read(LogEvents events, int waitMillis) throws SQLException, IOException {
        if (!readers.needsCommits()) {
            return log.read(events, waitMillis);
        } else if (tap == null || tap.events() != events) {
            tap = new Tap(events, readers);
        }
        return log.read(tap, waitMillis);
    }

    @Override
    public ResumePoint resumePoint() {
        return log.resumePoint();
    }

    @Override
    public void keepAlive(@Nullable ResumePoint durable) throws SQLException, IOException {
        log.keepAlive(durable);
    }

    @Override
    public void close() {
        log.close();
    }

    record Tap(LogEvents events, ChunkReaders readers) implements LogEvents {
        @Override
        public void begin(Position position, String transactionId, Instant commitTime) {
            if (!transactionId.equals(MessageTable.NO_TRANSACTION)) {
                readers.logged(Long.parseLong(transactionId));
            }
            events.begin(position, transactionId, commitTime);
        }

        @Override
        public void insert(long ordinal, ArrayRow after, int bytes) {
            events.insert(ordinal, after, bytes);
        }

        @Override
        public void update(long ordinal, @Nullable ArrayRow before, ArrayRow after, int bytes) {
            events.update(ordinal, before, after, bytes);
        }

        @Override
        public void delete(long ordinal, ArrayRow before, int bytes) {
            events.delete(ordinal, before, bytes);
        }

        @Override
        public void truncate(long ordinal, TableId table) {
            events.truncate(ordinal, table);
        }

        @Override
        public void altered(long ordinal, TableSchema schema, Map<String, String> notes) {
            events.altered(ordinal, schema, notes);
        }

        @Override
        public void note(TableId table, String name, String value) {
            events.note(table, name, value);
        }

        @Override
        public void gone(TableId table, String what) {
            events.gone(table, what);
        }

        @Override
        public void reshapedBy(TableSchema now, List<UnseenStep> steps) {
            events.reshapedBy(now, steps);
        }

        @Override
        public void stale(TableId table, String reason) {
            events.stale(table, reason);
        }

        @Override
        public void unreadable(TableId table, String problem) {
            events.unreadable(table, problem);
        }

        @Override
        public void oversized(TableId table, RowLimit.Refusal refusal) {
            events.oversized(table, refusal);
        }

        @Override
        public void commit(Position next) {
            events.commit(next);
        }

        @Override
        public void advance(Position next) {
            events.advance(next);
        }
    }
}
