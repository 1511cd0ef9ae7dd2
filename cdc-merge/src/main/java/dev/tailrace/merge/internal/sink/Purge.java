package dev.tailrace.merge.internal.sink;

import dev.tailrace.Checkpoint;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.merge.TableMode;
import dev.tailrace.merge.internal.bookkeeping.Bookkeeping;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.rows.Tombstones;
import dev.tailrace.merge.internal.sql.ExistingTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes old tombstones from a pipeline's tables, each in a transaction of its own. */
final class Purge {
    private static final Logger LOG = LoggerFactory.getLogger(Purge.class);
    private static final String DOING = "Cannot purge tombstones on the target";

    private final Target target;
    private final Bookkeeping books;
    private final String pipeline;

    Purge(Target target, Bookkeeping books, String pipeline) {
        this.target = target;
        this.books = books;
        this.pipeline = pipeline;
    }

    long run(Duration olderThan, Instant now) {
        // No tombstone is older than the epoch, and not every target can spell what is.
        Instant upTo =
                olderThan.compareTo(Duration.between(Instant.EPOCH, now)) > 0 ? Instant.EPOCH : now.minus(olderThan);
        long removed = 0;
        for (TableRecord record : target.transaction(DOING, this::tables)) {
            if (record.table().mode() == TableMode.SOFT_DELETE
                    && record.table().layout().synced()) {
                removed += target.transaction(DOING, () -> purge(record.table().id(), record.pipelineId(), upTo));
            }
        }
        return removed;
    }

    private List<TableRecord> tables() throws SQLException {
        Optional<Checkpoint> checkpoint = books.exists() ? books.checkpoint(pipeline) : Optional.empty();
        if (checkpoint.isEmpty()) {
            throw new TailraceException(
                    "The target holds no pipeline named " + pipeline + ".\nFix: check the target's URL and the name.");
        } else if (!books.isCurrent()) {
            throw new TailraceException("The target was last written by an earlier release." + "\nFix: start pipeline "
                    + pipeline + " once with this one, which migrates it.");
        }
        List<TableRecord> records = books.tables(checkpoint.get().pipelineId());
        Set<TableId> present = target.dialect()
                .session()
                .describeAll(
                        target.connection(),
                        records.stream().map(record -> record.table().id()).toList())
                .keySet();
        return records.stream()
                .filter(record -> present.contains(record.table().id()))
                .toList();
    }

    /** Leaves a table alone that has lost rows, since new witnesses would hide that. */
    private long purge(TableId name, String pipelineId, Instant upTo) throws SQLException {
        Connection connection = target.connection();
        target.dialect().session().lockPipeline(connection, books.lockSubject(pipeline));
        TableRecord record = books.table(name, pipelineId).orElse(null);
        if (record == null || record.intent() != null) {
            return 0;
        }
        ExistingTable table = target.dialect().session().describeExisting(connection, name);
        if (!Ownership.isOwn(table, pipelineId, name, record)
                || !table.matches(record)
                || !record.hasItsRows(connection)) {
            return 0;
        }
        Tombstones.Purged purged =
                new Tombstones(target.merging(record.table(), upTo, line -> {})).purge(upTo, record.progress());
        if (purged.rows() > 0) {
            books.saveProgress(name, purged.progress());
            LOG.info("Purged {} tombstones from {} on the target.", purged.rows(), name);
        }
        return purged.rows();
    }
}
