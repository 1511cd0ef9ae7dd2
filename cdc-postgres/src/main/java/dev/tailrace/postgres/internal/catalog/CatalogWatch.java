package dev.tailrace.postgres.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.TableDrift;
import dev.tailrace.postgres.internal.replication.Publication;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what changed a table's rows or shape without a word in the log. */
public final class CatalogWatch {

    private final Connection control;
    private final Publication.Definition publication;
    private final boolean ephemeral;

    public CatalogWatch(Connection control, Publication.Definition publication, boolean ephemeral) {
        this.control = control;
        this.publication = publication;
        this.ephemeral = ephemeral;
    }

    public List<TableDrift> compare(Map<TableId, TableState> known, Map<TableId, PgTable> now) throws SQLException {
        List<TableDrift> drifts = new ArrayList<>();
        for (Map.Entry<TableId, TableState> entry : known.entrySet()) {
            TableId id = entry.getKey();
            PgTable table = now.get(id);
            if (table == null) {
                throw Advice.tableGone(id);
            }
            Map<String, String> notes =
                    TableNotes.describe(table, Optional.of(publication)).notes();
            TableNotes.requireNoneUnveiled(entry.getValue(), table);
            Optional<String> reason = staleness(entry.getValue(), table, notes);
            if (reason.isPresent()) {
                drifts.add(new TableDrift.Stale(id, reason.get()));
            } else if (!notes.equals(entry.getValue().notes())) {
                drifts.add(new TableDrift.Harmless(id, notes));
            }
        }
        return drifts;
    }

    /** Whether rows that were read when the table was as {@code known} may differ from it by more than the log shows. */
    public boolean isStale(SourceTable known, PgTable table) throws SQLException {
        return staleness(
                        new TableState(known.schema(), TableState.Snapshotted.DONE, known.notes()),
                        table,
                        TableNotes.describe(table, Optional.of(publication)).notes())
                .isPresent();
    }

    private Optional<String> staleness(TableState known, PgTable table, Map<String, String> now) throws SQLException {
        Map<String, String> was = known.notes();
        if (!TableNotes.same(was, now, TableNotes.OID)) {
            return Optional.of(TableNotes.REPLACED);
        } else if (was.containsKey(TableNotes.MEMBERSHIP)
                ? !TableNotes.same(was, now, TableNotes.MEMBERSHIP)
                : !publication.publishes(table)) {
            return unlogged(table, "was taken out of the publication");
        } else if (!known.schema().equals(table.schema()) || !TableNotes.same(was, now, TableNotes.COLUMN_NUMBERS)) {
            return Optional.of("its columns changed");
        } else if (!TableNotes.items(now, TableNotes.TYPE_PARTS)
                .containsAll(TableNotes.items(was, TableNotes.TYPE_PARTS))) {
            return Optional.of("an enum label or composite type that it uses changed");
        }
        Map<Long, TableNotes.Leaf> present = TableNotes.leaves(now);
        Map<Long, TableNotes.Leaf> noted = TableNotes.leaves(was);
        for (PgRelation leaf : table.leaves()) {
            TableNotes.Leaf old = noted.get(leaf.oid());
            boolean publishedFromBirth =
                    leaf.bornInside() && !publication.members().containsKey(leaf.oid());
            if (old == null
                    ? (!publishedFromBirth && mayHaveComeWithRows(leaf))
                    : !old.joined()
                            .equals(requireNonNull(present.get(leaf.oid())).joined())) {
                return Optional.of("partition " + leaf.name() + " was attached");
            }
            // TRUNCATE and VACUUM FULL also make a new file, but touch no column.
            if (old != null && old.file() != leaf.file() && !TableNotes.same(was, now, TableNotes.COLUMN_VERSIONS)) {
                return Optional.of("a column was altered and the rows rewritten");
            }
        }
        return present.keySet().containsAll(TableNotes.leafOids(was))
                ? Optional.empty()
                : Optional.of("a partition was detached or dropped");
    }

    /** Changes were never published, which a sink that wants each of them must not get over silently. */
    private Optional<String> unlogged(PgTable table, String what) {
        if (ephemeral) {
            return Optional.of("it " + what);
        }
        throw new TailraceException("Table " + table.id() + " " + what + ", so the log lacks its changes since."
                + "\nFix: " + Advice.resnapshot(table.id()));
    }

    /** Nothing tells the rows that a table had when it was attached from those that it got since, so any row counts. */
    private boolean mayHaveComeWithRows(PgRelation leaf) throws SQLException {
        return Sql.one(
                control, "SELECT coalesce(pg_relation_size(?::oid) > 0, true)", row -> row.getBoolean(1), leaf.oid());
    }
}
