package dev.tailrace.testkit;

import dev.tailrace.CheckpointingSink;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Row;
import dev.tailrace.Sink;
import dev.tailrace.TableSchema;
import dev.tailrace.testkit.internal.contract.Search;
import dev.tailrace.testkit.internal.contract.Subject;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Tests that a sink ends with the source's rows whatever at-least-once delivery does to it. Extend it with
 * {@link #makeSink} and {@link #readRows}. Each history runs through real pipelines, and one that fails is shrunk.
 */
@Execution(ExecutionMode.SAME_THREAD)
public abstract class SinkContract {
    private static final String SEED_PROPERTY = "tailrace.contract.seed";

    /** What a history may hold besides inserts, updates, deletes and restarts. */
    public enum Attack {
        /** Each batch is written twice. */
        DUPLICATES,
        /** The pipeline goes on from an older checkpoint. */
        OLD_CHECKPOINT,
        /** Batches end inside a transaction, and the process dies there. */
        CUT_TRANSACTION,
        /** The process dies after a write: before the checkpoint, or before the sink is flushed. */
        CRASH_BEFORE_CHECKPOINT,
        /** A replay stops halfway, as between an update and its delete. No row may go back meanwhile. */
        UPDATE_AFTER_DELETE,
        /** An update changes the key. */
        KEY_CHANGE,
        /** An update leaves the last column out, or sets it to null. */
        ABSENT_COLUMN,
        /** The table is truncated among the other writes. */
        TRUNCATE,
        /** Snapshots are interrupted and taken again, so that only a sweep removes some rows. */
        SWEEP
    }

    /** For your test class, which JUnit instantiates. */
    protected SinkContract() {}

    /**
     * Makes the sink as a new process would. It is called for each start of a pipeline, after the last sink is closed.
     *
     * @param empty true when a history begins: empty the sink's store first, with any checkpoint in it. Otherwise the
     *     store must be as the last sink left it.
     */
    protected abstract Sink makeSink(boolean empty) throws Exception;

    /** The live rows in the sink's store, in any order: each a {@link Row}, or a record or list in column order. */
    protected abstract Collection<?> readRows() throws Exception;

    /** The table to write to, which needs a key. The default is {@code shop.items (id bigint, name text, note text)}. */
    protected TableSchema table() {
        return ScriptedSource.create()
                .table("shop.items")
                .key("id", Kind.BIGINT)
                .column("name", Kind.TEXT)
                .column("note", Kind.TEXT)
                .create()
                .schema();
    }

    /** The attacks that the sink must stand. The default is all. */
    protected Set<Attack> attacks() {
        return EnumSet.allOf(Attack.class);
    }

    /** How many random histories each test runs, besides a fixed one for each attack. The default is 20. */
    protected int histories() {
        return 20;
    }

    /** Whether updates and deletes carry the whole old row, as from MySQL. No column is then absent. */
    protected boolean fullRowImages() {
        return false;
    }

    /**
     * Whether a {@link CheckpointingSink} is also given changes that lie behind its own checkpoint. A pipeline never does
     * that, so the default is false.
     */
    protected boolean repeatsBehindOwnCheckpoint() {
        return false;
    }

    /**
     * Whether {@link Attack#SWEEP} also lets logged changes come among a snapshot's reads, as they do from a database
     * that is written to meanwhile. The default is false; a sink for such a database should pass with true.
     */
    protected boolean changesDuringSnapshots() {
        return false;
    }

    /** A test for each attack, and one for all together. */
    @TestFactory
    public final Stream<DynamicTest> endsWithTheSourcesRows() {
        List<Attack> all = attacks().stream().sorted().toList();
        return Stream.concat(
                all.stream().map(attack -> DynamicTest.dynamicTest(attack.name(), () -> check(attack))),
                Stream.of(DynamicTest.dynamicTest("all together", () -> check(all.toArray(Attack[]::new)))));
    }

    /** Runs histories that mix these attacks, and throws an {@link AssertionError} with the shortest that fails. */
    public final void check(Attack... attacks) {
        new Search(
                        new Subject(
                                this::makeSink,
                                this::readRows,
                                table(),
                                fullRowImages(),
                                repeatsBehindOwnCheckpoint(),
                                changesDuringSnapshots()),
                        Set.copyOf(Arrays.asList(attacks)))
                .run(seed(), histories(), "-D" + SEED_PROPERTY);
    }

    private static long seed() {
        String text = System.getProperty(SEED_PROPERTY, "1").strip();
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(SEED_PROPERTY + " must be a whole number, not '" + text + "'.", e);
        }
    }
}
