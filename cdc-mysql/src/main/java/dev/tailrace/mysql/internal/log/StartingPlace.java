package dev.tailrace.mysql.internal.log;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.source.BinlogOffset;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.binlog.DamagedLogException;
import dev.tailrace.mysql.internal.binlog.Event;
import dev.tailrace.mysql.internal.binlog.EventStream;
import dev.tailrace.mysql.internal.gtid.Gtid;
import dev.tailrace.mysql.internal.gtid.GtidSet;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the place that a user typed: {@code FILE:OFFSET}, the GTIDs to pass over, one of our positions, or Debezium's. */
public final class StartingPlace {
    private static final Pattern FILE_AND_OFFSET = Pattern.compile("(.+\\.\\d{1,18})\\s*[:\\s]\\s*(\\d{1,18})");
    private static final Pattern OURS = Pattern.compile("[0-7]\\p{XDigit}{7}(-\\p{XDigit}{16}){2}");
    /** Debezium counts its very first transaction as behind while it is still reading it. */
    private static final Pattern ONE_GTID = Pattern.compile("[^:,]+:(\\d+)(-\\1)?");

    private static final String CHECK_OFFSET =
            "check that this is the connector's last offset and that the URL leads to the server that it read";

    private final LogContext context;
    private final LogStatus status;
    private final String typed;
    private final @Nullable BinlogOffset ofDebezium;

    public StartingPlace(LogContext context, String typed) {
        this.context = context;
        this.status = context.status();
        this.ofDebezium = BinlogOffset.parse(typed).orElse(null);
        // A client prints a set of GTIDs with these in it.
        this.typed = ofDebezium != null
                ? "Debezium's offset " + ofDebezium.file() + ":" + ofDebezium.pos()
                : typed.replace("\\n", "").replaceAll("['\"\uFEFF]", "").strip();
    }

    /** The tables are as the catalog had them before this call. */
    public ResumePoint find(int epoch, List<SourceTable> tables) throws SQLException, IOException {
        try {
            Bookmark mark = ofDebezium != null ? takeOver(epoch, ofDebezium) : locate(epoch);
            requireSameColumns(mark.at, tables);
            return mark.toResumePoint();
        } catch (DamagedLogException e) {
            throw refusal(String.valueOf(e.getMessage()), "choose a later place");
        }
    }

    private Bookmark locate(int epoch) throws SQLException, IOException {
        Matcher named = FILE_AND_OFFSET.matcher(typed);
        if (OURS.matcher(typed).matches()) {
            Position position = Position.parse(typed);
            // A snapshot's rows have the offset just below a transaction's. The epoch keeps the changes' keys as they
            // were.
            return at(
                    Math.max(epoch, position.epoch()),
                    file(end -> end.fileNumber() == position.coordinate(0), position.coordinate(0)),
                    position.coordinate(1),
                    1);
        } else if (named.matches()) {
            Coordinates place =
                    new Coordinates(named.group(1).replaceFirst(".*[/\\\\]", ""), Long.parseLong(named.group(2)));
            return at(epoch, file(end -> end.file().equals(place.file()), place.fileNumber()), place.offset(), 0);
        }
        return after(epoch, gtids(typed));
    }

    /** File and offset are exact on the server that Debezium read. Anywhere else, only its GTIDs can say. */
    private Bookmark takeOver(int epoch, BinlogOffset offset) throws SQLException, IOException {
        boolean byGtids = !offset.gtids().isEmpty() && status.usesGtids();
        GtidSet behind = byGtids ? gtids(offset.gtids()) : new GtidSet();
        Coordinates wanted = Coordinates.checked(offset.file(), offset.pos());
        List<Coordinates> files = status.files();
        Optional<String> misfit = Optional.of("the log has no such place");
        if (files.stream().anyMatch(end -> end.file().equals(wanted.file()) && !end.isBefore(wanted))) {
            Bookmark mark =
                    new Bookmark(epoch, context.server().instance(), Coordinates.startOf(wanted.file()), new GtidSet());
            mark.anonymous = !status.usesGtids();
            misfit = new OffsetSearch(context, offset, mark).misfit(behind);
            if (misfit.isEmpty()) {
                return mark;
            }
        } else if (!byGtids && wanted.fileNumber() < files.get(0).fileNumber()) {
            throw refusal(
                    "That file was purged: the log begins with " + files.get(0).file() + ".", CHECK_OFFSET);
        }
        if (!byGtids
                || (offset.rowSeconds() != 0 && ONE_GTID.matcher(offset.gtids()).matches())) {
            throw fromAnotherLog(misfit.get());
        }
        Bookmark mark = after(epoch, behind);
        if (context.server().mariaDb() && !isNext(offset, mark.at)) { // unrelated servers have equal GTIDs
            throw fromAnotherLog("the transaction after its GTIDs was written at another time");
        }
        return mark;
    }

    private boolean isNext(BinlogOffset offset, Coordinates at) throws IOException {
        return new OffsetSearch(
                        context,
                        new BinlogOffset(at.file(), at.offset(), "", 0, offset.rowSeconds()),
                        new Bookmark(0, "", at, new GtidSet()))
                .fitsInTime();
    }

    private TailraceException fromAnotherLog(String evidence) {
        return refusal("It is from another server, or the binary log was reset: " + evidence + ".", CHECK_OFFSET);
    }

    /** Returns the file's end. */
    private Coordinates file(Predicate<Coordinates> wanted, long number) throws SQLException {
        List<Coordinates> files = status.files();
        String range = "It reaches from " + files.get(0).file() + " to " + files.get(files.size() - 1) + ".";
        return files.stream()
                .filter(wanted)
                .findFirst()
                .orElseThrow(() -> refusal(
                        (number < files.get(0).fileNumber()
                                        ? "That file of the binary log was purged. "
                                        : "The binary log has no such file. ")
                                + range,
                        "choose a place between those"));
    }

    /** Only the file's events from its start show where transactions begin, and which GTIDs are behind. */
    private Bookmark at(int epoch, Coordinates fileEnd, long offset, int slack) throws SQLException, IOException {
        if (offset < 0 || offset > fileEnd.offset()) {
            throw refusal("That file of the binary log ends at " + fileEnd + ".", "choose an earlier place");
        }
        Bookmark mark =
                new Bookmark(epoch, context.server().instance(), Coordinates.startOf(fileEnd.file()), new GtidSet());
        Coordinates wanted = new Coordinates(fileEnd.file(), offset);
        Coordinates[] before = {mark.at};
        walk(mark, (next, transaction) -> {
            boolean reached = !mark.at.isBefore(wanted);
            before[0] = reached ? before[0] : mark.at;
            return reached || !next.file().equals(wanted.file());
        });
        if (mark.at.offset() > offset + slack && before[0].isBefore(wanted)) {
            throw refusal(
                    "It lies inside a transaction or an event.",
                    "start at " + before[0] + ", where that begins, or at " + mark.at + ", where it ends");
        }
        return mark;
    }

    private GtidSet gtids(String text) {
        boolean mariaDb = context.server().mariaDb();
        try {
            GtidSet gtids = GtidSet.parse(text.replaceAll("\\s", ""));
            if (!gtids.isEmpty()
                    && Arrays.stream(text.split(",", -1)).allMatch(entry -> entry.contains(":") != mariaDb)) {
                return gtids;
            }
        } catch (TailraceException e) {
            throw noPlace();
        }
        throw noPlace();
    }

    private TailraceException noPlace() {
        return refusal(
                "That is no place in this server's binary log.",
                "write FILE:OFFSET as in binlog.000007:1234, a change's position, or the GTIDs that are behind, as in "
                        + (context.server().mariaDb() ? "@@gtid_binlog_pos" : "@@gtid_executed"));
    }

    private Bookmark after(int epoch, GtidSet behind) throws SQLException, IOException {
        if (!status.usesGtids()) {
            throw refusal("The server's gtid_mode is not ON.", "give FILE:OFFSET");
        }
        Coordinates head = context.settledHead();
        GtidSet executed = status.executed();
        if (!executed.containsAll(behind)) {
            throw refusal("The server has not logged all of those transactions.", "check the GTIDs and the URL");
        } else if (context.server().mariaDb()) {
            behind.addEarlierOf(executed);
        }
        Coordinates from = behind.containsAll(status.purged()) ? new Resumption(context).lastFileWithin(behind) : null;
        if (from == null) {
            throw refusal(
                    "Transactions that are not among those were purged from the binary log.",
                    "name all the GTIDs that are behind, or a later place");
        }
        Bookmark mark = new Bookmark(epoch, context.server().instance(), from, behind);
        walk(mark, (next, transaction) -> {
            Gtid gtid = transaction == null ? null : transaction.header.gtid();
            return !mark.at.isBefore(head) || (transaction != null && (gtid == null || !behind.contains(gtid)));
        });
        mark.repeatsUntil = mark.at.isBefore(head) ? head : null;
        return mark;
    }

    /** Moves the bookmark on until {@code stop} refuses a step, by its end and its transaction if it is one. */
    private void walk(Bookmark mark, BiPredicate<Coordinates, @Nullable Transaction> stop)
            throws SQLException, IOException {
        mark.anonymous = !status.usesGtids();
        try (EventStream stream = EventStream.untilEnd(context.connections(), mark.at)) {
            Framer framer = new Framer();
            for (Event event = stream.next(); event != null; event = stream.next()) {
                Transaction ended = framer.accept(event);
                if (framer.isInTransaction()) {
                    continue;
                }
                if (stop.test(event.end(), ended)) {
                    return;
                } else if (ended == null) {
                    mark.pass(event);
                } else {
                    mark.pass(ended);
                }
            }
        }
    }

    /** The catalog has only today's columns, which would misread the rows from before any DDL. */
    private void requireSameColumns(Coordinates from, List<SourceTable> tables) throws SQLException, IOException {
        Map<TableId, TableState> states = new HashMap<>();
        tables.forEach(table -> states.put(
                table.schema().table(), new TableState(table.schema(), TableState.Snapshotted.DONE, table.notes())));
        try (Lookout lookout = new Lookout(context, from, states, Set.of())) {
            lookout.readTo(status.head());
            Lookout.Break last = lookout.lastBreak();
            if (last != null) {
                throw new TailraceException(cannot(
                        last.problem(),
                        ofDebezium == null
                                ? "start at " + last.end() + " or later"
                                : "let Debezium run until its offset is at " + last.end() + " or later"));
            }
        }
    }

    /** Debezium's offset leaves no choice of place. */
    private TailraceException refusal(String problem, String fix) {
        return new TailraceException(cannot(problem, ofDebezium == null ? fix : CHECK_OFFSET));
    }

    private String cannot(String problem, String fix) {
        return "Cannot start at " + typed + ". " + problem + "\nFix: " + fix + ", or start with a snapshot.";
    }
}
