package dev.tailrace.internal.source;

import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NameRules;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Opens sessions on one configured database. */
public interface Connector {
    /** Connects on behalf of a pipeline, and changes nothing. */
    SourceSession connect(PipelineState state) throws SQLException;

    /** How the source's SQL writes names. */
    default NameRules names() {
        return NameRules.POSTGRESQL;
    }

    /** This source with more or fewer tables, named as in its builder. */
    default Connector reselect(List<String> added, List<String> removed) {
        throw new UnsupportedOperationException("The tables of this source are fixed.");
    }

    /** The URL that the source was built with, if it has one. */
    default Optional<JdbcUrl> url() {
        return Optional.empty();
    }

    /** Looks a table up on a connection of its own, from any thread. A table that is gone declares nothing. */
    default Declarations declarations(TableSchema schema) throws SQLException {
        return Declarations.NONE;
    }

    /** False if changes are found by queries. Such a source applies the row filters itself. */
    default boolean hasLog() {
        return true;
    }

    /** Whether the changes are another pipeline's, from an archive that ends. There is no snapshot, and no log to hold. */
    default boolean isReplay() {
        return false;
    }

    /** Whether the source keeps no place in the log between connections, and takes no snapshot. */
    default boolean isEphemeral() {
        return false;
    }
}
