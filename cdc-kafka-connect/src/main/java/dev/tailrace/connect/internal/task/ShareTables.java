package dev.tailrace.connect.internal.task;

import dev.tailrace.Finding;
import dev.tailrace.PreflightException;
import dev.tailrace.Source;
import dev.tailrace.TableId;
import dev.tailrace.connect.internal.offset.Plan;
import dev.tailrace.connect.internal.offset.StoredShare;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The source narrowed to one share's tables as they are now, and the state to open it with. */
record ShareTables(Source source, PipelineState state) {
    /** Empty if the share has no table, not even a dropped one whose last changes are still to come. */
    static Optional<ShareTables> find(TaskSetup setup, Plan plan, int share, PipelineState state) {
        Source whole = setup.pipelines().source();
        if (plan.shares() == 1) {
            return Optional.of(new ShareTables(whole, state));
        }
        Inspection all = Sessions.inspect(whole, withOtherShares(setup, plan, share, state));
        requireReady(all);
        List<String> others = all.tableIds().stream()
                .filter(table -> plan.shareOf(table) != share)
                .map(SqlNames::quote)
                .toList();
        if (others.size() == all.tables().size()
                && state.placedTables().stream().noneMatch(all.selection()::selects)) {
            return Optional.empty();
        }
        // A mask or an exclusion has passed against all tables, and need not match one of this share.
        Set<String> accepted = new HashSet<>(state.exclusions());
        accepted.addAll(all.selection()
                .accepted(all.tables().stream().map(SourceTable::schema).toList()));
        Connector own = whole.connector().reselect(List.of(), others);
        PipelineState start = state.withExclusions(accepted);
        if (state.isBorn() && state.resume() == null) {
            // It had no table at its first start, so the log lacks the first rows of one that a pattern matches now.
            for (TableId table : all.tableIds()) {
                if (plan.shareOf(table) == share && !all.selection().namesExactly(table)) {
                    start = start.withSnapshots(start.snapshots().withScan(table, ScanState.NOT_BEGUN));
                }
            }
        }
        return Optional.of(new ShareTables(() -> own, start));
    }

    /** So that a renamed or copied table cannot escape its masks by falling to another share. */
    private static PipelineState withOtherShares(TaskSetup setup, Plan plan, int share, PipelineState state) {
        Map<TableId, TableState> tables = new HashMap<>(state.tableStates());
        Set<String> accepted = new HashSet<>(state.exclusions());
        for (int other = 0; other < plan.shares(); other++) {
            if (other != share) {
                PipelineState theirs =
                        StoredShare.read(setup.offsets(), plan, other).state();
                tables.putAll(theirs.tableStates());
                accepted.addAll(theirs.exclusions());
            }
        }
        return state.withTables(tables, state.requested()).withExclusions(accepted);
    }

    /** A name that matches nothing is left to each share's own preflight, which knows its dropped tables. */
    private static void requireReady(Inspection all) {
        Set<String> unmatched = all.unmatchedAmong(all.tableIds()).stream()
                .map(Finding::problem)
                .collect(Collectors.toSet());
        List<Finding> findings = all.findings().stream()
                .filter(finding -> !unmatched.contains(finding.problem()))
                .toList();
        if (!findings.isEmpty()) {
            throw new PreflightException(findings);
        }
    }
}
