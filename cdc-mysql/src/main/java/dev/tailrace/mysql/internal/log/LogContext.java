package dev.tailrace.mysql.internal.log;

import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.connection.Connections;
import dev.tailrace.mysql.internal.connection.Server;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/**
 * What all readers of one session share.
 *
 * @param serverId the id of the pipeline's reader
 */
public record LogContext(
        Connections connections,
        Charsets charsets,
        TableSelection selection,
        long serverId,
        boolean acceptsCascades,
        RowLimit rowLimit,
        XaCommits xaCommits) {
    public Server server() {
        return connections.server();
    }

    public LogStatus status() {
        return new LogStatus(connections.control(), server());
    }

    /** The end of the log as of this call, returned once every transaction below it shows to new views. */
    public Coordinates settledHead() throws SQLException, IOException {
        return settledHead(Patience.USUAL);
    }

    public Coordinates settledHead(Duration timeout) throws SQLException, IOException {
        return new Settling(this, connections.control(), Patience.upTo(timeout)).head();
    }

    public TableSchema schema(TableId table, TableDefinition definition) {
        return definition.schema(server().engine(), table, selection);
    }
}
