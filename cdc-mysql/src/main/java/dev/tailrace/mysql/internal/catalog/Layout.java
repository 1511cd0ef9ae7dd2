package dev.tailrace.mysql.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's columns and indexes in the catalog's own words, which can be compared with no parsing. */
public record Layout(List<Field> columns, List<IndexPart> indexParts) {
    /** A column. Its {@code index} counts those that the catalog hides too. */
    public record Field(
            String name, String type, @Nullable String collation, boolean nullable, String extra, int index) {}

    /**
     * One column of an index.
     *
     * @param scannable whether the index is a tree that queries may use
     * @param prefix how many characters or bytes it holds of each value; 0 for all
     */
    public record IndexPart(
            String index, boolean unique, boolean scannable, String column, int prefix, boolean descending) {}

    /** In the index's order; none if there is no such index. */
    public List<IndexPart> partsOf(String index) {
        return indexParts.stream().filter(part -> part.index().equals(index)).toList();
    }
}
