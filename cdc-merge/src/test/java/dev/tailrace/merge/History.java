package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Operation;
import dev.tailrace.Row;
import dev.tailrace.TableSchema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** A random life of a keyed and a keyless table, with what the source held after each step. */
final class History {
    private static final int KEYS = 5;

    final Feed feed = new Feed();
    final TableSchema keyed;
    final TableSchema keyless = Feed.TALLY;

    private final Random random;
    private final Kind keyKind;
    private final Map<Integer, Object[]> rows = new TreeMap<>();
    private final List<Object[]> bag = new ArrayList<>();
    private final Map<Integer, Map<TableSchema, List<String>>> expected = new HashMap<>();
    private final boolean namedKey;
    private final boolean mayInterrupt;
    private int values;

    /** While the keyed table is read in chunks: the rows that have been neither read nor logged whole. Else null. */
    private Set<Integer> unread;

    /** Every version that the source had, which the target knows in full unless a snapshot was interrupted. */
    final Past past = new Past();

    boolean interrupted;

    History(Random random) {
        this(random, false, true);
    }

    /** With a named key, the source knows of no key in the keyed table, and swaps rows' keys in place. */
    History(Random random, boolean namedKey, boolean mayInterrupt) {
        this.random = random;
        this.namedKey = namedKey;
        this.mayInterrupt = mayInterrupt;
        this.keyKind = namedKey
                ? Kind.INTEGER
                : List.of(Kind.INTEGER, Kind.INTEGER, Kind.DECIMAL).get(random.nextInt(3));
        ColumnType keyType = keyKind == Kind.INTEGER ? Feed.INT : ColumnType.of(Kind.DECIMAL, "numeric");
        this.keyed = Feed.table(
                "docs",
                namedKey ? List.of() : List.of("id"),
                Column.of("id", keyType),
                Column.of("rev", Feed.INT),
                Column.of("body", ColumnType.of(Kind.TEXT, "character varying(20)")),
                Column.of("scan", Feed.TEXT));
        snapshot(keyed, false);
        snapshot(keyless, false);
        for (int steps = 30 + random.nextInt(50); steps > 0; steps--) {
            step();
        }
        while (unread != null) {
            readChunk();
        }
        for (TableSchema table : tables()) {
            if (feed.state().isSnapshotPending(table.table())) {
                snapshot(table, true);
            }
        }
        remember();
    }

    TableSchema[] tables() {
        return new TableSchema[] {keyed, keyless};
    }

    /** Delivers it all in random batches, with repeats and replays, and checks the target wherever it must be equal. */
    void play(Consumer<Batch> sink, Warehouse warehouse) {
        play(sink, warehouse::rows);
    }

    void play(Consumer<Batch> sink, Function<TableSchema, List<String>> liveRows) {
        play(sink, liveRows, committed -> false);
    }

    /**
     * Where a batch is acknowledged later, the target must still show the last one that was durable.
     *
     * @param liveRows null if the target has no such thing
     * @param pause told whether all is durable; it returns true if it restarted the sink, which then lost the rest
     */
    void play(Consumer<Batch> sink, Function<TableSchema, List<String>> liveRows, Predicate<Boolean> pause) {
        List<Change> all = feed.slice(0, feed.size()).changes();
        int longest = 4 + random.nextInt(40);
        int durable = 0;
        for (int done = 0; done < feed.size(); ) {
            int from = random.nextInt(5) == 0 ? random.nextInt(done + 1) : done;
            int end = Math.min(feed.size(), done + 1 + random.nextInt(longest));
            // As in a pipeline, since a snapshot later in the batch would excuse a duplicate key.
            do {
                done++;
            } while (done < end && !(namedKey && all.get(done).operation() == Operation.SNAPSHOT_BEGUN));
            WatchedBatch batch = new WatchedBatch(feed.slice(from, done));
            sink.accept(batch);
            if (random.nextInt(4) == 0) {
                int old = random.nextInt(done);
                sink.accept(feed.slice(old, old + 1 + random.nextInt(done - old)));
            }
            durable = batch.isDurable() ? done : durable;
            Map<TableSchema, List<String>> shown =
                    liveRows == null ? Map.of() : expected.getOrDefault(durable, Map.of());
            for (var table : shown.entrySet()) {
                assertThat(liveRows.apply(table.getKey()))
                        .as(() -> table.getKey() + " after " + all)
                        .isEqualTo(table.getValue());
            }
            done = pause.test(durable == done) ? durable : done;
        }
    }

    private void step() {
        int choice = random.nextInt(100);
        TableSchema either = random.nextBoolean() ? keyed : keyless;
        if (choice < 5) {
            snapshot(either, false);
            return;
        } else if (!namedKey && random.nextInt(unread == null ? 10 : 4) == 0) {
            if (unread == null) {
                beginScan();
            } else {
                readChunk();
            }
            return;
        } else if (random.nextInt(3) == 0) {
            feed.transaction();
        }
        if (choice < 8) {
            feed.truncate(either);
            past.truncate(either, feed.time());
            (either.equals(keyed) ? rows.values() : bag).clear();
            forgetUnread(slot -> !rows.containsKey(slot));
        } else if (choice < 70) {
            changeKeyed();
        } else {
            changeKeyless();
        }
        remember();
    }

    private void changeKeyed() {
        int slot = random.nextInt(KEYS);
        int other = random.nextInt(KEYS);
        Object[] old = rows.remove(slot);
        if (old == null) {
            rows.put(slot, fresh(slot));
            feed.insert(keyed, rows.get(slot));
            past.begin(keyed, rows.get(slot), feed.time());
        } else if (random.nextInt(7) == 0) {
            feed.delete(keyed, namedKey ? old : row(old[0]));
            past.end(keyed, old, feed.time(), "delete");
            forgetUnread(gone -> gone == slot);
        } else if (namedKey && rows.containsKey(other) && random.nextBoolean()) {
            move(rows.get(other), slot);
            move(old, other);
        } else {
            int to = rows.containsKey(other) ? slot : other;
            Object[] now = fresh(to);
            Object[] logged = now.clone();
            for (int column = 2; column < now.length; column++) {
                if (random.nextInt(4) > 0) {
                    now[column] = old[column];
                    logged[column] = Row.ABSENT;
                }
            }
            rows.put(to, now);
            feed.update(keyed, namedKey ? old : old[0].equals(now[0]) ? null : row(old[0]), namedKey ? now : logged);
            past.end(keyed, old, feed.time(), old[0].equals(now[0]) ? "update" : "delete");
            past.begin(keyed, now, feed.time());
            boolean whole = !Arrays.asList(logged).contains(Row.ABSENT);
            forgetUnread(done -> done == slot && (whole || to != slot));
            if (unread != null && !whole && !old[0].equals(now[0])) {
                unread.add(to); // it is fetched by its new key
            }
        }
    }

    private void forgetUnread(Predicate<Integer> slots) {
        if (unread != null) {
            unread.removeIf(slots);
        }
    }

    /** Where the past is to stay known, the rows are as the target has them, and no read may add a version. */
    private void beginScan() {
        if (mayInterrupt) {
            changeKeyedUnseen();
            interrupted = true;
        }
        unread = new TreeSet<>(rows.keySet());
        feed.beginScan(keyed);
        remember();
        feed.transaction();
    }

    /** Each read is the row as of its place in the stream. One that the log has delivered whole may be read too. */
    private void readChunk() {
        feed.betweenTransactions();
        rows.forEach((slot, row) -> {
            if (random.nextInt(unread.contains(slot) ? 3 : 8) == 0) {
                unread.remove(slot);
                feed.read(keyed, row);
            }
        });
        if (unread.isEmpty()) {
            unread = null;
            feed.endScan(keyed);
        }
        remember();
        feed.transaction();
    }

    private void changeKeyedUnseen() {
        rows.remove(random.nextInt(KEYS));
        random.ints(3, 0, KEYS).forEach(slot -> rows.put(slot, fresh(slot)));
    }

    private void move(Object[] old, int slot) {
        Object[] now = old.clone();
        now[0] = slot;
        rows.put(slot, now);
        feed.update(keyed, old, now);
        past.end(keyed, old, feed.time(), "delete");
        past.begin(keyed, now, feed.time());
    }

    private void changeKeyless() {
        int choice = bag.isEmpty() ? 0 : random.nextInt(4);
        Object[] old = choice < 2 ? null : bag.remove(random.nextInt(bag.size()));
        if (old != null) {
            past.end(keyless, old, feed.time(), choice == 3 ? "delete" : "update");
        }
        if (choice == 3) {
            feed.delete(keyless, old);
            return;
        }
        Object[] now = common();
        bag.add(now);
        past.begin(keyless, now, feed.time());
        if (old == null) {
            feed.insert(keyless, now);
        } else {
            feed.update(keyless, old, now);
        }
    }

    /** The source first changes in ways that the log does not show, so that the snapshot has work to do. */
    private void snapshot(TableSchema table, boolean mustFinish) {
        boolean isKeyed = table.equals(keyed);
        if (isKeyed) {
            changeKeyedUnseen();
            unread = null;
        } else {
            bag.removeIf(row -> random.nextInt(4) == 0);
            random.ints(3).forEach(ignored -> bag.add(common()));
        }
        List<Object[]> reads = new ArrayList<>(isKeyed ? rows.values() : bag);
        Collections.shuffle(reads, random);
        boolean finishes = mustFinish || !mayInterrupt || random.nextInt(4) > 0;
        interrupted |= !finishes;
        past.snapshot(table, reads);
        feed.begin(table);
        reads.subList(0, finishes ? reads.size() : random.nextInt(reads.size())).forEach(row -> feed.read(table, row));
        if (finishes) {
            feed.sweep(table);
        } else {
            feed.interrupt();
        }
        remember();
        feed.transaction();
    }

    private Object[] fresh(int slot) {
        Object key = keyKind == Kind.INTEGER
                ? (Object) slot
                : BigDecimal.valueOf(slot).setScale(random.nextInt(2));
        return row(key, ++values, "body" + values, random.nextInt(4) == 0 ? null : "scan" + values);
    }

    private Object[] common() {
        return row(random.nextBoolean() ? "a" : random.nextBoolean() ? "" : null, random.nextBoolean() ? 1 : null);
    }

    private void remember() {
        Map<TableSchema, List<String>> now = new HashMap<>(Map.of(keyed, print(rows.values()), keyless, print(bag)));
        now.keySet().removeIf(table -> feed.state().isSnapshotPending(table.table()));
        expected.put(feed.size(), now);
    }

    private static List<String> print(Collection<Object[]> rows) {
        return rows.stream().map(Past::print).sorted().toList();
    }
}
