package dev.tailrace.internal.verify;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Finding;
import dev.tailrace.PreflightException;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.Verification;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ReachableStore;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.filter.Screen;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.pipeline.Settings;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.TableChangedException;
import dev.tailrace.internal.source.TableLockedException;
import dev.tailrace.internal.spool.Spool;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One comparison of a pipeline's selected tables, from outside it. It takes no lease and leaves nothing on the source. */
public final class Verifier {
    private static final Logger LOG = LoggerFactory.getLogger(Verifier.class);
    /** A repair may fetch rows while it reads others. */
    private static final int CONNECTIONS = 2;

    private static final int MOST_TRIES = 4;
    private static final String CATCH_UP =
            "let the pipeline catch up, as with `cdc sync --until-caught-up`, and verify again.";

    private record Result(List<Verification.Table> tables) implements Verification {}

    private final Settings settings;
    private final Duration patience;
    private final boolean repairs;
    private final Map<TableId, Findings> results = new TreeMap<>();

    public Verifier(Settings settings, Duration patience, boolean repairs) {
        if (patience.isNegative()) {
            throw new IllegalArgumentException("The time to wait for the pipeline cannot be negative.");
        }
        this.settings = settings;
        this.patience = patience;
        this.repairs = repairs;
    }

    public Verification run(Verifiable sink) {
        try (TargetCopy target = sink.openCopy(settings.name())) {
            PipelineState state = target.checkpoint();
            try (Spool spool = new Spool(settings.spool());
                    SourceSession source = settings.connector().connect(state);
                    CatchUp catchUp = new CatchUp(
                            settings.connector(), source, target, settings.spool(), patience, this::isStopped)) {
                source.useSpool(spool);
                Inspection inspection = inspect(source, state);
                Screen screen = new Screen(inspection.selection().rules(), state.pipelineId());
                List<SourceTable> tables = comparable(inspection, state, screen);
                Map<TableId, SourceRows.Chunks> chunks = chunks(source, tables);
                for (SourceTable table : tables) {
                    SourceRows rows = new SourceRows(
                            source,
                            table.schema(),
                            screen,
                            chunks.get(table.schema().table()));
                    compare(table, rows, target, catchUp, spool, state);
                }
            }
        } catch (SQLException e) {
            throw Failures.ofSource(e);
        }
        return new Result(List.copyOf(results.values()));
    }

    /** The preflight's other findings are about running a pipeline, which may be running already. */
    private Inspection inspect(SourceSession source, PipelineState state) throws SQLException {
        if (state.source() != null && !state.source().equals(source.identity())) {
            throw new TailraceException("Pipeline " + settings.name() + " reads " + state.source()
                    + ", but the URL leads to " + source.identity() + ".\nFix: check the source's URL and the name.");
        }
        Inspection inspection = source.inspect();
        List<Finding> unmatched = inspection.unmatchedAmong(inspection.tableIds());
        if (!unmatched.isEmpty() || inspection.tables().isEmpty()) {
            throw new PreflightException(inspection.findings().isEmpty() ? unmatched : inspection.findings());
        }
        return inspection;
    }

    private List<SourceTable> comparable(Inspection inspection, PipelineState state, Screen screen) {
        List<SourceTable> tables = new ArrayList<>();
        for (SourceTable table : inspection.tables()) {
            if (LogOnly.is(table.schema().table()) && inspection.tables().size() > 1) {
                LOG.info(
                        "{} is not compared, since the source keeps no messages.",
                        table.schema().table());
                continue;
            }
            try {
                requireInStep(table.schema(), state, screen);
                tables.add(table);
            } catch (UnverifiableException refusal) {
                findings(table.schema().table()).note(refusal.finding());
            }
        }
        List<TableId> present = inspection.tableIds();
        state.tables().stream()
                .filter(id -> inspection.selection().selects(id) && !present.contains(id))
                .forEach(id -> findings(id)
                        .note(Finding.of(
                                "The source no longer has " + id + ", or this user may not see it.",
                                "run `cdc check`, or leave it out with --exclude-table.")));
        return tables;
    }

    private void requireInStep(TableSchema schema, PipelineState state, Screen screen) {
        TableId id = schema.table();
        TableState known = state.tableStates().get(id);
        if (LogOnly.is(id)) {
            throw new UnverifiableException(
                    "The source keeps no logical messages to compare " + id + " with.", "name the tables to verify.");
        } else if (known == null || known.isUntold() || state.resume() == null) {
            throw new UnverifiableException(
                    "Pipeline " + settings.name() + " has not delivered " + id + ".",
                    "check the table and the name, or " + CATCH_UP);
        } else if (state.isReleased()) {
            throw new UnverifiableException(
                    "Pipeline " + settings.name() + " only took a snapshot of " + id
                            + ", so a difference cannot be told from a later change.",
                    "verify a pipeline that follows the log.");
        } else if (state.isSnapshotPending(id)) {
            throw new UnverifiableException("The snapshot of " + id + " has not finished.", CATCH_UP);
        } else if (!known.schema().equals(schema)) {
            throw new UnverifiableException(
                    id + " has other columns or another key than the pipeline last delivered.",
                    "give the pipeline's own --exclude-column options. If the table was altered, " + CATCH_UP);
        } else if (!known.rules().fingerprint().equals(screen.applied(schema).fingerprint())) {
            throw new UnverifiableException(
                    id + " was delivered with another row filter, other masks or another secret.",
                    "give the same ones that the pipeline has.");
        }
    }

    /** One view serves all tables with a key, since their readers outlive it. */
    private static Map<TableId, SourceRows.Chunks> chunks(SourceSession source, List<SourceTable> tables)
            throws SQLException {
        List<TableSchema> keyed = tables.stream()
                .map(SourceTable::schema)
                .filter(schema -> !schema.key().isEmpty())
                .toList();
        Map<TableId, SourceRows.Chunks> chunks = new HashMap<>();
        if (!keyed.isEmpty()) {
            try (Snapshot view =
                    source.openView(keyed.stream().map(TableSchema::table).toList())) {
                for (TableSchema schema : keyed) {
                    if (view.table(schema.table()).schema().equals(schema)) { // else its read says that it changed
                        view.chunked(schema.table(), CONNECTIONS)
                                .ifPresent(reader ->
                                        chunks.put(schema.table(), new SourceRows.Chunks(reader, view.position())));
                    }
                }
            }
        }
        return chunks;
    }

    private void compare(
            SourceTable table, SourceRows rows, TargetCopy target, CatchUp catchUp, Spool spool, PipelineState state) {
        TableId id = table.schema().table();
        Findings findings = findings(id);
        BothSides both = new BothSides(settings.name(), target);
        LOG.info("Comparing {}.", id);
        for (int tries = 1; ; tries++) {
            try {
                TableCopy copy = target.table(
                        Rules.lastShown(requireNonNull(state.tableStates().get(id))));
                new TableComparison(rows, copy, table.estimatedRows(), both, catchUp, findings, repairs).run(spool);
                return;
            } catch (UnverifiableException refusal) {
                findings.note(refusal.finding());
                return;
            } catch (TableChangedException | TableLockedException inTheWay) {
                if (tries == MOST_TRIES || !findings.isBlank()) {
                    findings.note(
                            Finding.of(id + " was altered or locked on the source while it was compared.", CATCH_UP));
                    return;
                }
                Pauses.millis(100L << tries);
            }
        }
    }

    private Findings findings(TableId table) {
        return results.computeIfAbsent(table, Findings::new);
    }

    /** False where that cannot be told. */
    private boolean isStopped() {
        try {
            return settings.store() instanceof ReachableStore store
                    && !store.isLeased(settings.name())
                    && requireNonNull(settings.store()).read(settings.name()).isPresent();
        } catch (TailraceException unreadable) {
            return false;
        }
    }
}
