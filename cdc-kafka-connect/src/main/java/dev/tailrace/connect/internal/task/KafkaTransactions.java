package dev.tailrace.connect.internal.task;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.TransactionContext;

/** Under {@code transaction.boundary=connector}, ends Kafka's transactions where the source's end. */
final class KafkaTransactions {
    /** The worker keeps each record of a transaction until the commit, at several times its size. */
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 64;

    private final TransactionContext context;
    private final Duration longest;
    private boolean open;
    private long openedNanos;
    private long bytesBefore;

    KafkaTransactions(TransactionContext context, Duration longest) {
        this.context = context;
        this.longest = longest;
    }

    /** While it is, no other share may add records. */
    boolean isOpen() {
        return open;
    }

    /** Commits with the last of the records that the share has just given, unless its transaction goes on. */
    void after(Share share, List<SourceRecord> out) {
        if (!open && out.isEmpty()) {
            return;
        } else if (!open) {
            open = true;
            openedNanos = System.nanoTime();
            bytesBefore = share.records().bytes();
        }
        if (share.isInsideTransaction()
                && share.records().bytes() - bytesBefore < MOST_BYTES
                && System.nanoTime() - openedNanos < longest.toNanos()) {
            return;
        } else if (out.isEmpty()) {
            out.add(share.records().heartbeat());
        }
        commit(out);
    }

    /** By its last record, since Connect would commit a whole poll's request even if it is stopped halfway. */
    void commit(List<SourceRecord> out) {
        if (!out.isEmpty()) {
            context.commitTransaction(out.get(out.size() - 1));
            open = false;
        }
    }
}
