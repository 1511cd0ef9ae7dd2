package dev.tailrace.sqlserver.internal.catalog;

import static java.util.stream.Collectors.toSet;

import dev.tailrace.PreflightException;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What a checkpoint keeps of a table beside its shape, as of its last snapshot. */
public record TableNotes(Map<String, String> entries) {
    /** Set from the DDL that gave the table another shape until its next snapshot. */
    public static final String RESHAPED = "reshaped";

    /** The id of the capture instance that is being read. */
    public static final String INSTANCE = "instance";

    private static final String VERSION = "version";
    private static final String OBJECT = "object";
    private static final String SINCE = "since";
    private static final String DDL = "ddl";
    private static final String PARTITIONS = "partitions";
    private static final String COLUMN = "column:";
    private static final String NOT_NULL = "!";

    public static TableNotes of(TableState table) {
        if (!"1".equals(table.notes().get(VERSION))) {
            throw new TailraceException(
                    "The checkpoint's notes on " + table.schema().table()
                            + " are not those of this version's SQL Server source."
                            + "\nFix: check the pipeline's name and the source's URL, or use the version that wrote them.");
        }
        return new TableNotes(table.notes());
    }

    /** {@code lastDdl} is the last DDL whose effect the table's rows will show. */
    public static SourceTable describe(Table table, Partitions partitions, Lsn lastDdl) {
        Map<String, String> notes = new HashMap<>();
        notes.put(VERSION, "1");
        notes.put(OBJECT, Integer.toString(table.objectId()));
        notes.put(DDL, lastDdl.toString());
        notes.put(PARTITIONS, partitions.text());
        table.instances().stream()
                .map(Instance::start)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .ifPresent(start -> notes.put(SINCE, start.toString()));
        table.covering().forEach(instance -> notes.put(INSTANCE, Integer.toString(instance.id())));
        table.columns()
                .forEach(
                        column -> notes.put(COLUMN + column.name(), column.id() + (column.nullable() ? "" : NOT_NULL)));
        return new SourceTable(table.schema(), notes, partitions.estimatedRows());
    }

    public int objectId() {
        return number(OBJECT);
    }

    public int instanceId() {
        return number(INSTANCE);
    }

    /** The snapshot shows all that happened to the table before this, which may be above the snapshot's position. */
    public Lsn since() {
        return lsn(SINCE);
    }

    public Lsn lastDdl() {
        return lsn(DDL);
    }

    public boolean isReshaped() {
        return entries.containsKey(RESHAPED);
    }

    /** 0 for a column that the table did not have. */
    public int columnId(String name) {
        return number(COLUMN + name);
    }

    public boolean forbidsNull(String column) {
        return entries.getOrDefault(COLUMN + column, "").endsWith(NOT_NULL);
    }

    public Partitions partitions() {
        return Partitions.parse(entries.getOrDefault(PARTITIONS, ""));
    }

    public Map<String, String> with(Partitions partitions) {
        Map<String, String> changed = new HashMap<>(entries);
        changed.put(PARTITIONS, partitions.text());
        return changed;
    }

    /** What has taken over a name since, which the shapes alone do not show. */
    public List<UnseenStep> replacedIn(Table now, TableSchema known) {
        if (now.objectId() != objectId()) {
            return List.of(new UnseenStep.TableReplaced("the table is dropped or renamed, and another has its name"));
        }
        return now.selected().stream()
                .filter(column -> known.indexOf(column.name()) >= 0)
                .filter(column -> columnId(column.name()) != 0 && columnId(column.name()) != column.id())
                .<UnseenStep>map(column -> new UnseenStep.NameReused(column.name()))
                .toList();
    }

    /** Throws if an excluded column is gone, and a new one may hold its values. */
    public void requireNoneUnveiled(Table now, TableSchema known, TableSelection selection) {
        Set<String> present = now.columns().stream().map(SourceColumn::name).collect(toSet());
        Optional<String> gone = entries.keySet().stream()
                .filter(entry -> entry.startsWith(COLUMN))
                .map(entry -> entry.substring(COLUMN.length()))
                .filter(name -> !present.contains(name) && selection.excludes(now.id(), name))
                .min(Comparator.naturalOrder());
        for (SourceColumn column : now.selected()) {
            if (gone.isPresent() && known.indexOf(column.name()) < 0) {
                throw new PreflightException(List.of(Advice.mayBeUnveiled(now.id(), gone.get(), column.name())));
            }
        }
    }

    private int number(String name) {
        return Integer.parseInt(entries.getOrDefault(name, "0").replace(NOT_NULL, ""));
    }

    private Lsn lsn(String name) {
        return Lsn.parse(entries.getOrDefault(name, "")).orElse(Lsn.ZERO);
    }
}
