package dev.tailrace.merge.internal.h2;

import static java.util.stream.Collectors.joining;

import dev.tailrace.TableId;
import dev.tailrace.merge.internal.sql.Alteration;
import dev.tailrace.merge.internal.sql.Ddl;
import dev.tailrace.merge.internal.sql.Naming;
import dev.tailrace.merge.internal.sql.TableCopy;
import dev.tailrace.merge.internal.sql.TableStatements;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.RowHash;
import java.util.ArrayList;
import java.util.List;

/** How H2 creates and changes tables. */
final class H2Ddl extends Ddl {
    H2Ddl(Naming names) {
        super(names);
    }

    /** What one statement cannot do takes a copy, so that a crash leaves the table wholly old or wholly new. */
    @Override
    public List<String> alter(Alteration alteration, String stampClause) {
        TargetTable table = alteration.to();
        String alter = "ALTER TABLE " + table.sqlName();
        if (alteration.keepsTypes() && alteration.dropped().isEmpty()) {
            return List.of(alter + " ADD" + TableStatements.columnList(table, alteration.added()));
        } else if (alteration.keepsTypes() && alteration.added().isEmpty()) {
            return List.of(alter + " DROP COLUMN "
                    + alteration.dropped().stream()
                            .map(alteration.from()::quote)
                            .collect(joining(", ")));
        }
        TargetTable copy = TableCopy.of(table);
        List<String> statements = new ArrayList<>(dropLeftovers(table));
        statements.addAll(TableCopy.fill(alteration, stampClause));
        if (table.isMultiset()) {
            statements.addAll(indexHashes(copy));
        }
        statements.addAll(replace(table.id(), copy.id()));
        return statements;
    }

    /** H2 cannot swap two tables at once. After a crash in between, {@link H2Session#describe} finds the heir by its name. */
    @Override
    public List<String> replace(TableId table, TableId copy) {
        List<String> statements = new ArrayList<>(List.of("DROP TABLE IF EXISTS " + names.qualify(heir(table))));
        statements.addAll(rename(copy, heir(table)));
        statements.addAll(super.replace(table, heir(table)));
        return statements;
    }

    static TableId heir(TableId table) {
        return new TableId(table.schema(), "_cdc_heir_" + RowHash.ofName(table.name()));
    }

    @Override
    public List<String> dropLeftovers(TargetTable table) {
        return List.of(
                "DROP TABLE IF EXISTS " + TableCopy.of(table).sqlName() + ", " + names.qualify(heir(table.id())));
    }

    @Override
    public List<String> drop(TargetTable table) {
        List<String> statements = new ArrayList<>(dropLeftovers(table));
        statements.addAll(super.drop(table));
        return statements;
    }

    @Override
    public boolean commitsOnDdl() {
        return true;
    }

    @Override
    public String stampClause(String stamp) {
        return names.literal(stamp);
    }

    @Override
    public String createStamped(TargetTable table, String stampClause) {
        return TableStatements.createTable(
                table, table.sqlName() + (stampClause.isEmpty() ? "" : " COMMENT " + stampClause));
    }

    @Override
    public String restamp(TargetTable table, String stampClause) {
        return "COMMENT ON TABLE " + table.sqlName() + " IS " + stampClause;
    }
}
