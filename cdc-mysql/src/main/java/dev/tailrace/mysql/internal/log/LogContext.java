package dev.tailrace.mysql.internal.log;

import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.connection.Connections;
import dev.tailrace.mysql.internal.connection.Server;
import dev.tailrace.mysql.internal.table.TableDefinition;

/**
 * What all readers of one session share.
 *
 * @param serverId the id of the pipeline's reader
 */
public record LogContext(
        Connections connections, Charsets charsets, TableSelection selection, long serverId, boolean acceptsCascades) {
    public Server server() {
        return connections.server();
    }

    public LogStatus status() {
        return new LogStatus(connections);
    }

    public TableSchema schema(TableId table, TableDefinition definition) {
        return definition.schema(server().engine(), table, selection);
    }
}
