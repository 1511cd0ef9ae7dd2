package dev.tailrace.mysql.internal.sql;

import dev.tailrace.TableId;

/** Quotes names for the server, under any {@code sql_mode}. */
public final class Names {
    private Names() {}

    public static String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    public static String quote(TableId table) {
        return quote(table.schema()) + "." + quote(table.name());
    }
}
