package dev.tailrace.merge.internal.sql;

import dev.tailrace.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that create and change tables. */
public abstract class Ddl {
    protected final Naming names;

    protected Ddl(Naming names) {
        this.names = names;
    }

    /** What follows a column's name in the target table's DDL. */
    public String definition(TargetColumn column) {
        return column.sqlType();
    }

    /** What follows the columns of a table of ours. */
    public String tableOptions() {
        return "";
    }

    /** Indexes to declare with the target table. */
    public List<String> indexClauses(TargetTable table) {
        return List.of();
    }

    /** Statements that let a table with no key find its rows by hash. */
    public List<String> indexHashes(TargetTable table) {
        return List.of("CREATE INDEX ON " + table.sqlName() + " (_cdc_hash, _cdc_deleted, _cdc_position, _cdc_tx_seq)");
    }

    /** Adds a column in place. With a {@code fill}, a constant for the rows that are there, it takes no null. */
    public String addColumn(TargetTable table, TargetColumn column, @Nullable String fill) {
        return "ALTER TABLE " + table.sqlName() + " ADD COLUMN " + table.quote(column) + " " + column.sqlType()
                + (fill == null ? "" : " DEFAULT " + fill + " NOT NULL");
    }

    /** Renames a table within its schema, so that another can be created under its name. */
    public List<String> rename(TableId from, TableId to) {
        return List.of("ALTER TABLE " + names.qualify(from) + " RENAME TO " + names.quote(to.name()));
    }

    /** Puts a copy in a table's place. */
    public List<String> replace(TableId table, TableId copy) {
        return List.of(
                "DROP TABLE " + names.qualify(table),
                "ALTER TABLE " + names.qualify(copy) + " RENAME TO " + names.quote(table.name()));
    }

    /** Where DDL commits, statements that drop what an interrupted {@link #alter} left beside a table. */
    public List<String> dropLeftovers(TargetTable table) {
        return List.of();
    }

    /** Statements that change a table, keeping its rows and its {@link #stampClause}. */
    public abstract List<String> alter(Alteration alteration, String stampClause);

    /** Statements that drop a table, and what an interrupted {@link #alter} left of it. */
    public List<String> drop(TargetTable table) {
        return List.of("DROP TABLE " + table.sqlName());
    }

    /** Whether DDL ends the open transaction, so that no record can commit with it. */
    public boolean commitsOnDdl() {
        return false;
    }

    /** Where DDL commits, the table option that stores {@link ExistingTable#stamp}; else empty. */
    public String stampClause(String stamp) {
        return "";
    }

    /** The statement that creates a target table, and its {@link #stampClause} with it. */
    public String createStamped(TargetTable table, String stampClause) {
        return TableStatements.createTable(table, table.sqlName()) + stampClause;
    }

    /** The statement that gives an existing table a {@link #stampClause}. */
    public String restamp(TargetTable table, String stampClause) {
        return "ALTER TABLE " + table.sqlName() + stampClause;
    }
}
