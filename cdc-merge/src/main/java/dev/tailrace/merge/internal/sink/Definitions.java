package dev.tailrace.merge.internal.sink;

import dev.tailrace.Change;
import dev.tailrace.OrderKey;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.merge.internal.bookkeeping.Bookkeeping;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.bookkeeping.TableRecord.Progress;
import dev.tailrace.merge.internal.bookkeeping.Witness;
import dev.tailrace.merge.internal.sql.Alteration;
import dev.tailrace.merge.internal.sql.ExistingTable;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.sql.TableStatements;
import dev.tailrace.merge.internal.sql.TargetColumn;
import dev.tailrace.merge.internal.sql.TargetNames;
import dev.tailrace.merge.internal.sql.TargetTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates and alters target tables, and touches none that is not the pipeline's own. */
final class Definitions {
    private static final Logger LOG = LoggerFactory.getLogger(Definitions.class);

    private final Target target;
    private final SqlDialect dialect;
    private final Connection connection;
    private final Bookkeeping books;
    private final TextColumns textColumns;

    Definitions(Target target, Bookkeeping books, TextColumns textColumns) {
        this.target = target;
        this.dialect = target.dialect();
        this.connection = target.connection();
        this.books = books;
        this.textColumns = textColumns;
    }

    /** Returns the table if it exists, and throws if it is then not the one in the pipeline's record. */
    Optional<ExistingTable> requireOwn(TableId id, @Nullable TableRecord record) throws SQLException {
        Optional<ExistingTable> existing = dialect.describe(connection, id);
        if (existing.isPresent() && (record == null || !existing.get().hasOwnColumns())) {
            throw new TailraceException("Table " + id + " exists on the target, and this pipeline did not create it."
                    + "\nWriting to it could destroy rows that are not ours; it may even be the captured table itself."
                    + "\nFix: check the target's URL. If it is right, rename or drop that table there.");
        }
        return existing;
    }

    /** Gives the table the shape of a schema event. A snapshot follows, which fills in what this cannot keep. */
    TableRecord reshape(String pipelineId, @Nullable TableRecord record, Change event) throws SQLException {
        TableSchema schema = event.schema();
        TargetNames.check(dialect, List.of(schema));
        dialect.lockDefinitions(connection);
        Optional<ExistingTable> existing = requireOwn(schema.table(), record);
        Set<String> alreadyText =
                record != null && existing.isPresent() ? record.table().asText() : Set.of();
        TargetTable table = TargetTable.of(dialect, schema, textColumns.of(schema, alreadyText));
        if (record == null || existing.isEmpty()) {
            create(table);
        } else {
            Alteration alteration = new Alteration(record.table(), table);
            if (existing.get().matches(record) && alteration.keepsRows()) {
                alter(alteration);
            } else {
                LOG.warn("Rebuilding {} on the target, since its rows do not fit its new shape.", table.id());
                target.execute(List.of("DROP TABLE " + table.sqlName()));
                create(table);
            }
        }
        Progress progress = record == null ? Progress.NONE : record.progress().withoutWitnesses();
        return save(pipelineId, table, event.order(), progress);
    }

    /** Converts the columns that have been named as text since the table was defined. */
    void convertToText(TableRecord record) throws SQLException {
        Alteration alteration = toText(record);
        TargetTable table = alteration.to();
        if (table.equals(record.table())) {
            return;
        }
        alter(alteration);
        Progress progress = record.progress();
        if (alteration.retyped().stream().anyMatch(table::isKey)) {
            Progress bare = progress.withoutWitnesses();
            progress = Witness.newest(connection, table, table.sqlName(), "true")
                    .map(bare::withWitness)
                    .orElse(bare);
        }
        save(record.pipelineId(), table, record.shapedAt(), progress);
    }

    /** Whether converting would spell a key in another way than later changes do, so that they would miss its row. */
    boolean wouldRespellKey(TableRecord record) {
        Alteration alteration = toText(record);
        return alteration.retyped().stream().filter(alteration.to()::isKey).anyMatch(column -> switch (column.kind()) {
            case REAL, DOUBLE, INTERVAL -> true;
            default -> false;
        });
    }

    private Alteration toText(TableRecord record) {
        TargetTable was = record.table();
        return new Alteration(was, TargetTable.of(dialect, was.schema(), textColumns.of(was.schema(), was.asText())));
    }

    private void create(TargetTable table) throws SQLException {
        // Even with IF NOT EXISTS, creating a schema takes a privilege that its user need not have.
        if (!dialect.hasSchema(connection, table.id().schema())) {
            target.execute(
                    List.of(TableStatements.createSchema(dialect, table.id().schema())));
        }
        target.execute(TableStatements.createTarget(table));
    }

    private void alter(Alteration alteration) throws SQLException {
        if (!alteration.isEmpty()) {
            LOG.info("Altering {} on the target.", alteration.to().id());
            target.execute(dialect.alter(alteration));
        }
    }

    private TableRecord save(String pipelineId, TargetTable table, OrderKey shapedAt, Progress progress)
            throws SQLException {
        Map<String, String> types = new HashMap<>(
                dialect.describe(connection, table.id()).orElseThrow().types());
        types.keySet()
                .retainAll(table.allColumns().stream().map(TargetColumn::name).collect(Collectors.toSet()));
        TableRecord record = new TableRecord(pipelineId, table, types, shapedAt, progress);
        books.saveTable(record);
        return record;
    }
}
