package dev.tailrace.internal.pipeline;

import dev.tailrace.CheckpointStore;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.Mailbox;
import dev.tailrace.internal.checkpoint.MemoryMailbox;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.snapshot.ProgressBoard;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceAlerts;
import dev.tailrace.internal.status.Undelivered;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What passes between a pipeline's callers and whichever connection it has. Any thread may use it. */
final class Steering {
    private static final Logger LOG = LoggerFactory.getLogger(Steering.class);

    private final String pipeline;
    private final Set<Request> stuck = ConcurrentHashMap.newKeySet();
    private final Mailbox mailbox;
    private final ProgressBoard progress = new ProgressBoard(System::nanoTime);
    private final AtomicLong posts = new AtomicLong();
    private final Set<Request> awaited = ConcurrentHashMap.newKeySet();
    private final AtomicInteger catchUpsToCome = new AtomicInteger();
    private final Undelivered undelivered = new Undelivered();
    private final AtomicLong changes = new AtomicLong();
    private volatile Runnable onPlaced = () -> {};
    private volatile SourceAlerts alerts = SourceAlerts.NONE;
    private volatile boolean reconnects;
    private volatile boolean reconnectWanted;
    private volatile @Nullable Handoff handoff;
    private volatile @Nullable Inspection inspection;

    /** {@code reconnects} is false for a stream that its caller pulls. */
    Steering(String pipeline, CheckpointStore store, boolean reconnects) {
        this.pipeline = pipeline;
        this.mailbox = store instanceof Mailbox own ? own : new MemoryMailbox();
        this.reconnects = reconnects;
    }

    /** Without those that are carried out and could not be removed. */
    List<Request> requests() {
        return mailbox.requests(pipeline).stream()
                .filter(request -> !stuck.contains(request))
                .toList();
    }

    /** {@code lastRead} is the table of the batch's last read, if it has any. */
    void showProgress(PipelineState state, long reads, @Nullable TableId lastRead) {
        progress.update(state.isReleased() ? SnapshotState.NONE : state.snapshots(), reads, lastRead);
    }

    ProgressBoard progress() {
        return progress;
    }

    Undelivered undelivered() {
        return undelivered;
    }

    /** Counts those that the sink has been given. */
    AtomicLong changes() {
        return changes;
    }

    void alertsGoTo(SourceAlerts taker) {
        alerts = taker;
    }

    SourceAlerts alerts() {
        return alerts;
    }

    /** Rises with each request from this process, so that the reading thread need not wait for its next poll. */
    long posts() {
        return posts.get();
    }

    /** For a connect. What is no longer there, another instance has carried out. */
    synchronized List<Request> waiting() {
        List<Request> requests = requests();
        awaited.retainAll(requests);
        return requests;
    }

    synchronized void post(Request request) {
        if (request.kind() == Request.Kind.RESNAPSHOT) {
            awaited.add(request);
        }
        try {
            mailbox.post(pipeline, request);
        } catch (RuntimeException e) {
            awaited.remove(request);
            throw e;
        }
        posts.incrementAndGet();
    }

    /** Takes a request that is carried out off the mailbox. */
    void remove(Request request) {
        try {
            mailbox.remove(pipeline, request);
        } catch (TailraceException e) {
            stuck.add(request);
            LOG.warn(
                    "Pipeline {} cannot remove a request that it has carried out, and may repeat it at its next start. {}",
                    pipeline,
                    Failures.headline(e));
        }
    }

    /** Whether a caller may be waiting for the pipeline to catch up after one of these. */
    boolean isAwaited(List<Request> requests) {
        return requests.stream().anyMatch(awaited::contains);
    }

    void carriedOut(List<Request> requests) {
        requests.forEach(awaited::remove);
    }

    void whenPlaced(Runnable action) {
        onPlaced = action;
    }

    /** Says that each table has its place in the log, so that whatever commits from now on comes as a change. */
    void placed() {
        onPlaced.run();
    }

    void expectCatchUp() {
        catchUpsToCome.incrementAndGet();
    }

    void caughtUp() {
        catchUpsToCome.decrementAndGet();
    }

    /** Whether the last catching up covers all that callers have asked for. */
    boolean isSettled() {
        return awaited.isEmpty() && !reconnectWanted && catchUpsToCome.get() == 0;
    }

    /** Has the pipeline finish its batch and connect anew, with no wait. */
    void reconnect() {
        reconnectWanted = true;
        rouse();
    }

    void deliversFrom(Handoff current) {
        handoff = current;
    }

    /** Has a pipeline that waits for a batch look at once whether it is to stop. */
    void rouse() {
        Handoff current = handoff;
        if (current != null) {
            current.rouse();
        }
    }

    void allowReconnects() {
        reconnects = true;
    }

    boolean canReconnect() {
        return reconnects;
    }

    boolean wantsReconnect() {
        return reconnectWanted;
    }

    void connecting() {
        reconnectWanted = false;
        catchUpsToCome.set(0);
    }

    void selected(Inspection found) {
        inspection = found;
    }

    /** Of the latest preflight that passed. */
    Optional<Inspection> inspection() {
        return Optional.ofNullable(inspection);
    }

    /** The tables of the latest preflight that passed. */
    Map<TableId, TableState> lastInspected() {
        return inspection().stream()
                .flatMap(found -> found.tables().stream())
                .collect(Collectors.toMap(
                        table -> table.schema().table(),
                        table -> new TableState(table.schema(), TableState.Snapshotted.DONE, table.notes())));
    }
}
