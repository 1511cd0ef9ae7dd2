package dev.tailrace.internal.lease;

import dev.tailrace.internal.checkpoint.CheckpointTable;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One instance's bid for a pipeline's lease. A lease has run out once this instance has watched its row stand still for
 * the lease time, so no two clocks are ever compared.
 */
public final class Candidate implements AutoCloseable {
    private static final int POLLS_PER_LEASE = 10;

    private final String id = UUID.randomUUID().toString();
    private final StoreLink link;
    private final Duration leaseTime;
    private final Consumer<SharedLease> onWon;
    private CheckpointTable.@Nullable Entry seen;
    private long seenNanos;
    private boolean seenABeat;
    private long terms;

    Candidate(StoreLink link, Duration leaseTime, Consumer<SharedLease> onWon) {
        this.onWon = onWon;
        this.link = link;
        this.leaseTime = leaseTime;
    }

    public Duration pollInterval() {
        return leaseTime.dividedBy(POLLS_PER_LEASE);
    }

    /** Whether the store has answered within the lease time. */
    public boolean isInTouch() {
        return link.silence().compareTo(leaseTime) < 0;
    }

    /** Empty while another instance has the lease. */
    public Optional<SharedLease> tryAcquire() {
        Optional<SharedLease> lease = link.run(table -> {
            // Each term has its own name, so that a statement of an earlier one that arrives late changes nothing.
            String owner = id + "/" + ++terms;
            CheckpointTable.Entry entry = table.entry().orElse(null);
            long now = System.nanoTime();
            boolean won = entry == null
                    ? table.insert(owner, leaseTime.toMillis())
                    : isFree(entry, now) && table.take(entry, owner, leaseTime.toMillis());
            return won
                    ? Optional.of(SharedLease.begin(link, owner, leaseTime, now, entry == null ? 0 : entry.token()))
                    : Optional.empty();
        });
        lease.ifPresent(onWon);
        return lease;
    }

    private boolean isFree(CheckpointTable.Entry entry, long now) {
        if (!entry.equals(seen)) {
            seenABeat |= seen != null;
            seen = entry;
            seenNanos = now;
        }
        return entry.owner().isEmpty()
                || entry.owner().startsWith(id)
                || now - seenNanos >= TimeUnit.MILLISECONDS.toNanos(entry.leaseMillis());
    }

    boolean hasSeenABeat() {
        return seenABeat;
    }

    @Override
    public void close() {
        link.close();
    }
}
