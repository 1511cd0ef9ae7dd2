package dev.tailrace.internal.checkpoint;

import dev.tailrace.Checkpoint;
import dev.tailrace.OrderKey;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Checkpoint}.
 *
 * @param keptBySink whether a {@code CheckpointingSink} holds the copy that counts
 * @param source the source's identity; null until there is a resume point
 * @param delivered the highest order key given out, which may lie inside the transaction at the resume point
 * @param requested the tables that the user asked to have read again
 * @param exclusions what the last preflight accepted: exclusions and rules, each of which has matched, and look-alike tables
 */
public record PipelineState(
        String pipelineName,
        String pipelineId,
        long fencingToken,
        boolean keptBySink,
        @Nullable String source,
        @Nullable ResumePoint resume,
        @Nullable OrderKey delivered,
        Map<TableId, TableState> tableStates,
        Set<TableId> requested,
        Set<String> exclusions,
        SnapshotState snapshots)
        implements Checkpoint {

    public PipelineState {
        tableStates = TableMap.copyOf(tableStates);
        requested = Set.copyOf(requested);
        exclusions = Set.copyOf(exclusions);
    }

    /** With no exclusions, and no snapshot under way. */
    public PipelineState(
            String pipelineName,
            String pipelineId,
            long fencingToken,
            boolean keptBySink,
            @Nullable String source,
            @Nullable ResumePoint resume,
            @Nullable OrderKey delivered,
            Map<TableId, TableState> tableStates,
            Set<TableId> requested) {
        this(
                pipelineName,
                pipelineId,
                fencingToken,
                keptBySink,
                source,
                resume,
                delivered,
                tableStates,
                requested,
                Set.of(),
                SnapshotState.NONE);
    }

    /** The state of a pipeline that has never run. */
    public static PipelineState unborn(String name) {
        return unborn(name, UUID.randomUUID().toString());
    }

    public static PipelineState unborn(String name, String id) {
        return new PipelineState(name, id, 0, false, null, null, null, Map.of(), Set.of());
    }

    public static PipelineState from(Checkpoint checkpoint) {
        return checkpoint instanceof PipelineState state ? state : CheckpointFormat.parse(checkpoint.format());
    }

    /** By how far the log is delivered. Checkpoints that tie can still differ in their tables' states. */
    public static int compareProgress(PipelineState one, PipelineState other) {
        return compareProgress(one.resume, one.delivered, other.resume, other.delivered);
    }

    /** The same for checkpoints of which only these parts are at hand, with the resume points in any form that sorts. */
    public static <R extends Comparable<R>> int compareProgress(
            @Nullable R resume,
            @Nullable OrderKey delivered,
            @Nullable R otherResume,
            @Nullable OrderKey otherDelivered) {
        int byResume = Objects.compare(resume, otherResume, Comparator.nullsFirst(Comparator.naturalOrder()));
        return byResume != 0
                ? byResume
                : Objects.compare(delivered, otherDelivered, Comparator.nullsFirst(Comparator.naturalOrder()));
    }

    /** Whether the pipeline may have created anything under this id. */
    public boolean isBorn() {
        return fencingToken > 0;
    }

    /** Whether nothing that the sink has depends on the log: each known table is to be read again at the user's word. */
    public boolean mayStartOver() {
        return requested.containsAll(placedTables());
    }

    /** For a sink's copy: whether all that it has missed is a first place in the log, which the store gets before it. */
    public boolean lacksFirstPlaceOf(PipelineState stored) {
        return stored.resume != null
                && stored.delivered == null
                && delivered == null
                && tableStates.isEmpty()
                && compareProgress(this, stored) <= 0;
    }

    /** A sink's copy with what the store alone may have: a stopped pipeline's resnapshot, and a first place. */
    public PipelineState completedFrom(PipelineState stored) {
        return lacksFirstPlaceOf(stored)
                ? stored.asOwnedBy(this).withRequested(requested)
                : withRequested(stored.requested);
    }

    /** Whether a pipeline that only takes a snapshot has finished it, and needs the log no more. */
    public boolean isReleased() {
        return snapshots.only()
                && !tableStates.isEmpty()
                && tableStates.values().stream().allMatch(table -> table.snapshot() == TableState.Snapshotted.DETACHED);
    }

    /** Whether a snapshot that is to show all at once has begun and not ended. */
    public boolean isInsideSwap() {
        return CaptureMark.swapsTables(resume)
                && snapshots.scans().values().stream().anyMatch(scan -> scan.begun() != null);
    }

    public PipelineState withOwner(long token, boolean bySink) {
        return edit(draft -> {
            draft.fencingToken = token;
            draft.keptBySink = bySink;
        });
    }

    /** The same progress, under another's name, id and token. */
    public PipelineState asOwnedBy(PipelineState owner) {
        return owner.withProgress(source, resume, delivered)
                .withTables(tableStates, requested)
                .withExclusions(exclusions)
                .withSnapshots(snapshots);
    }

    public PipelineState withProgress(@Nullable String identity, @Nullable ResumePoint point, @Nullable OrderKey key) {
        return edit(draft -> {
            draft.source = identity;
            draft.resume = point;
            draft.delivered = key;
        });
    }

    public PipelineState withTables(Map<TableId, TableState> states, Set<TableId> asked) {
        return edit(draft -> {
            draft.tableStates = states;
            draft.requested = asked;
        });
    }

    public PipelineState withExclusions(Set<String> matched) {
        return edit(draft -> draft.exclusions = matched);
    }

    public PipelineState withSnapshots(SnapshotState changed) {
        return edit(draft -> draft.snapshots = changed);
    }

    public PipelineState withRequested(Collection<TableId> more) {
        Set<TableId> all = new HashSet<>(requested);
        all.addAll(more);
        return withTables(tableStates, all);
    }

    @Override
    public String format() {
        return CheckpointFormat.format(this);
    }

    @Override
    public Optional<ResumePoint> resumePoint() {
        return Optional.ofNullable(resume);
    }

    @Override
    public Set<TableId> tables() {
        return new ToldTables(tableStates);
    }

    /** The tables that have a place in the log, whether or not the sink has been told of them. */
    public Set<TableId> placedTables() {
        return tableStates.keySet();
    }

    @Override
    public boolean isSnapshotPending(TableId table) {
        TableState state = tableStates.get(table);
        return state == null || state.snapshot() != TableState.Snapshotted.DONE;
    }

    /** Whether all of the table's rows are to be read after this key, and not just those that a scan has left. */
    public boolean isReadWholeAfter(TableId table, OrderKey key) {
        ScanState scan = snapshots.scans().getOrDefault(table, ScanState.NOT_BEGUN);
        OrderKey begun = scan.begun();
        return isSnapshotPending(table) && (begun == null || begun.compareTo(key) >= 0);
    }

    @Override
    public PipelineState withoutTable(TableId table) {
        return withTables(TableMap.copyOf(tableStates).without(table), requested)
                .withSnapshots(snapshots.withScan(table, ScanState.NOT_BEGUN));
    }

    @Override
    public String toString() {
        return "Checkpoint of " + pipelineName + (resume == null ? " before its start" : " at " + resume.position());
    }

    private PipelineState edit(Consumer<Draft> change) {
        Draft draft = new Draft();
        change.accept(draft);
        return draft.finish();
    }

    private final class Draft {
        long fencingToken = fencingToken();
        boolean keptBySink = keptBySink();

        @Nullable
        String source = source();

        @Nullable
        ResumePoint resume = resume();

        @Nullable
        OrderKey delivered = delivered();

        Map<TableId, TableState> tableStates = tableStates();
        Set<TableId> requested = requested();
        Set<String> exclusions = exclusions();
        SnapshotState snapshots = snapshots();

        PipelineState finish() {
            return new PipelineState(
                    pipelineName,
                    pipelineId,
                    fencingToken,
                    keptBySink,
                    source,
                    resume,
                    delivered,
                    tableStates,
                    requested,
                    exclusions,
                    snapshots);
        }
    }
}
