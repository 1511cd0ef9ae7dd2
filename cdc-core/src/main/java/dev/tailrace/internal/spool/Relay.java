package dev.tailrace.internal.spool;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Batch;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.RetryableException;
import dev.tailrace.Sink;
import dev.tailrace.SinkContext;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.sink.CapturedSource;
import dev.tailrace.internal.sink.OpenContext;
import dev.tailrace.internal.sink.Spread;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way from the pipeline to the sink. A batch goes straight through if the sink is open and has been
 * given the whole queue, and otherwise into the queue.
 */
final class Relay {
    private static final long REPLAY_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long PAUSE_MILLIS = 100;
    private static final long SMALL_ENTRY_BYTES = 1 << 20;

    @FunctionalInterface
    private interface SinkCall {
        void run() throws Exception;
    }

    private final SpoolingSink.Setup setup;
    private final SpoolingSink.Host host;
    private final BooleanSupplier closing;
    private final Sink sink;
    private final Outage outage;
    private final SpoolQueue queue;
    /** Tables that the sink has lost and the pipeline still follows, until it connects anew. */
    private final Set<TableId> forgotten = new HashSet<>();

    private SinkLedger ledger;
    private long token;
    private @Nullable PipelineState saved;
    private @Nullable PipelineState foundAtLoad;
    private @Nullable SinkContext context;
    private @Nullable Replay replay;
    private SpoolQueue.@Nullable Place catchUp;
    private boolean evicts;
    private boolean needsClose;
    private boolean isOpen;
    private boolean wasOpened;
    private boolean pastFirstBatch;
    private boolean needsRepeat;
    private boolean trickles;
    /** One sink of a fan-out has lost a table, which is read again once the pipeline connects anew. */
    private boolean lacksTables;

    Relay(
            SpoolingSink.Setup setup,
            SpoolingSink.Host host,
            BooleanSupplier closing,
            PipelineState stored,
            boolean evicts) {
        this.setup = setup;
        this.host = host;
        this.closing = closing;
        this.evicts = evicts;
        this.sink = setup.sink();
        this.outage = setup.outage();
        this.ledger = new SinkLedger(stored);
        this.token = stored.fencingToken();
        this.queue = new SpoolQueue(setup.space(), setup.pipeline(), stored.isBorn() ? stored.pipelineId() : null);
    }

    /** @param afterLostBatches whether the last connection ended as the sink dropped batches that were not queued */
    PipelineState load(boolean afterLostBatches) {
        PipelineState stored = ledger.held();
        if (!queue.isEmpty() && !stored.isBorn()) {
            stored = queue.base().withRequested(stored.requested());
            host.lease().save(stored);
            ledger = new SinkLedger(stored);
        }
        boolean mayQueue = (stored.resume() != null || !queue.isEmpty())
                && stored.keptBySink() == (sink instanceof CheckpointingSink);
        needsRepeat = afterLostBatches && mayQueue;
        try {
            foundAtLoad = needsRepeat ? null : askSink();
        } catch (RetryableException down) {
            if (!mayQueue) {
                throw down;
            }
            closeSink();
            outage.failed(down);
        }
        PipelineState had = foundAtLoad == null ? stored : foundAtLoad;
        token = foundAtLoad == null ? stored.fencingToken() + 1 : had.fencingToken();
        if (!queue.isEmpty()
                && (foundAtLoad == null ? Progress.isPastQueue(had, queue) : Progress.needsNoQueue(had, queue))) {
            had = discardQueue(had);
        } else if (!queue.isEmpty()) {
            token = Math.max(token, queue.tail().fencingToken() + 1);
            had = queue.tail().withRequested(stored.requested());
        }
        return stamped(host.withRequests().apply(had));
    }

    /** The sink's checkpoint once more, if that is where the source is read from. */
    Optional<Checkpoint> loadAgain() {
        PipelineState found = foundAtLoad;
        if (found == null || !queue.isEmpty() || !(sink instanceof CheckpointingSink keeper)) {
            return Optional.empty();
        }
        try {
            return keeper.loadCheckpoint(setup.pipeline());
        } catch (Exception e) {
            ledger = new SinkLedger(found);
            foundAtLoad = null;
            goDown(Failures.ofSink(e));
            return Optional.empty();
        }
    }

    void open(SinkContext opening) throws Exception {
        context = opening;
        PipelineState found = foundAtLoad;
        if (found != null && queue.isEmpty()) {
            ledger = new SinkLedger(PipelineState.from(opening.checkpoint()));
            wasOpened = true;
            isOpen = attempt(() -> sink.open(opening));
        } else if (found != null) {
            rejoin(found);
        }
    }

    void write(Batch batch) throws Exception {
        keepUp();
        while (!offer(batch)) {
            awaitRoom();
        }
        pastFirstBatch = true;
    }

    private boolean offer(Batch batch) throws Exception {
        Entry entry = new Entry(batch.changes(), PipelineState.from(batch.checkpoint()), batch.followsGap())
                .without(forgotten);
        if (isOpen
                && replay == null
                && attempt(() -> give(entry, batch.catchesUp(), null).reportTo(batch))) {
            return true;
        }
        long before = queue.bytes();
        if (!enqueue(entry, pastFirstBatch)) {
            return false;
        }
        catchUp = batch.catchesUp() ? queue.end() : catchUp;
        needsRepeat &= entry.changes().isEmpty() && !batch.catchesUp();
        trickles = entry.isJoinable()
                && entry.changes().size() < setup.batchSize() / 2
                && queue.bytes() - before < SMALL_ENTRY_BYTES;
        return true;
    }

    private boolean enqueue(Entry entry, boolean capped) {
        if (queue.isEmpty()) {
            saveHeld(); // a plain sink goes on from the store, which must not lie before the queue
        }
        return queue.append(entry, stamped(ledger.held()), wasOpened, capped);
    }

    /** Holds the pipeline back, and so the source, until there is more room or the queue is no longer in the way. */
    private void awaitRoom() throws Exception {
        needsRepeat = false;
        do {
            if (closing.getAsBoolean()) {
                throw new RetryableException("The pipeline was closed while its spool was full.");
            }
            outage.report(queue.bytes(), true, true);
            advance();
            if (!isOpen) {
                Thread.sleep(PAUSE_MILLIS / 10);
            }
        } while (!(isOpen && replay == null) && !queue.isWorthAnotherTry());
    }

    void tend() throws Exception {
        advance();
        outage.report(queue.bytes(), false, isBehind());
        if (trickles && !isOpen) {
            Thread.sleep(PAUSE_MILLIS); // so that the next batch grows, as it would before a slow sink
        }
        trickles = false;
    }

    void drain() throws Exception {
        do {
            advance();
        } while (replay != null && !closing.getAsBoolean());
        outage.report(queue.bytes(), false, isBehind());
    }

    boolean isBehind() {
        return !isOpen || !queue.isEmpty() || needsReconnect();
    }

    void flush() throws Exception {
        if (isOpen) {
            attempt(sink::flush);
        }
        keepUp();
    }

    private void advance() throws Exception {
        keepUp();
        if (!isOpen && !needsRepeat && outage.isTryDue() && !closing.getAsBoolean()) {
            tryAgain();
        }
        // Two go out for each that comes in, however slow the sink, so the queue ends.
        long start = System.nanoTime();
        for (int steps = 0;
                replay != null
                        && !closing.getAsBoolean()
                        && (steps < 2 || System.nanoTime() - start < REPLAY_SLICE_NANOS);
                steps++) {
            replayNext(replay);
            keepUp();
        }
        if (!queue.isEmpty()) {
            saveHeld();
        }
    }

    private void tryAgain() throws Exception {
        PipelineState found;
        try {
            found = askSink();
        } catch (RetryableException down) {
            goDown(down);
            return;
        }
        if (queue.isEmpty() && !enqueue(Entry.empty(stamped(ledger.held())), false)) {
            throw new RetryableException("The disk of the spool " + queue.folder() + " is full.");
        } else if (Progress.needsNoQueue(found, queue)) {
            discardQueue(found);
            throw new RetryableException("The sink is back, and goes on from its own checkpoint instead of the spool.");
        }
        rejoin(found);
    }

    private PipelineState askSink() {
        needsClose = true;
        try {
            if (evicts && sink instanceof CheckpointingSink keeper) {
                keeper.evictEarlierWriter(setup.pipeline());
            }
        } catch (Exception e) {
            throw Failures.ofSink(e);
        }
        evicts = true; // from now on, a lost connection of our own may hold locks
        return host.fromSink().get();
    }

    private PipelineState discardQueue(PipelineState had) {
        PipelineState kept =
                queue.isJoined() ? had : had.withRequested(queue.tail().requested());
        ledger = new SinkLedger(kept);
        token = Math.max(token, kept.fencingToken());
        host.lease().save(stamped(kept));
        queue.removeUpTo(queue.end());
        return kept;
    }

    private void rejoin(PipelineState found) throws Exception {
        token = Math.max(token, found.fencingToken());
        PipelineState had = stamped(queue.isJoined() ? found : Replay.withoutRivalSnapshots(queue, found));
        ledger = new SinkLedger(had);
        wasOpened = true;
        lacksTables = Spread.of(sink).lacksTables();
        replay = new Replay(queue, had, setup.batchSize(), setup.batchBytes());
        isOpen = attempt(() -> {
            sink.open(contextAt(had));
            give(Entry.empty(had), false, null);
            if (sink instanceof CheckpointingSink) {
                sink.flush();
            }
        });
        keepUp();
    }

    /** The queue may have changes of tables that are no longer captured. */
    private SinkContext contextAt(PipelineState had) {
        Map<TableId, TableSchema> tables = new LinkedHashMap<>();
        requireNonNull(context).tables().forEach(table -> tables.put(table.table(), table));
        had.tableStates().forEach((id, table) -> tables.putIfAbsent(id, Rules.lastShown(table)));
        return new OpenContext(had, List.copyOf(tables.values()), CapturedSource.of(context));
    }

    private void replayNext(Replay from) throws Exception {
        Replay.Step step = from.next(catchUp);
        boolean catchesUp = step.end().equals(catchUp) && from.lost().isEmpty();
        boolean isLast = !from.hasNext();
        if (isLast) {
            forgotten.addAll(from.lost());
            endReplay();
        }
        attempt(() -> {
            if (step.isNew() || catchesUp) {
                give(step.entry(), catchesUp, step.end());
            } else {
                ledger.issue(step.entry().checkpoint(), step.end(), false).durable();
            }
            if (catchesUp || isLast) {
                sink.flush();
            }
        });
    }

    private SinkLedger.Given give(Entry entry, boolean catchesUp, SpoolQueue.@Nullable Place place) throws Exception {
        PipelineState checkpoint = stamped(entry.checkpoint());
        SinkLedger.Given given =
                ledger.issue(checkpoint, place, !entry.changes().isEmpty());
        new PassedBatch(entry, checkpoint, catchesUp && !needsReconnect(), given).deliverTo(sink);
        return given;
    }

    /** Acts on what the sink has acknowledged, or has failed, since the last look. */
    private void keepUp() {
        Exception failure = ledger.failure();
        if (isOpen && failure != null) {
            goDown(Failures.ofSink(failure));
        }
        release();
        if (isOpen && (ledger.tookChanges() || (queue.isEmpty() && ledger.tookAny()))) {
            outage.ended();
        }
        if (queue.isEmpty() && needsReconnect()) {
            host.reconnect().run();
        }
    }

    private boolean needsReconnect() {
        return lacksTables || !forgotten.isEmpty();
    }

    private void release() {
        if (!queue.isEmpty() && !queue.isJoined() && ledger.tookAny()) {
            queue.markJoined();
        }
        SpoolQueue.Place place = ledger.heldUpTo();
        if (place != null && queue.canRemoveUpTo(place)) {
            saveHeld();
            queue.removeUpTo(place);
            if (queue.isEmpty()) {
                ledger.forgetQueue();
                catchUp = null;
                saveHeld();
            }
        }
    }

    /** False if the sink failed in a way that the queue can bridge. */
    private boolean attempt(SinkCall call) throws InterruptedException {
        try {
            call.run();
            return true;
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            goDown(Failures.ofSink(e));
            return false;
        }
    }

    private void goDown(TailraceException cause) {
        isOpen = false;
        endReplay();
        if (!(cause instanceof RetryableException)
                || (!pastFirstBatch && queue.isEmpty() && ledger.held().resume() == null)) {
            throw cause;
        }
        closeSink();
        outage.failed(cause);
        if (ledger.end(cause)) {
            // Those batches are in no memory any more. The source sends them again, and then they go to the queue.
            needsRepeat = true;
            throw cause;
        }
        release();
    }

    /** While there is a queue it has the requests, and a copy in the store would have them carried out twice. */
    void saveHeld() {
        PipelineState held = stamped(ledger.held());
        held = queue.isEmpty() ? held : held.withTables(held.tableStates(), Set.of());
        if (!held.equals(saved)) {
            host.lease().save(held);
            saved = held;
        }
    }

    /** It claims no change, so the store may have it before the sink, which may refuse it for good. */
    void saveIfFirstPlace(PipelineState offered) {
        PipelineState held = ledger.held();
        if (queue.isEmpty() && held.resume() == null && held.lacksFirstPlaceOf(offered)) {
            host.lease().save(stamped(offered));
        }
    }

    private PipelineState stamped(PipelineState checkpoint) {
        return checkpoint.withOwner(token, sink instanceof CheckpointingSink);
    }

    private void endReplay() {
        Failures.closeQuietly(replay);
        replay = null;
    }

    private void closeSink() {
        if (needsClose) {
            needsClose = false;
            Failures.closeQuietly(sink::close);
        }
    }

    boolean needsRepeat() {
        return needsRepeat;
    }

    void close() {
        Failures.closeQuietly(this::keepUp);
        endReplay();
        closeSink();
        queue.close();
    }
}
