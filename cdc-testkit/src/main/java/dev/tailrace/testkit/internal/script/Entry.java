package dev.tailrace.testkit.internal.script;

import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One item of a script's log. */
public sealed interface Entry {
    /** The position that its changes carry. */
    Position position();

    /** Where reading goes on after it. */
    Position next();

    /** {@code reading} are the tables whose snapshot was under way when it was recorded. */
    record Transaction(
            Position position, Position next, String id, Instant commitTime, List<Step> steps, List<TableId> reading)
            implements Entry {
        Transaction(Position position, Position next, String id, Instant commitTime, List<Step> steps) {
            this(position, next, id, commitTime, steps, List.of());
        }
    }

    /** A recorded snapshot, which playback has the pipeline take again. */
    record View(Position position, Map<TableId, Contents> tables) implements Entry {
        @Override
        public Position next() {
            return plus(position, 1);
        }
    }

    /** {@code dropped} if the table ends here, with no rows. */
    record Contents(TableSchema schema, List<ArrayRow> rows, boolean dropped) {}

    static Position plus(Position position, long distance) {
        long[] coordinates = new long[position.coordinateCount()];
        Arrays.setAll(coordinates, position::coordinate);
        coordinates[coordinates.length - 1] += distance;
        return Position.of(position.epoch(), coordinates);
    }
}
