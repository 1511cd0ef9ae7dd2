package dev.tailrace.checks.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Change;
import dev.tailrace.RowChange;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.conformance.Writers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** A table, writers whose every change is known, and what readers made of them in turn. */
final class HandOver {
    static final int CHANGES_PER_TRANSACTION = 4;

    /** A change as both readers can tell it. {@code op} is Debezium's letter, and {@code n} is 0 for a delete. */
    record Seen(String op, int id, int n) {}

    private final TestDatabase db;
    private final AtomicLong numbers = new AtomicLong();
    private final List<Seen> seen = new ArrayList<>();

    HandOver(TestDatabase db) {
        this.db = db;
        db.execute("CREATE TABLE items (id int PRIMARY KEY, n int NOT NULL); INSERT INTO items VALUES (1, 0), (2, 0)");
    }

    /** Their transactions overlap, so they commit in another order than they begin. */
    Writers write(String pause) {
        return new Writers(
                db,
                3,
                numbers,
                "BEGIN; INSERT INTO items VALUES (#0, 1), (#1, 1); " + pause
                        + "; UPDATE items SET n = 2 WHERE id = #0; DELETE FROM items WHERE id = #1; COMMIT");
    }

    static Seen of(SourceRecord record) {
        Struct value = (Struct) record.value();
        Struct after = value.getStruct("after");
        return new Seen(
                value.getString("op"), ((Struct) record.key()).getInt32("id"), after == null ? 0 : after.getInt32("n"));
    }

    static List<Seen> ofDebezium(List<SourceRecord> records) {
        return records.stream().map(HandOver::of).toList();
    }

    static List<Seen> ofTailrace(List<Change> changes) {
        return Follower.rows(changes).stream().map(HandOver::of).toList();
    }

    private static Seen of(RowChange row) {
        String op =
                switch (row.operation()) {
                    case INSERT -> "c";
                    case UPDATE -> "u";
                    case DELETE -> "d";
                    default -> throw new AssertionError("Tailrace delivered a " + row.operation());
                };
        return new Seen(
                op,
                row.key().getInt("id"),
                row.after() == null ? 0 : row.after().getInt("n"));
    }

    void add(List<Seen> ofNextReader) {
        assertThat(ofNextReader).isNotEmpty();
        seen.addAll(ofNextReader);
    }

    /** For when the writers have stopped. */
    List<Seen> written() {
        return LongStream.rangeClosed(1, numbers.get())
                .mapToInt(number -> (int) number * 10)
                .mapToObj(id -> List.of(
                        new Seen("c", id, 1), new Seen("c", id + 1, 1), new Seen("u", id, 2), new Seen("d", id + 1, 0)))
                .flatMap(List::stream)
                .toList();
    }

    /** Each reader after the first may repeat one transaction. */
    void assertNoGap(int handOvers) {
        List<Seen> changes =
                seen.stream().filter(change -> !change.op.equals("r")).toList();
        Set<Seen> distinct = Set.copyOf(changes);
        assertThat(written().stream().filter(change -> !distinct.contains(change)))
                .as("seen by neither")
                .isEmpty();
        assertThat(changes.size() - written().size()).as("repeats").isBetween(0, handOvers * CHANGES_PER_TRANSACTION);

        Map<Integer, List<String>> model = new TreeMap<>();
        seen.forEach(change ->
                model.compute(change.id, (id, old) -> change.op.equals("d") ? null : List.of("" + id, "" + change.n)));
        assertThat(List.copyOf(model.values())).isEqualTo(db.query("SELECT id, n FROM items ORDER BY id"));
    }
}
