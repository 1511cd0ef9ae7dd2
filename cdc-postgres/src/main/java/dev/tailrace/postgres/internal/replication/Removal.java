package dev.tailrace.postgres.internal.replication;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.postgres.internal.connection.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Removes what one pipeline made on the server, and nothing else. */
public final class Removal {
    private final Connection control;
    private final Server server;
    private final PipelineState state;

    public Removal(Connection control, Server server, PipelineState state) {
        this.control = control;
        this.server = server;
        this.state = state;
    }

    public List<String> run(Slot slot, Publication publication, boolean ephemeral) throws SQLException {
        List<String> removed = new ArrayList<>();
        if (slot.isOwn() && slot.status().isPresent()) {
            slot.drop();
            removed.add("replication slot " + slot.name());
        }
        if (publication.isOwn()) {
            List<String> names = new ArrayList<>();
            if (ephemeral || !state.isBorn()) { // an ephemeral pipeline has no state
                names.addAll(publicationsLike(OwnNames.anySharedPattern(state.pipelineName())));
            }
            publication.read().ifPresent(found -> names.add(publication.name()));
            for (String name : names) {
                Sql.execute(control, "DROP PUBLICATION IF EXISTS " + SqlNames.quote(name));
                removed.add("publication " + name);
            }
        }
        if (removed.isEmpty() && !state.isBorn() && !ephemeral) {
            reportOrphans(slot);
        }
        slot.warnOfNamesakes(state.pipelineName());
        return removed;
    }

    /** Without the state, a slot of this name may as well be another pipeline's, so the user decides. */
    private void reportOrphans(Slot slot) throws SQLException {
        String pattern = OwnNames.anyOwnPattern(state.pipelineName());
        List<String> statements = new ArrayList<>();
        slot.namesakes(state.pipelineName())
                .forEach(name -> statements.add("SELECT pg_drop_replication_slot('" + name + "');"));
        publicationsLike(pattern).forEach(name -> statements.add("DROP PUBLICATION " + name + ";"));
        if (!statements.isEmpty()) {
            throw new TailraceException("There is no state of pipeline " + state.pipelineName() + ", but database "
                    + server.database() + " has a slot or publication that a pipeline of that name made. Nothing was"
                    + " dropped.\nFix: name the pipeline's --state or --target. If both are lost and no pipeline uses"
                    + " these, run:\n" + String.join("\n", statements));
        }
    }

    private List<String> publicationsLike(String pattern) throws SQLException {
        return Sql.list(
                control, "SELECT pubname FROM pg_publication WHERE pubname ~ ?", row -> row.getString(1), pattern);
    }
}
