package dev.tailrace.postgres.internal.pgoutput;

import dev.tailrace.TailraceException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether a source's sessions ask for transactions in progress. The server cannot stream all that it can decode, such as
 * DDL that is rolled back to a savepoint and then done again. A session that cannot get past such a
 * failure by itself has the next one go without.
 */
public final class TransactionStreaming {
    /** Reading the same log without streaming may work. */
    static final class Failure extends TailraceException {
        private static final long serialVersionUID = 1L;

        Failure(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    private final boolean wanted;
    private final Set<String> failedPipelines = ConcurrentHashMap.newKeySet();

    public TransactionStreaming(boolean wanted) {
        this.wanted = wanted;
    }

    /** To be asked once in a session. */
    public boolean decide(String pipelineId) {
        return wanted && !failedPipelines.remove(pipelineId);
    }

    public void failed(String pipelineId) {
        failedPipelines.add(pipelineId);
    }
}
