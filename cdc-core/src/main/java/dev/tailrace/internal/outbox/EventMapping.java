package dev.tailrace.internal.outbox;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OutboxEvent;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.selection.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which changes are an outbox's events. */
public final class EventMapping {
    private static final Logger LOG = LoggerFactory.getLogger(EventMapping.class);

    /** What a logical message holds. */
    public enum Messages {
        NONE,
        PLAIN,
        JSON
    }

    private final List<TableName> tables;
    private final Messages messages;
    private final EventColumns columns;
    private final boolean ignoresUpdates;
    private final boolean skipsSnapshotRows;
    private final boolean includesNonTransactional;
    private final Set<TableId> warnedOfUpdates = ConcurrentHashMap.newKeySet();

    public EventMapping(
            List<TableName> tables,
            Messages messages,
            EventColumns columns,
            boolean ignoresUpdates,
            boolean skipsSnapshotRows,
            boolean includesNonTransactional) {
        this.tables = List.copyOf(tables);
        this.messages = messages;
        this.columns = columns;
        this.ignoresUpdates = ignoresUpdates;
        this.skipsSnapshotRows = skipsSnapshotRows;
        this.includesNonTransactional = includesNonTransactional;
    }

    public boolean takes(TableSchema table) {
        return isMessages(table) ? messages != Messages.NONE : tables.stream().anyMatch(name -> name.matches(table));
    }

    private static boolean isMessages(TableSchema table) {
        return table.table().equals(MessageTable.ID);
    }

    public void requireTables(List<TableSchema> captured) {
        for (TableName name : tables) {
            if (captured.stream().noneMatch(table -> !isMessages(table) && name.matches(table))) {
                throw new TailraceException("The outbox " + name + " matches no captured table."
                        + "\nFix: check its spelling, and name it in the source's tables(...) too.");
            }
        }
        if (messages != Messages.NONE && captured.stream().noneMatch(EventMapping::isMessages)) {
            throw new TailraceException("The outbox takes logical messages, but the source captures none."
                    + "\nFix: name their prefixes, with messages(...) on PostgresSource's builder.");
        }
    }

    public void requireColumns(List<TableSchema> captured) {
        captured.stream().filter(table -> takes(table) && !isMessages(table)).forEach(columns::requireIn);
    }

    public Optional<OutboxEvent> event(Change change) {
        if (!(change instanceof RowChange row)
                || row.operation() == Operation.DELETE
                || (row.operation() == Operation.READ && skipsSnapshotRows)
                || !takes(row.schema())) {
            return Optional.empty();
        } else if (row.operation() == Operation.UPDATE || row.oldKey() != null) {
            passOverUpdate(row);
            return Optional.empty();
        }
        Row values = Objects.requireNonNull(row.after());
        if (!isMessages(row.schema())) {
            return Optional.of(columns.read(row, values));
        } else if (!includesNonTransactional && MessageTable.isNonTransactional(row.table(), row.transactionId())) {
            throw BadEvent.of(
                    row,
                    " is a non-transactional message, so what it announces may have rolled back.",
                    "pass true as the first argument of pg_logical_emit_message, and leave the others out with the row filter"
                            + " \"transactional = true\" on " + MessageTable.ID
                            + ". Or take them, with includeNonTransactional() on the outbox's builder.");
        }
        return Optional.of(
                messages == Messages.JSON
                        ? columns.read(row, JsonFields.of(row, values))
                        : columns.readPlainMessage(row, values));
    }

    private void passOverUpdate(RowChange update) {
        if (!ignoresUpdates) {
            throw new TailraceException("A row of the outbox " + update.table() + " was updated, at " + update.order()
                    + ". Only inserts are events, and this row's may have been sent."
                    + "\nFix: call ignoreUpdates() on the outbox's builder, if updates only mark rows as sent.");
        } else if (warnedOfUpdates.add(update.table())) {
            LOG.warn("Updates of the outbox {} make no events. The first is at {}.", update.table(), update.order());
        }
    }
}
