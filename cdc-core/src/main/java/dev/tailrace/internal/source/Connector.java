package dev.tailrace.internal.source;

import dev.tailrace.internal.checkpoint.PipelineState;
import java.sql.SQLException;

/** Opens sessions on one configured database. */
public interface Connector {
    /** Connects on behalf of a pipeline, and changes nothing. */
    SourceSession connect(PipelineState state) throws SQLException;

    /** Whether the source keeps no place in the log between connections, and takes no snapshot. */
    default boolean isEphemeral() {
        return false;
    }
}
