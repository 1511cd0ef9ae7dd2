package dev.tailrace.merge.internal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The DDL that dialects share. */
final class TableStatements {
    private TableStatements() {}

    static String createSchema(SqlDialect dialect, String schema) {
        return "CREATE SCHEMA IF NOT EXISTS " + dialect.qualify(schema);
    }

    static List<String> createTarget(TargetTable table) {
        List<String> statements = new ArrayList<>(List.of(createTable(table, table.sqlName())));
        if (!table.isKeyed()) {
            statements.addAll(table.dialect().indexHashes(table));
        }
        return statements;
    }

    static String createTable(TargetTable table, String sqlName) {
        StringJoiner text = new StringJoiner(",\n  ", "CREATE TABLE " + sqlName + " (\n  ", "\n)");
        for (TargetColumn column : table.allColumns()) {
            boolean own = table.column(column.name()) == null;
            text.add(table.quote(column) + " " + table.dialect().definition(column) + (own ? " NOT NULL" : ""));
        }
        return text.add(table.primaryKey().stream().map(table::quote).collect(joining(", ", "PRIMARY KEY (", ")")))
                .toString();
    }

    /** Columns in brackets, with no constraints. */
    static String columnList(TargetTable table, List<TargetColumn> columns) {
        return columns.stream()
                .map(column -> table.quote(column) + " " + column.sqlType())
                .collect(joining(",\n  ", " (\n  ", "\n)"));
    }
}
