package dev.tailrace.sqlserver.internal.session;

import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.ConfiguredConnector;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.sqlserver.internal.capture.CaptureJob;
import dev.tailrace.sqlserver.internal.catalog.Catalog;
import dev.tailrace.sqlserver.internal.catalog.Fitness;
import dev.tailrace.sqlserver.internal.connection.Connections;
import dev.tailrace.sqlserver.internal.connection.Database;
import dev.tailrace.sqlserver.internal.log.LogContext;
import dev.tailrace.sqlserver.internal.sql.ServerSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a SQL Server source.
 *
 * @param snapshotLock how long to wait for a table lock, or null to hold none
 */
public record SqlServerConnector(
        SourceOptions options,
        Duration captureTimeout,
        @Nullable Duration snapshotLock,
        boolean acceptsForeignCodePages)
        implements ConfiguredConnector {
    @Override
    public Connector reselect(List<String> added, List<String> removed) {
        return new SqlServerConnector(
                options.reselect(added, removed), captureTimeout, snapshotLock, acceptsForeignCodePages);
    }

    @Override
    public SourceSession connect(PipelineState state) throws SQLException {
        Connections connections = new Connections(options, state);
        try {
            Connection control = connections.openPlain();
            Database database = Database.of(control);
            if (database.allowsSnapshots()) {
                Sql.execute(control, ServerSql.SNAPSHOT_ISOLATION);
            }
            TableSelection selection =
                    options.selection().in(database.defaultSchema()).after(state);
            LogContext context = new LogContext(
                    control,
                    database,
                    selection,
                    options.rowLimit(),
                    new Catalog(control, selection, database.capturesChanges()),
                    new Fitness(database, acceptsForeignCodePages, captureTimeout),
                    new CaptureJob(control, database, captureTimeout));
            return new SqlServerSession(this, context, connections, state);
        } catch (SQLException | RuntimeException e) {
            connections.close();
            throw e;
        }
    }
}
