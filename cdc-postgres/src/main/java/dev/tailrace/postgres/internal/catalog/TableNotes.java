package dev.tailrace.postgres.internal.catalog;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Column;
import dev.tailrace.PreflightException;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.postgres.internal.replication.Publication;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a checkpoint remembers of a table's catalog entries, to notice changes that the log does not show. */
public final class TableNotes {
    static final String OID = "oid";
    static final String MEMBERSHIP = "membership";
    static final String COLUMN_NUMBERS = "columnNumbers";
    static final String COLUMN_VERSIONS = "columnVersions";
    static final String TYPE_PARTS = "typeParts";
    static final String REPLACED = "it was replaced by another table of that name";
    private static final String LEAVES = "leaves";
    private static final String EXCLUDED = "excluded:";
    private static final String MASKED = "masked:";
    private static final String SEEN = "seen:";

    /** Where one leaf's rows are, and a mark of how it came into the table and the publication. */
    public record Leaf(long file, String joined) {}

    private TableNotes() {}

    public static SourceTable describe(PgTable table, Optional<Publication.Definition> publication) {
        Map<String, String> notes = new HashMap<>();
        notes.put(OID, Long.toString(table.oid()));
        // Unknown until the publication exists.
        publication.filter(found -> found.publishes(table)).ifPresent(found -> {
            Publication.Member member = found.members().get(table.oid());
            notes.put(MEMBERSHIP, member == null ? "all" : Long.toString(member.oid()));
        });
        List<PgColumn> columns = table.capturedColumns();
        notes.put(
                COLUMN_NUMBERS,
                columns.stream()
                        .map(column -> Integer.toString(column.number()))
                        .collect(joining(",")));
        table.columns().stream()
                .filter(column -> table.schema().indexOf(column.name()) < 0)
                .forEach(column -> notes.put(EXCLUDED + column.number(), column.name()));
        columns.stream().filter(PgColumn::masked).forEach(column -> notes.put(MASKED + column.number(), column.name()));
        notes.put(COLUMN_VERSIONS, columns.stream().map(PgColumn::version).collect(joining(",")));
        notes.put(
                TYPE_PARTS,
                columns.stream()
                        .flatMap(column -> column.type().parts().stream())
                        .distinct()
                        .sorted()
                        .collect(joining(",")));
        notes.put(
                LEAVES,
                table.leaves().stream()
                        .map(leaf -> leaf.oid() + ":" + leaf.file() + ":" + leaf.attachedBy() + "+"
                                + publication
                                        .filter(found -> table.isPartitioned())
                                        .map(found -> found.members().get(leaf.oid()))
                                        .map(Publication.Member::oid)
                                        .orElse(0L))
                        .collect(joining(",")));
        return new SourceTable(
                table.schema(),
                notes,
                table.leaves().stream().mapToLong(PgRelation::estimatedRows).sum());
    }

    /** By OID. */
    public static Map<Long, Leaf> leaves(Map<String, String> notes) {
        return items(notes, LEAVES).stream()
                .map(leaf -> leaf.split(":", -1))
                .collect(Collectors.toMap(
                        parts -> Long.parseLong(parts[0]), parts -> new Leaf(Long.parseLong(parts[1]), parts[2])));
    }

    /** The note for a partition whose rows the log gave before the catalog was compared. */
    public static String seenInLog(long oid) {
        return SEEN + oid;
    }

    /** Every relation that the sink may have rows from. */
    public static Set<Long> leafOids(Map<String, String> notes) {
        Set<Long> oids = new HashSet<>(leaves(notes).keySet());
        notes.keySet().stream()
                .filter(note -> note.startsWith(SEEN))
                .forEach(note -> oids.add(Long.parseLong(note.substring(SEEN.length()))));
        return oids;
    }

    /** Whether the notes are of the relation with this OID. */
    public static boolean areOf(Map<String, String> notes, long oid) {
        return Long.toString(oid).equals(notes.get(OID));
    }

    /** Zero if none is noted. */
    public static long oid(Map<String, String> notes) {
        return Long.parseLong(notes.getOrDefault(OID, "0"));
    }

    /** Whether the publication named the table, and has not done so ever since. */
    public static boolean hasLeft(Map<String, String> notes, Publication.Definition publication) {
        String was = notes.getOrDefault(MEMBERSHIP, "all");
        Publication.Member member = publication.members().get(oid(notes));
        return !was.equals("all") && (member == null || !was.equals(Long.toString(member.oid())));
    }

    /** What took over a name. A column that is dropped or renamed and then added again has a new number. */
    public static List<UnseenStep> replacedSince(TableState known, PgTable table) {
        if (!areOf(known.notes(), table.oid())) {
            return List.of(new UnseenStep.TableReplaced(REPLACED));
        }

        List<String> numbers =
                List.of(known.notes().getOrDefault(COLUMN_NUMBERS, "").split(",", -1));
        Map<String, String> present = table.capturedColumns().stream()
                .collect(Collectors.toMap(PgColumn::name, column -> Integer.toString(column.number())));
        List<Column> columns = known.schema().columns();
        // If the log has added columns since the numbers were noted, a number no longer tells a name.
        boolean aligned = numbers.size() == columns.size();
        return IntStream.range(0, Math.min(numbers.size(), columns.size()))
                .filter(i -> aligned
                        ? !numbers.get(i)
                                .equals(present.getOrDefault(columns.get(i).name(), numbers.get(i)))
                        : !present.containsValue(numbers.get(i)))
                .<UnseenStep>mapToObj(
                        i -> new UnseenStep.NameReused(columns.get(i).name()))
                .toList();
    }

    /** Throws if a column that was excluded or masked is captured as it is under a new name. */
    public static void requireNoneUnveiled(TableState known, PgTable table) {
        for (PgColumn column : table.capturedColumns()) {
            String excluded = known.notes().getOrDefault(EXCLUDED + column.number(), column.name());
            if (!excluded.equals(column.name()) && areOf(known.notes(), table.oid())) {
                throw new PreflightException(List.of(Advice.mayBeUnveiled(table.id(), excluded, column.name())));
            }
            String masked = known.notes().getOrDefault(MASKED + column.number(), column.name());
            if (!masked.equals(column.name()) && !column.masked() && areOf(known.notes(), table.oid())) {
                throw new PreflightException(List.of(Advice.mayBeUnmasked(table.id(), masked, column.name())));
            }
        }
    }

    /** Whether a view that saw the table as {@code was} can still read it now. New partitions do no harm. */
    public static boolean isStillReadable(SourceTable was, SourceTable now) {
        return was.schema().equals(now.schema())
                && same(was.notes(), now.notes(), OID)
                && same(was.notes(), now.notes(), COLUMN_NUMBERS)
                && leaves(now.notes())
                        .entrySet()
                        .containsAll(leaves(was.notes()).entrySet());
    }

    static boolean same(Map<String, String> was, Map<String, String> now, String note) {
        return Objects.equals(was.get(note), now.get(note));
    }

    static Set<String> items(Map<String, String> notes, String note) {
        String list = notes.getOrDefault(note, "");
        return list.isEmpty() ? Set.of() : Set.copyOf(List.of(list.split(",", -1)));
    }
}
