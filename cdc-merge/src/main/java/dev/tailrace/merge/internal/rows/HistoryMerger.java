package dev.tailrace.merge.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.merge.internal.bookkeeping.Progress;
import dev.tailrace.merge.internal.bookkeeping.Witness;
import dev.tailrace.merge.internal.sql.HistoryStatements;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.Fold;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps every version of each row. */
public final class HistoryMerger implements Merger {
    private final Merging merging;
    private final TargetTable table;

    HistoryMerger(Merging merging) {
        this.merging = merging;
        this.table = merging.table();
    }

    /** The time of a change, where null means that of the snapshot under way. A table's time never runs backwards. */
    public static Instant timeOf(@Nullable Instant committed, @Nullable Instant latest, Instant now) {
        Instant time = (committed != null ? committed : latest != null ? latest : now).truncatedTo(ChronoUnit.MICROS);
        return latest != null && latest.isAfter(time) ? latest : time;
    }

    /** The assignments, after a comma, that end a version besides marking it as deleted. */
    public static String ending(TargetTable table, Instant time, String cause) {
        return ", _cdc_current = false, _cdc_valid_to = "
                + table.dialect().types().instant(time) + ", _cdc_ended_by = '" + cause + "'";
    }

    @Override
    public Progress merge(List<CapturedRow> changes, boolean cut, Progress progress) throws SQLException {
        Fold fold = new Fold(table.schema());
        List<@Nullable Object[]> rows = new ArrayList<>();
        Instant time = progress.marks().time();
        for (CapturedRow change : changes) {
            time = timeOf(change.commitTime(), time, merging.now());
            List<@Nullable Object[]> own = fold.rowsOf(change);
            if (own.isEmpty()) {
                merging.cannotFind(change);
            }
            for (@Nullable Object[] folded : own) {
                @Nullable Object[] row = Arrays.copyOf(folded, folded.length + 2);
                row[folded.length] = time;
                row[folded.length + 1] = table.isKeyed()
                        ? (Object) (long) rows.size()
                        : change.order().toString();
                rows.add(row);
            }
        }
        if (rows.isEmpty()) {
            return progress;
        }
        boolean reads = changes.stream().anyMatch(change -> change.operation() == Operation.READ);
        Optional<Witness> witness;
        if (table.isKeyed()) {
            witness = merging.staged(rows, stage -> mergeKeyed(stage, rows, reads));
        } else {
            OrderKey begun = Objects.requireNonNullElse(
                    progress.marks().begun(), changes.get(0).order());
            KeylessHistory history = new KeylessHistory(merging);
            witness = reads ? history.mergeReads(rows, begun) : history.mergeLogged(rows);
        }
        return progress.with(progress.marks().withTime(requireNonNull(time))).withWitnessIfNewer(witness);
    }

    @Override
    public Progress sweep(Change event, Progress progress) throws SQLException {
        Instant time = timeOf(event.commitTime(), progress.marks().time(), merging.now());
        return Tombstones.markBelow(
                merging,
                event.order(),
                ending(table, time, Fold.word(event.operation())),
                progress.with(progress.marks().withTime(time)));
    }

    private Optional<Witness> mergeKeyed(String stage, List<@Nullable Object[]> rows, boolean reads)
            throws SQLException {
        int operation = table.columns().size() + 2;
        boolean partial = rows.stream().anyMatch(row -> row[operation + 1] != null && !"delete".equals(row[operation]));
        HistoryStatements statements = new HistoryStatements(table, stage, merging.nowLiteral());
        if (partial) {
            merging.reportMissing(statements::missingRows);
        }
        int added = merging.update(statements.insertVersions(partial, reads));
        if (merging.update(statements.endNewest()) > 0 && added > 0) {
            merging.update(statements.promote());
        }
        return merging.newest(statements.lastWritten(), "true");
    }
}
