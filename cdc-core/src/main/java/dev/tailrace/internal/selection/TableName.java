package dev.tailrace.internal.selection;

import dev.tailrace.TableSchema;

/** A name or pattern that a sink was given. It is read as in the source's SQL, which only a table's schema tells. */
public record TableName(NamePattern lower, NamePattern upper, NamePattern exact) {
    public static TableName of(String text) {
        return new TableName(
                NamePattern.table(text, new NameRules(NameRules.ANY_QUOTES, true)),
                NamePattern.table(text, new NameRules(NameRules.ANY_QUOTES, NameRules.Folding.UPPER)),
                NamePattern.table(text, new NameRules(NameRules.ANY_QUOTES, false)));
    }

    /** With no schema, it matches in any. */
    public boolean matches(TableSchema table) {
        NamePattern name =
                switch (NameRules.ofEngine(table.engine())
                        .map(NameRules::folding)
                        .orElse(NameRules.Folding.NONE)) {
                    case LOWER -> lower;
                    case UPPER -> upper;
                    case NONE -> exact;
                };
        return name.matchesInAnySchema(table.table());
    }

    @Override
    public String toString() {
        return exact.toString();
    }
}
