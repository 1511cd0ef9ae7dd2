package dev.tailrace.testkit.internal.contract;

import static java.util.Objects.requireNonNull;

import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.OrderKey;
import dev.tailrace.Sink;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.testkit.ScriptedSource;
import dev.tailrace.testkit.ScriptedTable;
import dev.tailrace.testkit.internal.contract.Move.Commit;
import dev.tailrace.testkit.internal.contract.Move.Deliver;
import dev.tailrace.testkit.internal.contract.Move.Fault;
import dev.tailrace.testkit.internal.expect.Diff;
import dev.tailrace.testkit.internal.expect.Line;
import dev.tailrace.testkit.internal.script.Script;
import dev.tailrace.testkit.internal.script.ShortRun;
import dev.tailrace.testkit.internal.value.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one history on an empty sink, and then lets it catch up. */
final class Trial {
    private static final String PIPELINE = "contract";

    private final Subject subject;
    private final boolean cutsSnapshots;
    private final ScriptedSource source = ScriptedSource.create();
    private final ScriptedTable table;
    private final Workload workload;
    private final CheckpointStore store = CheckpointStore.inMemory();
    private final List<String> story = new ArrayList<>();
    /** The checkpoints that a pipeline can be set back to, oldest first. */
    private final List<PipelineState> trail = new ArrayList<>();

    private boolean started;
    private boolean upToDate;
    private boolean inSnapshot;

    /** Ends a trial that the sink has failed. */
    static final class Broken extends RuntimeException {
        private static final long serialVersionUID = 1;

        Broken(String problem, @Nullable Throwable cause) {
            super(problem, cause);
        }
    }

    Trial(Subject subject, boolean cutsSnapshots, boolean inChunks) {
        if (inChunks) {
            ((Script) source.connector()).readInChunks();
        }
        this.subject = subject;
        this.cutsSnapshots = cutsSnapshots;
        this.table = source.table(subject.table());
        if (subject.fullRowImages()) {
            table.fullRowImages();
        }
        this.workload = new Workload(table);
    }

    Optional<Failure> run(List<Move> history) {
        int done = 0;
        try {
            for (Move move : history) {
                done++;
                if (move instanceof Commit commit) {
                    commit(commit);
                } else {
                    deliver((Deliver) move);
                }
            }
            if (!upToDate) {
                deliver(Deliver.PLAIN);
            }
            return Optional.empty();
        } catch (Broken broken) {
            return Optional.of(new Failure(
                    List.copyOf(history.subList(0, done)),
                    story,
                    String.valueOf(broken.getMessage()),
                    broken.getCause()));
        }
    }

    private void commit(Commit commit) {
        List<String> writes = new ArrayList<>();
        source.transaction(() -> commit.writes().stream()
                .map(workload::apply)
                .filter(Objects::nonNull)
                .forEach(writes::add));
        if (!writes.isEmpty()) {
            story.add("source: " + String.join("; ", writes));
            upToDate = false;
        }
    }

    private void deliver(Deliver asked) {
        Deliver run = started || cutsSnapshots ? asked : Deliver.PLAIN;
        if (run.fault() == Fault.HALF_A_REPLAY && !upToDate) {
            deliver(new Deliver(run.batchSize(), Fault.NONE, 1, 0, false));
        }
        Sink sink = makeSink();
        boolean repeats = subject.takesRepeats() || !(sink instanceof CheckpointingSink);
        PipelineState older =
                run.back() == 0 || trail.isEmpty() ? null : trail.get(Math.max(0, trail.size() - 1 - run.back()));
        if (older != null) {
            save(older);
        }
        // A snapshot that is half written must not be forgotten with the checkpoints.
        boolean again = started && (run.resnapshot() || (older != null && inSnapshot));
        if (again) {
            save(stored().withRequested(List.of(subject.table().table())));
        }
        story.add("pipeline starts" + (older != null ? " from an older checkpoint" : "")
                + (again ? (older != null ? "," : "") + " to read the table again" : ""));
        started = true;

        Saboteur saboteur = Saboteur.of(sink, run, repeats, older, story, this::check);
        boolean caughtUp = saboteur.run(
                ShortRun.builder(PIPELINE, source, store).snapshotParallelism(1).snapshotChunkRows(2),
                ShortRun.PATIENCE);
        List<PipelineState> durable = saboteur.checkpoints();
        durable.forEach(this::remember);
        inSnapshot = !caughtUp && (inSnapshot || again || saboteur.beganSnapshot());
        upToDate = caughtUp;
        if (!caughtUp) {
            save(durable.get(durable.size() - 1));
        }
        if (caughtUp) {
            check("The sink has caught up, and its rows are not the source's");
        } else if (run.fault() == Fault.HALF_A_REPLAY && !inSnapshot) {
            check("A replay has set the sink's rows back");
        }
    }

    private Sink makeSink() {
        try {
            return subject.maker().make(!started);
        } catch (Exception e) {
            throw new IllegalStateException("makeSink(" + !started + ") failed: " + e, e);
        }
    }

    private void remember(PipelineState checkpoint) {
        OrderKey key = checkpoint.delivered();
        if (key != null
                && (cutsSnapshots
                        || !checkpoint.isSnapshotPending(subject.table().table()))
                && (trail.isEmpty()
                        || key.compareTo(requireNonNull(
                                        trail.get(trail.size() - 1).delivered()))
                                > 0)) {
            trail.add(checkpoint);
        }
    }

    private PipelineState stored() {
        return PipelineState.from(store.read(PIPELINE).orElseThrow());
    }

    /** The fencing token never goes back, or the sink would rightly refuse the next pipeline. */
    private void save(PipelineState checkpoint) {
        long token = stored().fencingToken();
        try (CheckpointStore.Lease lease = store.acquire(PIPELINE)) {
            lease.save(checkpoint.withOwner(token, checkpoint.keptBySink()));
        }
    }

    private void check(String heading) {
        List<Line> actual;
        try {
            actual = subject.rows().call().stream().map(this::line).toList();
        } catch (Exception e) {
            throw new Broken("readRows() failed: " + e, e);
        }
        Optional<String> diff =
                Diff.ofRows(table.rows().stream().map(this::line).toList(), actual);
        if (diff.isPresent()) {
            throw new Broken(heading + " " + diff.get(), null);
        }
    }

    /** In the columns' own types where that works, so that a driver's choice of class or spelling does not count. */
    private Line line(@Nullable Object row) {
        try {
            return Line.ofRow(Literals.row(subject.table(), Literals.cells(row)), List.of());
        } catch (IllegalArgumentException unfit) {
            return Line.ofRow(row, Line.names(subject.table()));
        }
    }
}
