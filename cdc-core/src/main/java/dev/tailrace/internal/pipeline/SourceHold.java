package dev.tailrace.internal.pipeline;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.spool.Spool;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a stream must let go of beyond what its reading thread closes. */
interface SourceHold {
    /** A replay's, which has no session and no spool. */
    SourceHold NONE = new SourceHold() {};

    /** Ends a call of the reading thread that no interrupt can. */
    default void abort() {}

    /** Follows the end of the reading thread. */
    default void release(PipelineState saved) {}

    /** That of a connection to a database. */
    record Live(Settings settings, SourceSession session, Spool spool) implements SourceHold {
        private static final Logger LOG = LoggerFactory.getLogger(PullStream.class);

        @Override
        public void abort() {
            session.abort();
        }

        @Override
        public void release(PipelineState saved) {
            spool.close();
            if (saved.isReleased()) {
                leaveSource(saved);
            }
        }

        /** After a finished snapshot, and no more, a slot that nobody reads would fill the source's disk. */
        private void leaveSource(PipelineState saved) {
            try (SourceSession last = settings.connector().connect(saved)) {
                last.drop();
            } catch (SQLException | TailraceException e) {
                LOG.warn(
                        "The source may still hold its log for pipeline {}. Run `cdc drop`. {}",
                        settings.name(),
                        Failures.headline(Failures.ofSource(e)));
            }
        }
    }
}
