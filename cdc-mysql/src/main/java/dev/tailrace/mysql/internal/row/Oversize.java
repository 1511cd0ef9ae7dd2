package dev.tailrace.mysql.internal.row;

import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.source.RowLimit;
import java.util.StringJoiner;

/** Words the refusal of a row that is past the limit. */
public final class Oversize {
    private static final int LONGEST_VALUE = 200;

    private Oversize() {}

    /** Of the row, only the key need be there. */
    public static TailraceException refusal(RowLimit limit, ArrayRow row, long bytes) {
        TableSchema schema = row.schema();
        StringJoiner key = new StringJoiner(", ").setEmptyValue("none, since the table has no key");
        for (String column : schema.key()) {
            int index = schema.indexOf(column);
            if (!row.isAbsent(index)) {
                String value = String.valueOf(row.getString(index));
                key.add(column + "="
                        + (value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value));
            }
        }
        return limit.refusal(schema.table(), key.toString(), bytes);
    }
}
