package dev.tailrace.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.source.ChunkedTable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's snapshot, from when it is owed until its sweep. Only the reading thread uses it. */
public final class Scan {
    private static final Logger LOG = LoggerFactory.getLogger(Scan.class);

    /** The owed keys are in every checkpoint. With more than this, the table is read once more instead. */
    static final int MOST_OWED = 10_000;

    final TableId table;
    final RecentChanges recent = new RecentChanges();
    private final Function<ArrayRow, String> keyOf;
    private final Consumer<Scan> onChange;
    private final @Nullable OrderKey begun;
    private final @Nullable String order;
    private final long estimatedRows;

    /** When each key came to be owed; null if in an earlier connection. */
    private final Map<String, @Nullable Position> owed = new LinkedHashMap<>();

    /**
     * Owed keys whose row has moved on or been replaced. They stay owed until the transaction has ended, since a checkpoint
     * may yet be cut before it.
     */
    private final Set<String> vacated = new HashSet<>();

    private @Nullable String after;

    /** Stands for {@link #after} until that is asked for, which spares printing each row's key. */
    private @Nullable ArrayRow lastRow;

    private boolean scanned;

    /** Rises when the table is read from its start again, which voids the ranges that were planned. */
    private int pass;

    private long rows;
    private boolean changed;
    private @Nullable ChunkedTable reader;

    /** The log up to and including this transaction is not in {@link #recent}. */
    private @Nullable Position blindUpTo;

    Scan(TableId table, ScanState saved, Function<ArrayRow, String> keyOf, Consumer<Scan> onChange) {
        this.table = table;
        this.keyOf = keyOf;
        this.begun = saved.begun();
        this.order = saved.order();
        this.estimatedRows = saved.estimatedRows();
        this.after = saved.after();
        this.scanned = saved.scanned();
        this.rows = saved.rows();
        this.onChange = onChange;
        saved.owed().forEach(key -> owed.put(key, null));
    }

    /** Whether it has begun, in chunks. */
    public boolean isResumable() {
        return order != null;
    }

    public boolean canGoOnWith(ChunkedTable chunks) {
        return chunks.order().equals(order);
    }

    /** Whether this connection has looked at the table, and can read it. */
    public boolean isPlanned() {
        return reader != null;
    }

    public long rows() {
        return rows;
    }

    /** Counts a row that goes to the sink. */
    public void count() {
        rows++;
        changed();
    }

    public boolean hasBegun() {
        return begun != null;
    }

    public OrderKey begun() {
        return requireNonNull(begun);
    }

    ChunkedTable reader() {
        return requireNonNull(reader);
    }

    void readWith(@Nullable ChunkedTable chunks) {
        reader = chunks;
    }

    boolean isScanned() {
        return scanned;
    }

    boolean owesRows() {
        return !owed.isEmpty();
    }

    List<String> firstOwed(int most) {
        return owed.keySet().stream().limit(most).toList();
    }

    @Nullable
    String after() {
        if (lastRow != null) {
            after = keyOf.apply(lastRow);
            lastRow = null;
        }
        return after;
    }

    void passed(ArrayRow row) {
        lastRow = row;
        changed();
    }

    /** All up to this key is delivered, or with null the whole table. */
    void passedKey(@Nullable String key) {
        lastRow = null;
        after = key;
        scanned = key == null;
        changed();
    }

    /** A key that the log has moved a row to since the view opened stays owed. */
    void fetched(List<String> keys, Position since) {
        for (String key : keys) {
            Position owedAt = owed.get(key);
            if (owedAt == null || owedAt.compareTo(since) < 0) {
                owed.remove(key);
            }
        }
        changed();
    }

    /** Whether the chunk goes on where the scan stands, and its rows can still be brought up to date. */
    boolean canUse(Chunk chunk) {
        return reader != null && chunk.pass == pass && (blindUpTo == null || blindUpTo.compareTo(chunk.since) < 0);
    }

    int pass() {
        return pass;
    }

    /** Gives up all views that are open now, or that open before this transaction has ended. */
    void loseSight(Position transaction) {
        blindUpTo = transaction;
        recent.clear();
    }

    void observe(CapturedRow change, int wireBytes) {
        ArrayRow row = change.image();
        Position position = change.position();
        boolean incomplete = change.operation() == Operation.INSERT && row.hasAbsent() && !sinkHas(change.oldKey());
        if (change.operation() == Operation.INSERT && !owed.isEmpty()) {
            vacate(change.oldKey());
            vacate(row);
        }
        if (incomplete) {
            owe(row, position);
        }
        if (reader == null || position.equals(blindUpTo)) {
            return;
        } else if (change.operation() == Operation.UPDATE) {
            recent.updated(row, position, wireBytes);
        } else if (incomplete) {
            recent.movedInPart(row, position, wireBytes);
        } else {
            recent.settled(row.key(), position);
        }
    }

    /** Only the server can compare keys, so this is known only once every range is delivered. */
    private boolean sinkHas(@Nullable ArrayRow key) {
        if (key == null || !scanned) {
            return false;
        }
        String text = keyOf.apply(key);
        return !owed.containsKey(text) || vacated.contains(text);
    }

    /** Or rows that the sink has would be owed again by passing through an owed key, and swaps would never end. */
    private void vacate(@Nullable ArrayRow row) {
        String key = row == null ? null : keyOf.apply(row);
        if (owed.containsKey(key)) {
            vacated.add(key);
        }
    }

    /** Between transactions. */
    void dropVacated() {
        if (!vacated.isEmpty()) {
            owed.keySet().removeAll(vacated);
            vacated.clear();
            changed();
        }
    }

    private void owe(ArrayRow row, Position position) {
        if (position.equals(blindUpTo) && !scanned && after() == null) {
            return; // nothing is read yet, and every later view shows this
        }
        String key = keyOf.apply(row);
        owed.put(key, position);
        vacated.remove(key);
        changed();
        if (owed.size() > MOST_OWED) {
            LOG.warn(
                    "{} is read from its start again: more than {} rows changed their key without their large values.",
                    table,
                    MOST_OWED);
            pass++;
            owed.clear();
            vacated.clear();
            lastRow = null;
            after = null;
            scanned = false;
            rows = 0;
            loseSight(position);
        }
    }

    private void changed() {
        if (!changed) {
            changed = true;
            onChange.accept(this);
        }
    }

    /** The next change is reported again. */
    ScanState takeState() {
        changed = false;
        return new ScanState(begun, order, after(), scanned, owed.keySet(), rows, estimatedRows);
    }
}
