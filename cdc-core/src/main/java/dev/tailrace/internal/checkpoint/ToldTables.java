package dev.tailrace.internal.checkpoint;

import dev.tailrace.TableId;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.Stream;

/** A checkpoint's tables without the untold ones. It is a view, since sinks look up a table in it for single changes. */
final class ToldTables extends AbstractSet<TableId> {
    private final Map<TableId, TableState> states;

    ToldTables(Map<TableId, TableState> states) {
        this.states = states;
    }

    @Override
    public boolean contains(Object table) {
        TableState state = states.get(table);
        return state != null && !state.isUntold();
    }

    @Override
    public Stream<TableId> stream() {
        return states.entrySet().stream()
                .filter(table -> !table.getValue().isUntold())
                .map(Map.Entry::getKey);
    }

    @Override
    public Iterator<TableId> iterator() {
        return stream().iterator();
    }

    @Override
    public int size() {
        return (int) stream().count();
    }
}
