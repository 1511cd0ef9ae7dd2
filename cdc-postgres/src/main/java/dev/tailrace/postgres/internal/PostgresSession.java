package dev.tailrace.postgres.internal;

import dev.tailrace.Finding;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.LogReader;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceReport;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.TableDrift;
import dev.tailrace.internal.spool.Spool;
import dev.tailrace.internal.spool.SpoolSpace;
import dev.tailrace.postgres.internal.catalog.Catalog;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.Server;
import dev.tailrace.postgres.internal.pgoutput.MessagePrefixes;
import dev.tailrace.postgres.internal.pgoutput.PgOutputDecoder;
import dev.tailrace.postgres.internal.pgoutput.PostgresLogReader;
import dev.tailrace.postgres.internal.pgoutput.RelationBinder;
import dev.tailrace.postgres.internal.preflight.ServerChecks;
import dev.tailrace.postgres.internal.replication.Eviction;
import dev.tailrace.postgres.internal.replication.ExportedView;
import dev.tailrace.postgres.internal.replication.Head;
import dev.tailrace.postgres.internal.replication.History;
import dev.tailrace.postgres.internal.replication.OwnNames;
import dev.tailrace.postgres.internal.replication.Publication;
import dev.tailrace.postgres.internal.replication.Removal;
import dev.tailrace.postgres.internal.replication.ReplicationLink;
import dev.tailrace.postgres.internal.replication.ResumePoints;
import dev.tailrace.postgres.internal.replication.Slot;
import dev.tailrace.postgres.internal.snapshot.ChunkReaders;
import dev.tailrace.postgres.internal.snapshot.HiddenCommits;
import dev.tailrace.postgres.internal.snapshot.KeyText;
import dev.tailrace.postgres.internal.snapshot.OpenWriters;
import dev.tailrace.postgres.internal.snapshot.PostgresSnapshot;
import dev.tailrace.postgres.internal.snapshot.Replica;
import dev.tailrace.postgres.internal.status.PostgresStatus;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pipeline's use of one PostgreSQL database, from preflight to close. */
final class PostgresSession implements SourceSession {
    private final PostgresConnector config;
    private final PipelineState state;
    private final Connections connections;
    private final Connection control;
    private final Server server;
    private final TableSelection selection;
    private final Catalog catalog;
    private final SelectedTables selected;
    private final Slot slot;

    private final Head head;
    private final Placement placement;
    private final PostgresStatus status;

    private final @Nullable Replica replica;
    private final ChunkReaders chunkReaders;

    private Publication publication;
    private Spool spool = new Spool(SpoolSpace.byDefault());
    private boolean streaming;

    PostgresSession(PostgresConnector config, PipelineState state, Connections connections) throws SQLException {
        this.config = config;
        this.streaming = config.streaming().decide(state.pipelineId());
        this.state = state;
        this.connections = connections;
        this.control = connections.unpinned();
        this.server = Server.read(control);
        if (!server.pooled()) { // a pooler would pass the settings on to its other clients
            Connections.pin(control);
        }
        this.selection = config.options()
                .selection()
                .in(server.defaultSchema())
                .after(state)
                .withMessages(!config.messages().isEmpty());
        this.catalog = new Catalog(control, selection);
        this.selected = new SelectedTables(control, server, catalog, selection, state, config.isEphemeral());
        String ownName = OwnNames.of(state.pipelineName(), state.pipelineId());
        this.slot = new Slot(
                control,
                connections,
                server,
                config.isEphemeral() ? OwnNames.temporary() : Objects.requireNonNullElse(config.slot(), ownName),
                config.slot() == null);
        this.head = new Head(control);
        this.placement = new Placement(config, state, connections, control, server, slot, head, selected, messages());
        this.status = new PostgresStatus(control, connections, server, slot);

        this.replica = config.options()
                .ofReplica()
                .map(options -> new Replica(options, state.pipelineName(), connections, server))
                .orElse(null);
        this.chunkReaders = new ChunkReaders(state.pipelineName(), control, connections, replica);
        this.publication = publicationNamed(ownName);
    }

    private Publication publicationNamed(String ownName) {
        return new Publication(
                control,
                server,
                Objects.requireNonNullElse(config.publication(), ownName),
                config.publication() == null,
                selection.rules(),
                config.isEphemeral());
    }

    @Override
    public void useSpool(Spool given) {
        spool = given;
    }

    @Override
    public void withdrawHarmfulPushDown() throws SQLException {
        publication.unblock();
    }

    @Override
    public Inspection inspect() throws SQLException {
        List<Finding> findings = new ArrayList<>();
        if (server.majorVersion() < ServerChecks.OLDEST_VERSION) {
            return new Inspection(selection, List.of(), List.of(ServerChecks.tooOld(server)));
        }
        refuseStandbyInWaiting();
        List<TableId> ids = catalog.resolveSelection(findings);
        if (config.isEphemeral()) {
            publication = publicationNamed(OwnNames.shared(state.pipelineName(), ids));
        }
        selected.load(ids);
        boolean snapshotDue = config.isEphemeral()
                || ids.stream().anyMatch(state::isSnapshotPending)
                || (selection.hasMessages() && state.isSnapshotPending(MessageTable.ID))
                || !state.requested().isEmpty();
        Optional<Publication.Definition> published = publication.read();

        findings.addAll(0, new ServerChecks(control, server).run(slot, snapshotDue));
        List<SourceTable> tables = selected.check(publication, published, findings);
        if (replica != null && snapshotDue && !config.isEphemeral() && findings.isEmpty()) { // the log needs no replica
            replica.check(!state.tableStates().isEmpty()).ifPresent(findings::add);
        }
        return new Inspection(selection, tables, findings);
    }

    /** During a failover the URL can lead to a standby for a while. That is no reason to stop, or to start over there. */
    private void refuseStandbyInWaiting() throws SQLException {
        if (!server.standby()) {
            return;
        }
        ResumePoint saved = config.isEphemeral() ? null : state.resume();
        boolean leftPrimary = saved != null && !History.wasOnStandby(saved) && !state.mayStartOver();
        // No failover slot is made on a standby. It is a copy of the primary's, or left from when this one was the
        // primary.
        if (slot.status()
                .map(found -> found.synced() || found.failover())
                .orElse(leftPrimary || connections.wantsPrimary())) {
            throw new RetryableException(
                    "The source " + config.options().url() + " leads to a standby, and slot " + slot.name()
                            + " cannot be read there.\nFix: start the primary or promote the standby, and list both in the URL."
                            + " To decode on a standby instead, name it alone or add targetServerType=secondary, and use a new pipeline.");
        }
    }

    @Override
    public String identity() {
        return server.identity();
    }

    @Override
    public void evictEarlierReader() throws SQLException {
        Eviction.run(control, OwnNames.mark(state.pipelineId()), slot);
    }

    @Override
    public void awaitSoleUse() throws SQLException {
        slot.awaitInactive();
        connections.mark(OwnNames.mark(state.pipelineId()));
    }

    @Override
    public ResumePoint start(int epoch) throws SQLException {
        return placement.start(epoch, publication);
    }

    @Override
    public ResumePoint startAt(int epoch, String position) throws SQLException {
        return placement.startAt(epoch, position, publication);
    }

    @Override
    public ResumePoint resume(ResumePoint saved) throws SQLException {
        return placement.resume(saved, publication);
    }

    @Override
    public int epochAfter(PipelineState later) throws SQLException {
        return placement.epochAfter(later);
    }

    private MessagePrefixes messages() {
        return selection.hasMessages() ? config.messages() : MessagePrefixes.NONE;
    }

    @Override
    public Position head() throws SQLException {
        return placement.positionOf(head.lsn());
    }

    @Override
    public List<TableDrift> watch(Map<TableId, TableState> tables) throws SQLException {
        chunkReaders.watch(tables);
        if (tables.isEmpty()) {
            return List.of();
        }
        Optional<Publication.Definition> published = publication.read();
        if (published.isEmpty() || published.get().oid() != placement.publicationOid()) {
            throw new RetryableException("Publication " + publication.name() + " was dropped.");
        }
        return selected.watch(publication, published.get(), tables);
    }

    @Override
    public List<TableId> newTables() throws SQLException {
        return selected.newMatches();
    }

    @Override
    public Obstacle snapshotObstacle() throws SQLException {
        return placement.hasFirstView() ? () -> true : new OpenWriters(control);
    }

    @Override
    public Snapshot openSnapshot(List<TableId> tables) throws SQLException {
        ExportedView first = placement.takeFirstView();
        return snapshotIn(first != null ? first : slot.exportView(), tables);
    }

    /** An ordinary transaction needs no slot, and waits for no writer. */
    @Override
    public Snapshot openView(List<TableId> tables) throws SQLException {
        long lsn = head.lsn();
        Connection view = connections.ordinary();
        Sql.execute(view, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        return snapshotIn(new ExportedView(view, lsn), tables);
    }

    @Override
    public Obstacle hiddenCommits() throws SQLException {
        return new HiddenCommits(control);
    }

    private Snapshot snapshotIn(ExportedView view, List<TableId> tables) throws SQLException {
        chunkReaders.begin(tables, view.connection(), server.standby());
        return new PostgresSnapshot(
                view,
                placement.positionOf(view.lsn()),
                tables,
                connections,
                catalog,
                publication.read(),
                chunkReaders,
                config.options().rowLimit());
    }

    @Override
    public String keyOf(ArrayRow row) {
        return KeyText.of(row);
    }

    @Override
    public void releaseChunkReaders() {
        chunkReaders.release();
    }

    @Override
    public LogReader openLog(ResumePoint from, Map<TableId, TableState> tables) throws SQLException, IOException {
        ExportedView unwanted = placement.takeFirstView();
        if (unwanted != null) { // it would hold back every vacuum
            connections.finish(unwanted.connection());
        }
        ReplicationLink link = openLink(from.position().coordinate(0));
        ResumePoints points = new ResumePoints(
                from,
                connections,
                server.standby() && !config.isEphemeral(),
                read -> config.lastRead().put(state.pipelineId(), read));
        return chunkReaders.tap(new PostgresLogReader(
                link,
                new PgOutputDecoder(
                        new RelationBinder(catalog, selected.tables(), tables),
                        control,
                        config.options().rowLimit(),
                        spool,
                        from,
                        messages()),
                points,
                slot,
                new WithoutStreaming()));
    }

    private ReplicationLink openLink(long lsn) throws SQLException, IOException {
        Connection replication = placement.takeSlotHolder();
        if (replication == null) {
            slot.awaitInactive();
            replication = connections.replication();
        }
        ReplicationLink link = new ReplicationLink(
                connections, replication, slot.name(), publication.name(), lsn, streaming, selection.hasMessages());
        if (!config.isEphemeral()) {
            // The server silently starts at the slot's position if that is ahead. Only now can nobody else move it.
            slot.checkStillHolds(lsn, link);
        }
        return link;
    }

    private final class WithoutStreaming implements PostgresLogReader.Fallback {
        @Override
        public Optional<ReplicationLink> reopen(long lsn) throws SQLException, IOException {
            streaming = false;
            return config.isEphemeral() ? Optional.empty() : Optional.of(openLink(lsn));
        }

        @Override
        public void forNextSession() {
            config.streaming().failed(state.pipelineId());
        }
    }

    @Override
    public @Nullable ResumePoint heldPoint() throws SQLException {
        return status.heldPoint();
    }

    @Override
    public ResumePoint furthestKnown(ResumePoint saved) throws SQLException {
        return status.furthestKnown(saved, publication);
    }

    @Override
    public void report(ResumePoint saved, SourceReport report) throws SQLException {
        status.report(saved, report);
    }

    @Override
    public Backlog backlog(ResumePoint saved, Map<TableId, TableState> tables, Duration limit)
            throws SQLException, IOException {
        return status.backlog(saved, tables.values(), limit);
    }

    @Override
    public List<String> drop() throws SQLException {
        placement.warnOfGivenSlot();
        return new Removal(control, server, state).run(slot, publication, config.isEphemeral());
    }

    @Override
    public void abort() {
        connections.abort();
        chunkReaders.close();
    }

    @Override
    public void close() {
        chunkReaders.close();
        connections.close();
    }
}
