package dev.tailrace.merge.internal.bookkeeping;

import dev.tailrace.OrderKey;
import dev.tailrace.merge.internal.sql.TargetTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the bookkeeping holds about one target table.
 *
 * @param types the column types as the target's catalog gave them when we last defined the table
 * @param shapedAt the order key of the schema event that gave it this shape
 */
public record TableRecord(
        String pipelineId, TargetTable table, Map<String, String> types, OrderKey shapedAt, Progress progress) {
    public TableRecord with(Progress changed) {
        return new TableRecord(pipelineId, table, types, shapedAt, changed);
    }

    /** Whether the table still has the rows that we wrote, as far as its witnesses tell. */
    public boolean hasItsRows(Connection connection) throws SQLException {
        for (Witness witness : progress.witnesses()) {
            if (!witness.isPresent(connection, table, progress.floor())) {
                return false;
            }
        }
        return true;
    }

    /**
     * The part that batches move.
     *
     * @param witnesses the first row written and the last. The last tells an older copy of the table. The first tells a
     *     DELETE of all rows that ran beside a batch, and so spared that batch's rows.
     */
    public record Progress(
            @Nullable OrderKey watermark, @Nullable OrderKey floor, List<Witness> witnesses) {
        public static final Progress NONE = new Progress(null, null, List.of());

        public Progress withWatermark(@Nullable OrderKey key) {
            return new Progress(key, floor, witnesses);
        }

        public Progress withFloor(OrderKey key) {
            return new Progress(watermark, key, witnesses);
        }

        public Progress withoutWitnesses() {
            return new Progress(watermark, floor, List.of());
        }

        public Progress withWitness(Witness last) {
            return new Progress(
                    watermark, floor, witnesses.isEmpty() ? List.of(last) : List.of(witnesses.get(0), last));
        }

        /** False for a replayed row, which an older copy of the table would have too. */
        public boolean isNewerThanWitnesses(Witness candidate) {
            return witnesses.stream().allMatch(witness -> witness.orderKey().compareTo(candidate.orderKey()) <= 0);
        }
    }
}
