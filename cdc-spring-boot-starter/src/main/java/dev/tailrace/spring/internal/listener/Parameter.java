package dev.tailrace.spring.internal.listener;

import static dev.tailrace.Operation.DELETE;
import static dev.tailrace.Operation.INSERT;
import static dev.tailrace.Operation.READ;
import static dev.tailrace.Operation.UPDATE;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OutboxEvent;
import dev.tailrace.RowChange;
import dev.tailrace.TableEvent;
import dev.tailrace.spring.RowEvent;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * What a listener method takes.
 *
 * @param recordType set for the user's record, bare or in an event
 */
record Parameter(Kind kind, @Nullable Class<? extends Record> recordType, boolean isList) {
    static final Set<Operation> ON_ROWS = Set.of(READ, INSERT, UPDATE, DELETE);

    enum Kind {
        RECORD,
        ROW_EVENT,
        ROW_CHANGE,
        TABLE_EVENT,
        CHANGE,
        OUTBOX_EVENT
    }

    /** Empty for a type that no change can become. */
    static Optional<Parameter> of(ResolvableType declared) {
        boolean isList = declared.toClass() == List.class;
        ResolvableType item = isList ? declared.getGeneric(0) : declared;
        Class<?> type = item.toClass();
        Class<?> payload = type == RowEvent.class ? item.getGeneric(0).toClass() : type;
        if (type == OutboxEvent.class) {
            return Optional.of(new Parameter(Kind.OUTBOX_EVENT, null, isList));
        } else if (payload.isRecord()) {
            Kind kind = type == RowEvent.class ? Kind.ROW_EVENT : Kind.RECORD;
            return Optional.of(new Parameter(kind, payload.asSubclass(Record.class), isList));
        } else if (type == RowChange.class) {
            return Optional.of(new Parameter(Kind.ROW_CHANGE, null, isList));
        } else if (type == TableEvent.class) {
            return Optional.of(new Parameter(Kind.TABLE_EVENT, null, isList));
        }
        return type == Change.class ? Optional.of(new Parameter(Kind.CHANGE, null, isList)) : Optional.empty();
    }

    Set<Operation> possibleOperations() {
        EnumSet<Operation> onRows = EnumSet.copyOf(ON_ROWS);
        return switch (kind) {
            case CHANGE -> EnumSet.allOf(Operation.class);
            case TABLE_EVENT -> EnumSet.complementOf(onRows);
            default -> onRows;
        };
    }

    /** A bare record could not tell a row that is gone from one that is there. */
    Set<Operation> defaultOperations() {
        return kind == Kind.RECORD ? EnumSet.of(READ, INSERT, UPDATE) : possibleOperations();
    }
}
