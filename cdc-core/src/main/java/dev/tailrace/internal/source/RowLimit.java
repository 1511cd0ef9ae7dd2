package dev.tailrace.internal.source;

import dev.tailrace.Row;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import java.util.StringJoiner;

/** The largest row that is taken into memory, by its size on the wire. */
public record RowLimit(long bytes) {
    public static final long MOST_BYTES = 1_000_000_000;
    private static final long DEFAULT_BYTES = 400_000_000;
    private static final int LONGEST_VALUE = 200;

    /** A row exists as bytes, as values and in the sink's form, and the batches before it may hold one too. */
    private static final int HEAP_SHARE = 8;

    /** A row is past the limit. */
    public static final class Refusal extends TailraceException {
        private static final long serialVersionUID = 1L;

        private Refusal(String message) {
            super(message);
        }
    }

    public static RowLimit byDefault() {
        return new RowLimit(Math.min(DEFAULT_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE));
    }

    public boolean refuses(long rowBytes) {
        return rowBytes > bytes;
    }

    /** Of the row, only the key need be there. */
    public Refusal refusal(ArrayRow row, long rowBytes) {
        return refusal(row.schema().table(), keyOf(row), rowBytes);
    }

    /** A row's key for an error, such as "id=7". */
    public static String keyOf(Row row) {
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
        return key.toString();
    }

    /** {@code key} reads like "id=7", and stays off the line that is logged. */
    public Refusal refusal(TableId table, String key, long rowBytes) {
        return new Refusal("A row of " + table + " has " + rowBytes + " bytes, and the limit is " + bytes
                + ".\nKey: " + key + "\nFix: give the JVM " + HEAP_SHARE
                + " times the row's size as heap (-Xmx), and raise"
                + " --max-row-size (maxRowBytes in the API) if it is set or the row is above 400 MB. Nothing is lost.");
    }
}
