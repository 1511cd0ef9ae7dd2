package dev.tailrace.debezium;

import static dev.tailrace.debezium.Changes.format;
import static dev.tailrace.debezium.Changes.logOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Change;
import dev.tailrace.ColumnType;
import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.Origin;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rows that go with no delete of their own reach consumers as a truncate, or the operator as a warning. */
class VanishedRowsTest {
    private static final TableSchema TABLE = Changes.table("sqlite", ColumnType.of(ColumnType.Kind.TEXT, "text"));
    private static final Origin ORIGIN = Origin.snapshot(Position.of(1, 1));
    private static final Change NEW_TABLE = CapturedEvent.schema(ORIGIN, 1, TABLE, null);
    private static final Change BEGUN = CapturedEvent.of(Operation.SNAPSHOT_BEGUN, ORIGIN, 2, TABLE, 0);
    private static final Change SWEEP = CapturedEvent.of(Operation.SWEEP, ORIGIN, 2, TABLE, 0);
    private static final Change TRUNCATE = CapturedEvent.of(Operation.TRUNCATE, ORIGIN, 3, TABLE, 0);

    private static String warningsOf(DebeziumFormat format, Change... changes) {
        return logOf(() -> List.of(changes)
                .forEach(change -> assertThat(format.records(change)).isEmpty()));
    }

    private static void sendsATruncate(DebeziumFormat format, Change change) {
        assertThat(logOf(() -> assertThat(format.records(change))
                        .singleElement()
                        .satisfies(record -> {
                            assertThat(record.key()).isNull();
                            assertThat(record.value()).contains("\"op\":\"t\"");
                        })))
                .isEmpty();
    }

    @Test
    void aTruncateIsAWarningUnlessItIsAskedFor() {
        assertThat(warningsOf(format().build(), TRUNCATE)).contains("s.t was truncated", "skipped.operations=none");
        sendsATruncate(format().property("skipped.operations", "none").build(), TRUNCATE);
    }

    @Test
    void eachSnapshotButTheFirstIsAWarning() {
        DebeziumFormat format = format().build();
        assertThat(warningsOf(format, NEW_TABLE, BEGUN, SWEEP)).isEmpty();
        assertThat(warningsOf(format, BEGUN, SWEEP)).containsOnlyOnce("s.t is being read again");
        assertThat(warningsOf(format().build(), BEGUN)).contains("resnapshot.handling.mode=truncate");
    }

    @Test
    void aSnapshotCanBeginWithATruncate() {
        DebeziumFormat format =
                format().property("resnapshot.handling.mode", "truncate").build();
        sendsATruncate(format, BEGUN);
        assertThat(warningsOf(format, SWEEP)).isEmpty();
    }
}
