package dev.tailrace.sqlserver.internal.log;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.LogReader;
import dev.tailrace.internal.source.Pause;
import dev.tailrace.sqlserver.internal.capture.Commit;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import dev.tailrace.sqlserver.internal.catalog.Instance;
import dev.tailrace.sqlserver.internal.connection.ServerErrors;
import dev.tailrace.sqlserver.internal.sql.ChangeSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Polls the change tables. While nothing is captured a poll is one seek, and then one statement finds the tables that
 * have changes among hundreds that have none.
 */
public final class ChangeReader implements LogReader {
    private static final int COMMITS_PER_WINDOW = 4_000;
    private static final int TABLES_PER_STATEMENT = 200;
    private static final long PAGE_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);
    private static final long SHORTEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long LONGEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final LogContext context;

    /** By object id. */
    private final Map<Integer, FollowedTable> tables = new TreeMap<>();

    /** A digest of the instances that the window is read from. */
    private String plan = "";

    private Bookmark bookmark;
    private @Nullable Window window;
    private boolean begun;
    private long pollNanos = SHORTEST_POLL_NANOS;
    private long dueNanos = System.nanoTime();

    public ChangeReader(LogContext context, ResumePoint from, Map<TableId, TableState> followed) throws SQLException {
        this.context = context;
        this.bookmark = Bookmark.of(from);
        for (TableState state : followed.values()) {
            FollowedTable table = new FollowedTable(context, state);
            // Halfway through taking up a rename, two names can mean one table. The outdated one is read anew.
            if (tables.putIfAbsent(table.objectId(), table) != null
                    && context.catalog()
                            .entry(table.objectId())
                            .filter(entry -> entry.id().equals(table.id()))
                            .isPresent()) {
                tables.put(table.objectId(), table);
            }
        }
    }

    @Override
    public boolean read(LogEvents events, int waitMillis) throws SQLException {
        try {
            return poll(events, waitMillis);
        } catch (SQLException e) {
            throw ServerErrors.retryIfAltered(e);
        }
    }

    private boolean poll(LogEvents events, int waitMillis) throws SQLException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
        while (window == null) {
            long now = System.nanoTime();
            if (now - dueNanos >= 0) {
                window = nextWindow(events);
                pollNanos = window != null ? SHORTEST_POLL_NANOS : Math.min(LONGEST_POLL_NANOS, pollNanos * 3 / 2);
                dueNanos = window != null ? now : System.nanoTime() + pollNanos;
            } else if (now - deadline >= 0) {
                return false;
            } else {
                Pause.millis(1 + TimeUnit.NANOSECONDS.toMillis(Math.min(dueNanos - now, deadline - now)));
            }
        }
        window.report(events);
        if (window.isDone()) {
            window = null;
        }
        return true;
    }

    /** Says that the change tables have reached this LSN, which spares the wait for the next poll. */
    public void expect(Lsn lsn) {
        if (lsn.isAfter(bookmark.last())) {
            dueNanos = System.nanoTime();
        }
    }

    /** The commits are read first: whatever they depend on is then in the catalog. */
    private @Nullable Window nextWindow(LogEvents events) throws SQLException {
        List<Commit> commits = Commit.after(context.control(), bookmark.last(), COMMITS_PER_WINDOW);
        if (commits.isEmpty() && begun) {
            return null;
        }
        begun = true;

        List<Instance> instances = followedInstances();
        Map<Integer, List<Instance>> byTable = instances.stream().collect(groupingBy(Instance::tableId));
        for (FollowedTable table : List.copyOf(tables.values())) {
            if (!table.goOn(byTable.getOrDefault(table.objectId(), List.of()), bookmark.last(), events)) {
                unfollow(table);
            }
        }
        List<Commit> even = commits.isEmpty() ? commits : upToNextChangeOfPlan(commits, events);
        if (even.isEmpty()) {
            return null;
        }

        // Cleanup and DDL change the change tables in place, so what was read counts only if neither came between.
        Set<Integer> planned = Set.copyOf(tables.keySet());
        instances = instances.stream()
                .filter(each -> planned.contains(each.tableId()))
                .toList();
        try {
            List<ChangeCursor> cursors =
                    openCursors(even.get(0).lsn(), even.get(even.size() - 1).lsn(), events);
            return instances.equals(followedInstances()) ? new Window(this, context.rowLimit(), even, cursors) : null;
        } catch (SQLException e) {
            if (Failures.isPassing(e) || instances.equals(followedInstances())) {
                throw e;
            }
            return null;
        }
    }

    private List<Instance> followedInstances() throws SQLException {
        return tables.isEmpty()
                ? List.of()
                : context.catalog().instances().stream()
                        .filter(instance -> tables.containsKey(instance.tableId()))
                        .toList();
    }

    /** Applies the DDL that precedes the commits, and keeps those before the next DDL or instance. None means not yet. */
    private List<Commit> upToNextChangeOfPlan(List<Commit> commits, LogEvents events) throws SQLException {
        Lsn first = commits.get(0).lsn();
        Lsn end = commits.get(commits.size() - 1).lsn();
        boolean anyDdl = tables.values().stream().anyMatch(table -> table.hasDdlAfter(bookmark.last()));
        for (Ddl ddl : anyDdl ? Ddl.after(context.control(), bookmark.last()) : List.<Ddl>of()) {
            FollowedTable table = tables.get(ddl.tableId());
            if (table == null || table.hasMet(ddl)) {
                continue;
            }
            if (ddl.lsn().isAfter(first) && !ddl.converts()) {
                end = end.min(ddl.lsn().previous());
            } else {
                table.meet(ddl, events); // a new type counts at once, since the rows before it were converted too
            }
        }
        for (FollowedTable table : tables.values()) {
            if (!table.settleShape(events)) {
                return List.of();
            }
            end = table.sameInstanceUpTo(first, end);
        }
        Lsn last = end;
        return commits.stream().takeWhile(commit -> !commit.lsn().isAfter(last)).toList();
    }

    private List<ChangeCursor> openCursors(Lsn first, Lsn last, LogEvents events) throws SQLException {
        List<Instance> chosen = new ArrayList<>();
        for (FollowedTable table : tables.values()) {
            Instance instance = table.instanceAt(first, events);
            if (instance != null) {
                chosen.add(instance);
            }
        }

        plan = Rules.digest(chosen.stream().map(Instance::id).toList().toString());
        if (bookmark.plan() != null && !plan.equals(bookmark.plan())) {
            tables.values()
                    .forEach(table -> events.stale(table.id(), "a transaction that was cut is now numbered anew"));
            bookmark = bookmark.under(null);
        }

        List<Instance> changed = withChanges(chosen, first, last);
        List<ChangeCursor> cursors = new ArrayList<>();
        for (Instance instance : changed) {
            FollowedTable table = requireNonNull(tables.get(instance.tableId()));
            Layout layout = table.layout(instance);
            if (!layout.hasKey()) {
                events.unreadable(
                        table.id(),
                        "The capture instance " + instance.name() + " lacks the key of " + table.id() + ".");
                unfollow(table);
                continue;
            } else if (!layout.isComplete()) {
                events.stale(table.id(), "its capture instance " + instance.name() + " lacks a column");
            }
            ChangeCursor cursor =
                    new ChangeCursor(context, table, instance, layout, first, last, PAGE_BYTES / changed.size());
            try {
                cursor.open();
                cursors.add(cursor);
            } catch (ChangeCursor.Unordered e) {
                giveUpUnordered(table, events);
            }
        }
        return cursors;
    }

    private List<Instance> withChanges(List<Instance> instances, Lsn first, Lsn last) throws SQLException {
        List<Instance> changed = new ArrayList<>();
        for (int from = 0; from < instances.size(); from += TABLES_PER_STATEMENT) {
            List<Instance> group = instances.subList(from, Math.min(instances.size(), from + TABLES_PER_STATEMENT));
            Sql.list(
                            context.control(),
                            ChangeSql.nextCommits(
                                    group.stream().map(Instance::name).toList()),
                            row -> {
                                Instance instance = group.get(row.getInt(1));
                                Lsn next = Lsn.in(row, 2);
                                return Optional.of(instance).filter(its -> next != null && !next.isAfter(last));
                            },
                            Collections.nCopies(group.size(), first.previous().bytes())
                                    .toArray())
                    .forEach(found -> found.ifPresent(changed::add));
        }
        return changed;
    }

    int epoch() {
        return bookmark.epoch();
    }

    void moveTo(Bookmark next) {
        bookmark = next;
    }

    /** If the open transaction is cut and then read from other instances, what was delivered of it cannot be told. */
    void dependOnPlan() {
        if (!plan.equals(bookmark.plan())) {
            bookmark = bookmark.under(plan);
        }
    }

    void unfollow(FollowedTable table) {
        tables.remove(table.objectId());
    }

    void giveUpUnordered(FollowedTable table, LogEvents events) {
        events.unreadable(
                table.id(),
                "The change table of " + table.id()
                        + " has rows with no __$command_id, whose order is unknown. They were"
                        + " copied into it, or captured before the server was upgraded.");
        unfollow(table);
    }

    @Override
    public ResumePoint resumePoint() {
        return bookmark.point();
    }

    /** The server discards changes by their age, whoever has read them. */
    @Override
    public void keepAlive(@Nullable ResumePoint durable) {}

    @Override
    public void close() {
        window = null;
    }
}
