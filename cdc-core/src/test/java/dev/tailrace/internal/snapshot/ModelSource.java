package dev.tailrace.internal.snapshot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.Source;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.ChunkedTable;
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
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;

/** A source on a {@link ModelTable}, with hooks at the moments where a snapshot can race the log. */
final class ModelSource implements Source, Connector {
    /** A call for rows. A fetch has keys. */
    record Call(Integer after, Integer upTo, List<String> keys) {
        boolean covers(int id) {
            return keys.isEmpty()
                    ? (after == null || id > after) && (upTo == null || id <= upTo)
                    : keys.contains("" + id);
        }
    }

    private static final int LARGEST_ENCODED = 100_000;

    private final Snapshot.Decoder decoder = this::decode;
    final ModelTable table;
    final List<Call> calls = new CopyOnWriteArrayList<>();
    final AtomicInteger connects = new AtomicInteger();
    final AtomicInteger drops = new AtomicInteger();
    final AtomicInteger rowsRead = new AtomicInteger();
    final AtomicInteger openViews = new AtomicInteger();
    final AtomicInteger mostOpenViews = new AtomicInteger();
    volatile Consumer<String> beforeBound = after -> {};
    volatile Consumer<Call> beforeView = call -> {};
    volatile Consumer<Call> afterView = call -> {};
    volatile IntConsumer beforeDecoding = id -> {};

    /** Picks how many transactions a view shows, from the least that it must and the most that it can. */
    volatile IntBinaryOperator viewAt = (least, most) -> most;

    /** The first chunks end at each number from here to 0, and so are empty. */
    volatile int emptyChunksFrom;

    volatile String order = "by id";
    volatile boolean chunked = true;
    volatile boolean obstructed;
    volatile boolean headIsLate;
    volatile int rowBytes = 20;
    volatile int released;
    volatile int oldestKept;

    ModelSource(int rows) {
        this.table = new ModelTable(rows);
    }

    @Override
    public Connector connector() {
        return this;
    }

    @Override
    public SourceSession connect(PipelineState state) {
        connects.incrementAndGet();
        return new Session();
    }

    private SourceTable described() {
        return new SourceTable(ModelTable.SCHEMA, Map.of(), table.now().size());
    }

    private void serve(Call call, int least, Snapshot.Rows rows) {
        calls.add(call);
        mostOpenViews.accumulateAndGet(openViews.incrementAndGet(), Math::max);
        try {
            beforeView.accept(call);
            Map<Integer, ArrayRow> view = table.after(viewAt.applyAsInt(least, table.transactions()));
            afterView.accept(call);
            view.forEach((id, row) -> {
                if (call.covers(id)) {
                    rows.expect(rowBytes);
                    rowsRead.incrementAndGet();
                    send(row, rows);
                }
            });
        } finally {
            openViews.decrementAndGet();
        }
    }

    /** Most rows go as bytes, in a buffer that is overwritten afterwards. */
    private void send(ArrayRow row, Snapshot.Rows rows) {
        if (rowBytes > LARGEST_ENCODED || row.getInt("id") % 7 == 0) {
            rows.add(row, rowBytes);
            return;
        }
        String text = row.getInt("id") + "," + row.getInt("n") + "," + row.getString("body");
        byte[] wire = ("?" + text + " ".repeat(Math.max(0, rowBytes - text.length()))).getBytes(US_ASCII);
        rows.addEncoded(wire, 1, wire.length - 1, decoder);
        Arrays.fill(wire, (byte) 0);
    }

    private ArrayRow decode(byte[] wire, int from, int end) {
        String[] values = new String(wire, from, end - from, US_ASCII).split(",", -1);
        int id = Integer.parseInt(values[0]);
        beforeDecoding.accept(id);
        return new ArrayRow(ModelTable.SCHEMA, new Object[] {id, Integer.valueOf(values[1]), values[2].strip()});
    }

    private final class Session implements SourceSession {
        private int epoch;

        @Override
        public Inspection inspect() {
            return new Inspection(new TableSelection(List.of(), List.of(), List.of()), List.of(described()), List.of());
        }

        @Override
        public String identity() {
            return "the model";
        }

        @Override
        public ResumePoint start(int newEpoch) {
            epoch = newEpoch;
            return new ResumePoint(head(), Map.of());
        }

        @Override
        public ResumePoint startAt(int newEpoch, String position) {
            epoch = newEpoch;
            return new ResumePoint(Position.parse(position), Map.of());
        }

        @Override
        public ResumePoint resume(ResumePoint saved) {
            if (ModelTable.transactionsBelow(saved.position()) < oldestKept) {
                throw new LogLostException("The model has let that go.");
            }
            epoch = saved.position().epoch();
            return saved;
        }

        @Override
        public Position head() {
            return ModelTable.positionOf(epoch, table.transactions());
        }

        @Override
        public AskedHead askHead() {
            Position head = head();
            return () -> headIsLate ? null : head;
        }

        @Override
        public Obstacle snapshotObstacle() {
            return () -> !obstructed;
        }

        @Override
        public Snapshot openSnapshot(List<TableId> tables) {
            return new View(head());
        }

        @Override
        public String keyOf(ArrayRow row) {
            return row.getString("id");
        }

        @Override
        public LogReader openLog(ResumePoint from, Map<TableId, TableState> tables) {
            return new Log(epoch, ModelTable.transactionsBelow(from.position()));
        }

        @Override
        public List<String> drop() {
            drops.incrementAndGet();
            return List.of();
        }

        @Override
        public void abort() {}

        @Override
        public void close() {}
    }

    private final class View implements Snapshot, ChunkedTable {
        private final Position position;

        View(Position position) {
            this.position = position;
        }

        @Override
        public Position position() {
            return position;
        }

        @Override
        public SourceTable table(TableId id) {
            return described();
        }

        @Override
        public Optional<ChunkedTable> chunked(TableId id, int connections) {
            return chunked ? Optional.of(this) : Optional.empty();
        }

        @Override
        public boolean letsLogFlow(TableId id) {
            return true;
        }

        @Override
        public void read(TableId id, Rows rows) {
            table.after(ModelTable.transactionsBelow(position)).values().forEach(row -> rows.add(row, rowBytes));
        }

        @Override
        public void read(Position shown, String after, String upTo, Rows rows) {
            serve(new Call(number(after), number(upTo), List.of()), least(shown), rows);
        }

        @Override
        public void fetch(Position shown, List<String> keys, Rows rows) {
            serve(new Call(null, null, keys), least(shown), rows);
        }

        @Override
        public String order() {
            return order;
        }

        @Override
        public String chunkEnd(String after, int n) {
            int next = after == null ? emptyChunksFrom : number(after) + 1;
            return next < 0 ? String.valueOf(next) : keyAfter(after, n);
        }

        @Override
        public String keyAfter(String after, int n) {
            beforeBound.accept(after);
            return table.now().tailMap(after == null ? Integer.MIN_VALUE : number(after), false).keySet().stream()
                    .skip(n - 1)
                    .findFirst()
                    .map(String::valueOf)
                    .orElse(null);
        }

        @Override
        public void close() {}

        private int least(Position shown) {
            return Math.max(ModelTable.transactionsBelow(shown), ModelTable.transactionsBelow(position));
        }

        private Integer number(String key) {
            return key == null ? null : Integer.valueOf(key);
        }
    }

    private final class Log implements LogReader {
        private final int epoch;
        private int done;

        Log(int epoch, int done) {
            this.epoch = epoch;
            this.done = done;
        }

        @Override
        public boolean read(LogEvents events, int waitMillis) {
            if (done == table.transactions()) {
                LockSupport.parkNanos(Math.min(waitMillis, 1) * 1_000_000L);
                return false;
            }
            events.begin(ModelTable.positionOf(epoch, done), "t" + done, Instant.EPOCH);
            table.report(done, events);
            events.commit(ModelTable.positionOf(epoch, ++done));
            return true;
        }

        @Override
        public ResumePoint resumePoint() {
            return new ResumePoint(ModelTable.positionOf(epoch, done), Map.of());
        }

        @Override
        public void keepAlive(ResumePoint durable) {
            if (durable != null) {
                released = ModelTable.transactionsBelow(durable.position());
            }
        }

        @Override
        public void close() {}
    }
}
