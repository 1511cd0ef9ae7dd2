package dev.tailrace.mysql.internal.log;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.BinlogOffset;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.binlog.Event;
import dev.tailrace.mysql.internal.binlog.EventStream;
import dev.tailrace.mysql.internal.gtid.Gtid;
import dev.tailrace.mysql.internal.gtid.GtidSet;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of the log up to Debezium's offset, and judges whether the offset was taken in this very log. It names no
 * server, so the evidence is where events begin, and their GTIDs, server ids and times.
 */
final class OffsetSearch {
    private final LogContext context;
    private final BinlogOffset offset;
    private final Bookmark mark;

    /** Of the transaction that holds the offset, and of the event before that. */
    private final Set<Long> serverIds = new HashSet<>();

    private boolean atEvent;
    private long earliest = Long.MAX_VALUE;
    private long latest;
    private @Nullable Gtid holding;
    private @Nullable Gtid lastWithRows;
    private @Nullable GtidSet beforeFile;

    /** Moves the bookmark on to the offset, or to the start of the transaction that holds it. */
    OffsetSearch(LogContext context, BinlogOffset offset, Bookmark mark) throws IOException {
        this.context = context;
        this.offset = offset;
        this.mark = mark;
        this.atEvent = mark.at.offset() == offset.pos();
        try (EventStream stream = EventStream.untilEnd(context.connections(), mark.at)) {
            readOn(stream);
        }
    }

    private void readOn(EventStream stream) throws IOException {
        Coordinates wanted = new Coordinates(mark.at.file(), offset.pos());
        Framer framer = new Framer();
        boolean rows = false;
        for (Event event = stream.next(); event != null; event = stream.next()) {
            Transaction ended = framer.accept(event);
            boolean inside = ended != null || framer.isInTransaction();
            atEvent |= event.start().equals(wanted) || event.end().equals(wanted);
            if (!inside && !event.end().file().equals(wanted.file())) {
                return;
            } else if (!inside) {
                mark.pass(event);
                continue;
            } else if (beforeFile == null) {
                beforeFile = GtidSet.parse(mark.gtids.toString());
            }
            rows |= event.type().holdsRows();
            serverIds.add(event.serverId());
            earliest = Math.min(earliest, event.seconds());
            latest = Math.max(latest, event.seconds());
            if (ended != null && ended.end.offset() > offset.pos()) {
                holding = ended.header.gtid();
                return;
            } else if (ended != null) {
                mark.pass(ended);
                lastWithRows = rows ? ended.header.gtid() : lastWithRows;
                rows = false;
                serverIds.retainAll(Set.of(event.serverId()));
                earliest = Long.MAX_VALUE;
                latest = 0;
            }
        }
    }

    /** What shows that the offset is from another log. {@code behind} is empty if GTIDs cannot tell. */
    Optional<String> misfit(GtidSet behind) throws SQLException {
        if (!atEvent) {
            return Optional.of("no event begins there");
        } else if (!behind.isEmpty() && !fits(behind)) {
            return Optional.of("other GTIDs are behind that place");
        } else if (offset.serverId() != 0 && !serverIds.contains(offset.serverId()) && offset.serverId() != ownId()) {
            return Optional.of("the events there are not from server " + offset.serverId());
        } else if (!fitsInTime()) {
            return Optional.of("the transaction there was written at another time");
        }
        return Optional.empty();
    }

    /**
     * Debezium's set can lack DDL that it has just read, and all from before its first start. Its very first transaction
     * is in the set before it is finished.
     */
    private boolean fits(GtidSet behind) {
        GtidSet possible = GtidSet.parse(mark.gtids.toString());
        if (holding != null) {
            possible.add(holding);
        }
        boolean reaches = lastWithRows != null
                ? behind.contains(lastWithRows)
                : behind.containsAll(beforeFile != null ? beforeFile : mark.gtids);
        return possible.containsAll(behind) && (reaches || (holding != null && behind.contains(holding)));
    }

    /** With MySQL's GTIDs, which prove more anyway, Debezium takes its time from elsewhere. */
    boolean fitsInTime() {
        return offset.rowSeconds() == 0
                || (holding != null && !context.server().mariaDb())
                || (earliest <= offset.rowSeconds() && offset.rowSeconds() <= latest);
    }

    private long ownId() throws SQLException {
        return Sql.one(context.connections().control(), "SELECT @@global.server_id", row -> row.getLong(1));
    }
}
