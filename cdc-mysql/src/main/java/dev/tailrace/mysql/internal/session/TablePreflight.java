package dev.tailrace.mysql.internal.session;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Finding;
import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.mysql.internal.catalog.Catalog;
import dev.tailrace.mysql.internal.log.LogContext;
import dev.tailrace.mysql.internal.log.LogStatus;
import dev.tailrace.mysql.internal.sql.Names;
import dev.tailrace.mysql.internal.table.ColumnDefinition;
import dev.tailrace.mysql.internal.table.DefinitionFormat;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves the selection, and checks each table's prerequisites. */
final class TablePreflight {

    private static final Pattern UNION = Pattern.compile("UNION=\\(((?:`[^`]*+`[.,]?)++)\\)");

    private final LogContext context;
    private final Connection connection;
    private final List<Finding> findings;

    TablePreflight(LogContext context, List<Finding> findings) {
        this.context = context;
        this.connection = context.connections().control();
        this.findings = findings;
    }

    List<SourceTable> run(LogStatus.@Nullable Head head, Map<TableId, List<String>> knownKeys, Wildcards wildcards)
            throws SQLException {
        Catalog catalog = new Catalog(context.connections(), context.charsets());
        TableSelection selection = context.selection();
        Set<TableId> views = catalog.views();
        Set<TableId> existing = new HashSet<>(catalog.tables());
        existing.addAll(views);
        List<TableId> ids = selection.resolve(
                existing,
                table ->
                        !views.contains(table) && (knownKeys.containsKey(table) || wildcards.mayMatch(table, existing)),
                findings);
        ColumnAccess access = new ColumnAccess(context, findings);
        List<TableId> readable = new ArrayList<>();
        for (TableId id : ids) {
            if (views.contains(id)) {
                findings.add(Finding.of(
                        id + " is a view, which has no changes in the binary log.",
                        "capture the tables that it reads."));
            } else {
                checkCascades(id, access.probe(catalog, id));
                readable.add(id);
            }
        }
        Map<TableId, Catalog.Entry> entries = catalog.read(readable, unfit -> findings.add(unfit.finding()));
        List<SourceTable> tables = new ArrayList<>();
        Map<TableId, List<String>> columns = new HashMap<>();
        for (TableId id : ids) {
            Catalog.Entry entry = entries.get(id);
            if (entry != null) {
                TableDefinition definition = entry.definition().withKeyAfter(knownKeys.get(id));
                selection.checkKey(id, definition.key(), findings);
                access.check(definition, context.schema(id, definition));
                columns.put(
                        id,
                        definition.columns().stream()
                                .map(ColumnDefinition::name)
                                .toList());
                tables.add(new SourceTable(
                        context.schema(id, definition), DefinitionFormat.notes(definition), entry.estimatedRows()));
            }
        }
        List<TableId> myIsam = ids.stream()
                .filter(id -> entries.containsKey(id)
                        && entries.get(id).definition().storage().equals("myisam"))
                .toList();
        for (TableId id : readable) {
            if (!entries.containsKey(id)) {
                access.checkUnlisted(catalog, id);
            }
        }
        if (!myIsam.isEmpty()) {
            checkMergeTables(myIsam);
        }
        if (tables.size() == ids.size()) {
            selection.checkExclusions(columns, access.partlyHidden(), findings);
            selection.checkRules(tables.stream().map(SourceTable::schema).toList(), findings);
        }
        if (head != null) {
            ids.stream().map(TableId::schema).distinct().forEach(database -> checkFilters(database, head));
        }
        return tables;
    }

    private void checkCascades(TableId id, List<String> keys) {
        if (context.acceptsCascades()) {
            return;
        }
        for (String key : keys) {
            findings.add(Finding.of(
                    "The foreign key " + key + " of " + id
                            + " cascades, and the binary log does not show the rows that it deletes or changes.",
                    "make it RESTRICT and change those rows yourself, or accept that the copy drifts: --accept-cascade-drift"
                            + " (acceptCascadeDrift(true) in the API)."));
        }
    }

    private void checkMergeTables(List<TableId> captured) throws SQLException {
        for (TableId merge : Sql.list(
                connection,
                "SELECT table_schema, table_name FROM information_schema.tables WHERE engine = 'MRG_MyISAM'",
                row -> new TableId(row.getString(1), row.getString(2)))) {
            String definition = Sql.one(connection, "SHOW CREATE TABLE " + Names.quote(merge), row -> row.getString(2));
            String members = UNION.matcher(definition)
                    .results()
                    .map(list -> list.group(1))
                    .collect(joining(",", ",", ","));
            for (TableId id : captured) {
                String member = id.schema().equals(merge.schema()) ? Names.quote(id.name()) : Names.quote(id);
                if (members.contains("," + member + ",")) {
                    findings.add(Finding.of(
                            "The MERGE table " + merge + " lies over " + id
                                    + ", and writes through it are not logged as that table's.",
                            "take the table out of its UNION, or DROP TABLE " + Names.quote(merge) + ";"));
                }
            }
        }
    }

    private void checkFilters(String database, LogStatus.Head head) {
        boolean logged = head.only().isEmpty()
                ? !head.ignored().contains(database)
                : head.only().contains(database);
        if (!logged) {
            findings.add(Finding.of(
                    "The binary log leaves out the database " + database + ".",
                    head.only().isEmpty()
                            ? "restart the server without binlog-ignore-db = " + database + "."
                            : "restart the server without binlog-do-db, or with one more for " + database + "."));
        }
    }
}
