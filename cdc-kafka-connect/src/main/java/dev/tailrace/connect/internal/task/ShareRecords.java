package dev.tailrace.connect.internal.task;

import dev.tailrace.Acknowledgement;
import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.connect.internal.offset.HeadWriter;
import dev.tailrace.connect.internal.offset.OffsetEntry;
import dev.tailrace.connect.internal.record.Outgoing;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives a share's records their offsets. Only a batch's last record carries its checkpoint, and the others the one
 * before, so whichever offset Connect stores, Kafka has all that it covers.
 */
final class ShareRecords {
    /** What waits for its head to become small enough. */
    private record Parcel(
            List<Outgoing> records,
            PipelineState state,
            @Nullable Acknowledgement acknowledgement) {}

    private record Measured(Outgoing record, Change change, long bytes) {}

    private final TaskSetup setup;
    private final HeadWriter heads;
    private final Receipts receipts;
    private final boolean mayBeDropped;
    private PipelineState state;
    private @Nullable Parcel waiting;
    private long bytes;

    /** The first head shows earlier runs that they are over. Nothing waits for it to be stored. */
    ShareRecords(TaskSetup setup, HeadWriter heads, PipelineState state, List<SourceRecord> out) {
        this.setup = setup;
        this.heads = heads;
        this.state = state;
        this.receipts = new Receipts(setup.offsets(), heads);
        this.mayBeDropped = setup.settings().has("transforms");
        restate(out);
    }

    /** As of the last record that was given out. */
    PipelineState state() {
        return state;
    }

    /** Whether Connect has stored the offsets of all batches. */
    boolean isStored() {
        return waiting == null && receipts.areSettled();
    }

    boolean takesMore() {
        return waiting == null && heads.sequence() > 0;
    }

    /** About how large all records so far were. */
    long bytes() {
        return bytes;
    }

    /** If a change cannot be sent, none of the batch is. */
    void send(Batch batch, List<SourceRecord> out) {
        List<Outgoing> records = new ArrayList<>(batch.changes().size());
        List<Measured> measured = new ArrayList<>(batch.changes().size());
        for (Change change : batch) {
            for (Outgoing record : setup.format().encode(change)) {
                measured.add(new Measured(record, change, setup.sizeLimit().check(record, change)));
            }
        }
        for (Measured one : measured) {
            setup.largest().sent(one.record(), one.change(), one.bytes());
            bytes += one.bytes();
            records.add(one.record());
        }
        send(new Parcel(records, PipelineState.from(batch.checkpoint()), batch.acknowledgeLater()), out);
    }

    void send(PipelineState changed, List<SourceRecord> out) {
        send(new Parcel(List.of(), changed, null), out);
    }

    private void send(Parcel parcel, List<SourceRecord> out) {
        OffsetEntry before = heads.head();
        waiting = heads.moveTo(parcel.state()) ? null : parcel;
        if (waiting == null) {
            // Connect forgets the offset of a record that a transform drops.
            int carrier = mayBeDropped ? -1 : parcel.records().size() - 1;
            for (int i = 0; i < parcel.records().size(); i++) {
                out.add(parcel.records().get(i).carrying(i == carrier ? heads.head() : before));
            }
            if (carrier < 0) {
                out.add(heartbeat());
            }
            state = parcel.state();
            receipts.issue(parcel.acknowledgement());
        }
        sendChores(out);
    }

    SourceRecord heartbeat() {
        return setup.heartbeats().carrying(heads.head());
    }

    /** Lets go of what is stored by now, and adds the records that this calls for. */
    void settle(boolean now, List<SourceRecord> out) {
        boolean newBase = now ? receipts.settleNow() : receipts.settle();
        if (newBase && waiting != null) {
            send(waiting, out);
        } else if (newBase) {
            restate(out);
        }
        sendChores(out);
    }

    private void restate(List<SourceRecord> out) {
        if (heads.moveTo(state)) {
            out.add(heartbeat());
        }
        sendChores(out);
    }

    private void sendChores(List<SourceRecord> out) {
        heads.takeChores().forEach(entry -> out.add(setup.heartbeats().carrying(entry)));
    }
}
