package dev.tailrace.merge.internal.sql;

import dev.tailrace.Column;
import dev.tailrace.TableId;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.merge.internal.stage.Stage;
import dev.tailrace.merge.internal.stage.ValueText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that differs between targets. Only a {@link Stage} may refer to a driver's classes. */
public abstract class SqlDialect {
    /** What an SQL error says about trying again. */
    public enum Trouble {
        PASSING,
        /** A table or column is not there. */
        MISSING,
        /** A value was refused. */
        VALUE,
        FINAL
    }

    private final @Nullable String catalog;

    protected SqlDialect(@Nullable String catalog) {
        this.catalog = catalog;
    }

    // Names and types.

    public String quote(String name) {
        return SqlNames.quote(name);
    }

    public String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public final String qualify(String schema) {
        return catalog == null ? quote(schema) : quote(catalog) + "." + quote(schema);
    }

    public final String qualify(TableId table) {
        return qualify(table.schema()) + "." + quote(table.name());
    }

    /** The same for any two names that the target takes for one. */
    public abstract String foldName(String name);

    /** Why the target cannot keep a name, if so. */
    public abstract Optional<String> nameProblem(String name, boolean ofColumn);

    /** A text type that sorts by bytes. */
    public abstract String bytewiseText();

    public abstract TargetColumn column(String engine, Column source, boolean asText);

    /** False if a key column must be stored as text. */
    public boolean canIndex(Column column) {
        return true;
    }

    // Statements.

    /** What follows a column's name in the target table's DDL. */
    public String definition(TargetColumn column) {
        return column.sqlType();
    }

    /** Statements that let a table with no key find its rows by hash. */
    public abstract List<String> indexHashes(TargetTable table);

    /** Writes each row of a query that has the table's columns, unless the table has a newer one. */
    public String upsert(TargetTable table, String query) {
        return MergeStatements.standardMerge(table, query);
    }

    /** Updates the rows of a table, as {@code t}, that meet a condition with a row of a query, as {@code c}. */
    public String updateFrom(String table, List<String> assignments, String query, String condition) {
        return "UPDATE " + table + " AS t\nSET " + String.join(", ", assignments) + "\nFROM (\n"
                + MergeStatements.indent(query) + "\n) AS c\nWHERE " + condition;
    }

    /** A query for each {@code _cdc_row} that the counted deletes of a table with no key take, with their order key. */
    public String oldestEqualRows(TargetTable table, String deletes) {
        return MergeStatements.rankedEqualRows(table, deletes);
    }

    /** Statements that change a table in the open transaction, keeping its rows. */
    public abstract List<String> alter(Alteration alteration);

    /** An expression for a typed value as {@link ValueText} would print it. */
    public abstract String asText(TargetColumn column, String value);

    /** An expression for text that {@link #parse} turns into the same value in any session. */
    public abstract String print(TargetColumn column, String value);

    public abstract String parse(TargetColumn column, String text);

    /** What makes a query lock its rows; empty where a conflicting transaction fails instead. */
    public abstract String forUpdate();

    // Work on a connection.

    /** Begins each transaction. Nothing that it sets may outlast the transaction. */
    public abstract void begin(Connection connection) throws SQLException;

    /** Keeps other pipelines from creating the same schema or table until the transaction ends. */
    public abstract void lockDefinitions(Connection connection) throws SQLException;

    public abstract boolean hasSchema(Connection connection, String schema) throws SQLException;

    public abstract Optional<ExistingTable> describe(Connection connection, TableId table) throws SQLException;

    /** The SQL name of one of this connection's temporary tables. */
    public abstract String temporary(String name);

    /** A stage in the temporary table of this name, replacing any that exists. */
    public abstract Stage stage(Connection connection, String name, TargetTable table) throws SQLException;

    public abstract Trouble classify(SQLException failure);
}
