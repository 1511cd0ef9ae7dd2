package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.snapshot.Scan;
import dev.tailrace.internal.source.TableDrift;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the catalog every few seconds, for what the log does not show: stale tables, and new ones. */
final class Watch {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Link link;
    private final Batcher batcher;
    private long nextNanos;
    private String lastComplaint = "";

    Watch(Link link) {
        this.link = link;
        this.batcher = link.batcher();
    }

    void lookIfDue(long nowNanos) throws SQLException {
        if (nowNanos - nextNanos >= 0) {
            // Connecting anew would end a stream that its caller pulls, and cost an ephemeral source a gap.
            look(link.steering().canReconnect()
                    && !link.settings().connector().isEphemeral()
                    && link.settings().snapshots().mode() != SnapshotMode.ONLY);
        }
    }

    void look(boolean forNewTables) throws SQLException {
        long start = System.nanoTime();
        Map<TableId, TableState> tables = new HashMap<>(batcher.tables());
        tables.entrySet()
                .removeIf(table -> LogOnly.is(table.getKey()) || !hasRowsInSink(table.getKey(), table.getValue()));
        for (TableDrift drift : link.session().watch(tables)) {
            if (drift instanceof TableDrift.Harmless harmless) {
                batcher.put(requireNonNull(batcher.tables().get(drift.table())).withNotes(harmless.notes()));
            } else if (drift instanceof TableDrift.Stale stale) {
                batcher.markStale(stale.table(), stale.reason());
            }
        }
        if (forNewTables) {
            pickUp(link.session().newTables());
        }
        long end = System.nanoTime();
        // A large catalog is looked at less often, so that watching takes at most a hundredth of the time.
        nextNanos = end + Math.min(12 * INTERVAL_NANOS, Math.max(INTERVAL_NANOS, 100 * (end - start)));
    }

    private boolean hasRowsInSink(TableId id, TableState table) {
        Scan scan = batcher.scans().of(id);
        return table.snapshot() == Snapshotted.DONE || (scan != null && scan.isResumable());
    }

    /** A new table that fails the preflight must not stop the others, so it is tried on the side first. */
    private void pickUp(List<TableId> tables) {
        if (tables.isEmpty() || link.steering().wantsReconnect()) {
            return;
        }
        String names = Startup.names(tables);
        try {
            Startup.tryPreflight(link.settings().connector(), link.ledger().saved());
        } catch (TailraceException notReady) {
            if (!lastComplaint.equals(notReady.getMessage())) {
                lastComplaint = notReady.getMessage();
                LOG.warn(
                        "{} matches the selection but cannot be captured yet, and would fail the next start. Run `cdc check`. {}",
                        names,
                        Failures.headline(notReady));
            }
            return;
        }
        LOG.info("Pipeline {} connects anew, to capture {}.", link.settings().name(), names);
        link.steering().reconnect();
    }
}
