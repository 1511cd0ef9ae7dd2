package dev.tailrace.testkit.internal.script;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.SourceSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A log in memory that is never discarded, so any checkpoint can be resumed. A cursor is a count of its entries.
 *
 * <p>A pipeline sees it as it was when the pipeline connected, and a snapshot lies at the earliest cursor that is sound.
 * So what is delivered does not depend on the timing of threads.
 */
public final class Script implements Connector {
    static final long SPACING = 10;

    private final String identity;
    private final boolean recorded;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<TableId, TableSchema> firstShapes = new TreeMap<>();
    private final Map<TableId, TableSchema> shapes = new TreeMap<>();
    private int start = -1;
    private volatile boolean chunked;

    private Script(String identity, boolean recorded) {
        this.identity = identity;
        this.recorded = recorded;
    }

    public static Script empty() {
        return new Script("script " + UUID.randomUUID(), false);
    }

    /** The first entry is a view of all the tables. */
    public static Script recorded(String identity, Entry.View first, List<Entry> rest) {
        Script script = new Script(identity, true);
        first.tables().values().forEach(table -> script.create(table.schema()));
        script.append(first);
        script.startHere();
        rest.forEach(script::append);
        return script;
    }

    @Override
    public synchronized SourceSession connect(PipelineState state) {
        return new ScriptSession(
                this, state, entries.size(), start < 0 ? entries.size() : start, List.copyOf(shapes.values()));
    }

    /** New pipelines take their first snapshot here, and not at the present. */
    public synchronized void startHere() {
        start = entries.size();
    }

    /** Has snapshots go on after a restart, behind the log's changes. All tables need a key, and no write may overlap a run. */
    public void readInChunks() {
        chunked = true;
    }

    boolean isChunked() {
        return chunked;
    }

    synchronized void create(TableSchema schema) {
        if (firstShapes.putIfAbsent(schema.table(), schema) != null) {
            throw new IllegalArgumentException("The script already has a table " + schema.table() + ".");
        }
        shapes.put(schema.table(), schema);
    }

    synchronized void append(Entry entry) {
        entries.add(entry);
        if (entry instanceof Entry.Transaction transaction) {
            transaction.steps().forEach(step -> shapes.put(step.schema().table(), step.schema()));
        } else if (entry instanceof Entry.View view) {
            view.tables().forEach((id, table) -> shapes.put(id, table.schema()));
        }
        notifyAll();
    }

    String identity() {
        return identity;
    }

    boolean isRecorded() {
        return recorded;
    }

    synchronized int size() {
        return entries.size();
    }

    synchronized Entry entry(int index) {
        return entries.get(index);
    }

    /** The entry at the cursor, or null if there is none after a wait. */
    @SuppressWarnings("WaitNotInLoop") // the caller asks again
    synchronized @Nullable Entry await(int cursor, int waitMillis) throws InterruptedException {
        if (cursor >= entries.size() && waitMillis > 0) {
            wait(waitMillis);
        }
        return cursor < entries.size() ? entries.get(cursor) : null;
    }

    synchronized Position positionAt(int cursor) {
        return cursor == 0 ? Position.of(1, SPACING) : entries.get(cursor - 1).next();
    }

    /** Brings the tables from one cursor to a later one. */
    synchronized void play(Map<TableId, TableRows> tables, int from, int to) {
        firstShapes.forEach((id, schema) -> tables.computeIfAbsent(id, unused -> new TableRows(schema)));
        for (Entry entry : entries.subList(from, to)) {
            if (entry instanceof Entry.Transaction transaction) {
                for (Step step : transaction.steps()) {
                    requireNonNull(tables.get(step.schema().table())).apply(step);
                }
            } else if (entry instanceof Entry.View view) {
                view.tables().forEach((id, contents) -> {
                    TableRows rows = new TableRows(contents.schema());
                    contents.rows().forEach(rows::put);
                    tables.put(id, rows);
                });
            }
        }
    }
}
