package dev.tailrace.internal.replay;

import dev.tailrace.Change;
import dev.tailrace.OrderKey;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.spool.SpoolSpace;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A source that holds another pipeline's changes, and gives them with their own order keys. */
public interface Archive extends Connector {
    /** Throws if the archive cannot give what was asked of it. */
    Reading open(SpoolSpace space);

    @Override
    default boolean isReplay() {
        return true;
    }

    @Override
    default SourceSession connect(PipelineState state) {
        throw new TailraceException(
                "A replay has no database to check or change.\nFix: use the pipeline's real source.");
    }

    /** One pass over the chosen tables, in the order in which their changes were delivered. */
    interface Reading extends AutoCloseable {
        /** The checkpoint of the pipeline that wrote the archive, at its end. */
        PipelineState checkpoint();

        /** The chosen tables, in the last shapes that this reading gives them. */
        List<TableSchema> tables();

        /** False if the reading stops at a time or position before the archive's end. */
        boolean reachesEnd();

        /**
         * Checks that all that is needed is there. Called once, before {@link #next}.
         *
         * @param had tells of a table and a key that the sink needs none of its rows up to there
         */
        void begin(BiPredicate<TableId, OrderKey> had);

        /** Null at the end. Changes may be repeats, and none is marked as the end of its transaction. */
        @Nullable
        Change next();

        /** The size of the last change's values. */
        int lastBytes();

        @Override
        void close();
    }
}
