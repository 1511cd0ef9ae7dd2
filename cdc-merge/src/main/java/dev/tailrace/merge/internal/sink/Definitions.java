package dev.tailrace.merge.internal.sink;

import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.OrderKey;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.sink.CapturedSource;
import dev.tailrace.merge.TableMode;
import dev.tailrace.merge.internal.bookkeeping.Bookkeeping;
import dev.tailrace.merge.internal.bookkeeping.Progress;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.options.MergeOptions;
import dev.tailrace.merge.internal.rows.HistoryMerger;
import dev.tailrace.merge.internal.sql.Alteration;
import dev.tailrace.merge.internal.sql.Carryover;
import dev.tailrace.merge.internal.sql.ExistingTable;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.sql.TableStatements;
import dev.tailrace.merge.internal.sql.TargetNames;
import dev.tailrace.merge.internal.sql.TargetTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates and alters target tables, and stores their records. It touches no table that is not the pipeline's own. */
final class Definitions {
    private static final Logger LOG = LoggerFactory.getLogger(Definitions.class);

    private final Target target;
    private final SqlDialect dialect;
    private final Connection connection;
    private final Bookkeeping books;
    private final MergeOptions options;

    // Known for the one transaction that this object serves.
    private final Set<TableId> absent = new HashSet<>();
    private final Set<TableId> unrecorded = new HashSet<>();
    private final Set<String> schemas = new HashSet<>();
    private boolean locked;

    Definitions(Target target, Bookkeeping books, MergeOptions options) {
        this.target = target;
        this.dialect = target.dialect();
        this.connection = target.connection();
        this.books = books;
        this.options = options;
    }

    /** Finds out at once which of the tables that are about to be defined the target lacks. */
    void expect(List<TableSchema> tables) throws SQLException {
        if (tables.size() > 1) {
            lock();
            List<TableId> names = tables.stream().map(options.names()::of).toList();
            unrecorded.addAll(books.unrecorded(names));
            absent.addAll(names);
            absent.removeAll(dialect.session().describeAll(connection, names).keySet());
        }
    }

    private void lock() throws SQLException {
        if (!locked) {
            dialect.session().lockDefinitions(connection);
            locked = true;
        }
    }

    /**
     * Gives the table the shape of a schema event.
     *
     * @param beforeLoss runs before rows are given up, and throws unless a snapshot will bring them back
     */
    TableRecord reshape(
            Checkpoint checkpoint,
            CapturedSource source,
            @Nullable TableRecord record,
            Change event,
            Instant now,
            Runnable beforeLoss)
            throws SQLException {
        String pipelineId = checkpoint.pipelineId();
        TableSchema schema = event.schema();
        TableId name = options.names().of(schema);
        TargetNames.check(dialect, List.of(schema), options.names()::of);
        lock();
        if (record != null && dialect.ddl().commitsOnDdl()) {
            books.saveProgress(name, record.progress()); // the DDL commits the rows so far
        }
        ExistingTable existing = absent.remove(name)
                ? null
                : dialect.session().describe(connection, name).orElse(null);
        boolean own = existing != null && Ownership.isOwn(existing, pipelineId, name, record);
        boolean adopts =
                existing != null && (!own || record == null) && options.adopts().of(schema);
        TargetTable was = own && record != null ? record.table() : null;
        TargetTable table = options.table(
                dialect,
                schema,
                was == null ? Set.of() : was.asText(),
                adopts || (was != null && was.layout().adopted()));
        Progress progress = record == null ? Progress.NONE : record.progress().withoutWitnesses();
        if (existing == null) {
            beforeLoss.run();
            create(pipelineId, table);
        } else if (adopts) {
            Adoption adoption = new Adoption(target, table, existing);
            adoption.requireNotCaptured(checkpoint, source);
            adoption.check();
            adoption.run(stampClause(pipelineId, name), event.order(), now);
            progress = adoption.withClock(progress);
        } else if (!own) {
            throw Ownership.notOurs(name);
        } else if (record == null || !existing.matches(record) || !tryToAlter(record, table, existing, event.order())) {
            beforeLoss.run();
            discard(
                    table,
                    record,
                    existing,
                    HistoryMerger.timeOf(
                            Objects.requireNonNullElse(event.commitTime(), now),
                            progress.marks().time(),
                            now));
            create(pipelineId, table);
        }
        return save(pipelineId, table, event.order(), progress);
    }

    /**
     * Alters a table, keeping the user's columns. Where DDL commits, the record first says what is about to happen, so
     * that after a crash the catalog tells whether it has.
     */
    void alter(TableRecord record, TargetTable to, ExistingTable existing, OrderKey shapedAt, boolean converts)
            throws SQLException {
        Alteration alteration = Carryover.of(record.table(), to, existing, converts);
        if (alteration.isEmpty()) {
            return;
        } else if (dialect.ddl().commitsOnDdl()) {
            books.saveTable(record.intending(new TableRecord.Intent(to, shapedAt, existing.types())));
            dialect.session().commit(connection);
        }
        LOG.info("Altering {} on the target.", to.id());
        alteration
                .renamed()
                .forEach((now, was) ->
                        LOG.warn("The values so far of column {} of {} are kept as {}.", was, to.id(), now));
        target.execute(dialect.ddl().alter(alteration, stampClause(record.pipelineId(), to.id())));
    }

    TableRecord save(String pipelineId, TargetTable table, OrderKey shapedAt, Progress progress) throws SQLException {
        ExistingTable existing = dialect.session().describeExisting(connection, table.id());
        TableRecord record = TableRecord.of(pipelineId, table, existing, shapedAt, progress);
        if (unrecorded.remove(table.id())) {
            books.addTable(record);
        } else {
            books.saveTable(record);
        }
        return record;
    }

    String stampClause(String pipelineId, TableId name) {
        return dialect.ddl().stampClause(Ownership.stamp(pipelineId, name));
    }

    private boolean tryToAlter(TableRecord record, TargetTable table, ExistingTable existing, OrderKey shapedAt)
            throws SQLException {
        Alteration plain = new Alteration(record.table(), table);
        if (!plain.keepsRows()) {
            return false;
        }
        try {
            alter(record, table, existing, shapedAt, true);
            return true;
        } catch (SQLException e) {
            // MySQL has narrower types of one kind, and an old row can hold a value that the source no longer has.
            if (!dialect.ddl().commitsOnDdl() || dialect.session().classify(e) != SqlDialect.Trouble.VALUE) {
                throw e;
            }
        }
        boolean retires = table.layout().keepsPast() && plain.retyped().stream().noneMatch(table::isKey);
        if (retires) {
            alter(record, table, existing, shapedAt, false);
        }
        return retires;
    }

    /** Makes room for a new table. The old one is dropped only if a snapshot brings back all that it holds. */
    private void discard(TargetTable table, @Nullable TableRecord record, ExistingTable existing, Instant time)
            throws SQLException {
        TargetTable was = record == null ? null : record.table();
        boolean precious = was == null
                || was.layout().keepsPast()
                || was.layout().adopted()
                || !Carryover.others(was, existing).isEmpty();
        if (!precious
                || Sql.first(connection, "SELECT 1 FROM " + table.sqlName() + " LIMIT 1", row -> 1)
                        .isEmpty()) {
            LOG.warn("Rebuilding {} on the target, since its rows do not fit its new shape.", table.id());
            target.execute(dialect.ddl().drop(table));
            return;
        }
        if (record != null && record.table().mode() == TableMode.HISTORY && existing.matches(record)) {
            target.execute(List.of("UPDATE " + table.sqlName() + " SET _cdc_deleted = true"
                    + HistoryMerger.ending(table, time, "schema") + " WHERE NOT _cdc_deleted"));
        }
        for (int n = 1; ; n++) {
            TableId aside = new TableId(
                    table.id().schema(),
                    TargetNames.derived(
                            dialect, "_cdc_past_" + n + "_", table.id().name()));
            if (dialect.session().describe(connection, aside).isEmpty()) {
                LOG.warn(
                        "The rows of {} on the target do not fit its new shape. They are kept in {}.",
                        table.id(),
                        aside);
                target.execute(dialect.ddl().rename(table.id(), aside));
                return;
            }
        }
    }

    private void create(String pipelineId, TargetTable table) throws SQLException {
        // Even with IF NOT EXISTS, creating a schema takes a privilege that its user need not have.
        if (schemas.add(table.id().schema())
                && !dialect.session().hasSchema(connection, table.id().schema())) {
            target.execute(
                    List.of(TableStatements.createSchema(dialect, table.id().schema())));
        }
        target.execute(TableStatements.createTarget(table, stampClause(pipelineId, table.id())));
    }
}
