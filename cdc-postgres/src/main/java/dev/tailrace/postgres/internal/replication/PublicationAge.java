package dev.tailrace.postgres.internal.replication;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.postgres.internal.catalog.PgRelation;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.PgText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server decodes with the publication as it was at the time, and silently leaves out a table that was not yet in it. */
public final class PublicationAge {
    private static final String WAY_ON = " Or leave out the position and take a snapshot.";

    /** Of the catalog rows that publish the tables, the newest one that the slot does not prove to be older than itself. */
    private static final String NEWEST_ENTRY = """
            SELECT e.xid::text, e.what FROM (
                SELECT xmin AS xid, 'it was created or altered' AS what FROM pg_publication WHERE oid = :publication
                UNION ALL SELECT xmin, prrelid::regclass || ' was added to it' FROM pg_publication_rel
                    WHERE prpubid = :publication AND prrelid = ANY ('{:tables}'::oid[])
                :schemas) e, pg_replication_slots s
            WHERE slot_name = ? AND age(e.xid) BETWEEN 0 AND age(catalog_xmin) ORDER BY age(e.xid) LIMIT 1
            """;

    private static final String SCHEMA_ENTRIES = """
            UNION ALL SELECT xmin, 'schema ' || pnnspid::regnamespace || ' was added to it' FROM pg_publication_namespace
                WHERE pnpubid = :publication AND pnnspid IN (SELECT relnamespace FROM pg_class WHERE oid = ANY ('{:tables}'::oid[]))
            """;

    /** An entry may be a subtransaction's, so any transaction that is as old counts. */
    private static final String NEXT_STEP = """
            SELECT count(*), max(lsn) FILTER (WHERE age(xid) >= age(?::xid))::text
            FROM pg_logical_slot_get_binary_changes(?, ?::pg_lsn, 10000)
            """;

    private record Entry(String xid, String what) {}

    private record Step(long changes, long lastAsOld) {}

    private final Connections connections;
    private final Slot slot;
    private final Publication publication;

    public PublicationAge(Connections connections, Slot slot, Publication publication) {
        this.connections = connections;
        this.slot = slot;
        this.publication = publication;
    }

    /** {@code end} is where the log ends. */
    public void requireOlderThan(long lsn, List<PgTable> tables, long end) throws SQLException {
        String cannot = "Cannot start at " + PgText.lsn(lsn) + ": ";
        Publication.Definition published = publication.require();
        Connection connection = connections.ordinary();
        try {
            Optional<Entry> entry = newestEntry(connection, published, tables);
            long certain = entry.isEmpty() ? 0 : committedBy(connection, entry.get(), end, cannot);
            if (Long.compareUnsigned(certain, lsn) > 0) {
                throw new TailraceException(cannot + doubt(entry.orElseThrow()) + "\nFix: start at "
                        + PgText.lsn(certain)
                        + " or later. To take over from Debezium, let it run until its slot is there." + WAY_ON);
            }
        } finally {
            connections.finish(connection);
        }
    }

    private String doubt(Entry entry) {
        return "publication " + publication.name() + " may lack changes from there on, since " + entry.what()
                + " too recently.";
    }

    private Optional<Entry> newestEntry(Connection connection, Publication.Definition published, List<PgTable> tables)
            throws SQLException {
        String oids = tables.stream()
                .flatMap(table -> Stream.concat(
                        Stream.of(table.oid()), table.safeToPublish().stream().map(PgRelation::oid)))
                .map(String::valueOf)
                .collect(Collectors.joining(","));
        String sql = NEWEST_ENTRY
                .replace(":schemas", published.schemas().isEmpty() ? "" : SCHEMA_ENTRIES)
                .replace(":publication", Long.toString(published.oid()))
                .replace(":tables", oids);
        return Sql.first(connection, sql, row -> new Entry(row.getString(1), row.getString(2)), slot.name());
    }

    /**
     * The place by which the entry was committed; 0 if that was before the slot's. A new slot takes over the horizon of
     * any older one, so only its log can tell, and only test_decoding shows a transaction that changed no table.
     */
    private long committedBy(Connection connection, Entry entry, long end, String cannot) throws SQLException {
        String copy = OwnNames.temporary();
        try {
            Sql.one(
                    connection,
                    "SELECT 1 FROM pg_copy_logical_replication_slot(?::name, ?::name, true, 'test_decoding')",
                    row -> true,
                    slot.name(),
                    copy);
            long last = 0;
            Step step;
            do {
                step = Sql.one(
                        connection,
                        NEXT_STEP,
                        row -> new Step(row.getLong(1), PgText.lsn(row.getString(2))),
                        entry.xid(),
                        copy,
                        PgText.lsn(end));
                last = Math.max(last, step.lastAsOld());
            } while (step.changes() > 0 && !isPast(connection, copy, entry));
            Sql.one(connection, "SELECT pg_drop_replication_slot(?::name)", row -> true, copy);
            return last;
        } catch (SQLException e) {
            if (connection.isClosed()) {
                throw e;
            }
            throw new TailraceException(
                    cannot + doubt(entry) + "\nChecking that failed: " + e.getMessage()
                            + "\nFix: the check needs one free replication slot and PostgreSQL's test_decoding plugin."
                            + WAY_ON,
                    e);
        }
    }

    private static boolean isPast(Connection connection, String copy, Entry entry) throws SQLException {
        return Sql.one(
                connection,
                "SELECT age(catalog_xmin) < age(?::xid) FROM pg_replication_slots WHERE slot_name = ?",
                row -> row.getBoolean(1),
                entry.xid(),
                copy);
    }
}
