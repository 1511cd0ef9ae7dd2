package dev.tailrace.internal.spool;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.SchemaFormat;
import dev.tailrace.internal.json.JsonText;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the changes of one segment. A schema is spelled out at its first use, and an origin when it changes. */
final class ChangeEncoder {
    /** An operation is stored as its index here. */
    static final List<Operation> OPERATIONS = List.of(
            Operation.READ,
            Operation.INSERT,
            Operation.UPDATE,
            Operation.DELETE,
            Operation.TRUNCATE,
            Operation.SNAPSHOT_BEGUN,
            Operation.SWEEP,
            Operation.SCHEMA);

    static final int FIRST_EVENT = 4;

    private final BlockOutput out;
    private final IdentityHashMap<TableSchema, Integer> schemas = new IdentityHashMap<>();
    private @Nullable Origin lastOrigin;

    ChangeEncoder(BlockOutput out) {
        this.out = out;
    }

    int schemaCount() {
        return schemas.size();
    }

    /** Spells the origin out, so that the change can be read without those before it. */
    void writeAlone(Change change) throws IOException {
        lastOrigin = null;
        write(change);
    }

    void write(Change change) throws IOException {
        out.octet(OPERATIONS.indexOf(change.operation()));
        out.number(change.txSeq());
        out.flag(change.endsTransaction());
        if (change instanceof CapturedRow row) {
            origin(row.origin());
            row(row.before());
            row(row.after());
            row(row.otherKey());
        } else {
            CapturedEvent event = (CapturedEvent) change;
            origin(event.origin());
            schema(event.schema());
            schema(event.previousSchema());
            out.number(event.rows());
        }
    }

    private void origin(Origin origin) throws IOException {
        boolean isNew = !origin.equals(lastOrigin);
        out.flag(isNew);
        if (isNew) {
            out.text(origin.position().toString());
            ValueCodec.write(out, origin.transactionId());
            ValueCodec.write(out, origin.commitTime());
            lastOrigin = origin;
        }
    }

    private void row(@Nullable ArrayRow row) throws IOException {
        schema(row == null ? null : row.schema());
        for (int i = 0; row != null && i < row.schema().columns().size(); i++) {
            ValueCodec.write(out, row.raw(i));
        }
    }

    private void schema(@Nullable TableSchema schema) throws IOException {
        if (schema == null) {
            out.number(0);
        } else if (schemas.containsKey(schema)) {
            out.number(schemas.get(schema));
        } else {
            schemas.put(schema, schemas.size() + 1);
            out.number(schemas.size());
            out.text(JsonText.of(SchemaFormat.toJson(schema)));
        }
    }
}
