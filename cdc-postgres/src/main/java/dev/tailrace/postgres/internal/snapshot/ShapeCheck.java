package dev.tailrace.postgres.internal.snapshot;

import dev.tailrace.TableId;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.TableChangedException;
import dev.tailrace.postgres.internal.catalog.Catalog;
import dev.tailrace.postgres.internal.catalog.CatalogStamp;
import dev.tailrace.postgres.internal.catalog.CatalogWatch;
import dev.tailrace.postgres.internal.catalog.KeyIndex;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.catalog.TableNotes;
import dev.tailrace.postgres.internal.replication.Publication;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Whether a table is still as its snapshot found it, but for upkeep such as VACUUM FULL, an index or an empty partition. */
final class ShapeCheck {
    private final TableId id;
    private final String order;
    private final Catalog catalog;
    private final Publication.Definition publication;
    private volatile Accepted accepted;

    private record Accepted(String stamp, SourceTable table) {}

    ShapeCheck(SourceTable table, String stamp, KeyIndex index, Catalog catalog, Publication.Definition publication) {
        this.id = table.schema().table();
        this.order = index.order();
        this.catalog = catalog;
        this.publication = publication;
        this.accepted = new Accepted(stamp, table);
    }

    /** One small query, unless the catalog was written to. The answer holds while the caller has the table locked. */
    void require(Connection connection) throws SQLException {
        String stamp = CatalogStamp.of(connection, id);
        if (!stamp.equals(accepted.stamp())) {
            accepted = new Accepted(stamp, lookClosely(connection));
        }
    }

    /** Also sees changes of the table's types. */
    SourceTable lookClosely(Connection connection) throws SQLException {
        SourceTable known = accepted.table();
        PgTable now = catalog.loadThrough(connection, List.of(id)).get(id);
        if (now == null || new CatalogWatch(connection, publication, true).isStale(known, now)) {
            throw new TableChangedException(id);
        }
        KeyIndex index = KeyIndex.of(connection, List.of(now)).get(now.oid());
        if (index == null || !index.order().equals(order)) {
            throw new TableChangedException(id);
        }
        return TableNotes.describe(now, Optional.of(publication));
    }
}
