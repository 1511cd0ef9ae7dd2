package dev.tailrace.merge.internal;

import dev.tailrace.Column;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.merge.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that differs between targets. Only a {@link Stage} may refer to a driver's classes. */
public abstract class SqlDialect {
    /** What an SQL error says about trying again. */
    enum Trouble {
        PASSING,
        /** A table or column is not there. */
        MISSING,
        /** A value was refused. */
        VALUE,
        FINAL
    }

    private final @Nullable String catalog;

    SqlDialect(@Nullable String catalog) {
        this.catalog = catalog;
    }

    public static SqlDialect of(Dialect dialect, @Nullable String catalog) {
        return switch (dialect) {
            case DUCKDB -> new DuckDbDialect(catalog);
            case POSTGRESQL -> new PostgresDialect(catalog, true);
        };
    }

    static SqlDialect detect(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "DuckDB" -> new DuckDbDialect(connection.getCatalog());
            case "PostgreSQL" ->
                new PostgresDialect(null, connection.getMetaData().getDatabaseMajorVersion() >= 15);
            default ->
                throw new TailraceException("The target is " + product + ", which Tailrace cannot merge into."
                        + "\nFix: use a DuckDB or PostgreSQL target, or write a Sink for this one.");
        };
    }

    // Names and types.

    String quote(String name) {
        return SqlNames.quote(name);
    }

    String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    final String qualify(String schema) {
        return catalog == null ? quote(schema) : quote(catalog) + "." + quote(schema);
    }

    final String qualify(TableId table) {
        return qualify(table.schema()) + "." + quote(table.name());
    }

    /** The same for any two names that the target takes for one. */
    abstract String foldName(String name);

    /** Why the target cannot keep a name, if so. */
    abstract Optional<String> nameProblem(String name, boolean ofColumn);

    /** A text type that sorts by bytes. */
    abstract String bytewiseText();

    abstract TargetColumn column(String engine, Column source, boolean asText);

    /** False if a key column must be stored as text. */
    boolean canIndex(Column column) {
        return true;
    }

    // Statements.

    /** What follows a column's name in the target table's DDL. */
    String definition(TargetColumn column) {
        return column.sqlType();
    }

    /** Statements that let a table with no key find its rows by hash. */
    abstract List<String> indexHashes(TargetTable table);

    /** Writes each row of a query that has the table's columns, unless the table has a newer one. */
    String upsert(TargetTable table, String query) {
        return MergeStatements.standardMerge(table, query);
    }

    /** Statements that change a table in the open transaction, keeping its rows. */
    abstract List<String> alter(Alteration alteration);

    /** An expression for a typed value as {@link ValueText} would print it. */
    abstract String asText(TargetColumn column, String value);

    /** An expression for text that {@link #parse} turns into the same value in any session. */
    abstract String print(TargetColumn column, String value);

    abstract String parse(TargetColumn column, String text);

    /** What makes a query lock its rows; empty where a conflicting transaction fails instead. */
    abstract String forUpdate();

    // Work on a connection.

    /** Begins each transaction. Nothing that it sets may outlast the transaction. */
    abstract void begin(Connection connection) throws SQLException;

    /** Keeps other pipelines from creating the same schema or table until the transaction ends. */
    abstract void lockDefinitions(Connection connection) throws SQLException;

    abstract boolean hasSchema(Connection connection, String schema) throws SQLException;

    abstract Optional<ExistingTable> describe(Connection connection, TableId table) throws SQLException;

    /** The SQL name of one of this connection's temporary tables. */
    abstract String temporary(String name);

    /** A stage in the temporary table of this name, replacing any that exists. */
    abstract Stage stage(Connection connection, String name, TargetTable table) throws SQLException;

    abstract Trouble classify(SQLException failure);
}
