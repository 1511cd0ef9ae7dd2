package dev.tailrace.mysql.internal.table;

/** A column. It is {@code computed} if the server makes up its values: generated, or AUTO_INCREMENT. */
public record ColumnDefinition(String name, SqlType type, boolean nullable, boolean computed) {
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
