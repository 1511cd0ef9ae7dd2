package dev.tailrace;

import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.LogReader;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.source.SourceTable;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A log in memory, of one table with one column. Transaction n is at position 10 n. */
final class FakeSource implements Source, Connector {
    static final TableId TABLE = new TableId("app", "items");
    static final TableSchema SCHEMA = TableSchema.of(
            "fake", TABLE, List.of(Column.of("id", ColumnType.of(ColumnType.Kind.INTEGER, "int"))), List.of("id"));

    private final List<List<Integer>> log = new CopyOnWriteArrayList<>();

    final AtomicInteger connects = new AtomicInteger();
    final AtomicInteger openSessions = new AtomicInteger();
    final AtomicInteger starts = new AtomicInteger();
    final AtomicInteger keepAlives = new AtomicInteger();
    final AtomicInteger rowsRead = new AtomicInteger();
    volatile long released;
    volatile int lastEpoch;
    volatile boolean hasFailedOver;
    volatile RuntimeException connectFailure;
    volatile RuntimeException readFailure;

    private final String identity;
    private final TableSchema schema;

    FakeSource() {
        this("the fake", TABLE);
    }

    FakeSource(String identity, TableId table) {
        this.identity = identity;
        this.schema = table.equals(TABLE) ? SCHEMA : TableSchema.of("fake", table, SCHEMA.columns(), SCHEMA.key());
    }

    /** Commits one transaction that inserts these ids, and returns the position after it. */
    long commit(int... ids) {
        log.add(Arrays.stream(ids).boxed().toList());
        return end(log.size());
    }

    void loseLastTransaction() {
        log.remove(log.size() - 1);
    }

    private static long end(int transactions) {
        return 10L * (transactions + 1);
    }

    private ArrayRow row(int id) {
        return new ArrayRow(schema, new Object[] {id});
    }

    @Override
    public Connector connector() {
        return this;
    }

    @Override
    public SourceSession connect(PipelineState state) {
        connects.incrementAndGet();
        if (connectFailure != null) {
            throw connectFailure;
        }
        openSessions.incrementAndGet();
        return new Session();
    }

    private final class Session implements SourceSession {
        private final SourceTable table = new SourceTable(schema, Map.of(), 1000);

        @Override
        public Inspection inspect() {
            return new Inspection(new TableSelection(List.of(), List.of(), List.of()), List.of(table), List.of());
        }

        @Override
        public String identity() {
            return identity;
        }

        @Override
        public ResumePoint start(int epoch) {
            starts.incrementAndGet();
            lastEpoch = epoch;
            return new ResumePoint(head(), Map.of());
        }

        @Override
        public ResumePoint resume(ResumePoint saved) {
            if (saved.position().coordinate(0) < released) {
                throw new LogLostException("The fake has let that go.");
            }
            return saved;
        }

        @Override
        public int epochAfter(PipelineState later) {
            Position position = later.resume().position();
            if (position.coordinate(0) > end(log.size())) {
                throw new LogLostException("The fake never had that.");
            }
            return position.epoch() + (hasFailedOver ? 1 : 0);
        }

        @Override
        public Position head() {
            return Position.of(1, end(log.size()));
        }

        @Override
        public Snapshot openSnapshot(List<TableId> tables) {
            List<List<Integer>> visible = List.copyOf(log);
            return new Snapshot() {
                @Override
                public Position position() {
                    return Position.of(1, end(visible.size()));
                }

                @Override
                public SourceTable table(TableId id) {
                    return table;
                }

                @Override
                public void read(TableId id, Rows rows) {
                    visible.forEach(ids -> ids.forEach(each -> rows.add(row(each), 1000)));
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public LogReader openLog(ResumePoint from, Map<TableId, TableState> tables) {
            return new Reader((int) (from.position().coordinate(0) / 10 - 1));
        }

        @Override
        public List<String> drop() {
            return List.of();
        }

        @Override
        public void abort() {}

        @Override
        public void close() {
            openSessions.decrementAndGet();
        }
    }

    private final class Reader implements LogReader {
        private int done;

        Reader(int done) {
            this.done = done;
        }

        @Override
        public boolean read(LogEvents events, int waitMillis) {
            if (readFailure != null) {
                throw readFailure;
            } else if (done == log.size()) {
                LockSupport.parkNanos(Math.min(waitMillis, 1) * 1_000_000L);
                return false;
            }
            events.begin(Position.of(1, end(done)), "t" + done, Instant.EPOCH);
            long ordinal = 0;
            for (int id : log.get(done)) {
                rowsRead.incrementAndGet();
                events.insert(++ordinal, row(id), 1000);
            }
            events.commit(Position.of(1, end(++done)));
            return true;
        }

        @Override
        public ResumePoint resumePoint() {
            return new ResumePoint(Position.of(1, end(done)), Map.of());
        }

        @Override
        public void keepAlive(ResumePoint durable) {
            keepAlives.incrementAndGet();
            if (durable != null) {
                released = durable.position().coordinate(0);
            }
        }

        @Override
        public void close() {}
    }
}
