package dev.tailrace.merge.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Checkpoint;
import dev.tailrace.OrderKey;
import dev.tailrace.SinkContext;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.sink.CapturedSource;
import dev.tailrace.merge.TableMode;
import dev.tailrace.merge.internal.bookkeeping.Bookkeeping;
import dev.tailrace.merge.internal.bookkeeping.Progress;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.bookkeeping.Witness;
import dev.tailrace.merge.internal.options.MergeOptions;
import dev.tailrace.merge.internal.rows.Tombstones;
import dev.tailrace.merge.internal.sql.Alteration;
import dev.tailrace.merge.internal.sql.Carryover;
import dev.tailrace.merge.internal.sql.ExistingTable;
import dev.tailrace.merge.internal.sql.Layout;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.sql.TargetColumn;
import dev.tailrace.merge.internal.sql.TargetTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares the target with the options when the sink starts, and brings older tables up to them. */
final class Opening {
    private static final Logger LOG = LoggerFactory.getLogger(Opening.class);

    private final Target target;
    private final SqlDialect dialect;
    private final Connection connection;
    private final Bookkeeping books;
    private final MergeOptions options;
    private final Definitions definitions;
    private final Ownership ownership;

    Opening(Target target, Bookkeeping books, MergeOptions options) {
        this.target = target;
        this.dialect = target.dialect();
        this.connection = target.connection();
        this.books = books;
        this.options = options;
        this.definitions = new Definitions(target, books, options);
        this.ownership = new Ownership(target, books, options);
    }

    /** The checkpoint without the tables that must be read again. Changes nothing. */
    Checkpoint withoutLostTables(Checkpoint stored) throws SQLException {
        List<TableSchema> tables = PipelineState.from(stored).tableStates().values().stream()
                .filter(table -> !table.isUntold())
                .map(TableState::schema)
                .toList();
        Checkpoint checkpoint = stored;
        List<Ownership.Found> found = ownership.find(stored.pipelineId(), tables, false);
        for (int n = 0; n < tables.size(); n++) {
            Optional<String> reason = whyToReadAgain(found.get(n));
            if (reason.isPresent()) {
                LOG.warn("{} will be read again: {}.", tables.get(n).table(), reason.get());
                checkpoint = checkpoint.withoutTable(tables.get(n).table());
            }
        }
        return checkpoint;
    }

    private Optional<String> whyToReadAgain(Ownership.Found found) throws SQLException {
        TableRecord record = found.intact().orElse(null);
        if (found.existing() == null) {
            return Optional.of("it is gone from the target");
        } else if (record == null) {
            return Optional.of("it was replaced or altered on the target");
        } else if (!record.hasItsRows(connection)) {
            return Optional.of("it was emptied, or restored from an older copy, on the target");
        } else if (!Set.copyOf(options.keyOf(record.table().sourceSchema()))
                .equals(Set.copyOf(record.table().schema().key()))) {
            return Optional.of("other columns are now named as its key");
        } else if (wouldRespellKey(record)) {
            return Optional.of("its key is now stored as text");
        }
        return Optional.empty();
    }

    /** Refuses what cannot be done before it changes anything. Returns the records of the tables that go on. */
    List<TableRecord> prepare(SinkContext context) throws SQLException {
        Checkpoint checkpoint = context.checkpoint();
        List<TableSchema> tables = context.tables();
        if (books.exists()) {
            books.claim(checkpoint);
        }
        List<Ownership.Found> found = ownership.find(checkpoint.pipelineId(), tables, true);
        CapturedSource source = CapturedSource.of(context);
        for (int n = 0; n < tables.size(); n++) {
            ExistingTable existing = found.get(n).existing();
            if (existing != null && !found.get(n).own() && options.adopts().of(tables.get(n))) {
                adoption(tables.get(n), existing).requireNotCaptured(checkpoint, source);
            }
        }
        List<TableSchema> shapes = new ArrayList<>(tables);
        for (int n = 0; n < tables.size(); n++) {
            check(tables.get(n), found.get(n));
            // A backlog may still have the older shape.
            found.get(n).intact().ifPresent(record -> shapes.add(record.table().schema()));
        }
        options.textColumns().requireAllAmong(shapes);
        if (!books.isCurrent()) {
            dialect.session().lockDefinitions(connection);
            books.bringUpToDate();
        }
        List<TableRecord> kept = new ArrayList<>();
        for (Ownership.Found table : found) {
            settle(table);
            if (source.replayed() && forgetIfLost(table)) {
                continue;
            }
            if (table.intact().isPresent()) {
                TableRecord record = migrate(table.intact().get(), requireNonNull(table.existing()));
                boolean goesOn = checkpoint.tables().contains(record.table().source());
                kept.add(convertDeletes(goesOn ? convertToText(record) : record, goesOn));
            }
        }
        return kept;
    }

    private Adoption adoption(TableSchema schema, ExistingTable existing) {
        return new Adoption(target, options.table(dialect, schema, Set.of(), true), existing);
    }

    private void check(TableSchema schema, Ownership.Found found) throws SQLException {
        ExistingTable existing = found.existing();
        TableRecord record = found.record();
        TableMode mode = options.modes().of(schema);
        if (existing == null) {
            return;
        } else if (!found.own() && !options.adopts().of(schema)) {
            throw Ownership.notOurs(options.names().of(schema));
        } else if (!found.own()) {
            adoption(schema, existing).check();
        } else if (record != null && record.table().mode() != mode) {
            Layout was = record.table().layout();
            if (was.keepsPast() || was.withMode(mode).keepsPast()) {
                throw new TailraceException("Table " + was.name() + " on the target is kept in the mode "
                        + word(was.mode())
                        + ", which cannot be converted to " + word(mode) + "."
                        + "\nFix: go on with --mode " + schema.table() + "=" + word(was.mode()) + " (mode in the API)."
                        + " Or rename or drop the table on the target, and it is read again in the new mode.");
            }
        }
    }

    /**
     * The marks of a lost table would have the archive's older changes taken for repeats. A table that has rows left is
     * not ours to drop.
     */
    private boolean forgetIfLost(Ownership.Found found) throws SQLException {
        TableRecord record = found.record();
        Optional<String> reason = record == null ? Optional.empty() : whyToReadAgain(found);
        if (record == null || reason.isEmpty()) {
            return false;
        }
        TargetTable table = record.table();
        ExistingTable existing = found.existing();
        if (existing != null && found.own()) {
            if (table.layout().adopted()
                    || !Carryover.others(table, existing).isEmpty()
                    || Sql.first(connection, "SELECT 1 FROM " + table.sqlName() + " LIMIT 1", row -> 1)
                            .isPresent()) {
                throw new TailraceException("Cannot replay into " + table.id() + ": " + reason.get() + "."
                        + "\nFix: drop or rename that table on the target, and replay again.");
            }
            target.execute(dialect.ddl().drop(table));
        }
        books.forgetTable(table.id());
        return true;
    }

    /** Stores what was found out about a renamed table, or an alteration that a crash interrupted. */
    private void settle(Ownership.Found found) throws SQLException {
        TableRecord stored = found.stored();
        TableRecord record = found.record();
        if (stored == null || stored.equals(record)) {
            return;
        } else if (record != null && found.own() && dialect.ddl().commitsOnDdl()) {
            target.execute(dialect.ddl().dropLeftovers(stored.table()));
            target.execute(List.of(dialect.ddl()
                    .restamp(
                            record.table(),
                            definitions.stampClause(
                                    record.pipelineId(), record.table().id()))));
        }
        books.forgetTable(stored.table().id());
        if (record != null && found.own()) {
            books.saveTable(record);
        }
    }

    /** From bookkeeping format 1, where any batch may have ended between the halves of a key change. */
    private TableRecord migrate(TableRecord record, ExistingTable existing) throws SQLException {
        if (record.table().layout().synced()) {
            return record;
        }
        TargetTable table = record.table().with(record.table().layout().asSynced());
        for (TargetColumn column : table.ownColumns()) {
            if (!existing.types().containsKey(column.name())) {
                target.execute(List.of(dialect.ddl().addColumn(table, column, null)));
            }
        }
        target.execute(List.of(Tombstones.dateUndated(table, options.clock().instant())));
        Progress progress = record.progress();
        OrderKey watermark = progress.watermark();
        if (watermark != null && table.isKeyed()) {
            progress = progress.with(progress.marks().withHeld(new Witness(List.of(), watermark)));
        }
        return definitions.save(record.pipelineId(), table, record.shapedAt(), progress);
    }

    /** Between soft and hard. A table that is to be read again may have lost rows, which a new witness would hide. */
    private TableRecord convertDeletes(TableRecord record, boolean goesOn) throws SQLException {
        TableMode mode = options.modes().of(record.table().schema());
        if (mode == record.table().mode()) {
            return record;
        }
        LOG.info("{} on the target now has {} deletes.", record.table().id(), word(mode));
        TableRecord converted = record.with(record.table().layout().withMode(mode));
        if (mode == TableMode.HARD_DELETE) {
            Progress progress = tombstones(converted.table()).removeAll(record.progress());
            converted = converted.with(
                    goesOn ? progress : progress.withWitnesses(record.progress().witnesses()));
        }
        books.saveTable(converted);
        return converted;
    }

    /** Converts the columns that have been named as text since the table was defined. */
    private TableRecord convertToText(TableRecord record) throws SQLException {
        Alteration alteration = toText(record);
        TargetTable table = alteration.to();
        if (table.equals(record.table())) {
            return record;
        }
        definitions.alter(
                record,
                table,
                dialect.session().describe(connection, table.id()).orElseThrow(),
                record.shapedAt(),
                true);
        Progress progress = record.progress();
        if (alteration.retyped().stream().anyMatch(table::isKey)) {
            progress = progress.withoutWitnesses()
                    .withWitnessIfNewer(Witness.newest(
                            connection, table, table.sqlName(), table.hasSlots() ? "c._cdc_slot = 0" : "true"));
            if (table.mode() == TableMode.HARD_DELETE) {
                progress = tombstones(table).removeAll(progress);
            }
        }
        return definitions.save(record.pipelineId(), table, record.shapedAt(), progress);
    }

    /** Whether converting would spell a key in another way than later changes do, so that they would miss its row. */
    private boolean wouldRespellKey(TableRecord record) {
        Alteration alteration = toText(record);
        return alteration.retyped().stream().filter(alteration.to()::isKey).anyMatch(column -> switch (column.kind()) {
            case REAL, DOUBLE, INTERVAL -> true;
            default -> alteration.to().hasDigest();
        });
    }

    private Alteration toText(TableRecord record) {
        TargetTable was = record.table();
        Set<String> asText = options.textColumns().of(was.schema(), was.asText());
        return new Alteration(was, TargetTable.of(dialect, was.schema(), asText, was.layout()));
    }

    private Tombstones tombstones(TargetTable table) {
        return new Tombstones(target.merging(table, options.clock().instant(), line -> {}));
    }

    private static String word(TableMode mode) {
        return mode.name().toLowerCase(Locale.ROOT).replace("_delete", "");
    }
}
