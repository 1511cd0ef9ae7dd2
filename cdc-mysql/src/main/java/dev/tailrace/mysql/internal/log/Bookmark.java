package dev.tailrace.mysql.internal.log;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TailraceException;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.binlog.DamagedLogException;
import dev.tailrace.mysql.internal.binlog.Event;
import dev.tailrace.mysql.internal.binlog.EventType;
import dev.tailrace.mysql.internal.binlog.GtidEvent;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.gtid.Gtid;
import dev.tailrace.mysql.internal.gtid.GtidSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A place between two transactions, and all that a reader must remember there. It is stored as a resume point. */
final class Bookmark {
    final int epoch;
    final String instance;
    Coordinates at;
    /** When the file was begun, in seconds, or 0 if not seen yet. A reset log has another file under the same name. */
    long fileBegun;
    /** All transactions that are behind. */
    final GtidSet gtids;
    /** Whether the last of them had no GTID, so that the set does not say where we are. */
    boolean anonymous;
    /** After a failover, the log holds transactions up to here that were read from the old server. */
    @Nullable
    Coordinates repeatsUntil;
    /** Where each undecided XA transaction was prepared. */
    final Map<String, Coordinates> prepared = new TreeMap<>();
    /** What the readers of statements want back. */
    final Map<String, String> memos = new TreeMap<>();

    private @Nullable Event lastEvent;
    private @Nullable String storedWitness;

    Bookmark(int epoch, String instance, Coordinates at, GtidSet gtids) {
        this.epoch = epoch;
        this.instance = instance;
        this.at = at;
        this.gtids = gtids;
    }

    static Bookmark of(ResumePoint point) {
        try {
            return read(point);
        } catch (UndecodableException | NumberFormatException e) {
            throw new TailraceException(
                    "The checkpoint's place in the binary log is damaged.\n" + e.getMessage()
                            + "\nFix: restore the state from a backup.",
                    e);
        }
    }

    private static Bookmark read(ResumePoint point) {
        Map<String, String> data = point.data();
        if (point.position().coordinateCount() != 2) {
            throw new UndecodableException("it is the position of another kind of source");
        }
        Bookmark mark = new Bookmark(
                point.position().epoch(),
                data.getOrDefault("server", ""),
                Coordinates.checked(
                        data.getOrDefault("file", ""), point.position().coordinate(1)),
                GtidSet.parse(data.getOrDefault("gtids", "")));
        mark.fileBegun = Long.parseLong(data.getOrDefault("fileBegun", "0"));
        mark.anonymous = data.containsKey("anonymous");
        mark.storedWitness = data.get("witness");
        data.forEach((name, value) -> {
            if (name.equals("repeatsUntil")) {
                mark.repeatsUntil = Coordinates.parse(value);
            } else if (name.startsWith("xa ")) {
                mark.prepared.put(name.substring(3), Coordinates.parse(value));
            } else if (name.startsWith("memo ")) {
                mark.memos.put(name.substring(5), value);
            }
        });
        return mark;
    }

    ResumePoint toResumePoint() {
        Map<String, String> data = new HashMap<>();
        data.put("server", instance);
        data.put("file", at.file());
        data.put("fileBegun", Long.toString(fileBegun));
        data.put("gtids", gtids.toString());
        data.put("anonymous", anonymous ? "true" : null);
        data.put("witness", witness());
        data.put("repeatsUntil", repeatsUntil == null ? null : repeatsUntil.toString());
        data.values().removeIf(Objects::isNull);
        prepared.forEach((xid, where) -> data.put("xa " + xid, where.toString()));
        memos.forEach((name, memo) -> data.put("memo " + name, memo));
        return new ResumePoint(position(), data);
    }

    Position position() {
        return at.position(epoch);
    }

    /** The offset and fingerprint of a late event in this file, which a log that was rewritten would not have. */
    @Nullable
    String witness() {
        return lastEvent == null ? storedWitness : witness(lastEvent);
    }

    static String witness(Event event) {
        return event.start().offset() + " " + event.fingerprint();
    }

    /** Moves past an event that is outside any transaction. */
    void pass(Event event) throws DamagedLogException {
        if (event.type() == EventType.FORMAT) {
            if (event.start().file().equals(at.file()) && fileBegun != 0 && fileBegun != event.seconds()) {
                throw new DamagedLogException(at, "the file is not the one that was read before, so the log was reset");
            }
            fileBegun = event.seconds();
        } else if (event.type() == EventType.PREVIOUS_GTIDS || event.type() == EventType.MARIADB_GTID_LIST) {
            gtids.addAll(GtidEvent.earlier(event));
        }
        moveTo(event.end(), null);
    }

    void pass(Transaction transaction) {
        Gtid gtid = transaction.header.gtid();
        if (gtid != null) {
            gtids.add(gtid);
        }
        anonymous = gtid == null;
        moveTo(transaction.end, transaction.witness);
    }

    void moveTo(Coordinates next, @Nullable Event witness) {
        if (witness != null || !next.file().equals(at.file())) {
            lastEvent = witness;
            storedWitness = null;
        }
        at = next;
        if (repeatsUntil != null && !at.isBefore(repeatsUntil)) {
            repeatsUntil = null;
        }
    }
}
