package dev.tailrace.mysql.internal.log;

import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.mysql.internal.binlog.Event;
import dev.tailrace.mysql.internal.charset.Collation;
import dev.tailrace.mysql.internal.row.RowDecoder;
import dev.tailrace.mysql.internal.table.ColumnDefinition;
import dev.tailrace.mysql.internal.table.DefinitionFormat;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A captured table as of the reader's place in the log. */
final class FollowedTable {
    final TableId id;
    /** The last known shape, even while the definition is not known. */
    TableSchema schema;

    /** The columns that the last known shape leaves out. */
    List<String> excluded = List.of();

    @Nullable
    TableDefinition definition;

    String whyUnknown;
    /** Whether it is known that no table has this name. */
    boolean gone;
    /** Whether core has let it go until its next snapshot. */
    boolean detached;

    private @Nullable Event map;
    private @Nullable RowDecoder decoder;

    FollowedTable(TableId id, TableState state, LogContext context) {
        this.id = id;
        this.definition = DefinitionFormat.fromNotes(state.notes());
        this.gone = DefinitionFormat.isGone(state.notes());
        this.whyUnknown = DefinitionFormat.whyUnknown(state.notes());
        this.schema = definition == null ? state.schema() : context.schema(id, definition);
        noteExcluded();
    }

    private void noteExcluded() {
        if (definition != null) {
            excluded = definition.columns().stream()
                    .filter(column -> !column.isHidden())
                    .map(ColumnDefinition::name)
                    .filter(name -> schema.indexOf(name) < 0)
                    .toList();
        }
    }

    void define(TableDefinition changed, LogContext context) {
        // The log can name columns that the user may not read, and that no snapshot would have.
        definition =
                !changed.isPartial() && context.connections().partlyVisible().contains(id)
                        ? changed.showingOnly(name -> schema.indexOf(name) >= 0 || excluded.contains(name))
                        : changed;
        gone = false;
        schema = context.schema(id, definition);
        noteExcluded();
        decoder = null;
    }

    void lose(String reason) {
        definition = null;
        gone = false;
        whyUnknown = reason;
        decoder = null;
    }

    Map<String, String> notes(@Nullable Collation databaseCollation) {
        return definition == null
                ? DefinitionFormat.unknownNotes(whyUnknown, gone, databaseCollation)
                : DefinitionFormat.notes(definition);
    }

    /** Each statement repeats the table map, so the decoder is kept for as long as its bytes stay the same. */
    @Nullable
    RowDecoder decoderFor(Event tableMap) {
        return map != null && map.hasBodyOf(tableMap) ? decoder : null;
    }

    void remember(Event tableMap, RowDecoder checked) {
        map = tableMap;
        decoder = checked;
    }

    void unreadable(LogEvents events, String problem) {
        if (!detached) {
            events.unreadable(id, problem);
            detached = true;
        }
    }
}
