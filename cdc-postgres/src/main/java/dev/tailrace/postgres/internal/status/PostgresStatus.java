package dev.tailrace.postgres.internal.status;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.SourceReport;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.Server;
import dev.tailrace.postgres.internal.pgoutput.MessagePrefixes;
import dev.tailrace.postgres.internal.replication.Publication;
import dev.tailrace.postgres.internal.replication.Slot;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers a status. A resume point knows its publication, and its slot unless that is the pipeline's own. */
public final class PostgresStatus {
    public static final String PUBLICATION = "publication";
    public static final String SLOT = "slot";

    private final Connection control;
    private final Connections connections;
    private final Server server;
    private final Slot configured;

    public PostgresStatus(Connection control, Connections connections, Server server, Slot configured) {
        this.control = control;
        this.connections = connections;
        this.server = server;
        this.configured = configured;
    }

    public @Nullable ResumePoint heldPoint() throws SQLException {
        return configured
                .status()
                .filter(status -> status.confirmed() != 0)
                .map(status -> new ResumePoint(Position.of(1, status.confirmed()), Map.of()))
                .orElse(null);
    }

    /** A pipeline that has gone on may have started over, with another publication of the same name. */
    public ResumePoint furthestKnown(ResumePoint saved, Publication configuredPublication) throws SQLException {
        long confirmed = slotOf(saved).status().map(Slot.Status::confirmed).orElse(0L);
        if (Long.compareUnsigned(confirmed, saved.position().coordinate(0)) <= 0) {
            return saved;
        }
        Map<String, String> data = new HashMap<>(saved.data());
        configuredPublication.read().ifPresent(found -> data.put(PUBLICATION, Long.toString(found.oid())));
        return new ResumePoint(Position.of(saved.position().epoch(), confirmed), data);
    }

    public void report(ResumePoint saved, SourceReport report) throws SQLException {
        new SlotHealth(control, slotOf(saved)).report(saved, report);
        if (saved.data().containsKey(PUBLICATION)) {
            publicationOf(saved);
        }
    }

    public Backlog backlog(ResumePoint saved, Collection<TableState> tables, Duration limit)
            throws SQLException, IOException {
        String name = publicationOf(saved);
        Optional<Publication.Definition> publication = new Publication(control, server, name, false).read();
        Optional<String> unpublished =
                publication.isEmpty() ? Optional.empty() : Unpublished.among(tables, publication.get(), control);
        if (unpublished.isPresent()) {
            return new Backlog.Unknown(null, unpublished.get() + ", so the log does not show all changes");
        }
        return new SlotPeek(control, connections, slotOf(saved), tables, MessagePrefixes.of(saved))
                .after(saved.position().coordinate(0), name, limit);
    }

    private Slot slotOf(ResumePoint saved) {
        String name = saved.data().get(SLOT);
        return name == null ? configured : new Slot(control, connections, server, name, false);
    }

    private String publicationOf(ResumePoint saved) throws SQLException {
        return Sql.first(
                        control,
                        "SELECT pubname FROM pg_publication WHERE oid = ?::oid",
                        row -> row.getString(1),
                        saved.data().getOrDefault(PUBLICATION, "0"))
                .orElseThrow(() -> LogLostException.total("The pipeline's publication was dropped or replaced since the"
                        + " checkpoint, so the log lacks the changes in between."));
    }
}
