package dev.tailrace.internal.change;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table whose inserts are PostgreSQL's logical messages. It is {@link LogOnly}. */
public final class MessageTable {
    public static final TableId ID = new TableId("_cdc", "logical_messages");
    public static final String PREFIX = "prefix";
    public static final String CONTENT = "content";
    public static final TableSchema SCHEMA = TableSchema.of(
            "postgresql",
            ID,
            List.of(
                    Column.of(PREFIX, ColumnType.of(Kind.TEXT, "text")),
                    Column.of(CONTENT, ColumnType.of(Kind.BYTES, "bytea")),
                    Column.of("transactional", ColumnType.of(Kind.BOOLEAN, "boolean"))),
            List.of());

    /** The transaction id of a message that is part of none. */
    public static final String NO_TRANSACTION = "0";

    private MessageTable() {}

    /** Takes over the content. */
    public static ArrayRow row(String prefix, byte[] content, boolean transactional) {
        return new ArrayRow(SCHEMA, new Object[] {prefix, content, transactional});
    }

    /** Goes by the transaction's id, since a mask can hide the column. */
    public static boolean isNonTransactional(TableId table, @Nullable String transactionId) {
        return NO_TRANSACTION.equals(transactionId) && table.equals(ID);
    }
}
