package dev.tailrace.mysql.internal.log;

import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.binlog.Event;
import dev.tailrace.mysql.internal.binlog.GtidEvent;
import dev.tailrace.mysql.internal.bytes.Cursor;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One transaction of the log, read to its end. */
final class Transaction {
    enum Outcome {
        COMMITTED,
        ROLLED_BACK,
        /** Its rows wait for the verdict on {@link #xid}. */
        XA_PREPARED,
        XA_COMMITTED,
        XA_ROLLED_BACK
    }

    /** An event that may concern a followed table, and the ordinal of its first change. */
    record Piece(long ordinal, Event event) {}

    final Coordinates start;
    final GtidEvent header;
    Coordinates end;
    Event witness;
    Outcome outcome = Outcome.COMMITTED;
    String xid = "";
    /** Null if they were too many to keep, and must be read again. */
    @Nullable
    List<Piece> pieces = new ArrayList<>();

    long keptBytes;
    /** The first and last ordinal of each stretch that a ROLLBACK TO undid. They do not overlap. */
    private final TreeMap<Long, Long> undone = new TreeMap<>();

    Transaction(Event first, GtidEvent header) {
        this.start = first.start();
        this.end = first.end();
        this.witness = first;
        this.header = header;
    }

    static String xid(long format, int globalBytes, int branchBytes, Cursor data) {
        return "x'" + HexFormat.of().formatHex(data.bytes(globalBytes)) + "',x'"
                + HexFormat.of().formatHex(data.bytes(branchBytes)) + "'," + format;
    }

    boolean isEmpty() {
        return pieces != null && pieces.isEmpty();
    }

    void undo(long first, long last) {
        undone.tailMap(first, true).clear();
        undone.put(first, last);
    }

    boolean isUndone(long ordinal) {
        Map.Entry<Long, Long> stretch = undone.floorEntry(ordinal);
        return outcome == Outcome.ROLLED_BACK || (stretch != null && ordinal <= stretch.getValue());
    }
}
