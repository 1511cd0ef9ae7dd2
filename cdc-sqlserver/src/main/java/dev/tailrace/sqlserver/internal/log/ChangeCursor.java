package dev.tailrace.sqlserver.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tailrace.RetryableException;
import dev.tailrace.internal.change.HeapWeight;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import dev.tailrace.sqlserver.internal.catalog.Instance;
import dev.tailrace.sqlserver.internal.sql.ChangeSql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * One change table's rows in a range of commits, a page at a time. A page is a whole statement, so nothing stays open
 * on the server while the sink is behind.
 */
final class ChangeCursor {
    static final Comparator<ChangeCursor> MERGE_ORDER = Comparator.<ChangeCursor, Lsn>comparing(
                    cursor -> cursor.head().commit())
            .thenComparingInt(cursor -> cursor.head().command())
            .thenComparingInt(cursor -> Ordinals.seat(cursor.table.objectId()))
            .thenComparingInt(cursor -> cursor.table.objectId());

    private static final int FEWEST_ROWS = 2;
    private static final int MOST_ROWS = 8_192;

    /** The change table holds what cannot be put in order. */
    static final class Unordered extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final LogContext context;
    private final FollowedTable table;
    private final Instance instance;
    private final Layout layout;
    private final Lsn first;
    private final Lsn last;
    private final long share;
    private final HeapWeight weights = new HeapWeight();
    private final Deque<ChangeRow> rows = new ArrayDeque<>();
    private long weight;
    private @Nullable Place loaded;

    /** The row after those loaded, if it was seen and did not fit. */
    private @Nullable Place putOff;

    private boolean ended;

    /** Reads the commits from {@code first} to {@code last}. {@code share} is the heap for a page. */
    ChangeCursor(
            LogContext context,
            FollowedTable table,
            Instance instance,
            Layout layout,
            Lsn first,
            Lsn last,
            long share) {
        this.context = context;
        this.table = table;
        this.instance = instance;
        this.layout = layout;
        this.first = first;
        this.last = last;
        this.share = share;
    }

    FollowedTable table() {
        return table;
    }

    Layout layout() {
        return layout;
    }

    /** Loads the first page. The caller must then see that the capture instance is as it was. */
    void open() throws SQLException {
        load(false);
        table.requireUnmasked(instance);
    }

    /** The place of the next row, or null if there is none. */
    @Nullable
    Place peek() throws SQLException {
        if (rows.isEmpty() && putOff == null && !ended) {
            loadChecked(false);
        }
        return rows.isEmpty() ? putOff : rows.getFirst().place();
    }

    /** What {@link #peek} has just given. */
    Place head() {
        return rows.isEmpty() ? requireNonNull(putOff) : rows.getFirst().place();
    }

    ChangeRow take() throws SQLException {
        if (rows.isEmpty()) {
            loadChecked(true);
        }
        ChangeRow row = rows.poll();
        if (row == null) {
            throw new RetryableException("A row has vanished from the change table of " + table.id() + ".");
        }
        return row;
    }

    /** Cleanup moves an instance's start before it deletes, so a page is whole if the start is in order after it. */
    private void loadChecked(boolean force) throws SQLException {
        Lsn needed = putOff != null ? putOff.commit() : requireNonNull(loaded).commit();
        try {
            load(force);
        } catch (SQLException e) {
            requireIntact(needed);
            throw e;
        }
        requireIntact(needed);
    }

    private void requireIntact(Lsn needed) throws SQLException {
        Instance now = context.catalog().instance(instance.id()).orElse(null);
        if (now == null || !now.lastConversion().equals(instance.lastConversion())) {
            throw new RetryableException(
                    "The change table of " + table.id() + " was altered or dropped while it was read.");
        } else if (!now.reachesBackTo(needed)) {
            throw Resumption.cleanedUp(table.id(), now, needed);
        }
        table.requireUnmasked(now);
    }

    /** With {@code force}, the first row is loaded whatever its size. */
    private void load(boolean force) throws SQLException {
        int most = table.pageRows;
        Place from = loaded;
        weight = 0;
        putOff = null;
        boolean more = from != null
                && fill(
                        ChangeSql.pageInside(instance.name(), layout.selected()),
                        force,
                        most,
                        from.commit().bytes(),
                        from.command(),
                        from.command(),
                        from.sequence().bytes(),
                        from.sequence().bytes(),
                        from.operation());
        Lsn after = from == null ? first.previous() : from.commit();
        if (!more && last.isAfter(after)) {
            more = fill(
                    ChangeSql.page(instance.name(), layout.selected()),
                    force,
                    most - rows.size(),
                    after.bytes(),
                    last.bytes());
        }
        ended = !more;

        // Rows that do not fit are sent in vain.
        if (putOff != null) {
            table.pageRows = Math.max(FEWEST_ROWS, rows.size());
        } else if (more && weight < share / 2) {
            table.pageRows = Math.min(MOST_ROWS, 2 * most);
        }
    }

    /** Returns whether more rows may meet the statement's condition. */
    private boolean fill(String sql, boolean force, int most, Object... binds) throws SQLException {
        try (PreparedStatement statement = context.control().prepareStatement(sql)) {
            statement.setInt(1, most);
            for (int i = 0; i < binds.length; i++) {
                statement.setObject(i + 2, binds[i]);
            }
            ResultSet result = statement.executeQuery();
            int count = 0;
            for (; result.next(); count++) {
                Place place = placeIn(result);
                long largeBytes = layout.largeBytes(result);
                if (weight + largeBytes > share && !(force && rows.isEmpty())) {
                    putOff = place;
                    return true;
                }
                ChangeRow row = layout.read(result, place, largeBytes, context.rowLimit());
                weight += row.refused() ? share : weights.of(layout.schema(), (int) row.bytes());
                rows.add(row);
                loaded = place;
            }
            return count == most;
        }
    }

    private static Place placeIn(ResultSet row) throws SQLException {
        Lsn commit = Lsn.of(row.getBytes(1));
        int command = row.getInt(2);
        if (row.wasNull()) {
            throw new Unordered();
        }
        return new Place(commit, command, Lsn.of(row.getBytes(3)), row.getInt(4));
    }
}
