package dev.tailrace.internal.jdbc;

import dev.tailrace.TailraceException;
import java.sql.Connection;
import java.sql.SQLException;

/** The databases that can hold a checkpoint, and where they differ for that. */
public enum Engine {
    POSTGRESQL("TEXT"),
    MYSQL("LONGTEXT"),
    SQLITE("TEXT"),
    H2("VARCHAR"),
    DUCKDB("VARCHAR");

    private final String longText;

    Engine(String longText) {
        this.longText = longText;
    }

    public static Engine of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "SQLite" -> SQLITE;
            case "H2" -> H2;
            case "DuckDB" -> DUCKDB;
            default ->
                throw new TailraceException("Tailrace cannot keep a checkpoint in " + product + "."
                        + "\nFix: use PostgreSQL, MySQL, MariaDB, SQLite, H2 or DuckDB.");
        };
    }

    public String longText() {
        return longText;
    }

    /** Pipelines' names differ by letter case, and the table must take part in transactions. */
    public String tableOptions() {
        return this == MYSQL ? " ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin" : "";
    }

    /** A true condition that makes its transaction wait for the disk, since the source's log goes after the commit. */
    public String durably() {
        return this != POSTGRESQL
                ? "1 = 1"
                : "(current_setting('synchronous_commit') <> 'off' OR set_config('synchronous_commit', 'on', true) = 'on')";
    }

    /** Call it in auto-commit. */
    public void beforeWriting(Connection connection) throws SQLException {
        if (this == H2) {
            H2Recovery.stopBackgroundWriter(connection);
        }
    }

    /** H2 answers a commit before it has synced it. */
    public void afterCommit(Connection connection) throws SQLException {
        if (this == H2) {
            Sql.execute(connection, "CHECKPOINT SYNC");
        }
    }

    public boolean isMissingTable(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        String message = String.valueOf(failure.getMessage());
        return switch (this) {
            case POSTGRESQL -> state.equals("42P01");
            case MYSQL, H2 -> state.equals("42S02") || state.equals("42S04");
            case SQLITE -> message.contains("no such table");
            case DUCKDB -> message.contains("Catalog Error: Table with name");
        };
    }
}
