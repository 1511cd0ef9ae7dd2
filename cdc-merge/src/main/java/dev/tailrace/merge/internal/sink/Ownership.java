package dev.tailrace.merge.internal.sink;

import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.merge.internal.bookkeeping.Bookkeeping;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.options.MergeOptions;
import dev.tailrace.merge.internal.sql.ExistingTable;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.stage.RowHash;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which target table is whose, and finds a source table's record under a changed mapping or after a crash. */
final class Ownership {
    private static final String STAMP = "Kept by Tailrace; owner ";

    private final Connection connection;
    private final SqlDialect dialect;
    private final Bookkeeping books;
    private final MergeOptions options;

    /**
     * What the target has for one source table.
     *
     * @param stored the record as the bookkeeping has it
     * @param record the record as it should be: under the name that the table now has, and with no intent
     * @param existing whatever has that name
     * @param own whether that is the pipeline's table
     */
    record Found(
            @Nullable TableRecord stored,
            @Nullable TableRecord record,
            @Nullable ExistingTable existing,
            boolean own) {
        /** The record, if the table is there and as we left it. */
        Optional<TableRecord> intact() {
            return Optional.ofNullable(record).filter(ours -> own && existing != null && existing.matches(ours));
        }
    }

    Ownership(Target target, Bookkeeping books, MergeOptions options) {
        this.connection = target.connection();
        this.dialect = target.dialect();
        this.books = books;
        this.options = options;
    }

    /** It covers the table's name, since CREATE TABLE LIKE copies a comment. */
    static String stamp(String pipelineId, TableId name) {
        return STAMP + RowHash.ofName(pipelineId + " " + name);
    }

    static boolean isOwn(ExistingTable table, String pipelineId, TableId name, @Nullable TableRecord record) {
        return table.hasOwnColumns()
                && (table.stamp().startsWith(STAMP) ? table.stamp().equals(stamp(pipelineId, name)) : record != null);
    }

    static TailraceException notOurs(TableId name) {
        return new TailraceException("Table " + name + " exists on the target, and this pipeline did not create it."
                + "\nWriting to it could destroy rows that are not ours; it may even be the captured table itself."
                + "\nFix: check the target's URL. If it is right, rename or drop that table there, give ours another"
                + " name with --map-table, or take it over with --adopt (mapTable and adopt in the API).");
    }

    /**
     * Changes nothing.
     *
     * @param selected whether the tables are known to be captured still. It then throws if the mapping would leave a
     *     table behind or put two tables' rows in one; else such a table is found where it was.
     */
    List<Found> find(String pipelineId, List<TableSchema> tables, boolean selected) throws SQLException {
        Map<TableId, TableRecord> bySource = new HashMap<>();
        Map<String, TableRecord> byName = new HashMap<>();
        for (TableRecord record : books.exists() ? books.tables(pipelineId) : List.<TableRecord>of()) {
            bySource.put(record.table().source(), record);
            byName.put(dialect.names().foldTable(record.table().id()), record);
        }
        Map<TableId, ExistingTable> described = dialect.session()
                .describeAll(
                        connection,
                        Stream.concat(
                                        tables.stream().map(options.names()::of),
                                        bySource.values().stream()
                                                .map(record -> record.table().id()))
                                .distinct()
                                .toList());
        List<Found> found = new ArrayList<>();
        for (TableSchema schema : tables) {
            TableRecord stored = bySource.get(schema.table());
            TableId name = options.names().of(schema);
            if (stored != null
                    && isLeftBehind(stored, name, described.get(stored.table().id()))) {
                if (selected) {
                    throw leftBehind(stored, name);
                }
                name = stored.table().id();
            }
            ExistingTable existing = described.get(name);
            TableRecord holder = byName.get(dialect.names().foldTable(name));
            if (selected
                    && existing != null
                    && holder != null
                    && !holder.table().source().equals(schema.table())
                    && isOwn(existing, holder)) {
                throw new TailraceException("Table " + name + " on the target holds the rows of "
                        + holder.table().source()
                        + ", and this pipeline did not create it for " + schema.table() + "."
                        + "\nFix: give " + schema.table() + " another name with --map-table (mapTable in the API),"
                        + " or rename or drop that table on the target.");
            }
            found.add(find(pipelineId, name, existing, stored));
        }
        return found;
    }

    private Found find(String pipelineId, TableId name, @Nullable ExistingTable existing, @Nullable TableRecord stored)
            throws SQLException {
        if (stored == null) {
            return new Found(null, null, existing, existing != null && isOwn(existing, pipelineId, name, null));
        }
        boolean moved = isMoved(stored, name);
        TableRecord record = existing == null ? stored.intending(null) : stored.settled(existing);
        record = record.with(record.table().layout().withName(name));
        if (existing == null) {
            return new Found(stored, record, null, false);
        }
        boolean own = (isOwn(existing, stored) || isOwn(existing, pipelineId, name, stored))
                && (!moved || (existing.matches(record) && !books.hasTable(name)));
        return new Found(stored, own || !moved ? record : null, existing, own);
    }

    private boolean isMoved(TableRecord stored, TableId name) {
        return !dialect.names()
                .foldTable(stored.table().id())
                .equals(dialect.names().foldTable(name));
    }

    private boolean isLeftBehind(TableRecord stored, TableId name, @Nullable ExistingTable underOldName) {
        return isMoved(stored, name) && underOldName != null && isOwn(underOldName, stored);
    }

    private static TailraceException leftBehind(TableRecord stored, TableId name) {
        TableId old = stored.table().id();
        return new TailraceException(
                stored.table().source() + " is kept in " + old + " on the target, and is now mapped to "
                        + name + ". The old table would no longer follow the source."
                        + "\nFix: go back to the earlier mapping. Or rename " + old + " to " + name
                        + " on the target, and the pipeline goes on in it. Or drop it, and the table is read again.");
    }

    private static boolean isOwn(ExistingTable table, TableRecord record) {
        return isOwn(table, record.pipelineId(), record.table().id(), record);
    }
}
