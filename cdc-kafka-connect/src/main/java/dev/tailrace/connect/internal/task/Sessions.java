package dev.tailrace.connect.internal.task;

import dev.tailrace.Source;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceSession;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Single steps on the source, each on a connection of its own. */
public final class Sessions {
    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);

    private interface Step<T> {
        T run(SourceSession session) throws SQLException;
    }

    private Sessions() {}

    static Inspection inspect(Source source, PipelineState state) {
        return run(source, state, SourceSession::inspect);
    }

    /** Ends the sessions that a frozen or cut-off worker still has. */
    static void evictZombie(Source source, PipelineState state) {
        run(source, state, session -> {
            session.evictEarlierReader();
            return session;
        });
    }

    /** Removes what the pipeline of this name and id has made, if anything. */
    public static void drop(Source source, PipelineState state) {
        run(source, state, SourceSession::drop).forEach(removed -> LOG.info("Removed {}.", removed));
    }

    private static <T> T run(Source source, PipelineState state, Step<T> step) {
        try (SourceSession session = source.connector().connect(state)) {
            return step.run(session);
        } catch (SQLException e) {
            throw Failures.ofSource(e);
        }
    }
}
