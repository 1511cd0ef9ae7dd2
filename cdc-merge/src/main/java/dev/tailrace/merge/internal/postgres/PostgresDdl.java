package dev.tailrace.merge.internal.postgres;

import dev.tailrace.merge.internal.sql.Alteration;
import dev.tailrace.merge.internal.sql.Ddl;
import dev.tailrace.merge.internal.sql.Naming;
import dev.tailrace.merge.internal.sql.TargetColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** How PostgreSQL creates and changes tables. */
final class PostgresDdl extends Ddl {
    PostgresDdl(Naming names) {
        super(names);
    }

    @Override
    public List<String> alter(Alteration alteration, String stampClause) {
        StringJoiner steps =
                new StringJoiner(",\n  ", "ALTER TABLE " + alteration.to().sqlName() + "\n  ", "");
        for (TargetColumn column : alteration.dropped()) {
            steps.add("DROP COLUMN " + names.quote(column.name()));
        }
        for (TargetColumn column : alteration.retyped()) {
            steps.add("ALTER COLUMN " + names.quote(column.name()) + " TYPE " + column.sqlType() + " USING "
                    + alteration.value(column).orElse("NULL"));
        }
        for (TargetColumn column : alteration.added()) {
            steps.add("ADD COLUMN " + names.quote(column.name()) + " " + column.sqlType());
        }
        List<String> statements = new ArrayList<>();
        alteration
                .renamed()
                .forEach((now, was) ->
                        statements.add("ALTER TABLE " + alteration.to().sqlName() + " RENAME COLUMN " + names.quote(was)
                                + " TO " + names.quote(now)));
        statements.add(steps.toString());
        return statements;
    }
}
