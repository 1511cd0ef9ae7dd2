package dev.tailrace.spring.internal.listener;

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
        check(tables, true);
    }

    private void check(List<TableSchema> tables, boolean everyNameMustMatch) {
        List<Finding> findings = new ArrayList<>();
        if (everyNameMustMatch) {
            listeners.forEach(listener -> findings.addAll(listener.missingTables(tables)));
        }
        tables.forEach(table -> findings.addAll(findings(table)));
        stopFor(findings);
    }

    private List<Finding> findings(TableSchema table) {
        List<Listener> takers = takersOf(table);
        if (alone && takers.stream().noneMatch(Listener::accountsForRows)) {
            return List.of(Finding.of(
                    "No listener takes " + table.table() + ", and its changes would be lost.",
                    "add a listener or a sink, or stop capturing the table."));
        }
        return takers.stream().flatMap(taker -> taker.misfit(table).stream()).toList();
    }

    private List<Listener> takersOf(TableSchema table) {
        return listeners.stream().filter(listener -> listener.takes(table)).toList();
    }

    private static void stopFor(List<Finding> findings) {
        if (!findings.isEmpty()) {
            throw new Misuse(findings.stream().map(Finding::toString).collect(joining("\n\n")));
        }
    }

    @Override
    public void open(SinkContext context) {
        check(context.tables(), !hasOpened); // later, a listener may outlive its table
        for (TableSchema table : context.tables()) {
            if (byTable.put(table.table(), takersOf(table)) == null) {
                warnOfUnheardDeletes(table);
            }
        }
        hasOpened = true;
        aborted = false;
    }

    private void warnOfUnheardDeletes(TableSchema table) {
        List<Listener> takers = takersOf(table);
        if (takers.stream().noneMatch(taker -> taker.takes(Operation.DELETE))) {
            takers.stream()
                    .filter(Listener::overlooksDeletes)
                    .forEach(taker -> LOG.warn(
                            "{} takes a bare record, so no listener hears of deletes in {}. Take a RowEvent, or name its"
                                    + " operations if that is meant.",
                            taker,
                            table.table()));
        }
    }

    @Override
    public void write(Batch batch) throws Exception {
        Map<Listener, List<Object>> lists = new LinkedHashMap<>();
        for (Change change : batch) {
            List<Listener> ofTable = byTable.computeIfAbsent(change.table(), id -> {
                stopFor(findings(change.schema()));
                return takersOf(change.schema());
            });
            if (change instanceof TableEvent event) {
                warnOfUnheardRemoval(event, ofTable);
            }
            Map<Listener, Object> items = itemsOf(change, ofTable);
            if (items.isEmpty()) {
                continue;
            }
            for (Listener listener : ofTable) {
                if (!items.containsKey(listener) && lists.containsKey(listener)) {
                    call(listener, Collections.unmodifiableList(lists.remove(listener)));
                }
            }
            for (Map.Entry<Listener, Object> item : items.entrySet()) {
                if (item.getKey().takesLists()) {
                    lists.computeIfAbsent(item.getKey(), first -> new ArrayList<>())
                            .add(item.getValue());
                } else {
                    call(item.getKey(), item.getValue());
                }
            }
        }
        for (Map.Entry<Listener, List<Object>> list : lists.entrySet()) {
            call(list.getKey(), Collections.unmodifiableList(list.getValue()));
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

    private Map<Listener, Object> itemsOf(Change change, List<Listener> ofTable) {
        Map<Listener, Object> items = new LinkedHashMap<>();
        OutboxEvent passedOver = null;
        for (Listener listener : ofTable) {
            Object item = listener.takes(change.operation()) ? listener.itemOf(change) : null;
            if (item instanceof OutboxEvent event && !listener.wants(event)) {
                passedOver = event;
            } else if (item != null) {
                items.put(listener, item);
            }
        }
        if (passedOver != null && items.isEmpty() && alone) {
            throw new TailraceException("No listener takes an event of " + change.table() + ", and it would be lost."
                    + "\nType: " + passedOver.type() + ", destination: " + passedOver.destination()
                    + "\nFix: add a listener for it, or one with no eventTypes and no destinations.");
        }
        return items;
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
