package dev.tailrace.mysql.internal.log;

import dev.tailrace.TableId;
import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.internal.json.JsonText;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.catalog.SideEffects;
import dev.tailrace.mysql.internal.connection.Server;
import dev.tailrace.mysql.internal.sql.Effect;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges writes that were logged as statements. One is passed over only if the catalog proves that it reached no
 * captured table. The catalog is newer than the statement, so the proof is withdrawn if the log goes on to drop a
 * trigger or replace a table that it rested on.
 */
final class StatementWrites {
    static final String MEMO = "proofs";
    private static final String CAUSE = " Keep binlog_format at ROW in every session.";

    private final LogContext context;
    private final Definitions definitions;
    private final Bookmark mark;
    private final SideEffects catalog;
    private final Set<TableId> safeToWrite = new HashSet<>();
    private final Set<TableId> safeToRead = new HashSet<>();
    /** The tables that proofs rested on, and the end of the log when the catalog was last asked. */
    private final Set<TableId> relied = new TreeSet<>();

    private @Nullable Coordinates askedAt;

    StatementWrites(LogContext context, Definitions definitions, Bookmark mark) {
        this.context = context;
        this.definitions = definitions;
        this.mark = mark;
        this.catalog = new SideEffects(context.connections());
        proofsAt(mark).ifPresent(proofs -> {
            askedAt = proofs.askedAt();
            relied.addAll(proofs.relied());
        });
    }

    /** What the memo holds. */
    record Proofs(Coordinates askedAt, List<TableId> relied) {}

    static Optional<Proofs> proofsAt(Bookmark mark) {
        return Optional.ofNullable(mark.memos.get(MEMO))
                .map(JsonObject::parse)
                .map(fields -> new Proofs(
                        Coordinates.parse(fields.string("askedAt")),
                        fields.list("tables", JsonObject.class).stream()
                                .map(table -> new TableId(table.string("database"), table.string("name")))
                                .toList()));
    }

    void judge(List<Effect> effects, Coordinates at, LogEvents events) throws SQLException {
        for (Effect effect : effects) {
            if (effect instanceof Effect.Written written) {
                judge(written, at, events);
                continue;
            }
            safeToWrite.clear();
            safeToRead.clear();
            if (askedAt != null
                    && at.isBefore(askedAt)
                    && relied.stream().anyMatch(table -> undermines(effect, table))) {
                stopAll(
                        events,
                        "A write before " + at + " was logged in statement format, and a trigger or table that it"
                                + " may have gone through has since been dropped.");
            }
        }
    }

    private void judge(Effect.Written written, Coordinates at, LogEvents events) throws SQLException {
        for (TableId target : written.targets()) {
            FollowedTable table = definitions.find(target);
            if (table != null) {
                table.unreadable(
                        events,
                        "A write to " + table.id + " at " + at + " was logged in statement format, without its rows."
                                + CAUSE);
            }
        }
        if (definitions.all().stream().allMatch(table -> table.detached)) {
            return;
        }
        String doubt = written.opaque() ? "a stored function" : doubt(written, at);
        if (doubt != null) {
            stopAll(
                    events,
                    "A write at " + at
                            + " was logged in statement format, and may have changed any captured table through "
                            + doubt + ".");
        }
    }

    private @Nullable String doubt(Effect.Written written, Coordinates at) throws SQLException {
        if (safeToWrite.containsAll(written.targets()) && safeToRead.containsAll(written.sources())) {
            return null;
        }
        for (TableId table : written.targets()) {
            if (!catalog.isSafeToWrite(table)) {
                return table
                        + ", which is a view, has triggers, is gone, or hides its triggers from a user without the TRIGGER privilege";
            }
        }
        for (TableId table : written.sources()) {
            if (!catalog.isSafeToRead(table)) {
                return table + ", which is a view or cannot be seen";
            }
        }
        safeToWrite.addAll(written.targets());
        safeToRead.addAll(written.sources());
        if (askedAt != null && askedAt.isBefore(at)) {
            relied.clear();
        }
        Stream.concat(written.targets().stream(), written.sources().stream())
                .map(context.server()::fold)
                .forEach(relied::add);
        askedAt = context.status().head();
        mark.memos.put(
                MEMO,
                JsonText.of(Map.of(
                        "askedAt", askedAt.toString(),
                        "tables",
                                relied.stream()
                                        .map(table -> Map.of("database", table.schema(), "name", table.name()))
                                        .toList())));
        return null;
    }

    private boolean undermines(Effect effect, TableId table) {
        Server server = context.server();
        return (effect instanceof Effect.TriggersChanged triggers
                        && triggers.removed()
                        && server.fold(triggers.database()).equals(table.schema()))
                || (effect instanceof Effect.DatabaseDropped database
                        && server.fold(database.database()).equals(table.schema()))
                || (effect instanceof Effect.Dropped dropped
                        && server.fold(dropped.table()).equals(table))
                // CREATE OR REPLACE drops a table's triggers with it.
                || (effect instanceof Effect.Created created
                        && server.fold(created.table()).equals(table))
                || (effect instanceof Effect.Obscured obscured
                        && server.fold(obscured.table()).equals(table))
                || (effect instanceof Effect.Renamed renamed
                        && server.fold(renamed.from()).equals(table));
    }

    private void stopAll(LogEvents events, String problem) {
        definitions.all().forEach(table -> table.unreadable(events, problem + CAUSE + ChangeReporter.ALL_TABLES));
    }
}
