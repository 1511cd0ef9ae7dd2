package dev.tailrace.mysql.internal.log;

import java.util.LinkedHashSet;
import java.util.Set;

/** The latest XA transactions whose commit a session has read. Any thread may use it. */
public final class XaCommits {
    /** Far more than can be committing at once, since each takes a session. */
    private static final int REMEMBERED = 10_000;

    private final Set<String> xids = new LinkedHashSet<>();

    synchronized void passed(Transaction transaction) {
        xids.remove(transaction.xid);
        if (transaction.outcome == Transaction.Outcome.XA_COMMITTED) {
            xids.add(transaction.xid);
            if (xids.size() > REMEMBERED) {
                xids.remove(xids.iterator().next());
            }
        }
    }

    synchronized boolean isEmpty() {
        return xids.isEmpty();
    }

    synchronized boolean contains(String xid) {
        return xids.contains(xid);
    }
}
