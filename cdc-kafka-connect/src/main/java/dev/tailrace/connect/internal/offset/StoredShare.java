package dev.tailrace.connect.internal.offset;

import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** What Connect has stored of one share. Kafka has all records up to each of its heads, so the furthest counts. */
public final class StoredShare {
    private static final int TRIES = 3;
    private static final Comparator<Head> BY_PROGRESS = Comparator.comparing(
                    (Head head) -> head.over(null), PipelineState::compareProgress)
            .thenComparingLong(Head::run);

    private final List<Head> heads;
    private final PipelineState state;
    private final String resnapshot;

    private StoredShare(List<Head> heads, PipelineState state, String resnapshot) {
        this.heads = heads;
        this.state = state;
        this.resnapshot = resnapshot;
    }

    public static StoredShare read(OffsetStorageReader offsets, Plan plan, int share) {
        // A running task may replace its base between the two reads.
        for (int tries = 1; ; tries++) {
            List<Head> heads = Head.allIn(offsets.offsets(Head.partitions(plan, share)), plan, share);
            if (heads.isEmpty()) {
                return new StoredShare(heads, plan.unborn(share), "");
            }
            List<Head> ranked = heads.stream().sorted(BY_PROGRESS.reversed()).toList();
            for (Head head : ranked) {
                Optional<PipelineState> state = whole(head, offsets);
                if (state.isPresent()) {
                    return new StoredShare(heads, state.get(), head.resnapshot());
                } else if (tries < TRIES) {
                    break;
                } else if (heads.stream().noneMatch(other -> other.run() > head.run())) {
                    // Only a zombie's head may lack pieces, since its successor has removed them.
                    throw OffsetEntry.damaged("a piece of the checkpoint is missing");
                }
            }
        }
    }

    private static Optional<PipelineState> whole(Head head, OffsetStorageReader offsets) {
        Base base = head.base();
        return base == null
                ? Optional.of(head.over(null))
                : base.join(offsets.offsets(base.partitions())).map(head::over);
    }

    public PipelineState state() {
        return state;
    }

    /** The last {@code resnapshot.id} that the state shows. */
    public String resnapshot() {
        return resnapshot;
    }

    List<Head> heads() {
        return heads;
    }
}
