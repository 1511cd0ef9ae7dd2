package dev.tailrace.mysql.internal.table;

import java.util.List;

/** An index. A part that is an expression has an empty name. */
public record Index(String name, boolean unique, List<String> columns) {
    public static final String PRIMARY = "PRIMARY";

    public boolean isPrimary() {
        return name.equalsIgnoreCase(PRIMARY);
    }
}
