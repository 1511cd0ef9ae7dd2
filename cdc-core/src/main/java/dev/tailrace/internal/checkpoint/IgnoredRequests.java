package dev.tailrace.internal.checkpoint;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a mailbox cannot use. It must not stop the pipeline, nor fill the log with a warning a second. */
public final class IgnoredRequests {
    private static final Logger LOG = LoggerFactory.getLogger(IgnoredRequests.class);

    private final Set<String> named = ConcurrentHashMap.newKeySet();

    void warnOnce(String what, @Nullable String reason, String fix) {
        if (named.add(what)) {
            LOG.warn("Ignoring {}: {}.\nFix: {}", what, reason, fix);
        }
    }
}
