package dev.tailrace.internal.checkpoint;

import dev.tailrace.TableId;
import java.util.Map;

/**
 * What a checkpoint knows of snapshots. It changes with each batch of one, and the tables' states do not.
 *
 * @param only whether the pipeline exists for a snapshot alone, so that it may give up its place in the log
 * @param skipping whether a first start without snapshots has yet to give its tables a place in the log
 */
public record SnapshotState(Map<TableId, ScanState> scans, boolean paused, boolean only, boolean skipping) {
    public static final SnapshotState NONE = new SnapshotState(Map.of(), false, false, false);

    public SnapshotState {
        scans = TableMap.copyOf(scans);
    }

    public SnapshotState withScan(TableId table, ScanState scan) {
        return new SnapshotState(TableMap.copyOf(scans).with(table, scan), paused, only, skipping);
    }

    public SnapshotState withoutScan(TableId table) {
        return new SnapshotState(TableMap.copyOf(scans).without(table), paused, only, skipping);
    }

    public SnapshotState withPaused(boolean pause) {
        return new SnapshotState(scans, pause, only, skipping);
    }

    public SnapshotState withScans(Map<TableId, ScanState> all) {
        return new SnapshotState(all, paused, only, skipping);
    }

    public SnapshotState doneSkipping() {
        return new SnapshotState(scans, paused, only, false);
    }
}
