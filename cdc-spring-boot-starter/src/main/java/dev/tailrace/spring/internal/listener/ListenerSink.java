package dev.tailrace.spring.internal.listener;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Finding;
import dev.tailrace.Operation;
import dev.tailrace.OutboxEvent;
import dev.tailrace.Sink;
import dev.tailrace.SinkContext;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.sink.Interrupts;
import dev.tailrace.internal.sink.Misuse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls a pipeline's listeners. A list grows until the batch ends, or until another listener is to get a change of a
 * table of that list's listener, so that an insert's list never arrives after the delete that followed it.
 */
public final class ListenerSink implements Sink {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerSink.class);

    private final List<Listener> listeners;
    private final boolean alone;
    private final Map<TableId, List<Listener>> byTable = new HashMap<>();
    private final Set<TableId> newTables = new HashSet<>();
    private boolean hasOpened;
    private volatile boolean aborted;

    ListenerSink(List<Listener> listeners, boolean alone) {
        this.listeners = listeners;
        this.alone = alone;
    }

    public List<Object> beans() {
        return listeners.stream().map(Listener::bean).toList();
    }

    /** Throws with all that keeps the listeners from serving these tables. From any thread. */
    public void check(List<TableSchema> tables) {
        checkedTakers(tables, true);
    }

    private Map<TableId, List<Listener>> checkedTakers(List<TableSchema> tables, boolean everyNameMustMatch) {
        List<Finding> findings = new ArrayList<>();
        if (everyNameMustMatch) {
            listeners.forEach(listener -> findings.addAll(listener.missingTables(tables)));
        }
        Map<TableId, List<Listener>> checked = new LinkedHashMap<>();
        for (TableSchema table : tables) {
            List<Listener> takers =
                    listeners.stream().filter(listener -> listener.takes(table)).toList();
            findings.addAll(findings(table, takers));
            checked.put(table.table(), takers);
        }
        if (!findings.isEmpty()) {
            throw new Misuse(findings.stream().map(Finding::toString).collect(joining("\n\n")));
        }
        return checked;
    }

    private List<Finding> findings(TableSchema table, List<Listener> takers) {
        if (alone && takers.stream().noneMatch(Listener::accountsForRows)) {
            return List.of(Finding.of(
                    "No listener takes " + table.table() + ", and its changes would be lost.",
                    "add a listener or a sink, or stop capturing the table."));
        }
        return takers.stream().flatMap(taker -> taker.misfit(table).stream()).toList();
    }

    @Override
    public void open(SinkContext context) {
        // Later, a listener may outlive its table.
        checkedTakers(context.tables(), !hasOpened).forEach((table, takers) -> {
            if (byTable.put(table, takers) == null) {
                warnOfUnheardDeletes(table, takers);
            }
        });
        hasOpened = true;
        aborted = false;
    }

    private static void warnOfUnheardDeletes(TableId table, List<Listener> takers) {
        if (takers.stream().noneMatch(taker -> taker.takes(Operation.DELETE))) {
            takers.stream()
                    .filter(Listener::overlooksDeletes)
                    .forEach(taker -> LOG.warn(
                            "{} takes a bare record, so no listener hears of deletes in {}. Take a RowEvent, or name its"
                                    + " operations if that is meant.",
                            taker,
                            table));
        }
    }

    @Override
    public void write(Batch batch) throws Exception {
        Map<Listener, List<Object>> lists = new LinkedHashMap<>();
        @Nullable Object[] items = new Object[listeners.size()];
        for (Change change : batch) {
            List<Listener> ofTable = takersOf(change);
            if (change instanceof TableEvent event) {
                warnOfUnheardRemoval(event, ofTable);
            }
            if (fillItems(change, ofTable, items)) {
                handOut(ofTable, items, lists);
            }
        }
        for (Map.Entry<Listener, List<Object>> list : lists.entrySet()) {
            call(list.getKey(), Collections.unmodifiableList(list.getValue()));
        }
    }

    private List<Listener> takersOf(Change change) {
        List<Listener> known = byTable.get(change.table());
        if (known != null) {
            return known;
        }
        byTable.putAll(checkedTakers(List.of(change.schema()), false));
        return requireNonNull(byTable.get(change.table()));
    }

    private void handOut(List<Listener> ofTable, @Nullable Object[] items, Map<Listener, List<Object>> lists)
            throws Exception {
        for (int i = 0; i < ofTable.size(); i++) {
            List<Object> ended = items[i] == null ? lists.remove(ofTable.get(i)) : null;
            if (ended != null) {
                call(ofTable.get(i), Collections.unmodifiableList(ended));
            }
        }
        for (int i = 0; i < ofTable.size(); i++) {
            Listener listener = ofTable.get(i);
            Object item = items[i];
            if (item != null && listener.takesLists()) {
                lists.computeIfAbsent(listener, first -> new ArrayList<>()).add(item);
            } else if (item != null) {
                call(listener, item);
            }
        }
    }

    /** A method may also swallow the interrupt that comes with an abort. */
    private void call(Listener listener, Object argument) throws Exception {
        listener.call(argument);
        Interrupts.requireNone(listener);
        if (aborted) {
            throw new InterruptedException(listener + " was interrupted.");
        }
    }

    @Override
    public void abort() {
        aborted = true;
    }

    /** Puts what each listener gets of the change, or null, at its index. False if none gets anything. */
    private boolean fillItems(Change change, List<Listener> ofTable, @Nullable Object[] items) {
        boolean taken = false;
        OutboxEvent passedOver = null;
        for (int i = 0; i < ofTable.size(); i++) {
            Listener listener = ofTable.get(i);
            Object item = listener.takes(change.operation()) ? listener.itemOf(change) : null;
            if (item instanceof OutboxEvent event && !listener.wants(event)) {
                passedOver = event;
                item = null;
            }
            items[i] = item;
            taken |= item != null;
        }
        if (passedOver != null && !taken && alone) {
            throw new TailraceException("No listener takes an event of " + change.table() + ", and it would be lost."
                    + "\nType: " + passedOver.type() + ", destination: " + passedOver.destination()
                    + "\nFix: add a listener for it, or one with no eventTypes and no destinations.");
        }
        return taken;
    }

    /** The sweep that ends a table's first snapshot removes nothing that a listener could have. */
    private void warnOfUnheardRemoval(TableEvent event, List<Listener> ofTable) {
        Operation operation = event.operation();
        if (operation == Operation.SCHEMA && event.previousSchema() == null) {
            newTables.add(event.table());
        }
        boolean removes = operation == Operation.TRUNCATE
                || (operation == Operation.SWEEP && (!newTables.remove(event.table()) || event.dropsTable()));
        if (removes
                && ofTable.stream().noneMatch(taker -> taker.takes(operation))
                && ofTable.stream().anyMatch(taker -> taker.takes(Operation.DELETE) && !taker.takesOutboxEvents())) {
            LOG.warn(
                    "{} was {}, so rows may be gone with no delete, and no listener takes its {}.",
                    event.table(),
                    operation == Operation.TRUNCATE ? "truncated" : event.dropsTable() ? "dropped" : "read again",
                    operation);
        }
    }
}
