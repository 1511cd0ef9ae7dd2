package dev.tailrace.testkit.internal.contract;

import dev.tailrace.testkit.SinkContract.Attack;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.opentest4j.AssertionFailedError;

/** Looks for a history that a sink fails, and shrinks it. */
public final class Search {
    private static final int MOST_SHRINKING_TRIALS = 1_000;
    private static final int HISTORIES_PER_CHUNKED_ONE = 4;

    private final Subject subject;
    private final Set<Attack> attacks;
    private final boolean inChunks;

    public Search(Subject subject, Set<Attack> attacks) {
        this(subject, attacks, false);
    }

    private Search(Subject subject, Set<Attack> attacks, boolean inChunks) {
        this.inChunks = inChunks;
        this.subject = subject;
        this.attacks = attacks;
    }

    /** Each random history has its own seed, with which it comes first. */
    public void run(long seed, int histories, String seedOption) {
        for (int i = 0; i < histories; i++) {
            check(Histories.random(attacks, seed + i), seed + i, seedOption);
        }
        attacks.stream().sorted().forEach(attack -> check(Histories.fixed(attack), seed, seedOption));
        if (attacks.containsAll(Set.of(Attack.KEY_CHANGE, Attack.ABSENT_COLUMN, Attack.CUT_TRANSACTION))) {
            check(Histories.absentAcrossKeyChange(), seed, seedOption);
        }
        if (attacks.contains(Attack.SWEEP) && subject.changesDuringSnapshots()) {
            Search chunked = new Search(subject, attacks, true);
            chunked.check(Histories.changesAmongReads(attacks), seed, seedOption);
            for (int i = 0; i < histories / HISTORIES_PER_CHUNKED_ONE; i++) {
                chunked.check(Histories.randomAmongReads(attacks, seed + i), seed + i, seedOption);
            }
        }
    }

    private void check(List<Move> history, long seed, String seedOption) {
        Optional<Failure> found = trial(history);
        if (found.isEmpty()) {
            return;
        }
        Failure failure = shrink(found.get());
        throw new AssertionFailedError(
                failure.problem() + "\n\nThe shortest history found:\n"
                        + String.join("\n", failure.story()).indent(2)
                        + (failure.history().isEmpty()
                                ? "Nothing was written, so check that makeSink(true) empties the store.\n"
                                : "")
                        + "\nSeed " + seed + ". Run it again with " + seedOption + "=" + seed,
                failure.cause());
    }

    private Failure shrink(Failure first) {
        Failure failure = first;
        Set<List<Move>> tried = new HashSet<>();
        Deque<List<Move>> candidates = new ArrayDeque<>(Simpler.than(first.history()));
        while (!candidates.isEmpty() && !failure.timedOut() && tried.size() < MOST_SHRINKING_TRIALS) {
            List<Move> candidate = candidates.remove();
            Failure smaller = tried.add(candidate) ? trial(candidate).orElse(null) : null;
            if (smaller != null) {
                failure = smaller;
                candidates = new ArrayDeque<>(Simpler.than(smaller.history()));
            }
        }
        return failure;
    }

    private Optional<Failure> trial(List<Move> history) {
        return new Trial(subject, attacks.contains(Attack.SWEEP), inChunks).run(history);
    }
}
