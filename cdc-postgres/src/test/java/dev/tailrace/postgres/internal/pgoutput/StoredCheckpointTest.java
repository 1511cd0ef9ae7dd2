package dev.tailrace.postgres.internal.pgoutput;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.internal.checkpoint.CheckpointFormat;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.postgres.internal.catalog.TableNotes;
import dev.tailrace.postgres.internal.replication.History;
import dev.tailrace.postgres.internal.status.PostgresStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Opens checkpoints that pipelines of this source have stored. Users have such files, so these never change. */
class StoredCheckpointTest {
    @Test
    void aResumePointInsideATransactionKeepsItsMeaning() throws IOException {
        ResumePoint point = stored("mid-snapshot").resume();

        assertThat(point.position()).isEqualTo(Position.of(1, 0x2AAEC00));
        assertThat(History.timelineOf(point)).isEqualTo(1);
        assertThat(History.wasOnStandby(point)).isFalse();
        assertThat(point.data()).containsEntry(PostgresStatus.PUBLICATION, "16560");
        assertThat(Landmark.of(point)).isEqualTo(new Landmark(0x2AAEF10, 3, 0x2AAED88));
        assertThat(Landmark.put(point, Landmark.of(point))).isEqualTo(point);
    }

    @Test
    void theNotesOfAPlainAndOfAPartitionedTableKeepTheirMeaning() throws IOException {
        Map<String, String> plain = tableOf(stored("mid-snapshot")).notes();
        Map<String, String> partitioned = tableOf(stored("partitioned")).notes();

        assertThat(TableNotes.oid(plain)).isEqualTo(16502);
        assertThat(TableNotes.leaves(plain)).isEqualTo(Map.of(16502L, new TableNotes.Leaf(16502, "+0")));
        assertThat(TableNotes.oid(partitioned)).isEqualTo(16469);
        assertThat(TableNotes.leaves(partitioned)).containsEntry(16483L, new TableNotes.Leaf(16483, "/777+0"));
        assertThat(TableNotes.leafOids(partitioned)).containsExactlyInAnyOrder(16475L, 16483L, 16493L);
    }

    private static PipelineState stored(String name) throws IOException {
        return CheckpointFormat.parse(Files.readString(Path.of("src/test/resources/stored", name + ".checkpoint")));
    }

    private static TableState tableOf(PipelineState state) {
        return state.tableStates().values().iterator().next();
    }
}
