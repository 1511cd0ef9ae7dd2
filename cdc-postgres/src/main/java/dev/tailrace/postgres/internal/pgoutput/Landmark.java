package dev.tailrace.postgres.internal.pgoutput;

import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.postgres.internal.connection.PgText;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change of a transaction in which a batch ended, by its number and by its own place in the log.
 *
 * <p>If the publication changes while a transaction is open, which of its rows the server sends depends on what it has
 * cached. Skipping a second reading up to the last number delivered could then lose changes, and this shows it.
 */
public record Landmark(long commitLsn, long ordinal, long changeLsn) {
    private static final String KEY = "landmark";

    static @Nullable Landmark of(ResumePoint point) {
        String text = point.data().get(KEY);
        if (text == null) {
            return null;
        }
        String[] parts = text.split(" ", -1);
        return new Landmark(PgText.lsn(parts[0]), Long.parseLong(parts[1]), PgText.lsn(parts[2]));
    }

    static ResumePoint put(ResumePoint point, @Nullable Landmark landmark) {
        Map<String, String> data = new HashMap<>(point.data());
        data.remove(KEY);
        if (landmark != null) {
            data.put(
                    KEY,
                    PgText.lsn(landmark.commitLsn) + " " + landmark.ordinal + " " + PgText.lsn(landmark.changeLsn));
        }
        return new ResumePoint(point.position(), data);
    }

    /** Keeps the saved point's landmark if the sink has a part of that transaction. */
    public static ResumePoint carry(ResumePoint saved, @Nullable OrderKey delivered, ResumePoint resumed) {
        Landmark landmark = of(saved);
        boolean wasCut = landmark != null
                && delivered != null
                && delivered.position().equals(Position.of(resumed.position().epoch(), landmark.commitLsn));
        return wasCut ? put(resumed, landmark) : resumed;
    }

    LogLostException missed() {
        return new LogLostException(
                "The transaction at " + PgText.lsn(commitLsn) + " was delivered in part, and the server"
                        + " now sends other changes for it. That can happen if the publication was altered while it was open.");
    }
}
