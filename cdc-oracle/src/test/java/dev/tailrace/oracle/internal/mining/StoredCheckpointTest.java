package dev.tailrace.oracle.internal.mining;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.ResumePoint;
import dev.tailrace.internal.checkpoint.CheckpointFormat;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.oracle.internal.catalog.CatalogTable;
import dev.tailrace.oracle.internal.transaction.Coordinates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Opens checkpoints that pipelines of this source have stored. Users have such files, so these never change. */
class StoredCheckpointTest {
    @Test
    void aResumePointOverUnprovenRedoKeepsItsMeaning() throws IOException {
        ResumePoint point = stored("unproven").resume();
        Unproven stretch = new Unproven(point, 0);

        assertThat(Coordinates.scnBelow(point.position())).isEqualTo(2_000_021);
        assertThat(Coordinates.restartScn(point)).isEqualTo(2_000_018);
        assertThat(stretch.lowerBound(Long.MAX_VALUE)).isEqualTo(2_000_018);
        assertThat(stretch.addTo(Coordinates.resumePoint(point.position(), 2_000_021))
                        .data())
                .containsEntry("unproven", point.data().get("unproven"));
    }

    @Test
    void aTablesNotesKeepTheirMeaningAndGiveTheSameShape() throws IOException {
        PipelineState state = stored("mid-snapshot");
        TableState table = tableOf(state);
        CatalogTable known = CatalogTable.of(table);
        ResumePoint atJoining = Coordinates.resumePoint(Coordinates.after(1, 2_000_466), 2_000_466);

        assertThat(known.object()).isEqualTo(72001);
        assertThat(known.layout().numberAt("N", 2_000_465)).isEqualTo(2);
        assertThat(known.schema(new TableSelection(List.of(), List.of(), List.of())))
                .isEqualTo(table.schema());
        assertThat(JoiningNotes.add(known.notes(), 2_000_466, 2_000_460)).isEqualTo(table.notes());
        assertThat(Coordinates.restartScn(JoiningNotes.apply(atJoining, List.of(table))))
                .isEqualTo(2_000_460);
        assertThat(Coordinates.restartScn(JoiningNotes.apply(state.resume(), List.of(table))))
                .isEqualTo(2_000_522);
    }

    private static PipelineState stored(String name) throws IOException {
        return CheckpointFormat.parse(Files.readString(Path.of("src/test/resources/stored", name + ".checkpoint")));
    }

    private static TableState tableOf(PipelineState state) {
        return state.tableStates().values().iterator().next();
    }
}
