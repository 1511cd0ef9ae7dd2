package dev.tailrace.postgres.internal.snapshot;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;

/**
 * The transactions that the log has given and that no view is yet known to show. A commit is logged before it is visible,
 * and for long if it waits for a synchronous standby. A chunk that lacked it would undo its changes.
 */
final class LoggedCommits {
    /** Beyond these, only commits that are really hidden are kept, and each of them holds a server process. */
    static final int UNCHECKED = 1024;

    private final Set<Long> unseen = new HashSet<>();
    private int sinceCheck;

    /** Returns whether it is time to {@link #forgetVisible}. */
    synchronized boolean add(long xid) {
        unseen.add(xid);
        return ++sinceCheck >= UNCHECKED;
    }

    synchronized Set<Long> unseen() {
        return new HashSet<>(unseen);
    }

    void forgetVisible(Connection connection) throws SQLException {
        areVisible(unseen(), connection);
    }

    /** Whether every view from now on shows them all. Those that it will show are taken out of the set. */
    boolean areVisible(Set<Long> xids, Connection connection) throws SQLException {
        if (!xids.isEmpty()) {
            XidSnapshot now = XidSnapshot.current(connection);
            xids.removeIf(now::hasEnded);
            forgetShownBy(now);
        }
        return xids.isEmpty();
    }

    synchronized void forgetShownBy(XidSnapshot view) {
        unseen.removeIf(view::hasEnded);
        sinceCheck = 0;
    }
}
