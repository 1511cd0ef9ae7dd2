package dev.tailrace.sqlserver.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.ResumePoint;
import dev.tailrace.internal.checkpoint.CheckpointFormat;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import dev.tailrace.sqlserver.internal.catalog.TableNotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Opens checkpoints that pipelines of this source have stored. Users have such files, so these never change. */
class StoredCheckpointTest {
    @Test
    void aBookmarkInsideATransactionAndOneBetweenTwoKeepTheirMeaning() throws IOException {
        ResumePoint inside = stored("cut-transaction").resume();
        ResumePoint between = stored("mid-snapshot").resume();

        assertThat(Bookmark.of(inside))
                .isEqualTo(new Bookmark(
                        1,
                        lsn("0x0000007F000000600001"),
                        LocalDateTime.parse("2026-12-31T14:32:31.920"),
                        "bc1d2f6bbe9ed48b"));
        assertThat(Bookmark.of(between))
                .isEqualTo(new Bookmark(
                        1, lsn("0x000000880000033000A1"), LocalDateTime.parse("2026-12-31T14:32:35.133"), null));
        assertThat(Bookmark.of(inside).point()).isEqualTo(inside);
    }

    @Test
    void aTablesNotesKeepTheirMeaning() throws IOException {
        TableNotes notes = TableNotes.of(tableOf(stored("cut-transaction")));

        assertThat(notes.objectId()).isEqualTo(901579732);
        assertThat(notes.instanceId()).isEqualTo(901580017);
        assertThat(notes.since()).isEqualTo(lsn("0x0000007F0000001000A1"));
        assertThat(notes.lastDdl()).isEqualTo(Lsn.ZERO);
        assertThat(notes.isReshaped()).isFalse();
        assertThat(List.of("id", "n")).map(notes::columnId).containsExactly(1, 2);
        assertThat(List.of("id", "n")).map(notes::forbidsNull).containsExactly(true, false);
        assertThat(notes.partitions().rows()).containsOnlyKeys(72116679974715392L);
    }

    @Test
    void soDoThoseOfATableWhoseColumnsHaveChanged() throws IOException {
        assertThat(TableNotes.of(tableOf(stored("reshaped"))).isReshaped()).isTrue();
    }

    private static Lsn lsn(String text) {
        return Lsn.parse(text).orElseThrow();
    }

    private static PipelineState stored(String name) throws IOException {
        return CheckpointFormat.parse(Files.readString(Path.of("src/test/resources/stored", name + ".checkpoint")));
    }

    private static TableState tableOf(PipelineState state) {
        return state.tableStates().values().iterator().next();
    }
}
