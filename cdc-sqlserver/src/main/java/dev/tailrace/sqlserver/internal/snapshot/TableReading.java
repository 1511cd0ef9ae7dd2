package dev.tailrace.sqlserver.internal.snapshot;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.keyset.KeysetTable;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.Pause;
import dev.tailrace.internal.source.TableChangedException;
import dev.tailrace.internal.source.TableLockedException;
import dev.tailrace.sqlserver.internal.capture.Commit;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import dev.tailrace.sqlserver.internal.catalog.Catalog;
import dev.tailrace.sqlserver.internal.catalog.CatalogEntry;
import dev.tailrace.sqlserver.internal.catalog.Masks;
import dev.tailrace.sqlserver.internal.catalog.SourceColumn;
import dev.tailrace.sqlserver.internal.catalog.SqlType;
import dev.tailrace.sqlserver.internal.catalog.Table;
import dev.tailrace.sqlserver.internal.connection.Database;
import dev.tailrace.sqlserver.internal.connection.ServerErrors;
import dev.tailrace.sqlserver.internal.sql.Fixes;
import dev.tailrace.sqlserver.internal.sql.TableSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How one shape of a table is read, whole or in chunks, under snapshot isolation. */
final class TableReading implements KeysetTable {
    private static final long REPLICA_POLL_MILLIS = 50;

    private final Table table;
    private final Database database;
    private final TableSelection selection;
    private final Duration replicaTimeout;

    TableReading(Table table, Database database, TableSelection selection, Duration replicaTimeout) {
        this.table = table;
        this.database = database;
        this.selection = selection;
        this.replicaTimeout = replicaTimeout;
    }

    @Override
    public TableSchema schema() {
        return table.schema();
    }

    @Override
    public String expression(Column column) {
        return SqlType.of(column.type()).expression(column.name());
    }

    @Override
    public ValueReader reader(Column column) {
        return SqlType.of(column.type()).reader();
    }

    @Override
    public Optional<String> size(Column column) {
        return SqlType.isLarge(column.type()) ? Optional.of(TableSql.size(column.name())) : Optional.empty();
    }

    @Override
    public void bind(PreparedStatement statement, int index, Column column, Object value) throws SQLException {
        statement.setObject(index, SqlType.bindable(value));
    }

    @Override
    public List<KeyPart> keyParts() {
        return table.index().stream()
                .map(part -> new KeyPart(
                        part.column().name(),
                        SqlNames.bracket(part.column().name()),
                        parameter(part.column()),
                        part.descending(),
                        part.column().collation()))
                .toList();
    }

    private String parameter(SourceColumn column) {
        ColumnType type = column.type();
        if (column.hasOtherCodePageThan(database)) {
            return TableSql.parameterIn(type.declaration(), column.collation());
        }
        return TableSql.parameter(SqlType.of(type) == SqlType.HIERARCHYID ? type.name() : type.declaration());
    }

    /** A view that shows a commit's row in the change tables' metadata shows the commit too, also on a replica. */
    @Override
    public From openView(Connection connection, Position shown) throws SQLException {
        long deadline = System.nanoTime() + replicaTimeout.toNanos();
        connection.setAutoCommit(false);
        while (Lsn.below(shown).isAfter(Commit.newestLsn(connection))) {
            connection.rollback();
            if (System.nanoTime() - deadline > 0) {
                throw new RetryableException("The server that " + table.id() + " is read from has not reached "
                        + Lsn.below(shown) + " within " + replicaTimeout.toSeconds() + " s.");
            }
            Pause.millis(REPLICA_POLL_MILLIS);
        }
        requireUnchanged(connection);
        return from();
    }

    From from() {
        return new From(SqlNames.bracket(table.id()));
    }

    /** DDL that comes after this fails the view's read. */
    void requireUnchanged(Connection connection) throws SQLException {
        Catalog catalog = new Catalog(connection, selection, false);
        CatalogEntry entry = catalog.entry(table.objectId())
                .filter(found -> found.id().equals(table.id()))
                .orElseThrow(() -> new TableChangedException(table.id()));
        if (!entry.equals(table.entry())
                && catalog.table(table.objectId(), table.schema())
                        .filter(table::readsLike)
                        .isEmpty()) {
            throw new TableChangedException(table.id());
        }
        requireUnmasked(connection);
    }

    private void requireUnmasked(Connection connection) throws SQLException {
        if (table.selected().stream().anyMatch(SourceColumn::masked)) {
            Masks.check(connection, database, table.objectId(), table.schema());
        }
    }

    @Override
    public void closeView(Connection connection) throws SQLException {
        requireUnmasked(connection);
        connection.setAutoCommit(true);
    }

    @Override
    public TailraceException explain(SQLException failure) {
        if (ServerErrors.isLockTimeout(failure)) {
            return new TableLockedException(table.id());
        } else if (ServerErrors.isAltered(failure)) {
            return new TableChangedException(table.id());
        } else if (ServerErrors.isDenied(failure)) {
            return new TailraceException(
                    "This user may not read " + table.id() + ".\nFix: " + Fixes.grantTable(table.id(), database.user()),
                    failure);
        }
        return KeysetTable.super.explain(failure);
    }
}
