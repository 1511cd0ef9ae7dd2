package dev.tailrace.internal.snapshot;

import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.pipeline.Threads;
import dev.tailrace.internal.source.ChunkedTable;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceSession;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Threads that read ahead of the reading thread, within a memory budget: one cuts tables into ranges, workers read
 * those, and one fetches rows by key. Ranges are taken in order, so that one key says how far a table is. Whatever
 * disturbs a run ends it, and the next begins where delivery stands.
 */
final class ChunkRun implements AutoCloseable {
    /** Until a chunk has shown how wide the table's rows are. */
    private static final int FIRST_CHUNK_ROWS = 1_000;

    private static final int MOST_CHUNKS = 256;
    private static final int PIECE_BYTES = 256 << 10;
    private static final long JOIN_SLICE_MILLIS = 100;

    private final SnapshotOptions options;
    private final int workers;
    private final Semaphore connections;
    private final SourceSession session;
    private final Throttle throttle;
    private final long budget;
    private final long share;
    private final int pieceBytes;
    private final SpareBuffers spares;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final ExecutorService executor;

    private final Deque<Chunk> ranges = new ArrayDeque<>();
    private @Nullable Chunk fetch;
    private Position reached;
    private boolean planning;
    private boolean closed;

    /** What the planner knows of a table, taken from its scan on the reading thread. */
    private static final class Table {
        final Scan scan;
        final int pass;
        final ChunkedTable reader;
        final @Nullable String start;
        volatile long heapBytesPerRow;

        Table(Scan scan) {
            this.scan = scan;
            this.pass = scan.pass();
            this.reader = scan.reader();
            this.start = scan.after();
        }
    }

    @FunctionalInterface
    private interface Reading {
        void into(Filler rows) throws SQLException;
    }

    /** {@code workers} is 0 if the planner, one worker and the fetcher must take turns on one connection. */
    ChunkRun(
            String pipeline,
            SnapshotOptions options,
            int workers,
            long budget,
            SourceSession session,
            Throttle throttle,
            Position reached) {
        this.options = options;
        this.workers = Math.max(1, workers);
        this.connections = new Semaphore(workers == 0 ? 1 : options.connections(), true);
        this.session = session;
        this.throttle = throttle;
        this.budget = budget;
        this.share = budget / (this.workers + 1);
        this.pieceBytes = (int) Math.min(PIECE_BYTES, share);
        this.spares = new SpareBuffers(Piece.Builder.bufferBytes(pieceBytes));
        this.reached = reached;
        this.executor = Executors.newFixedThreadPool(options.connections(), work -> {
            Thread thread = new Thread(work, "tailrace-" + pipeline + "-snapshot-" + threads.size());
            thread.setDaemon(true);
            threads.add(thread);
            return thread;
        });
    }

    synchronized void readRanges(List<Scan> scans) {
        List<Table> tables = scans.stream().map(Table::new).toList();
        planning = true;
        executor.execute(() -> plan(tables));
    }

    synchronized void fetch(Scan scan, List<String> keys) {
        Chunk chunk = new Chunk(scan, scan.pass(), reached, null, keys);
        ChunkedTable reader = scan.reader();
        fetch = chunk;
        executor.execute(() -> fill(chunk, rows -> reader.fetch(chunk.since, keys, rows)));
    }

    /** Says where the log stands, and returns the position from which a view may lack changes. */
    synchronized Position advance(Position position) {
        reached = position;
        Position oldest = ranges.isEmpty() ? position : ranges.getFirst().since;
        return fetch != null && fetch.since.compareTo(oldest) < 0 ? fetch.since : oldest;
    }

    synchronized boolean hasRanges() {
        return planning || !ranges.isEmpty();
    }

    synchronized @Nullable Chunk fetching() {
        return fetch;
    }

    /** The fetch and the first range, as far as they have something to take. Waits up to the time for one. */
    synchronized List<Chunk> ready(long waitMillis) throws InterruptedException {
        List<Chunk> ready = withNews(1);
        if (ready.isEmpty() && waitMillis > 0) {
            TimeUnit.MILLISECONDS.timedWait(this, waitMillis);
            return ready(0);
        }
        return ready;
    }

    /** The chunks whose views are known to have opened. */
    synchronized List<Chunk> opened() {
        return withNews(ranges.size());
    }

    /** Of the fetch and this many of the first ranges. */
    private List<Chunk> withNews(int firstRanges) {
        List<Chunk> found = new ArrayList<>();
        if (fetch != null && fetch.hasNews()) {
            found.add(fetch);
        }
        Iterator<Chunk> inOrder = ranges.iterator();
        for (int i = 0; i < firstRanges && inOrder.hasNext(); i++) {
            Chunk range = inOrder.next();
            if (range.hasNews()) {
                found.add(range);
            }
        }
        return found;
    }

    /** The next piece of a ready chunk. Null means that the chunk has ended, and is now let go. */
    synchronized @Nullable Piece take(Chunk chunk) {
        Piece piece = chunk.pieces.poll();
        if (piece != null) {
            chunk.heapBytes -= piece.heapBytes();
        } else if (chunk.isFetch()) {
            fetch = null;
        } else {
            ranges.removeFirst();
        }
        notifyAll();
        return piece;
    }

    void delivered(Piece piece) {
        piece.giveBufferTo(spares);
    }

    private void plan(List<Table> tables) {
        for (Table table : tables) {
            try {
                cutIntoRanges(table);
            } catch (SQLException | InterruptedException | RuntimeException | Error e) {
                end(enqueue(table, null), e);
                break;
            }
        }
        synchronized (this) {
            planning = false;
        }
    }

    private void cutIntoRanges(Table table) throws SQLException, InterruptedException {
        String next = table.start;
        do {
            String after = next;
            int rows = chunkRows(table.heapBytesPerRow);
            String upTo = chunkEnd(table, after, rows);
            awaitRoom();
            awaitTurn();
            int expected = upTo == null ? 0 : rows;
            throttle.charge(expected);
            Chunk chunk = enqueue(table, upTo);
            executor.execute(() -> fill(chunk, filler -> {
                table.reader.read(chunk.since, after, upTo, filler);
                filler.handOver();
                throttle.charge(filler.rows - expected);
                if (filler.rows > 0) {
                    table.heapBytesPerRow = filler.heapBytes / filler.rows;
                }
            }));
            next = upTo;
        } while (next != null);
    }

    private @Nullable String chunkEnd(Table table, @Nullable String after, int rows)
            throws SQLException, InterruptedException {
        connections.acquire();
        try {
            return table.reader.chunkEnd(after, rows);
        } finally {
            connections.release();
        }
    }

    /** A chunk that fits its share lets its transaction end, however slow the sink is. */
    private int chunkRows(long heapBytesPerRow) {
        long fitting = heapBytesPerRow == 0 ? FIRST_CHUNK_ROWS : Math.max(1, share * 3 / 4 / heapBytesPerRow);
        return throttle.rowsPerTurn((int) Math.min(options.chunkRows(), fitting));
    }

    private synchronized void awaitRoom() throws InterruptedException {
        while (!closed && !hasRoom()) {
            wait();
        }
        throwIfClosed();
    }

    /** A chunk that ends with fewer rows than expected brings the turn forward. */
    private synchronized void awaitTurn() throws InterruptedException {
        while (!closed && throttle.nanosToWait() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, throttle.nanosToWait());
        }
        throwIfClosed();
    }

    private boolean hasRoom() {
        long reserved = share;
        int running = 0;
        for (Chunk chunk : ranges) {
            reserved += chunk.ended ? chunk.heapBytes : Math.max(share, chunk.heapBytes);
            running += chunk.ended ? 0 : 1;
        }
        return running < workers && reserved <= budget && ranges.size() < MOST_CHUNKS;
    }

    private synchronized Chunk enqueue(Table table, @Nullable String upTo) {
        Chunk chunk = new Chunk(table.scan, table.pass, reached, upTo, List.of());
        ranges.add(chunk);
        return chunk;
    }

    private void fill(Chunk chunk, Reading reading) {
        Filler filler = new Filler(chunk);
        Throwable failure = null;
        try {
            connections.acquire();
            try {
                reading.into(filler);
            } finally {
                connections.release();
            }
        } catch (SQLException | InterruptedException | RuntimeException | Error e) {
            failure = e;
        }
        filler.handOver();
        end(chunk, failure);
    }

    private synchronized void end(Chunk chunk, @Nullable Throwable failure) {
        chunk.ended = true;
        chunk.failure = failure;
        notifyAll();
    }

    private void throwIfClosed() {
        if (closed) {
            throw new RetryableException("The snapshot's readers were stopped.");
        }
    }

    private synchronized void awaitWhile(BooleanSupplier condition) {
        try {
            while (!closed && condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new RetryableException("A reader of the snapshot was interrupted.", e);
        }
        throwIfClosed();
    }

    /** Returns once no thread and no connection is left. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        executor.shutdownNow();
        boolean interrupted = Thread.interrupted();
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                session.releaseChunkReaders(); // again each time, since a worker may just have connected
                interrupted |= Threads.join(thread, JOIN_SLICE_MILLIS);
            }
        }
        session.releaseChunkReaders();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** A worker's end of a chunk. */
    private final class Filler implements Snapshot.Rows {
        private final Chunk chunk;
        private final Piece.Builder waiting = new Piece.Builder(pieceBytes, spares);

        // Of what was handed over.
        private long rows;
        private long heapBytes;

        Filler(Chunk chunk) {
            this.chunk = chunk;
        }

        @Override
        public void add(ArrayRow row, int bytes) {
            waiting.add(row, bytes);
            handOverIfFull();
        }

        @Override
        public void addEncoded(byte[] wire, int from, int length, Snapshot.Decoder decoder) {
            waiting.add(wire, from, length, decoder);
            handOverIfFull();
        }

        @Override
        public void expect(long bytes) {
            if (bytes > share) {
                handOver();
                awaitWhile(() -> !chunk.pieces.isEmpty() || !(chunk.isFetch() || chunk.equals(ranges.peekFirst())));
            }
        }

        private void handOverIfFull() {
            if (waiting.isFull()) {
                handOver();
                awaitWhile(() -> chunk.heapBytes > share);
            }
        }

        void handOver() {
            if (!waiting.isEmpty()) {
                Piece piece = waiting.cut();
                rows += piece.size();
                heapBytes += piece.heapBytes();
                synchronized (ChunkRun.this) {
                    chunk.pieces.add(piece);
                    chunk.heapBytes += piece.heapBytes();
                    ChunkRun.this.notifyAll();
                }
            }
        }
    }
}
