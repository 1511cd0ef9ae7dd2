package dev.tailrace.internal.snapshot;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.Absent;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.source.LogEvents;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;

/**
 * One table and its log, with every past version kept. Transaction n is at position 10 (n + 1). As on PostgreSQL, the
 * log leaves out a body that an update did not change.
 */
final class ModelTable {
    static final TableId ID = new TableId("app", "items");
    static final TableSchema SCHEMA = TableSchema.of(
            "model",
            ID,
            List.of(
                    Column.of("id", ColumnType.of(ColumnType.Kind.INTEGER, "int")),
                    Column.of("n", ColumnType.of(ColumnType.Kind.INTEGER, "int")),
                    Column.of("body", ColumnType.of(ColumnType.Kind.TEXT, "text"))),
            List.of("id"));

    private final List<NavigableMap<Integer, ArrayRow>> versions = new CopyOnWriteArrayList<>();
    private final List<List<ObjLongConsumer<LogEvents>>> log = new CopyOnWriteArrayList<>();
    private int bodies;

    /** With the ids 0, 10, 20 and so on, from before the log. */
    ModelTable(int rows) {
        NavigableMap<Integer, ArrayRow> first = new TreeMap<>();
        IntStream.range(0, rows).forEach(i -> first.put(10 * i, row(10 * i, 0, "body " + bodies++)));
        versions.add(first);
    }

    static Position positionOf(int epoch, int transaction) {
        return Position.of(epoch, 10L * (transaction + 1));
    }

    /** How many transactions lie below a position, or below the one that a read is just under. */
    static int transactionsBelow(Position position) {
        return (int) ((position.coordinate(0) + 1) / 10 - 1);
    }

    int transactions() {
        return log.size();
    }

    NavigableMap<Integer, ArrayRow> after(int transactions) {
        return versions.get(transactions);
    }

    NavigableMap<Integer, ArrayRow> now() {
        return after(transactions());
    }

    void report(int transaction, LogEvents events) {
        long ordinal = 0;
        for (ObjLongConsumer<LogEvents> change : log.get(transaction)) {
            change.accept(events, ++ordinal);
        }
    }

    synchronized void commit(Consumer<Transaction> work) {
        Transaction transaction = new Transaction(new TreeMap<>(now()));
        work.accept(transaction);
        versions.add(transaction.rows);
        log.add(transaction.changes);
    }

    private static ArrayRow row(int id, Object n, Object body) {
        return new ArrayRow(SCHEMA, new Object[] {id, n, body});
    }

    /** A statement that finds no row, or would repeat a key, does nothing. */
    final class Transaction {
        private final NavigableMap<Integer, ArrayRow> rows;
        private final List<ObjLongConsumer<LogEvents>> changes = new ArrayList<>();

        private Transaction(NavigableMap<Integer, ArrayRow> rows) {
            this.rows = rows;
        }

        void put(int id) {
            ArrayRow row = row(id, 0, "body " + bodies++);
            boolean fresh = rows.put(id, row) == null;
            changes.add(
                    fresh ? (events, n) -> events.insert(n, row, 20) : (events, n) -> events.update(n, null, row, 20));
        }

        void count(int id) {
            move(id, id);
        }

        void move(int from, int to) {
            if (rows.containsKey(from) && (from == to || !rows.containsKey(to))) {
                ArrayRow old = rows.remove(from);
                rows.put(to, row(to, old.getInt("n") + 1, old.getString("body")));
                ArrayRow logged = row(to, old.getInt("n") + 1, Absent.VALUE);
                changes.add((events, n) -> events.update(n, from == to ? null : keyOnly(from), logged, 20));
            }
        }

        void delete(int id) {
            if (rows.remove(id) != null) {
                changes.add((events, n) -> events.delete(n, keyOnly(id), 20));
            }
        }

        void truncate() {
            rows.clear();
            changes.add((events, n) -> events.truncate(n, ID));
        }

        void rewriteUnlogged() {
            rows.replaceAll((id, old) -> row(id, old.getInt("n"), "body " + bodies++));
            changes.add((events, n) -> events.stale(ID, "it was rewritten"));
        }

        private ArrayRow keyOnly(int id) {
            return row(id, Absent.VALUE, Absent.VALUE);
        }
    }
}
