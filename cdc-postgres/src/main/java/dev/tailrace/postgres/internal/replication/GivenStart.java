package dev.tailrace.postgres.internal.replication;

import dev.tailrace.Position;
import dev.tailrace.TailraceException;
import dev.tailrace.postgres.internal.connection.PgText;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place that the user gave a new pipeline to start at. A change's own position includes its transaction. */
public final class GivenStart {
    /** Stands for where the last reader of the given slot left off. */
    private static final String AT_SLOT = "slot";

    private static final Pattern LSN = Pattern.compile("(\\p{XDigit}{1,8})\\s*/\\s*(\\p{XDigit}{1,8})");
    private static final Pattern QUOTED = Pattern.compile("(['\"])(.*)\\1");

    private GivenStart() {}

    /** One of our own positions keeps its epoch, so that the changes get the keys that they had. */
    public static Position parse(int epoch, String typed, Slot slot) throws SQLException {
        String text = typed.replace("\uFEFF", "").strip();
        Matcher quoted = QUOTED.matcher(text);
        text = quoted.matches() ? quoted.group(2).strip() : text;
        Matcher lsn = LSN.matcher(text);
        if (text.equalsIgnoreCase(AT_SLOT)) {
            return Position.of(epoch, given(slot, "Cannot start at the slot: ").confirmed());
        } else if (lsn.matches()) {
            return Position.of(epoch, (Long.parseLong(lsn.group(1), 16) << 32) | Long.parseLong(lsn.group(2), 16));
        }
        try {
            Position own = Position.parse(text);
            if (own.coordinateCount() == 1) {
                return Position.of(Math.max(epoch, own.epoch()), own.coordinate(0));
            }
        } catch (IllegalArgumentException notOurs) {
            throw noPosition(text);
        }
        throw noPosition(text);
    }

    private static TailraceException noPosition(String text) {
        return new TailraceException(
                "'" + text + "' is no position in PostgreSQL's log.\nFix: give an LSN such as 0/16B3748,"
                        + " a change's position such as 00000001-00000000016B3748, or the word " + AT_SLOT + ".");
    }

    /** The server would silently start at the slot's position if that is ahead. */
    public static void requireHeld(long lsn, Slot slot, Head head) throws SQLException {
        String cannot = "Cannot start at " + PgText.lsn(lsn) + ": ";
        long confirmed = given(slot, cannot).confirmed();
        if (Long.compareUnsigned(confirmed, lsn) > 0) {
            String oldest = PgText.lsn(confirmed);
            throw new TailraceException(cannot + "slot " + slot.name() + " holds the log only from " + oldest + " on."
                    + "\nFix: start at " + oldest + " or later if what lies before was delivered, or leave out the"
                    + " position and take a snapshot.");
        }
        long end = head.lsn();
        if (Long.compareUnsigned(lsn, end) > 0) {
            throw new TailraceException(cannot + "the server's log ends at " + PgText.lsn(end) + "."
                    + "\nFix: check the position, and that the URL leads to the server that it came from.");
        }
    }

    private static Slot.Status given(Slot slot, String cannot) throws SQLException {
        Optional<Slot.Status> status = slot.isOwn() ? Optional.empty() : slot.status();
        return status.orElseThrow(() -> new TailraceException(
                cannot + "PostgreSQL can decode earlier log only through a slot that was made before it."
                        + "\nFix: name such a slot and its publication, with slot(...) and publication(...) or --slot and --publication."
                        + " Or leave out the position, to start from now."));
    }
}
