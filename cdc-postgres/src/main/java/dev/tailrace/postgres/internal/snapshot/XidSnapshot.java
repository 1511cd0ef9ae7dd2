package dev.tailrace.postgres.internal.snapshot;

import dev.tailrace.internal.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Which transactions a view takes to have ended, as {@code pg_current_snapshot()} gives it. Ids have 64 bits. */
record XidSnapshot(long xmin, long xmax, Set<Long> running) {
    static XidSnapshot current(Connection connection) throws SQLException {
        return parse(Sql.one(connection, "SELECT pg_current_snapshot()", row -> row.getString(1)));
    }

    static XidSnapshot parse(String text) {
        String[] fields = text.split(":", -1);
        return new XidSnapshot(
                Long.parseLong(fields[0]),
                Long.parseLong(fields[1]),
                fields[2].isEmpty()
                        ? Set.of()
                        : Stream.of(fields[2].split(",", -1)).map(Long::valueOf).collect(Collectors.toSet()));
    }

    /** The log has only the low 32 bits of an id. Of the ids with those, this is the nearest to the present. */
    long widen(long xid) {
        return xmax + (int) (xid - xmax);
    }

    boolean hasEnded(long xid) {
        long wide = widen(xid);
        return wide < xmax && !running.contains(wide);
    }

    /** The transactions that have ended in this view, but not in the other. */
    List<Long> endedBeyond(XidSnapshot other) {
        return Stream.concat(
                        other.running.stream(),
                        LongStream.range(other.xmax, xmax).boxed())
                .filter(this::hasEnded)
                .toList();
    }
}
