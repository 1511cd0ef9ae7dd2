package dev.tailrace.postgres.internal.pgoutput;

import dev.tailrace.internal.source.LogEvents;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The relations that the server has announced. Each is bound at its first change, so the catalog is never asked about
 * a shape that was rolled back.
 */
final class AnnouncedRelations {
    private static final class Announcement {
        final RelationMessage message;
        final long receipt;
        boolean isBound;

        @Nullable
        Relation relation;

        Announcement(RelationMessage message, long receipt) {
            this.message = message;
            this.receipt = receipt;
        }

        Announcement orLater(Announcement other) {
            return other.receipt > receipt ? other : this;
        }
    }

    private final Relations binder;
    private final GeneratedValues generated;
    private final Map<Integer, Announcement> inForce = new HashMap<>();
    private final Map<Integer, Announcement> displaced = new HashMap<>();
    private @Nullable Announcement last;

    AnnouncedRelations(Relations binder, GeneratedValues generated) {
        this.binder = binder;
        this.generated = generated;
    }

    /** {@code receipt} rises in the order of arrival, which for a streamed transaction is not that of decoding. */
    void announce(RelationMessage message, long receipt) {
        Announcement was = inForce.put((int) message.oid(), new Announcement(message, receipt));
        if (was != null && was.receipt > receipt) {
            displaced.merge((int) message.oid(), was, Announcement::orLater);
        }
        last = null;
    }

    /** The server now takes a streamed transaction's shapes as known, but for those that it has since replaced. */
    void commit() {
        if (!displaced.isEmpty()) {
            displaced.forEach((oid, was) -> inForce.merge(oid, was, Announcement::orLater));
            displaced.clear();
            last = null;
        }
    }

    /** Null if the relation is not captured. {@code xid} is the committed transaction that is being decoded. */
    @Nullable
    Relation captured(int oid, long xid, LogEvents events) throws SQLException {
        Announcement found = last != null && (int) last.message.oid() == oid ? last : inForce.get(oid);
        if (found == null) {
            throw new IllegalArgumentException("relation " + Integer.toUnsignedString(oid) + " was never announced");
        } else if (!found.isBound) {
            generated.flush();
            found.relation = binder.bind(found.message, xid, events).orElse(null);
            found.isBound = true;
        }
        last = found;
        return found.relation;
    }
}
