package dev.tailrace.mysql.internal.catalog;

import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.mysql.internal.connection.Connections;
import java.sql.Connection;
import java.sql.SQLException;

/** Asks the catalog whether touching a table can change others. What the user cannot see counts as able to. */
public final class SideEffects {
    private final Connection connection;

    public SideEffects(Connections connections) {
        this.connection = connections.control();
    }

    /** Whether it is a table and not a view. */
    public boolean isSafeToRead(TableId table) throws SQLException {
        return isSystem(table)
                || exists("information_schema.tables WHERE table_type <> 'VIEW' AND "
                        + is("table_schema", "table_name", table));
    }

    /** Whether it is a table with no trigger. Triggers show only to a user who has the TRIGGER privilege. */
    public boolean isSafeToWrite(TableId table) throws SQLException {
        if (isSystem(table)) {
            return true;
        }
        String mine = " WHERE privilege_type = 'TRIGGER' AND REPLACE(grantee, '''', '') = CURRENT_USER()";
        return isSafeToRead(table)
                && (exists("information_schema.user_privileges" + mine)
                        || exists("information_schema.schema_privileges" + mine + " AND " + Catalog.name(table.schema())
                                + " LIKE table_schema")
                        || exists("information_schema.table_privileges" + mine + " AND "
                                + is("table_schema", "table_name", table)))
                && !exists(
                        "information_schema.triggers WHERE " + is("event_object_schema", "event_object_table", table));
    }

    /** No trigger is allowed there, and managed servers write their heartbeat there in statement format. */
    private static boolean isSystem(TableId table) {
        return table.schema().equals("mysql");
    }

    private static String is(String schemaColumn, String nameColumn, TableId table) {
        return schemaColumn + " = " + Catalog.name(table.schema()) + " AND " + nameColumn + " = "
                + Catalog.name(table.name());
    }

    private boolean exists(String rows) throws SQLException {
        return Sql.first(connection, "SELECT 1 FROM " + rows + " LIMIT 1", row -> true)
                .isPresent();
    }
}
