package dev.tailrace.jdbc.internal.session;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.CaptureMark;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.LogReader;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceReport;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.spool.Spool;
import dev.tailrace.internal.spool.SpoolSpace;
import dev.tailrace.jdbc.internal.database.Database;
import dev.tailrace.jdbc.internal.hashes.HashStore;
import dev.tailrace.jdbc.internal.hashes.TableNotes;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pipeline's use of one database. It creates nothing there. */
final class JdbcSession implements SourceSession {
    private final JdbcConnector config;
    private final PipelineState state;
    private final Database database;
    private final Catalog catalog;
    private Spool spool = new Spool(SpoolSpace.byDefault());
    private Set<TableId> inspected = Set.of();
    private @Nullable Attached attached;

    JdbcSession(JdbcConnector config, PipelineState state) {
        this.config = config;
        this.state = state;
        this.database = new Database(config.address(), config.options(), state);
        this.catalog = new Catalog(config, database);
    }

    @Override
    public void useSpool(Spool given) {
        spool = given;
    }

    @Override
    public Inspection inspect() throws SQLException {
        Inspection inspection = catalog.inspect();
        database.release();
        inspected = Set.copyOf(inspection.tableIds());
        return inspection;
    }

    /** Never a log source's, so that core asks for a resnapshot when a pipeline goes from one to the other. */
    @Override
    public String identity() {
        try {
            return database.identity() + " without a log (--capture poll, diff or reload)";
        } catch (SQLException e) {
            throw Failures.ofSource(e);
        }
    }

    @Override
    public Set<String> servers() {
        return database.servers();
    }

    /** A shared store uses up a token with each try at connecting, and an outage must not cost the hashes. */
    @Override
    public void evictEarlierReader() {
        HashStore hashes = hashes();
        try {
            hashes.keepUpWithToken();
        } catch (IOException e) {
            throw hashes.failure(e);
        }
    }

    @Override
    public ResumePoint start(int epoch) {
        return attach(Timeline.start(config.schedule(), epoch, state), Map.of());
    }

    @Override
    public ResumePoint resume(ResumePoint saved) {
        Map<TableId, TableNotes> notes = new HashMap<>();
        state.tableStates().forEach((id, table) -> notes.put(id, TableNotes.from(table.notes())));
        return attach(Timeline.resume(config.schedule(), saved, state), notes);
    }

    private ResumePoint attach(Timeline timeline, Map<TableId, TableNotes> notes) {
        HashStore hashes = hashes();
        try {
            if (config.schedule().reloads()) {
                spool.hashFolder(state.pipelineId()).drop();
            } else {
                hashes.open(notes);
            }
        } catch (IOException e) {
            throw hashes.failure(e);
        }
        attached = new Attached(config.schedule(), database, catalog, timeline, hashes, spool);
        return timeline.point();
    }

    private HashStore hashes() {
        return new HashStore(spool.hashFolder(state.pipelineId()), state.fencingToken(), database::requireLive);
    }

    @Override
    public Position head() {
        return requireNonNull(attached).timeline.step();
    }

    @Override
    public AskedHead askHead() {
        Attached run = requireNonNull(attached);
        run.owed.addAll(inspected);
        return new AskedHead() {
            private @Nullable Position head;

            @Override
            public @Nullable Position poll() {
                if (head == null && run.owed.isEmpty()) {
                    head = run.timeline.now();
                }
                return head;
            }
        };
    }

    @Override
    public List<TableId> newTables() {
        return catalog.ids().stream()
                .filter(table -> !inspected.contains(table))
                .toList();
    }

    @Override
    public Snapshot openSnapshot(List<TableId> tables) throws SQLException {
        catalog.refresh();
        return new WholeRead(requireNonNull(attached));
    }

    @Override
    public Snapshot openView(List<TableId> tables) throws SQLException {
        catalog.inspect();
        return new PlainView(catalog, database);
    }

    @Override
    public LogReader openLog(ResumePoint from, Map<TableId, TableState> tables) {
        return new Rounds(requireNonNull(attached), from, tables);
    }

    @Override
    public void report(ResumePoint saved, SourceReport report) {
        report.retainedBytes = 0L;
        report.facts.put(
                CaptureMark.KEY,
                saved.data().getOrDefault(CaptureMark.KEY, config.schedule().word()));
        try {
            database.reader();
        } catch (SQLException e) {
            throw Failures.ofSource(e);
        } finally {
            database.release();
        }
    }

    @Override
    public Backlog backlog(ResumePoint saved, Map<TableId, TableState> tables, Duration limit) {
        return new Backlog.Unknown(Timeline.looked(saved), "with no log, what has changed shows only at the next look");
    }

    @Override
    public List<String> drop() {
        return List.of();
    }

    @Override
    public void abort() {
        database.abort();
    }

    @Override
    public void close() {
        database.release();
    }
}
