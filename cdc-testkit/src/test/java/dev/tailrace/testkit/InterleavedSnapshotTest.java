package dev.tailrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.CheckpointStore;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Operation;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.Row;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import dev.tailrace.testkit.internal.expect.Line;
import dev.tailrace.testkit.internal.script.Script;
import dev.tailrace.testkit.internal.script.ShortRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Snapshots that are interrupted, and go on behind logged changes. */
class InterleavedSnapshotTest {
    private final ScriptedSource source = ScriptedSource.create();
    private final ScriptedTable first = table("first");
    private final ScriptedTable second = table("second");
    private final CheckpointStore store = CheckpointStore.inMemory();
    private final RecordingSink recorded = RecordingSink.create(Duration.ZERO);

    @TempDir
    Path folder;

    private ScriptedTable table(String name) {
        ScriptedTable table = source.table(name)
                .key("id", Kind.INTEGER)
                .column("note", Kind.TEXT)
                .create();
        for (int id = 1; id <= 6; id++) {
            table.insert(id, name + id);
        }
        return table;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void addUpToTheSourcesRowsAndPlayBackToTheSame(boolean readBefore) throws Exception {
        ((Script) source.connector()).readInChunks();
        if (readBefore) {
            ShortRun.caughtUp(pipeline().sink(recorded), ShortRun.PATIENCE).close();
            // The sink misses this, so only the sweep can remove the row.
            first.delete(6);
            ShortRun.caughtUp(pipeline().sink(batch -> {}), ShortRun.PATIENCE).close();
            pipeline().admin().resnapshot();
        }
        crashAfterReading(first, 3);
        source.transaction(
                () -> first.update(1, "changed").update(4, Row.ABSENT).delete(2).insert(0, "new"));
        first.replace(List.of(5), 2, Row.ABSENT);
        crashAfterReading(second, 2);
        first.insert(7, "after its sweep");
        ShortRun.caughtUp(pipeline().sink(recorded), ShortRun.PATIENCE).close();

        recorded.saveTo(folder.resolve("r.cdc"));
        assertThat(folder.resolve("r.cdc"))
                .content()
                .startsWith("tailrace-recording 2\n")
                .contains("\"reading\":[\"public.first\"]");
        RecordingSink played = RecordingSink.create(Duration.ZERO);
        Playback.of(folder.resolve("r.cdc")).deliverTo(played);
        for (RecordingSink sink : List.of(recorded, played)) {
            sink.awaitRows(first);
            sink.awaitRows(second);
        }
        assertThat(logged(played))
                .hasSize(7)
                .isEqualTo(logged(recorded).stream().distinct().toList());
    }

    @Test
    void aFormat2FilePlaysWhole() {
        RecordingSink played = RecordingSink.create(Duration.ZERO);
        Playback.ofResource("/format-2.cdc").deliverTo(played);

        first.update(1, "changed").delete(2).insert(0, "new").replace(List.of(5), 2, Row.ABSENT);
        first.insert(7, "after its sweep");
        played.awaitRows(first);
        played.awaitRows(second);
        assertThat(logged(played)).hasSize(7);
    }

    private static List<String> logged(RecordingSink sink) {
        return sink.changes().stream()
                .filter(change -> change.transactionId() != null)
                .map(change -> change.order() + " " + Line.ofChange(change).shown())
                .toList();
    }

    /** The sink has the row, and the checkpoint does not. */
    private void crashAfterReading(ScriptedTable table, int id) {
        Sink crashing = batch -> {
            recorded.write(batch);
            if (batch.rows().stream()
                    .anyMatch(row -> row.operation() == Operation.READ
                            && row.table().equals(table.schema().table())
                            && row.key().getInt(0) == id)) {
                throw new TailraceException("crash");
            }
        };
        assertThatThrownBy(() -> ShortRun.caughtUp(pipeline().sink(crashing), ShortRun.PATIENCE))
                .hasMessage("crash");
    }

    private PipelineBuilder pipeline() {
        return ShortRun.builder("p", source, store).batchSize(1).snapshotChunkRows(2);
    }
}
