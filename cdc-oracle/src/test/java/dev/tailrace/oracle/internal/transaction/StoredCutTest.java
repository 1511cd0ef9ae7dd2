package dev.tailrace.oracle.internal.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.internal.checkpoint.CheckpointFormat;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Opens a checkpoint from inside a transaction on two tables. Users have such files, so this one never changes. */
class StoredCutTest {
    private static final long COMMIT_SCN = 2_000_028;

    /** With another fingerprint, an upgrade would read them again. */
    @Test
    void theSameTablesGiveWhatWasStored() throws IOException {
        PipelineState state = stored();

        assertThat(state.resume().data())
                .containsEntry("cut", COMMIT_SCN + " " + new TableNumbers(state.tables()).fingerprint());
    }

    @Test
    void withOtherTablesThatTransactionHasItsOwnReadAgain() throws IOException {
        Redo redo = new Redo();
        redo.scn = COMMIT_SCN - 2;
        redo.insert("T", 1, 1, "a").commit();

        try (Reading reading = new Reading(stored().resume(), Long.MAX_VALUE, "T")) {
            assertThat(reading.read(redo).seen).containsExactly("stale T", "into T {ID=1, V=a}");
            assertThat(reading.buffer.resumePoint().data()).doesNotContainKey("cut");
        }
    }

    private static PipelineState stored() throws IOException {
        return CheckpointFormat.parse(
                Files.readString(Path.of("src/test/resources/stored/cut-transaction.checkpoint")));
    }
}
