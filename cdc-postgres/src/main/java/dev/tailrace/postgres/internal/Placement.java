package dev.tailrace.postgres.internal;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.Server;
import dev.tailrace.postgres.internal.pgoutput.Landmark;
import dev.tailrace.postgres.internal.pgoutput.MessagePrefixes;
import dev.tailrace.postgres.internal.replication.ExportedView;
import dev.tailrace.postgres.internal.replication.GivenStart;
import dev.tailrace.postgres.internal.replication.Head;
import dev.tailrace.postgres.internal.replication.History;
import dev.tailrace.postgres.internal.replication.Publication;
import dev.tailrace.postgres.internal.replication.PublicationAge;
import dev.tailrace.postgres.internal.replication.Slot;
import dev.tailrace.postgres.internal.status.PostgresStatus;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a pipeline's place in the log, or finds it again, with the slot and the publication that hold it. */
final class Placement {
    private static final Logger LOG = LoggerFactory.getLogger(Placement.class);
    private static final String PUBLICATION = PostgresStatus.PUBLICATION;

    private final PostgresConnector config;
    private final PipelineState state;
    private final Connections connections;
    private final Connection control;
    private final Server server;
    private final Slot slot;
    private final Head head;
    private final SelectedTables selected;
    private final MessagePrefixes messages;

    private int epoch;
    private long publicationOid;
    private @Nullable ExportedView firstView;
    private @Nullable Connection slotHolder;

    Placement(
            PostgresConnector config,
            PipelineState state,
            Connections connections,
            Connection control,
            Server server,
            Slot slot,
            Head head,
            SelectedTables selected,
            MessagePrefixes messages) {
        this.config = config;
        this.state = state;
        this.connections = connections;
        this.control = control;
        this.server = server;
        this.slot = slot;
        this.head = head;
        this.selected = selected;
        this.messages = messages;
    }

    ResumePoint start(int newEpoch, Publication publication) throws SQLException {
        epoch = newEpoch;
        publicationOid = publication.publish(selected.tables());
        Connection replication = connections.replication();
        if (config.isEphemeral()) {
            long lsn = slot.createTemporary(replication);
            slotHolder = replication;
            return point(Position.of(epoch, lsn), new History(replication, server.standby()));
        }
        slot.warnOfNamesakes(state.pipelineName());
        if (slot.isOwn()) {
            warnOfGivenSlot();
        }
        ExportedView view = slot.createOrReuse(replication);
        firstView = view;
        History history = new History(replication, server.standby());
        connections.finish(replication);
        return point(Position.of(epoch, view.lsn()), history);
    }

    ResumePoint startAt(int newEpoch, String position, Publication publication) throws SQLException {
        Position from = GivenStart.parse(newEpoch, position, slot);
        GivenStart.requireHeld(from.coordinate(0), slot, head);
        new PublicationAge(connections, slot, publication)
                .requireOlderThan(from.coordinate(0), selected.tables(), head.lsn());
        epoch = from.epoch();
        publicationOid = publication.publish(selected.tables());
        Connection replication = connections.replication();
        try {
            return point(from, new History(replication, server.standby()));
        } finally {
            connections.finish(replication);
        }
    }

    ResumePoint resume(ResumePoint saved, Publication publication) throws SQLException {
        String earlier = saved.data().get(PostgresStatus.SLOT);
        if (earlier != null && slot.isOwn() && slot.status().isEmpty()) {
            throw new LogLostException("The pipeline read through slot " + earlier + ", which is no longer named."
                    + " To go on with nothing lost, name it and its publication again (--slot and --publication).");
        }
        slot.checkHolds(saved.position().coordinate(0));
        Connection replication = connections.replication();
        try {
            History history = new History(replication, server.standby());
            Position from = history.resume(saved, state, config.lastRead().get(state.pipelineId()));
            if (!publication
                    .read()
                    .map(found -> Long.toString(found.oid()))
                    .equals(Optional.ofNullable(saved.data().get(PUBLICATION)))) {
                throw new LogLostException("Publication " + publication.name() + " was dropped or replaced since the"
                        + " checkpoint, so the log lacks the changes in between.");
            }
            epoch = from.epoch();
            slot.checkHolds(from.coordinate(0));
            slot.enableFailover(replication);
            // A renamed table stays in the publication, so that renaming it back loses nothing.
            publicationOid = selected.hasLostTable()
                    ? Long.parseLong(requireNonNull(saved.data().get(PUBLICATION)))
                    : publication.publish(selected.tables());
            warnOfDroppedPrefixes(saved);
            return Landmark.carry(saved, state.delivered(), point(from, history));
        } finally {
            connections.finish(replication);
        }
    }

    /** The pipeline itself warns if none is left. */
    private void warnOfDroppedPrefixes(ResumePoint saved) {
        if (!messages.isEmpty()) {
            for (String prefix : messages.droppedFrom(MessagePrefixes.of(saved))) {
                LOG.warn(
                        "Messages with the prefix {} are no longer selected. Those that pass meanwhile cannot be read later.",
                        prefix);
            }
        }
    }

    int epochAfter(PipelineState later) throws SQLException {
        Connection replication = connections.replication();
        try {
            return new History(replication, server.standby())
                    .resume(requireNonNull(later.resume()), later, null)
                    .epoch();
        } finally {
            connections.finish(replication);
        }
    }

    private ResumePoint point(Position position, History history) {
        Map<String, String> data = new HashMap<>(history.data());
        data.put(PUBLICATION, Long.toString(publicationOid));
        if (!slot.isOwn() || config.isEphemeral()) {
            data.put(PostgresStatus.SLOT, slot.name());
        }
        messages.putIn(data);
        return new ResumePoint(position, data);
    }

    /** For when the pipeline stops reading a slot that is not its own to drop. */
    void warnOfGivenSlot() throws SQLException {
        ResumePoint saved = state.resume();
        String name = !slot.isOwn()
                ? slot.name()
                : saved == null ? null : saved.data().get(PostgresStatus.SLOT);
        if (name != null) {
            new Slot(control, connections, server, name, false).warnIfUnread();
        }
    }

    Position positionOf(long lsn) {
        return Position.of(epoch, lsn);
    }

    long publicationOid() {
        return publicationOid;
    }

    boolean hasFirstView() {
        return firstView != null;
    }

    /** Hands over the view that came with the start, for the first snapshot. */
    @Nullable
    ExportedView takeFirstView() {
        ExportedView view = firstView;
        firstView = null;
        return view;
    }

    /** In ephemeral mode, hands over the connection that the temporary slot lives and dies with. */
    @Nullable
    Connection takeSlotHolder() {
        Connection holder = slotHolder;
        slotHolder = null;
        return holder;
    }
}
