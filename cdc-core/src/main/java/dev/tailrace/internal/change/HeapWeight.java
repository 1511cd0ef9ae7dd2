package dev.tailrace.internal.change;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.TableSchema;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that changes take. It is for one thread, and remembers the last shape. */
public final class HeapWeight {
    private static final int CHANGE_OVERHEAD_BYTES = 96;

    private @Nullable TableSchema shape;
    private long overhead;

    @SuppressWarnings("ReferenceEquality") // rows of one shape share their schema
    public long of(TableSchema schema, int wireBytes) {
        if (schema != shape) {
            shape = schema;
            overhead = CHANGE_OVERHEAD_BYTES;
            for (Column column : schema.columns()) {
                overhead += overheadOf(column.type());
            }
        }
        return overhead + wireBytes;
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
