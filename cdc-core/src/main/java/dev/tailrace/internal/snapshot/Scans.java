package dev.tailrace.internal.snapshot;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.source.ChunkedTable;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The unfinished snapshots of one connection. It sees every logged change, and gives each checkpoint its part. */
public final class Scans {
    private final Function<ArrayRow, String> keyOf;
    private final long recentBudget;
    private final Map<TableId, Scan> scans = new HashMap<>();
    private final Set<Scan> withRecent = new HashSet<>();
    private final Set<Scan> owing = new LinkedHashSet<>();
    private SnapshotState state;
    private final Set<Scan> changed = new HashSet<>();
    private long recentBytes;
    private boolean lookIsDue;

    /** {@code recentBudget} is the heap for the changes that open views may not show. */
    public Scans(SnapshotState saved, Function<ArrayRow, String> keyOf, long recentBudget) {
        this.keyOf = keyOf;
        this.recentBudget = recentBudget;
        this.state = saved;
        saved.scans().forEach((table, scan) -> scans.put(table, new Scan(table, scan, keyOf, changed::add)));
    }

    public boolean isEmpty() {
        return scans.isEmpty();
    }

    public @Nullable Scan of(TableId table) {
        return scans.get(table);
    }

    /** {@code order} is null for a table that is read in one view. */
    public Scan begin(TableId table, OrderKey begun, @Nullable String order, long estimatedRows) {
        return put(table, new ScanState(begun, order, null, false, Set.of(), 0, estimatedRows));
    }

    /** The table is to be read from its start. */
    public void owe(TableId table) {
        put(table, ScanState.NOT_BEGUN);
    }

    /** What has been read of the table is out of date. */
    public void startOver(TableId table) {
        if (scans.containsKey(table)) {
            owe(table);
        }
        lookIsDue = true;
    }

    public void remove(TableId table) {
        Scan scan = scans.remove(table);
        if (scan != null) {
            scan.readWith(null);
            recentBytes -= scan.recent.bytes();
            withRecent.remove(scan);
            owing.remove(scan);
            changed.remove(scan);
            state = state.withoutScan(table);
        }
    }

    public void plan(Scan scan, ChunkedTable reader) {
        scan.readWith(reader);
        if (scan.owesRows() || scan.isScanned()) {
            owing.add(scan);
        }
    }

    /** The table keeps what it has, if a new look at it shows the shape that the sink knows. */
    void lookAgain(Scan scan) {
        scan.readWith(null);
        lookIsDue = true;
    }

    /** Whether a table has come to need a snapshot since the last call. */
    public boolean takeLookIsDue() {
        boolean due = lookIsDue;
        lookIsDue = false;
        return due;
    }

    /** Whether the tables that have no place in the log yet were there at the first start. */
    public boolean isSkipping() {
        return state.skipping();
    }

    public void doneSkipping() {
        state = state.doneSkipping();
    }

    public boolean isPaused() {
        return state.paused();
    }

    public void pause(boolean paused) {
        state = state.withPaused(paused);
    }

    /** Takes each logged change before it enters a batch. */
    public void observe(Change change, int wireBytes) {
        Scan scan = scans.isEmpty() ? null : scans.get(change.table());
        if (scan == null || !scan.hasBegun()) {
            return;
        } else if (!scan.isResumable()) {
            if (change.operation() != Operation.INSERT) {
                startOver(scan.table); // only an insert commutes with the rows of its one view
            }
            return;
        }
        recentBytes -= scan.recent.bytes();
        if (change instanceof CapturedRow row) {
            scan.observe(row, wireBytes);
        } else {
            scan.loseSight(change.position());
            if (change.operation() == Operation.SCHEMA) {
                lookAgain(scan);
            }
        }
        recentBytes += scan.recent.bytes();
        withRecent.add(scan);
        if (scan.owesRows()) {
            owing.add(scan);
        }
        if (recentBytes > recentBudget) {
            Scan largest = Collections.max(withRecent, Comparator.comparingLong(each -> each.recent.bytes()));
            recentBytes -= largest.recent.bytes();
            largest.loseSight(change.position());
        }
    }

    /** Between transactions, says that no view is open that may lack a transaction below this position. */
    void forgetBelow(Position position) {
        owing.forEach(Scan::dropVacated);
        recentBytes = 0;
        for (Iterator<Scan> each = withRecent.iterator(); each.hasNext(); ) {
            RecentChanges recent = each.next().recent;
            recent.forgetBelow(position);
            recentBytes += recent.bytes();
            if (recent.bytes() == 0) {
                each.remove();
            }
        }
    }

    /** In name order. */
    List<Scan> withRangesToRead() {
        return scans.values().stream()
                .filter(scan -> scan.isPlanned() && !scan.isScanned())
                .sorted(Comparator.comparing(scan -> scan.table))
                .toList();
    }

    /** Takes the scan that has waited longest for rows by key, or for its sweep. */
    @Nullable
    Scan takeOwing() {
        Iterator<Scan> waiting = owing.iterator();
        while (waiting.hasNext()) {
            Scan scan = waiting.next();
            waiting.remove();
            if (scan.isPlanned()) {
                return scan;
            }
        }
        return null;
    }

    void requeue(Scan scan) {
        if (scan.isPlanned()) {
            plan(scan, scan.reader());
        }
    }

    /** Costs as much as has changed since the last call. */
    public SnapshotState state() {
        for (Scan scan : changed) {
            state = state.withScan(scan.table, scan.takeState());
        }
        changed.clear();
        return state;
    }

    private Scan put(TableId table, ScanState saved) {
        remove(table);
        Scan scan = new Scan(table, saved, keyOf, changed::add);
        scans.put(table, scan);
        state = state.withScan(table, saved);
        return scan;
    }
}
