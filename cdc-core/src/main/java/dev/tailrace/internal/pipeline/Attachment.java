package dev.tailrace.internal.pipeline;

import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.OtherPipelineException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.snapshot.SnapshotOptions;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.source.SourceTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a connection's place in the log: the checkpoint's, a first one, or a new one after the log was lost. */
final class Attachment {
    private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);

    private final Link link;
    private final Settings settings;
    private final SourceSession session;
    private final PipelineState initial;
    private final Batcher batcher;

    /** The checkpoint of a sink that has got further than the one that the connection begins with. */
    private final @Nullable PipelineState ahead;

    Attachment(Link link, @Nullable PipelineState ahead) {
        this.ahead = ahead;
        this.link = link;
        this.settings = link.settings();
        this.session = link.session();
        this.initial = link.initial();
        this.batcher = link.batcher();
    }

    void attach() throws SQLException {
        ResumePoint saved = initial.resume();
        Supplier<String> startAt = settings.snapshots().startAt();
        UntoldTables.finish(batcher, initial);
        if (settings.connector().isEphemeral()) {
            attachEphemeral();
        } else if (saved == null && startAt != null) {
            ResumePoint point = session.startAt(1, startAt.get());
            announceAll(point); // first, so that no checkpoint has the place without all tables
            batcher.attach(session.identity(), point);
        } else if (saved == null) {
            batcher.attach(session.identity(), session.start(1));
            if (!placesTablesNext()) {
                keepFirstPlace();
            }
        } else if (!initial.tables().isEmpty()
                && batcher.tables().values().stream().allMatch(this::needsNoLog)
                && isSameSource()) {
            batcher.attach(session.identity(), session.start(epochAbove(saved)));
        } else {
            batcher.attach(session.identity(), resume(saved));
        }
        for (TableId table : initial.requested()) {
            batcher.markStale(table, "a resnapshot was asked for");
        }
    }

    /** Their batch stores this place too, and would never come to the store if the sink refused one before it. */
    private boolean placesTablesNext() {
        return batcher.scans().isSkipping()
                && link.inspection().tableIds().stream()
                        .anyMatch(table -> !LogOnly.is(table) && batcher.scans().of(table) == null);
    }

    /** Stores a first place that no batch has yet, for the tables that exist only in the log and so begin with no view. */
    void keepFirstPlace() {
        if (initial.resume() == null
                && batcher.isAttached()
                && batcher.batches() == 0
                && batcher.isEmpty()
                && link.inspection().tableIds().stream().anyMatch(LogOnly::is)) {
            batcher.cutForPlace();
        }
    }

    /** After this, the next connect takes a new place in the log and reads every table. */
    void detachAll() {
        for (TableState table : List.copyOf(batcher.tables().values())) {
            batcher.request(table.schema().table());
            batcher.put(table.withSnapshot(Snapshotted.DETACHED));
        }
    }

    private boolean needsNoLog(TableState table) {
        return table.snapshot() == Snapshotted.DETACHED
                && batcher.isRequested(table.schema().table());
    }

    private void attachEphemeral() throws SQLException {
        ResumePoint point = session.start((int) initial.fencingToken());
        batcher.attach(session.identity(), point);
        if (initial.fencingToken() > 1) {
            batcher.markGap();
        }
        announceAll(point);
    }

    private void announceAll(ResumePoint point) {
        SnapshotCopier copier = new SnapshotCopier(batcher, point.position());
        for (SourceTable table : link.inspection().tables()) {
            if (batcher.scans().of(table.schema().table()) == null) {
                copier.announce(table);
            } else {
                copier.postpone(table);
            }
        }
    }

    private boolean isSameSource() {
        return isSameSource(initial, session);
    }

    private static boolean isSameSource(PipelineState state, SourceSession session) {
        return state.source() == null || session.identity().equals(state.source());
    }

    private static String otherSource(PipelineState state, SourceSession session) {
        return "Pipeline " + state.pipelineName() + " read " + state.source() + ", but the URL now leads to "
                + session.identity() + ". Check the source's URL and the name.";
    }

    /**
     * Tables that are no longer selected are forgotten before the log is attached. With a wrong URL that would cost their
     * place in the right one's log, and could leave {@link #startOver} no table to stop for.
     */
    static void requireSameSourceToForget(PipelineState state, Inspection inspection, SourceSession session) {
        if (state.mayStartOver() || isSameSource(state, session)) {
            return;
        }
        Set<TableId> kept = Startup.stillSelected(state, inspection);
        boolean asked = state.requested().containsAll(kept.isEmpty() ? inspection.tableIds() : kept);
        if (!asked && !kept.equals(state.placedTables())) {
            throw new OtherPipelineException(otherSource(state, session) + missing(state.placedTables()));
        }
    }

    private static String missing(Set<TableId> tables) {
        return "\nGoing on would miss changes of " + Startup.names(tables) + ".\nFix: " + Advice.RESNAPSHOT_ALL;
    }

    private ResumePoint resume(ResumePoint saved) throws SQLException {
        if (!isSameSource()) {
            throw new LogLostException(otherSource(initial, session));
        }
        if (ahead != null) {
            // It would pass over new changes that have the keys of lost ones.
            int epoch = epochOf(ahead.resume());
            if (session.epochAfter(ahead.withRequested(initial.requested())) > epoch && epoch > epochOf(saved)) {
                throw new LogLostException("The source failed over again before every sink had passed its last"
                        + " failover, so their order keys no longer agree.");
            }
        }
        return session.resume(saved);
    }

    private int epochAbove(ResumePoint point) {
        return Math.max(epochOf(point), ahead == null ? 0 : epochOf(ahead.resume())) + 1;
    }

    private static int epochOf(@Nullable ResumePoint point) {
        return point == null ? 0 : point.position().epoch();
    }

    private TailraceException refusal(String message, LogLostException lost) {
        return isSameSource() ? new TailraceException(message, lost) : new OtherPipelineException(message);
    }

    /** Whether a lost log needs no word from the user. A URL that leads elsewhere always does. */
    boolean recoversAlone() {
        SnapshotOptions options = settings.snapshots();
        return (options.afterLostLog() || options.mode() == SnapshotMode.ONLY) && isSameSource();
    }

    /** Gives up the log so far, but only if the user has asked to have every table that depends on it read again. */
    void startOver(LogLostException lost) throws SQLException {
        Set<TableId> known = Set.copyOf(batcher.tables().keySet());
        boolean asked = known.stream().allMatch(batcher::isRequested);
        if (settings.connector().isEphemeral()) {
            throw new RetryableException(lost.getMessage(), lost);
        } else if (!batcher.isAttached()) {
            throw lost;
        } else if (!link.goneTables().isEmpty()) {
            throw refusal(
                    lost.getMessage() + "\nThe source also lacks " + Startup.names(link.goneTables())
                            + ".\nFix: check the source's URL. Otherwise stop naming what is gone, or use --exclude-table, and "
                            + Advice.RESNAPSHOT_ALL,
                    lost);
        } else if (!asked && !recoversAlone()) {
            throw refusal(lost.getMessage() + missing(known), lost);
        }
        LOG.warn("Starting over from a new snapshot. {}", Failures.headline(lost));
        batcher.cutIfAny();
        detachAll();
        batcher.attach(session.identity(), session.start(epochAbove(batcher.pinResumePoint())));
        if (!asked) {
            batcher.markGap();
        }
    }
}
