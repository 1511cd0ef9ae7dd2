package dev.tailrace.internal.checkpoint;

import dev.tailrace.TableId;
import java.util.Collection;
import java.util.Set;
import java.util.UUID;

/**
 * Something asked of a pipeline whose checkpoint another thread or process owns.
 *
 * @param id unique, and of letters, digits and dashes
 * @param tables for {@link Kind#RESNAPSHOT}
 */
public record Request(String id, Kind kind, Set<TableId> tables) {
    /** What is asked. */
    public enum Kind {
        RESNAPSHOT,
        PAUSE_SNAPSHOTS,
        RESUME_SNAPSHOTS
    }

    public Request {
        tables = Set.copyOf(tables);
    }

    public static Request of(Kind kind, Collection<TableId> tables) {
        return new Request(UUID.randomUUID().toString(), kind, Set.copyOf(tables));
    }
}
