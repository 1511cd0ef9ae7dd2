package dev.tailrace.postgres.internal.catalog;

import dev.tailrace.TableId;
import java.util.List;

/**
 * A table or one of its partitions in the catalog.
 *
 * @param kind {@code relkind}
 * @param identity {@code relreplident}
 * @param file changes when the rows are rewritten or truncated
 * @param attachedBy the transactions that made it a partition, level by level; empty if it is none
 * @param bornInside whether it was created as a partition of the table, and so never had rows outside it
 * @param identityKey the columns of the index that the log identifies rows by; empty if there is none
 * @param primaryKey empty if there is none or it is deferrable
 */
public record PgRelation(
        long oid,
        TableId name,
        char kind,
        boolean logged,
        char identity,
        long file,
        String attachedBy,
        boolean bornInside,
        boolean partition,
        long estimatedRows,
        List<String> identityKey,
        List<String> primaryKey,
        boolean deferrableKey) {

    public boolean hasFullIdentity() {
        return identity == 'f';
    }

    /** Whether the log tells what these columns held before an UPDATE or DELETE. */
    public boolean logsOldValuesOf(List<String> columns) {
        return hasFullIdentity() || identityKey.containsAll(columns);
    }
}
