package dev.tailrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineListener;
import dev.tailrace.Row;
import dev.tailrace.Sink;
import dev.tailrace.Source;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.testkit.internal.expect.Line;
import dev.tailrace.testkit.internal.expect.Mismatch;
import dev.tailrace.testkit.internal.expect.Replica;
import dev.tailrace.testkit.internal.recording.RecordingReader;
import dev.tailrace.testkit.internal.recording.RecordingWriter;
import dev.tailrace.testkit.internal.script.ShortRun;
import dev.tailrace.testkit.internal.script.TableRows;
import dev.tailrace.testkit.internal.value.Literals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all that it is given in memory, for a test to wait for or to save. As a pipeline's listener too, it ends a wait
 * as soon as the pipeline fails.
 *
 * <p>A table is named {@code orders} or {@code public.orders}.
 */
public final class RecordingSink implements Sink, PipelineListener {
    private final Duration timeout;
    private final List<Change> changes = new ArrayList<>();
    private final Deque<Change> unchecked = new ArrayDeque<>();
    private final Replica replica = new Replica();
    private @Nullable Checkpoint checkpoint;
    private @Nullable TailraceException failure;
    private boolean stopped;

    private RecordingSink(Duration timeout) {
        this.timeout = timeout;
    }

    /** A sink whose waits last up to 30 seconds. */
    public static RecordingSink create() {
        return create(Eventually.PATIENCE);
    }

    /** A sink whose waits each last up to this long, and then fail with an {@link AssertionError}. */
    public static RecordingSink create(Duration timeout) {
        return new RecordingSink(requireNonNull(timeout, "timeout"));
    }

    /**
     * Starts a new pipeline into this sink and waits for its snapshot, so that later writes arrive as logged changes. It
     * keeps its checkpoint in memory and follows every schema change. The caller closes it.
     */
    public Pipeline start(Source source) {
        PipelineBuilder builder = source.connector().isEphemeral()
                ? Pipeline.builder("test").source(source)
                : ShortRun.builder("test", source, CheckpointStore.inMemory())
                        // A source connects anew to follow some changes, such as a dropped table.
                        .parkAfter(5, Duration.ofMinutes(1))
                        .backoff(Duration.ofMillis(20), Duration.ofSeconds(1));
        return ShortRun.caughtUp(
                builder.sink(this).listener(this), Collections.max(List.of(timeout, ShortRun.PATIENCE)));
    }

    /** Every change so far in the order of arrival, with repeats and table events. */
    public synchronized List<Change> changes() {
        return List.copyOf(changes);
    }

    /** The rows that the table's changes so far add up to. */
    public synchronized List<Row> rows(String table) {
        return List.copyOf(replica.find(table)
                .orElseThrow(() -> new IllegalArgumentException(unknown(table)))
                .rows());
    }

    /**
     * Waits for as many changes as are given, and fails unless they are these, in this order. The next call goes on
     * after them. A table's first schema and a snapshot's beginning and sweep are passed over.
     *
     * @return the changes, for a closer look
     */
    public synchronized List<Change> awaitChanges(Expected... expected) {
        boolean arrived = await(() -> unchecked.size() >= expected.length);
        List<Line> wanted =
                Arrays.stream(expected).map(each -> each.line(replica)).toList();
        List<Change> next = unchecked.stream().limit(expected.length).toList();
        if (Mismatch.ofChanges(wanted, lines(next)).isPresent()) {
            throw Mismatch.ofChanges(wanted, lines(unchecked))
                    .orElseThrow()
                    .error("The changes differ" + (arrived ? "" : why()), failure);
        }
        next.forEach(change -> unchecked.remove());
        return next;
    }

    /** Fails if a change has arrived that {@link #awaitChanges} has not taken. It does not wait. */
    public synchronized void assertNoMoreChanges() {
        Optional<Mismatch> more = Mismatch.ofChanges(List.of(), lines(unchecked));
        if (more.isPresent()) {
            throw more.get().error("There are more changes", null);
        }
    }

    /** Waits until the changes add up to the rows that the scripted table has now. */
    public void awaitRows(ScriptedTable table) {
        awaitRows(table.toString(), table.rows());
    }

    /**
     * Waits until the changes add up to these rows, in any order. Each is a {@link Row} or a list of all values, or else
     * all are records, which compare the columns that they name as in {@link Row#as}.
     */
    public synchronized void awaitRows(String table, Collection<?> expected) {
        if (await(() -> isComplete(table) && compare(table, expected).isEmpty())) {
            return;
        }
        throw compare(table, expected)
                .filter(mismatch -> replica.find(table).isPresent())
                .map(mismatch -> mismatch.error("The rows of " + table + " differ" + why(), failure))
                .orElseGet(() -> new AssertionError(
                        replica.find(table).isPresent()
                                ? "The snapshot of " + table + " is not complete" + why() + "."
                                : "No rows" + why() + ". " + unknown(table),
                        failure));
    }

    /**
     * Saves the stream so far for {@link Playback}, replacing the file. Repeats are left out, and so is a last
     * transaction that has not arrived whole. The file holds the rows' values as plain text.
     *
     * @throws IllegalStateException if a snapshot is still to finish
     */
    public synchronized void saveTo(Path file) throws IOException {
        for (TableId table : replica.tables()) {
            if (checkpoint != null && isBeingRead(checkpoint, table)) {
                throw new IllegalStateException("The snapshot of " + table + " is still to finish."
                        + "\nFix: wait for its rows, as with awaitRows, before saving.");
            }
        }
        byte[] content = RecordingWriter.write(changes).getBytes(UTF_8);
        RecordingReader.read(file.toString(), content); // a fixture is never replaced by one that does not play
        Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        Path partial = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".tmp");
        try {
            Files.move(Files.write(partial, content), file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    @Override
    public synchronized void write(Batch batch) {
        for (Change change : batch) {
            changes.add(change);
            replica.apply(change);
            if (!(change instanceof TableEvent event)
                    || event.operation() == Operation.TRUNCATE
                    || event.previousSchema() != null) {
                unchecked.add(change);
            }
        }
        checkpoint = batch.checkpoint();
        notifyAll();
    }

    @Override
    public synchronized void onConnected() {
        failure = null;
        stopped = false;
    }

    @Override
    public synchronized void onRetrying(TailraceException cause, Duration delay) {
        failure = cause;
    }

    @Override
    public void onParked(TailraceException cause) {
        onFailed(cause);
    }

    @Override
    public synchronized void onFailed(TailraceException cause) {
        failure = cause;
        stopped = true;
        notifyAll();
    }

    private boolean isComplete(String table) {
        Checkpoint latest = checkpoint;
        return latest != null
                && replica.find(table)
                        .filter(rows -> !isBeingRead(latest, rows.schema().table()))
                        .isPresent();
    }

    /** A dropped table is in no checkpoint, and counts as pending there. */
    private static boolean isBeingRead(Checkpoint checkpoint, TableId table) {
        return checkpoint.isSnapshotPending(table) && checkpoint.tables().contains(table);
    }

    private Optional<Mismatch> compare(String table, Collection<?> expected) {
        Optional<TableRows> found = replica.find(table);
        List<String> names = found.map(rows -> Line.names(rows.schema())).orElse(List.of());
        Object first = expected.isEmpty() ? null : expected.iterator().next();
        List<Object> actual = new ArrayList<>();
        for (Row row : found.map(TableRows::rows).orElse(List.of())) {
            actual.add(first instanceof Record example && Literals.isUsersRecord(example) ? as(row, example) : row);
        }
        return Mismatch.ofRows(Eventually.lines(expected, names), Eventually.lines(actual, names));
    }

    /** A row that does not fit the record may be one of a shape that is about to change. It is shown as it is. */
    private static Object as(Row row, Record example) {
        try {
            return row.as(example.getClass());
        } catch (IllegalArgumentException | IllegalStateException unfit) {
            return List.of(row, String.valueOf(unfit.getMessage()));
        }
    }

    private static List<Line> lines(Collection<Change> changes) {
        return changes.stream().map(Line::ofChange).toList();
    }

    private String unknown(String table) {
        return "The sink has had nothing of a table " + table + ". It knows " + replica.tables() + ".";
    }

    private String why() {
        TailraceException cause = failure;
        return stopped && cause != null
                ? ", and the pipeline has stopped: " + cause.getMessage() + "\n"
                : " after " + timeout.toMillis() + " ms";
    }

    private synchronized boolean await(BooleanSupplier condition) {
        long start = System.nanoTime();
        try {
            while (!condition.getAsBoolean()) {
                long left = TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - start);
                if (stopped || left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for changes.", e);
        }
    }
}
