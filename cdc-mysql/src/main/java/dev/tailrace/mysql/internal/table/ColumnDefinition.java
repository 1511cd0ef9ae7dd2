package dev.tailrace.mysql.internal.table;

/** A column. It is {@code computed} if the server makes up its values: generated, or AUTO_INCREMENT. */
public record ColumnDefinition(String name, SqlType type, boolean nullable, boolean computed) {
    /** Stands for any number of hidden columns at the end of a row. No real name ends in a space. */
    public static final ColumnDefinition HIDDEN_REST = placeholder("rest");

    /** Stands for the column at this index, which the catalog hides from the user. */
    public static ColumnDefinition hidden(int index) {
        return placeholder(Integer.toString(index + 1));
    }

    private static ColumnDefinition placeholder(String which) {
        return new ColumnDefinition("hidden " + which + " ", SqlType.of("blob", 0, 0), true, false);
    }

    public boolean isHidden() {
        return name.endsWith(" ");
    }

    public boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }

    public ColumnDefinition withName(String changed) {
        return new ColumnDefinition(changed, type, nullable, computed);
    }

    public ColumnDefinition withType(SqlType changed) {
        return new ColumnDefinition(name, changed, nullable, computed);
    }

    public ColumnDefinition notNull() {
        return new ColumnDefinition(name, type, false, computed);
    }
}
