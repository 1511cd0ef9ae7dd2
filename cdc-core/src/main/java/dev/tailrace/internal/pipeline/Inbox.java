package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.RetryableException;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.jdbc.Failures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The reading thread's side of the mailbox. A request stays there until a saved checkpoint shows its effect. */
final class Inbox implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
    private static final long POLL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final String pipeline;
    private final Steering steering;
    private final Ledger ledger;

    /** With the number of batches that the checkpoint must cover. */
    private final Map<Request, Long> applied = new LinkedHashMap<>();

    private List<Request> unapplied = List.of();
    private long polledNanos = System.nanoTime();
    private long postsSeen = -1;

    Inbox(String pipeline, Steering steering, Ledger ledger) {
        this.pipeline = pipeline;
        this.steering = steering;
        this.ledger = ledger;
    }

    /** The requests that are not yet carried out. It is cheap to call often. */
    List<Request> fresh() {
        long posts = steering.posts();
        if (posts != postsSeen || System.nanoTime() - polledNanos >= POLL_NANOS) {
            polledNanos = System.nanoTime();
            postsSeen = posts;
            try {
                removeSaved();
                unapplied = steering.requests().stream()
                        .filter(request -> !applied.containsKey(request))
                        .toList();
            } catch (RetryableException storeIsDown) {
                LOG.debug("Pipeline {} cannot read its requests. {}", pipeline, Failures.headline(storeIsDown));
            }
        }
        return unapplied;
    }

    boolean asksForPause() {
        return fresh().stream().anyMatch(request -> request.kind() == Request.Kind.PAUSE_SNAPSHOTS);
    }

    void applied(List<Request> requests, long batches) {
        requests.forEach(request -> applied.put(request, batches));
        unapplied = List.of();
    }

    private void removeSaved() {
        for (Request request : List.copyOf(applied.keySet())) {
            if (requireNonNull(applied.get(request)) <= ledger.savedCount()) {
                steering.remove(request);
                applied.remove(request);
            }
        }
    }

    @Override
    public void close() {
        Failures.closeQuietly(this::removeSaved);
    }
}
