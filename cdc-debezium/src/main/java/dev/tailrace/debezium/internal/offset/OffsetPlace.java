package dev.tailrace.debezium.internal.offset;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.BinlogOffset;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns one of Debezium's offsets into a position that a source can start at. */
public final class OffsetPlace {
    private final Map<?, ?> offset;

    private OffsetPlace(Map<?, ?> offset) {
        this.offset = offset;
    }

    public static String of(Map<?, ?> offset) {
        OffsetPlace place = new OffsetPlace(offset);
        String position = offset.containsKey("file") ? place.inBinlog() : place.inWal();
        place.requireNoSnapshot();
        return position;
    }

    /** Only a row's offset has a row number, and its time is that row's. Any other's may be long past. */
    private String inBinlog() {
        if (!(offset.get("file") instanceof String file) || !file.matches("[^\\p{Cntrl}]{1,512}\\.\\d{1,18}")) {
            throw damaged("file", "the name of a binary log");
        } else if (offset.get("pos") == null) {
            throw damaged("pos", "a whole number");
        } else if (offset.get("gtids") != null && !(offset.get("gtids") instanceof String)) {
            throw damaged("gtids", "text");
        }
        return new BinlogOffset(
                        file,
                        number("pos"),
                        Objects.toString(offset.get("gtids"), "").replaceAll("\\s", ""),
                        number("server_id"),
                        number("row") > 0 ? number("ts_sec") : 0)
                .toString();
    }

    /** Debezium confirms the last whole transaction to its slot, or before there is one, the last change. */
    private String inWal() {
        if (offset.get("lsn") == null) {
            throw new TailraceException("That is no offset of Debezium's PostgreSQL, MySQL or MariaDB connector: it has"
                    + " neither \"lsn\" nor \"file\".\nFix: check where it came from. Other connectors' offsets cannot"
                    + " be taken over.");
        }
        long lsn = number(Stream.of("lsn_commit", "lsn_proc")
                .filter(name -> offset.get(name) != null)
                .findFirst()
                .orElse("lsn"));
        return String.format(Locale.ROOT, "%X/%X", lsn >>> 32, lsn & 0xFFFF_FFFFL);
    }

    /** Debezium 3 stores a snapshot's kind and whether it is complete. Earlier ones store {@code true}. */
    private void requireNoSnapshot() {
        String kind = text("snapshot");
        if (!text("incremental_snapshot_collections").matches("|\\[\\s*]")) {
            throw unfinished("an incremental snapshot", "finish or stop that");
        } else if (!kind.matches("|false|incremental")
                && !text("snapshot_completed").equals("true")
                && !text("last_snapshot_record").equals("true")) {
            throw unfinished("a snapshot", "finish that");
        }
    }

    private static TailraceException unfinished(String snapshot, String way) {
        return new TailraceException("Debezium stored its offset during " + snapshot + ", so some rows were never"
                + " delivered.\nFix: let Debezium " + way + " and take its offset again, or start with a snapshot.");
    }

    private String text(String name) {
        return Objects.toString(offset.get(name), "").strip().toLowerCase(Locale.ROOT);
    }

    /** Zero if the offset has none. */
    private long number(String name) {
        String digits = offset.get(name) == null ? "0" : text(name);
        if (!digits.matches("\\d{1,19}") || new BigInteger(digits).bitLength() >= Long.SIZE) {
            throw damaged(name, "a whole number");
        }
        return Long.parseLong(digits);
    }

    private static TailraceException damaged(String field, String expected) {
        return new TailraceException("In Debezium's offset, \"" + field + "\" is not " + expected + "."
                + "\nFix: give the offset exactly as Debezium stored it.");
    }
}
