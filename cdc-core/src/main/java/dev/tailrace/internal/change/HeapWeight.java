package dev.tailrace.internal.change;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that changes take. It is for one thread, and remembers each table's last shape. */
public final class HeapWeight {
    private static final int CHANGE_OVERHEAD_BYTES = 96;

    private record Weighed(TableSchema shape, long overhead) {}

    private final Map<TableId, Weighed> byTable = new HashMap<>();
    private @Nullable Weighed last;

    @SuppressWarnings("ReferenceEquality") // rows of one shape share their schema
    public long of(TableSchema schema, int wireBytes) {
        Weighed known = last;
        if (known == null || known.shape() != schema) {
            known = byTable.get(schema.table());
            if (known == null || known.shape() != schema) {
                known = weigh(schema);
                byTable.put(schema.table(), known);
            }
            last = known;
        }
        return known.overhead() + wireBytes;
    }

    private static Weighed weigh(TableSchema schema) {
        long overhead = CHANGE_OVERHEAD_BYTES;
        for (Column column : schema.columns()) {
            overhead += overheadOf(column.type());
        }
        return new Weighed(schema, overhead);
    }

    /** What a value takes beyond its bytes on the wire, which in a binary format are few. */
    private static int overheadOf(ColumnType type) {
        return switch (type.kind()) {
            case TIMESTAMP -> 72; // three objects
            case DECIMAL -> type.precision() > 0 && type.precision() <= 18 ? 40 : 104; // the rest has a BigInteger
            default -> 40;
        };
    }
}
