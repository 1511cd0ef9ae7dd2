package dev.tailrace.internal.spool;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.SchemaFormat;
import dev.tailrace.internal.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what one {@link ChangeEncoder} wrote. */
final class ChangeDecoder {
    private final BlockInput in;
    private final Map<TableSchema, TableSchema> shared;
    private final List<TableSchema> schemas = new ArrayList<>();
    private @Nullable Origin lastOrigin;

    /** @param shared the instances to use, so that rows of one shape share one across segments; it is added to */
    ChangeDecoder(BlockInput in, Map<TableSchema, TableSchema> shared) {
        this.in = in;
        this.shared = shared;
    }

    Change read() throws IOException {
        int code = in.octet();
        Operation operation = ChangeEncoder.OPERATIONS.get(code);
        long txSeq = in.number();
        boolean ends = in.flag();
        if (in.flag()) {
            lastOrigin =
                    new Origin(Position.parse(in.text()), (String) ValueCodec.read(in), (Instant) ValueCodec.read(in));
        }
        Origin origin = requireNonNull(lastOrigin);
        return code < ChangeEncoder.FIRST_EVENT
                ? new CapturedRow(operation, origin, txSeq, row(), row(), row(), ends)
                : new CapturedEvent(operation, origin, txSeq, requireNonNull(schema()), schema(), in.number(), ends);
    }

    private @Nullable ArrayRow row() throws IOException {
        TableSchema schema = schema();
        if (schema == null) {
            return null;
        }
        @Nullable Object[] values = new Object[schema.columns().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = ValueCodec.read(in);
        }
        return new ArrayRow(schema, values);
    }

    private @Nullable TableSchema schema() throws IOException {
        int number = in.integer();
        if (number > schemas.size()) {
            schemas.add(shared.computeIfAbsent(SchemaFormat.schema(JsonObject.parse(in.text())), schema -> schema));
        }
        return number == 0 ? null : schemas.get(number - 1);
    }
}
