package dev.tailrace.postgres.internal.pgoutput;

import static dev.tailrace.postgres.internal.pgoutput.Wire.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Runs random concurrent transactions, and encodes them as {@code pgoutput} does, with its rules for when a relation is
 * announced. The work depends on the seed alone, and not on whether it is streamed.
 */
final class ModelServer {
    /** The last one is not captured. */
    static final int TABLES = 3;

    private static final int SESSIONS = 3;

    /** A truncate if it has no value. */
    private record Change(int xid, int table, int shape, String value) {}

    private final class Transaction {
        final int xid = nextXid++;
        final List<Change> unsent = new ArrayList<>();
        /** Open savepoints, each with its own id first and then those of the ones released into it. */
        final Deque<List<Integer>> savepoints = new ArrayDeque<>();

        final Set<Integer> streamedXids = new HashSet<>();
        final Set<Integer> announced = new HashSet<>();
        boolean isStreamed;
    }

    final List<byte[]> messages = new ArrayList<>();
    private final Set<Integer> rolledBack = new HashSet<>();
    private final Random work;
    private final Random chance;
    private final boolean streaming;
    private final Transaction[] open = new Transaction[SESSIONS];
    private final int[] shapes = new int[TABLES];
    private final int[] cachedShapes = new int[TABLES];
    private final Set<Integer> announced = new HashSet<>();
    private int nextXid = -20; // so that ids wrap around
    private long lsn = 100;

    ModelServer(long seed, boolean streaming) throws IOException {
        this.work = new Random(seed);
        this.chance = new Random(~seed);
        this.streaming = streaming;
        for (int step = 0; step < 150; step++) {
            step(work.nextInt(SESSIONS));
        }
        for (int session = 0; session < SESSIONS; session++) {
            end(session, true);
        }
    }

    List<CommitLog.Outcome> outcomes(int firstXid, int count) {
        assertThat(nextXid - firstXid).as("ids given out").isGreaterThanOrEqualTo(count);
        return IntStream.range(0, count)
                .mapToObj(
                        n -> rolledBack.contains(firstXid + n) ? CommitLog.Outcome.ROLLED_BACK : CommitLog.Outcome.KEPT)
                .toList();
    }

    private void step(int session) throws IOException {
        Transaction tx = open[session] == null ? new Transaction() : open[session];
        open[session] = tx;
        int table = work.nextInt(TABLES);
        int xid = tx.savepoints.isEmpty() ? tx.xid : tx.savepoints.getLast().get(0);
        switch (work.nextInt(20)) {
            case 0, 1, 2 -> tx.savepoints.add(new ArrayList<>(List.of(nextXid++)));
            case 3 -> release(tx);
            case 4, 5 -> rollBackSavepoint(tx);
            case 6, 7 -> end(session, work.nextInt(4) > 0);
            case 8 -> shapes[table]++;
            case 9 -> tx.unsent.add(new Change(xid, table, shapes[table], null));
            case 10 -> tx.unsent.add(new Change(xid, table, 1000 + session, "under a shape of its own"));
            case 11 -> nextXid += work.nextInt(1500);
            default -> tx.unsent.add(new Change(xid, table, shapes[table], "v" + work.nextInt(1000)));
        }
        if (streaming && open[session] != null && chance.nextInt(4) == 0) {
            streamBlock(tx);
        }
    }

    private static void release(Transaction tx) {
        List<Integer> released = tx.savepoints.pollLast();
        if (released != null && !tx.savepoints.isEmpty()) {
            tx.savepoints.getLast().addAll(released);
        }
    }

    private void rollBackSavepoint(Transaction tx) throws IOException {
        List<Integer> lost = tx.savepoints.pollLast();
        if (lost == null) {
            return;
        }
        rolledBack.addAll(lost);
        tx.unsent.removeIf(change -> lost.contains(change.xid()));
        Collections.rotate(lost, -1);
        for (int xid : lost) {
            if (tx.streamedXids.contains(xid) && chance.nextInt(3) > 0) { // else it was spilled, and goes unreported
                messages.add(message('A', tx.xid, xid));
                tx.announced.clear();
            }
        }
    }

    private void end(int session, boolean commit) throws IOException {
        Transaction tx = open[session];
        lsn += 10;
        if (tx != null && !commit) {
            messages.add(message('A', tx.xid, tx.xid));
        } else if (tx != null && tx.isStreamed) {
            streamBlock(tx);
            messages.add(message('c', tx.xid, '\0', lsn, lsn + 8, lsn * 7));
            announced.addAll(tx.announced);
        } else if (tx != null) {
            messages.add(message('B', lsn, lsn * 7, tx.xid));
            for (Change change : tx.unsent) {
                send(change, announced, new byte[0]);
            }
            messages.add(message('C', '\0', lsn, lsn + 8, lsn * 7));
        }
        open[session] = null;
    }

    private void streamBlock(Transaction tx) throws IOException {
        messages.add(message('S', tx.xid, tx.isStreamed ? '\0' : '\1'));
        for (Change change : tx.unsent) {
            send(change, tx.announced, message(change.xid()));
            tx.streamedXids.add(change.xid());
        }
        messages.add(message('E'));
        tx.unsent.clear();
        tx.isStreamed = true;
    }

    private void send(Change change, Set<Integer> known, byte[] xid) throws IOException {
        int table = change.table();
        if (cachedShapes[table] != change.shape()) {
            cachedShapes[table] = change.shape();
            announced.remove(table);
            Arrays.stream(open).filter(Objects::nonNull).forEach(tx -> tx.announced.remove(table));
        }
        if (known.add(table)) {
            byte[] column = ("shape" + change.shape() + "\0").getBytes(UTF_8);
            messages.add(message('Y', xid, 16384, '\0', 'e', '\0'));
            messages.add(message(
                    'R', xid, table, 's', '\0', (char) ('a' + table), '\0', 'd', (short) 1, '\1', column, 25, -1));
        }
        messages.add(
                change.value() == null
                        ? message('T', xid, 1, '\0', table)
                        : message('I', xid, table, 'N', (short) 1, change.value()));
    }
}
