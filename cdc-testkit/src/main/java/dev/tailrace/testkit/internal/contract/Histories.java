package dev.tailrace.testkit.internal.contract;

import dev.tailrace.testkit.SinkContract.Attack;
import dev.tailrace.testkit.internal.contract.Move.Action;
import dev.tailrace.testkit.internal.contract.Move.Commit;
import dev.tailrace.testkit.internal.contract.Move.Deliver;
import dev.tailrace.testkit.internal.contract.Move.Fault;
import dev.tailrace.testkit.internal.contract.Move.Last;
import dev.tailrace.testkit.internal.contract.Move.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Makes the histories of a set of attacks. */
final class Histories {
    /** Few, so that writes meet. */
    private static final int KEYS = 4;

    private final Set<Attack> attacks;
    private final Random random;

    private Histories(Set<Attack> attacks, long seed) {
        this.attacks = attacks;
        // Random's first draws are alike for neighbouring seeds.
        this.random = new Random(new SplittableRandom(seed).nextLong());
    }

    static List<Move> random(Set<Attack> attacks, long seed) {
        Histories histories = new Histories(attacks, seed);
        List<Move> moves = new ArrayList<>();
        for (int round = 0; round < 4; round++) {
            for (int commits = histories.random.nextInt(5); commits > 0; commits--) {
                moves.add(histories.commit());
            }
            moves.add(histories.deliver());
        }
        return moves;
    }

    /** A history in which the attack is sure to strike, whatever the seed. */
    static List<Move> fixed(Attack attack) {
        List<Move> moves = new ArrayList<>(List.of(commit(put(1), put(2))));
        if (attack != Attack.SWEEP) {
            moves.add(Deliver.PLAIN);
        }
        moves.addAll(
                switch (attack) {
                    case DUPLICATES -> List.of(commit(put(3), put(1), delete(2)), deliver(1, Fault.TWICE, 1, 0));
                    case OLD_CHECKPOINT ->
                        List.of(commit(put(3), put(1), delete(2)), Deliver.PLAIN, deliver(2, Fault.NONE, 1, 1));
                    case CUT_TRANSACTION ->
                        List.of(commit(put(3), put(1), delete(2)), deliver(1, Fault.CRASH_AFTER_CHECKPOINT, 2, 0));
                    case CRASH_BEFORE_CHECKPOINT ->
                        List.of(
                                commit(put(3), delete(2)),
                                deliver(Move.WHOLE, Fault.CRASH_BEFORE_CHECKPOINT, 1, 0),
                                commit(put(1)),
                                deliver(Move.WHOLE, Fault.CRASH_BEFORE_FLUSH, 1, 0));
                    case UPDATE_AFTER_DELETE ->
                        List.of(commit(put(1)), commit(delete(1)), deliver(1, Fault.HALF_A_REPLAY, 1, 2));
                    case KEY_CHANGE -> List.of(commit(changeKey(1, 3, Last.VALUE), changeKey(2, 1, Last.VALUE)));
                    case ABSENT_COLUMN ->
                        List.of(commit(
                                new Write(Action.PUT, 1, 1, Last.ABSENT), new Write(Action.PUT, 2, 2, Last.NULL)));
                    case TRUNCATE -> List.of(commit(put(3), new Write(Action.TRUNCATE, 1, 1, Last.VALUE), put(2)));
                    // The first row is written, and is gone before the pipeline has a place in the log.
                    case SWEEP -> List.of(deliver(3, Fault.CRASH_BEFORE_CHECKPOINT, 1, 0), commit(delete(1)));
                });
        return moves;
    }

    /** The value must be carried from the old key to the new, across a restart between the two. */
    static List<Move> absentAcrossKeyChange() {
        return List.of(
                commit(put(1)),
                Deliver.PLAIN,
                commit(changeKey(1, 2, Last.ABSENT)),
                deliver(1, Fault.CRASH_AFTER_CHECKPOINT, 1, 0));
    }

    /** For a table that is read in chunks: rows on both sides of a resumed snapshot's last key change before it goes on. */
    static List<Move> changesAmongReads(Set<Attack> attacks) {
        Last last = attacks.contains(Attack.ABSENT_COLUMN) ? Last.ABSENT : Last.VALUE;
        List<Write> writes = new ArrayList<>(
                List.of(put(1), put(2), delete(3), new Write(Action.PUT, 4, 4, last), delete(6), put(7)));
        if (attacks.contains(Attack.KEY_CHANGE)) {
            writes.add(changeKey(5, 3, last));
        }
        return List.of(
                commit(put(2), put(3), put(4), put(5), put(6)),
                deliver(1, Fault.CRASH_AFTER_CHECKPOINT, 4, 0), // the schema, the beginning and two reads
                new Commit(writes));
    }

    /** A random history that begins in the middle of a snapshot. */
    static List<Move> randomAmongReads(Set<Attack> attacks, long seed) {
        List<Move> moves = new ArrayList<>(List.of(
                commit(put(1), put(2), put(3), put(4)),
                deliver(1, Fault.CRASH_AFTER_CHECKPOINT, 2 + Math.floorMod(seed, KEYS), 0)));
        moves.addAll(random(attacks, seed));
        return moves;
    }

    private Commit commit() {
        int size = random.nextInt(attacks.contains(Attack.CUT_TRANSACTION) ? 5 : 2) + 1;
        return new Commit(Stream.generate(this::write).limit(size).toList());
    }

    private Write write() {
        List<Action> actions = new ArrayList<>(Collections.nCopies(7, Action.PUT));
        actions.addAll(Collections.nCopies(3, Action.DELETE));
        offer(actions, Attack.KEY_CHANGE, Action.CHANGE_KEY, Action.CHANGE_KEY, Action.CHANGE_KEY, Action.CHANGE_KEY);
        offer(actions, Attack.TRUNCATE, Action.TRUNCATE);
        List<Last> lasts = new ArrayList<>(List.of(Last.VALUE, Last.VALUE));
        offer(lasts, Attack.ABSENT_COLUMN, Last.ABSENT, Last.ABSENT, Last.NULL);
        return new Write(pick(actions), random.nextInt(KEYS) + 1, random.nextInt(KEYS) + 1, pick(lasts));
    }

    private Deliver deliver() {
        List<Fault> faults = new ArrayList<>(List.of(Fault.NONE));
        offer(faults, Attack.DUPLICATES, Fault.TWICE);
        offer(faults, Attack.CUT_TRANSACTION, Fault.CRASH_AFTER_CHECKPOINT);
        offer(faults, Attack.CRASH_BEFORE_CHECKPOINT, Fault.CRASH_BEFORE_CHECKPOINT, Fault.CRASH_BEFORE_FLUSH);
        offer(faults, Attack.UPDATE_AFTER_DELETE, Fault.HALF_A_REPLAY);
        offer(faults, Attack.SWEEP, Fault.CRASH_AFTER_CHECKPOINT, Fault.CRASH_BEFORE_CHECKPOINT);
        Fault fault = pick(faults);
        boolean rewinds =
                fault == Fault.HALF_A_REPLAY || (attacks.contains(Attack.OLD_CHECKPOINT) && random.nextBoolean());
        return new Deliver(
                pick(List.of(1, 2, 3, 5, Move.WHOLE)),
                fault,
                random.nextInt(3) + 1,
                rewinds ? random.nextInt(6) + 1 : 0,
                fault != Fault.HALF_A_REPLAY && attacks.contains(Attack.SWEEP) && random.nextInt(3) == 0);
    }

    @SafeVarargs
    private <T> void offer(List<T> choices, Attack attack, T... more) {
        if (attacks.contains(attack)) {
            Collections.addAll(choices, more);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Commit commit(Write... writes) {
        return new Commit(List.of(writes));
    }

    private static Write put(int key) {
        return new Write(Action.PUT, key, key, Last.VALUE);
    }

    private static Write delete(int key) {
        return new Write(Action.DELETE, key, key, Last.VALUE);
    }

    private static Write changeKey(int from, int to, Last last) {
        return new Write(Action.CHANGE_KEY, from, to, last);
    }

    private static Deliver deliver(int batchSize, Fault fault, int after, int back) {
        return new Deliver(batchSize, fault, after, back, false);
    }
}
