package dev.tailrace.connect.internal.offset;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.checkpoint.CheckpointDelta;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Turns one run's checkpoints into offsets, and learns from reading them back how far they are stored.
 *
 * <p>Connect stores partitions in no order, so a head names a base only after all its pieces were read back, and a base
 * is removed only after a head that no longer names it was.
 */
public final class HeadWriter {
    /** An offset is one Kafka record, and those have a megabyte. */
    private static final int LONGEST_HEAD = 512 << 10;

    private record Written(Base base, PipelineState state, int length) {}

    private final Plan plan;
    private final int share;
    private final long run;
    private final String resnapshot;
    private final String owner = UUID.randomUUID().toString().substring(0, 8);
    private final List<OffsetEntry> chores = new ArrayList<>();

    /** Each with the sequence of the first head that does without it. */
    private final Map<Base, Long> retired = new HashMap<>();

    private @Nullable Written base;
    private @Nullable Written coming;
    private @Nullable OffsetEntry head;
    private long spentOnHeads;
    private long sequence;
    private long storedSequence;

    public HeadWriter(Plan plan, int share, StoredShare stored, String resnapshot) {
        this.plan = plan;
        this.share = share;
        this.resnapshot = resnapshot;
        this.run = stored.heads().stream().mapToLong(Head::run).max().orElse(0) + 1;
        for (Head earlier : stored.heads()) {
            earlier.spare().forEach(spare -> retired.put(spare, 1L));
            if (earlier.base() != null) {
                retired.put(earlier.base(), 1L);
            }
        }
    }

    /** Makes the next head. Returns false if that is too large for now: ask again once {@link #confirm} has a new base. */
    public boolean moveTo(PipelineState state) {
        String text = CheckpointDelta.format(state, base == null ? null : base.state());
        String packed = Packing.pack(text);
        boolean tooLarge =
                packed.length() > LONGEST_HEAD && (base == null || !base.state().equals(state));
        if (text.length() > Packing.LONGEST_PLAIN) {
            spentOnHeads += text.length();
            // A new base pays once the heads have cost as much as it will.
            if (coming == null && (tooLarge || base == null || spentOnHeads > base.length())) {
                writeBase(state);
            }
        }
        if (tooLarge) {
            return false;
        }
        List<Base> spare = new ArrayList<>(retired.keySet());
        if (coming != null) {
            spare.add(coming.base());
        }
        Head next = new Head(run, owner, ++sequence, resnapshot, base == null ? null : base.base(), spare, packed);
        head = new OffsetEntry(Head.partition(plan, share, run), next.offset());
        return true;
    }

    private void writeBase(PipelineState state) {
        String series = UUID.randomUUID().toString();
        String text = CheckpointDelta.format(state, null);
        List<OffsetEntry> pieces = Base.cut(series, Packing.pack(text));
        chores.addAll(pieces);
        coming = new Written(new Base(series, pieces.size()), state, text.length());
    }

    /** The latest that {@link #moveTo} made. */
    public OffsetEntry head() {
        return requireNonNull(head);
    }

    public long sequence() {
        return sequence;
    }

    public long storedSequence() {
        return storedSequence;
    }

    /** The pieces to write and to remove. */
    public List<OffsetEntry> takeChores() {
        List<OffsetEntry> taken = List.copyOf(chores);
        chores.clear();
        return taken;
    }

    public boolean awaitsBase() {
        return coming != null;
    }

    public boolean awaitsStore() {
        return storedSequence < sequence || coming != null;
    }

    /** The partitions for {@link #confirm}. */
    public List<Map<String, String>> toReadBack() {
        List<Map<String, String>> partitions = new ArrayList<>(Head.partitions(plan, share));
        partitions.add(Plan.PARTITION);
        if (coming != null) {
            partitions.addAll(coming.base().partitions());
        }
        return partitions;
    }

    /**
     * Takes note of what is stored, and returns whether that is a new base, which the next head will name.
     *
     * @throws ConnectException if this run is a zombie
     */
    public boolean confirm(Map<Map<String, String>, Map<String, Object>> stored) {
        Map<String, Object> storedPlan = stored.get(Plan.PARTITION);
        List<Head> heads = Head.allIn(stored, plan, share);
        if (storedPlan == null
                || !Plan.parse(storedPlan).equals(plan)
                || heads.stream().anyMatch(other -> other.run() > run)) {
            throw new ConnectException("Another instance of this task has taken over, or the offsets were reset, so"
                    + " this one has let go of the source.\nFix: if the task stays failed, restart it.");
        }
        for (Head own : heads) {
            if (own.owner().equals(owner)) {
                storedSequence = Math.max(storedSequence, own.sequence());
            }
        }
        removeRetired();
        if (coming == null || !coming.base().isWholeIn(stored)) {
            return false;
        } else if (base != null) {
            retired.put(base.base(), sequence + 1);
        }
        base = coming;
        coming = null;
        spentOnHeads = 0;
        return true;
    }

    private void removeRetired() {
        retired.forEach((old, since) -> {
            if (since <= storedSequence) {
                old.partitions().forEach(piece -> chores.add(new OffsetEntry(piece, null)));
            }
        });
        retired.values().removeIf(since -> since <= storedSequence);
    }
}
