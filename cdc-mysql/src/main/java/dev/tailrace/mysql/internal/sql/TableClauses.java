package dev.tailrace.mysql.internal.sql;

import dev.tailrace.mysql.internal.table.Index;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the clauses of CREATE TABLE and ALTER TABLE into a {@link TableEdit}. */
final class TableClauses {
    private static final Set<String> INDEX_WORDS =
            Set.of("constraint", "primary", "unique", "index", "key", "fulltext", "spatial", "foreign", "check");

    /** Clauses and options that leave columns, keys and rows as they are. */
    private static final Set<String> INERT = Set.of(
            "algorithm",
            "lock",
            "force",
            "comment",
            "auto_increment",
            "autoextend_size",
            "avg_row_length",
            "checksum",
            "table_checksum",
            "compression",
            "connection",
            "data",
            "index",
            "delay_key_write",
            "encryption",
            "engine_attribute",
            "secondary_engine",
            "secondary_engine_attribute",
            "secondary_load",
            "secondary_unload",
            "insert_method",
            "key_block_size",
            "max_rows",
            "min_rows",
            "pack_keys",
            "password",
            "row_format",
            "stats_auto_recalc",
            "stats_persistent",
            "stats_sample_pages",
            "tablespace",
            "storage",
            "union",
            "enable",
            "disable",
            "with",
            "without",
            "page_checksum",
            "transactional",
            "start");

    private static final Set<String> PARTITION_UPKEEP =
            Set.of("partition", "remove", "coalesce", "rebuild", "analyze", "check", "optimize", "upgrade");

    private final Tokens in;
    private final TableEdit edit;

    TableClauses(Tokens in, TableEdit edit) {
        this.in = in;
        this.edit = edit;
    }

    void create() {
        in.expect("(");
        elements();
        while (!in.atEnd() && !in.at("partition")) {
            if (!in.accept(",")) {
                option();
            }
        }
    }

    void alter() {
        while (!in.atEnd()) {
            if (!in.accept(",")) {
                alteration();
            }
        }
    }

    private void alteration() {
        if (in.at("add", "partition") || PARTITION_UPKEEP.contains(in.peek().keyword())) {
            skipRest();
        } else if (in.at("reorganize")) {
            reorganize();
        } else if (in.at("drop", "partition")
                || in.at("truncate")
                || in.at("repair")
                || in.at("discard")
                || in.at("import")) {
            edit.rewrite = "a partition or tablespace was dropped, truncated or replaced";
            skipRest();
        } else if (in.at("exchange") || in.at("convert", "partition") || in.at("convert", "table")) {
            edit.rewrite = "a partition was exchanged with a table";
            skipRest();
        } else if (in.accept("add")) {
            add();
        } else if (in.accept("drop")) {
            drop();
        } else if (in.at("change") || in.at("modify")) {
            change(in.next().is("change"));
        } else if (in.accept("rename")) {
            rename();
        } else if (in.accept("alter")) { // a default, visibility or enforcement
            in.skipItem();
        } else if (in.accept("order", "by")) {
            skipRest();
        } else {
            edit.converts |= in.accept("convert", "to");
            option();
        }
    }

    /** Ranges must still cover all rows, but the server drops those whose value no list has any more. */
    private void reorganize() {
        while (!in.atEnd()) {
            if (in.next().is("values") && in.at("in")) {
                edit.rewrite = "its list partitions were reorganized";
            }
        }
    }

    private void add() {
        boolean column = in.accept("column");
        boolean ifMissing = in.accept("if", "not", "exists");
        if (in.accept("(")) {
            do {
                element(false, ifMissing);
            } while (in.accept(","));
            in.expect(")");
        } else {
            element(column, ifMissing);
        }
    }

    private void elements() {
        do {
            element(false, false);
        } while (in.accept(","));
        in.expect(")");
    }

    private void element(boolean isColumn, boolean ifMissing) {
        if (!isColumn
                && (INDEX_WORDS.contains(in.peek().keyword()) || in.at("vector", "index") || in.at("vector", "key"))) {
            constraint();
        } else if (!isColumn && (in.at("period", "for") || in.at("period", "if"))) {
            in.skipItem();
        } else {
            ColumnClause clause = new ColumnClause(in.column(), in);
            String after = position();
            boolean exists = edit.had(clause.name)
                    || edit.placed.stream()
                            .anyMatch(other -> other.clause().name.equalsIgnoreCase(clause.name));
            if (ifMissing && !exists && after != null && edit.before.isPartial()) {
                throw TableEdit.hiddenPlace();
            } else if (!ifMissing || !exists) {
                edit.place(null, clause, after);
            }
        }
    }

    private void constraint() {
        String name = "";
        if (in.accept("constraint")) {
            in.accept("if", "not", "exists");
            name = INDEX_WORDS.contains(in.peek().keyword()) ? "" : in.name();
        }
        String kind = in.next().keyword();
        if (kind.equals("foreign") || kind.equals("check")) {
            while (!in.atItemEnd()) {
                if (in.accept("references")) {
                    edit.cascades |= ForeignKeys.reference(in);
                } else {
                    in.skip();
                }
            }
            return;
        }
        in.skipAny("key", "index");
        boolean ifMissing = in.accept("if", "not", "exists");
        if (!in.at("(") && !in.at("using")) {
            name = in.name();
        }
        boolean primary = kind.equals("primary");
        index(primary ? Index.PRIMARY : name, primary || kind.equals("unique"), ifMissing);
        in.skipItem();
    }

    /** Reads an index's list of parts. */
    void index(String name, boolean unique, boolean ifMissing) {
        while (!in.atEnd() && !in.at("(")) {
            in.next();
        }
        in.expect("(");
        List<String> parts = new ArrayList<>();
        do {
            parts.add(in.at("(") || in.peek(1).is("without") ? "" : in.name());
            in.skipItem();
        } while (in.accept(","));
        in.expect(")");
        if (!ifMissing || !edit.hasIndex(name.isEmpty() ? parts.get(0) : name)) {
            edit.addedIndexes.add(new Index(name, unique, parts));
        }
    }

    private void drop() {
        if (in.accept("primary", "key")) {
            edit.droppedIndexes.add(Index.PRIMARY);
        } else if (in.accept("index") || in.accept("key") || in.accept("constraint")) {
            in.accept("if", "exists");
            edit.droppedIndexes.add(in.name());
        } else if (in.at("foreign") || in.at("check") || in.at("period", "for") || in.at("period", "if")) {
            in.skipItem();
        } else {
            in.accept("column");
            boolean ifPresent = in.accept("if", "exists");
            String column = in.column();
            if (!ifPresent || edit.mayHaveHad(column)) {
                edit.dropped.add(column);
            }
            in.skipAny("restrict", "cascade");
        }
    }

    private void change(boolean renames) {
        in.accept("column");
        boolean ifPresent = in.accept("if", "exists");
        String old = in.column();
        ColumnClause clause = new ColumnClause(renames ? in.column() : old, in);
        String after = position();
        if (!ifPresent || edit.mayHaveHad(old)) {
            edit.place(old, clause, after);
        }
    }

    private void rename() {
        boolean column = in.accept("column");
        if (column || in.accept("index") || in.accept("key")) {
            boolean ifPresent = in.accept("if", "exists");
            String old = in.name();
            in.expect("to");
            String now = in.name();
            if (!column) {
                edit.renamedIndexes.put(old, now);
            } else if (!ifPresent || edit.mayHaveHad(old)) {
                edit.renamed.put(old, now);
            }
        } else {
            in.skipAny("to", "as", "=");
            in.table();
        }
    }

    private @Nullable String position() {
        return in.accept("first") ? "" : in.accept("after") ? in.name() : null;
    }

    void option() {
        in.accept("default");
        if (in.accept("charset") || in.accept("character", "set") || in.accept("char", "set")) {
            String charset = in.value();
            if (charset.equalsIgnoreCase("default")) {
                edit.collation = edit.before.databaseCollation().name();
            } else {
                edit.charset = charset;
            }
        } else if (in.accept("collate")) {
            edit.collation = in.value();
        } else if (in.accept("engine")) {
            edit.storage = in.value().toLowerCase(Locale.ROOT);
            if (!Set.of(TableDefinition.INNODB, "myisam", "aria").contains(edit.storage)) {
                edit.rewrite = "its storage engine changed";
            }
        } else if (!in.at("with", "system")
                && (INERT.contains(in.peek().keyword()) || in.peek(1).is("="))) {
            in.next();
            in.skipAny("directory", "=");
            if (!in.atItemEnd()) {
                in.skip();
            }
        } else {
            throw in.unexpected();
        }
    }

    private void skipRest() {
        while (!in.atEnd()) {
            in.next();
        }
    }
}
