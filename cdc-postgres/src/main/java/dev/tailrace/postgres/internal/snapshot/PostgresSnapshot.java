package dev.tailrace.postgres.internal.snapshot;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.ChunkedTable;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.postgres.internal.catalog.Catalog;
import dev.tailrace.postgres.internal.catalog.CatalogStamp;
import dev.tailrace.postgres.internal.catalog.KeyIndex;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.catalog.TableNotes;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.replication.ExportedView;
import dev.tailrace.postgres.internal.replication.Publication;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An exported view, which gives the tables' shapes at one place in the log. A table that cannot be read in chunks is read
 * in it with COPY, and is locked, as by any SELECT, only meanwhile.
 */
public final class PostgresSnapshot implements Snapshot {
    private final Connection view;
    private final Position position;
    private final Connections connections;
    private final Catalog present;
    private final Optional<Publication.Definition> publication;
    private final Map<TableId, PgTable> tables;
    private final Map<Long, String> stamps;
    private final Map<Long, KeyIndex> indexes;
    private final ChunkReaders readers;
    private final RowLimit limit;
    private boolean copying;

    public PostgresSnapshot(
            ExportedView view,
            Position position,
            List<TableId> ids,
            Connections connections,
            Catalog present,
            Optional<Publication.Definition> publication,
            ChunkReaders readers,
            RowLimit limit)
            throws SQLException {
        this.view = view.connection();
        this.position = position;
        this.connections = connections;
        this.present = present;
        this.publication = publication;
        this.readers = readers;
        this.limit = limit;
        this.tables = present.loadThrough(view.connection(), ids);
        this.stamps = CatalogStamp.of(view.connection(), tables.values());
        this.indexes = KeyIndex.of(view.connection(), tables.values());
    }

    @Override
    public Position position() {
        return position;
    }

    @Override
    public SourceTable table(TableId id) {
        PgTable table = tables.get(id);
        if (table == null) {
            throw Advice.tableGone(id);
        } else if (publication.filter(found -> found.publishes(table)).isEmpty()) {
            throw new RetryableException(id + " is no longer in the publication.");
        } else if (publication.get().hidesColumnsOf(table)) {
            throw new RetryableException(id + " has a new column that the publication does not have yet.");
        }
        return TableNotes.describe(table, publication);
    }

    @Override
    public List<UnseenStep> replacedSince(TableState known) {
        PgTable table = requireNonNull(tables.get(known.schema().table()));
        TableNotes.requireNoneUnveiled(known, table);
        return TableNotes.replacedSince(known, table);
    }

    @Override
    public Optional<ChunkedTable> chunked(TableId id, int readersAtOnce) {
        SourceTable described = table(id);
        PgTable table = requireNonNull(tables.get(id));
        return Optional.ofNullable(indexes.get(table.oid()))
                .map(index -> new PostgresChunks(
                        table,
                        index,
                        present.condition(table),
                        new ShapeCheck(
                                described,
                                requireNonNull(stamps.get(table.oid())),
                                index,
                                present,
                                publication.orElseThrow()),
                        position,
                        readers,
                        readersAtOnce,
                        limit));
    }

    @Override
    public boolean letsLogFlow(TableId id) {
        return true;
    }

    @Override
    public void read(TableId id, Rows rows) {
        PgTable table = requireNonNull(tables.get(id));
        String from = " FROM " + table.inQuery();
        try {
            Sql.execute(view, "SAVEPOINT unlocked; SELECT" + from + " LIMIT 0");
            requireReadable(table);
            copying = true;
            new CopyRows(view, table, table.schema(), limit)
                    .copy(
                            "SELECT "
                                    + table.capturedColumns().stream()
                                            .map(column -> SqlNames.quote(column.name()))
                                            .collect(joining(", "))
                                    + from
                                    + present.condition(table)
                                            .map(filter -> " WHERE " + filter)
                                            .orElse(""),
                            rows);
            copying = false;
            Sql.execute(view, "ROLLBACK TO unlocked; RELEASE unlocked");
        } catch (SQLException e) {
            throw Failures.sql("Cannot read " + id, e);
        }
    }

    /** A table that was rewritten or truncated since the view began would read as empty. */
    private void requireReadable(PgTable table) throws SQLException {
        TableId id = table.id();
        if (present.stamp(id).equals(stamps.get(table.oid()))) {
            return;
        }
        PgTable locked = present.load(List.of(id)).get(id);
        if (locked == null || !TableNotes.isStillReadable(table(id), TableNotes.describe(locked, publication))) {
            throw new RetryableException(id + " was altered or truncated after its snapshot began.");
        }
    }

    @Override
    public void close() {
        if (copying) {
            connections.release(view);
        } else {
            connections.finish(view);
        }
    }
}
