package dev.tailrace.spring.internal.listener;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Finding;
import dev.tailrace.Operation;
import dev.tailrace.Outbox;
import dev.tailrace.OutboxEvent;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.selection.TableName;
import dev.tailrace.spring.TailraceListener;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listener method on its bean: which changes it takes, and as what. */
final class Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);

    private final ListenerMethod method;
    private final Object bean;
    private final Method callable;
    private final Set<Operation> operations;
    private final List<TableName> tables;
    private final List<String> eventTypes;
    private final List<String> destinations;
    private final @Nullable RecordReader records;
    private final @Nullable Outbox outbox;

    Listener(
            ListenerMethod method, Object bean, UnaryOperator<String> placeholders, Supplier<Optional<Outbox>> outbox) {
        TailraceListener annotation = method.annotation();
        List<String> names =
                Arrays.stream(annotation.tables()).map(placeholders).toList();
        Class<? extends Record> recordType = method.parameter().recordType();
        this.method = method;
        this.bean = bean;
        this.callable = method.on(bean);
        this.operations = method.operations();
        this.tables = names.stream().map(name -> pattern(name, method)).toList();
        this.eventTypes =
                Arrays.stream(annotation.eventTypes()).map(placeholders).toList();
        this.destinations =
                Arrays.stream(annotation.destinations()).map(placeholders).toList();
        this.records =
                recordType == null ? null : new RecordReader(method.toString(), recordType, annotation.absentAsNull());
        this.outbox = method.parameter().kind() == Parameter.Kind.OUTBOX_EVENT
                ? outbox.get().orElseGet(() -> usualOutbox(names, method))
                : null;
    }

    private static TableName pattern(String name, ListenerMethod method) {
        try {
            return TableName.of(name);
        } catch (IllegalArgumentException e) {
            throw method.refusal("has a table that is refused. " + e.getMessage(), "correct it.");
        }
    }

    private static Outbox usualOutbox(List<String> tables, ListenerMethod method) {
        if (tables.isEmpty()) {
            throw method.refusal("does not say which table is the outbox.", "name it, or define an Outbox bean.");
        }
        return Outbox.builder().tables(tables.toArray(String[]::new)).build();
    }

    Object bean() {
        return bean;
    }

    boolean takesLists() {
        return method.parameter().isList();
    }

    boolean takes(TableSchema table) {
        return (tables.isEmpty() || tables.stream().anyMatch(pattern -> pattern.matches(table)))
                && (outbox == null || outbox.takes(table));
    }

    boolean takes(Operation operation) {
        return operations.contains(operation);
    }

    /** Whether its parameter, and not its author, leaves deletes out. */
    boolean overlooksDeletes() {
        return method.parameter().kind() == Parameter.Kind.RECORD
                && method.annotation().operations().length == 0;
    }

    /** One that hears only the table events of whatever is captured does not show that a table's rows are unwanted. */
    boolean accountsForRows() {
        return !tables.isEmpty() || !Collections.disjoint(operations, Parameter.ON_ROWS);
    }

    boolean takesOutboxEvents() {
        return outbox != null;
    }

    List<Finding> missingTables(List<TableSchema> captured) {
        List<Finding> findings = new ArrayList<>();
        for (TableName pattern : tables) {
            if (captured.stream().noneMatch(table -> pattern.matches(table) && takes(table))) {
                findings.add(Finding.of(
                        method + " is for " + pattern + ", which matches no captured "
                                + (outbox == null ? "" : "outbox ") + "table.",
                        "check its spelling, or add it to the source's tables."));
            }
        }
        if (outbox != null && findings.isEmpty()) {
            outbox.check(captured);
        }
        return findings;
    }

    Optional<Finding> misfit(TableSchema table) {
        return records == null ? Optional.empty() : records.misfit(table);
    }

    /** Null for a change of an outbox table that is no event. */
    @Nullable
    Object itemOf(Change change) {
        return switch (method.parameter().kind()) {
            case RECORD -> requireNonNull(records).image((RowChange) change);
            case ROW_EVENT -> requireNonNull(records).event((RowChange) change);
            case OUTBOX_EVENT -> requireNonNull(outbox).event(change).orElse(null);
            case ROW_CHANGE, TABLE_EVENT, CHANGE -> change;
        };
    }

    boolean wants(OutboxEvent event) {
        return (eventTypes.isEmpty() || (event.type() != null && eventTypes.contains(event.type())))
                && (destinations.isEmpty() || destinations.contains(event.destination()));
    }

    /** Throws what the method threw, so that the pipeline sorts it as it would a sink's. */
    void call(Object argument) throws Exception {
        try {
            callable.invoke(bean, argument);
        } catch (InvocationTargetException e) {
            Throwable thrown = e.getCause();
            if (thrown instanceof Error error) {
                throw error;
            } else if (!(thrown instanceof Exception exception)) {
                throw e;
            } else {
                if (!(exception instanceof TailraceException)) {
                    LOG.warn("{} threw {}.", method, exception.getClass().getName(), Trace.of(exception));
                }
                throw exception;
            }
        }
    }

    @Override
    public String toString() {
        return method.toString();
    }
}
