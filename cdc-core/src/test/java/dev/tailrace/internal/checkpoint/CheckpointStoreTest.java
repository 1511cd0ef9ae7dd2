package dev.tailrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointStoreTest {
    private static final TableId TABLE = new TableId("Odd \"é\"", "t\n");
    private static final PipelineState STATE = new PipelineState(
            "p",
            "id-1",
            7,
            true,
            "a source",
            new ResumePoint(Position.of(2, 3, 4), Map.of("gtids", "a:1-5")),
            new OrderKey(Position.of(2, 3, 4), 9),
            Map.of(
                    TABLE,
                    new TableState(
                            TableSchema.of(
                                    "postgresql",
                                    TABLE,
                                    List.of(
                                            Column.of(
                                                    "id",
                                                    ColumnType.of(ColumnType.Kind.DECIMAL, "price")
                                                            .withDeclaration("numeric(3,-2)")
                                                            .withSize(3, -2)),
                                            Column.of(
                                                    "tags",
                                                    ColumnType.of(ColumnType.Kind.ARRAY, "text[]")
                                                            .withElement(ColumnType.of(ColumnType.Kind.TEXT, "text")))),
                                    List.of("id")),
                            TableState.Snapshotted.PENDING,
                            Map.of("oid", "5"))),
            Set.of(TABLE));

    @Test
    void aCheckpointOfFormatOneOpensWhole() throws IOException {
        try (InputStream stored = getClass().getResourceAsStream("/format-1.checkpoint")) {
            assertThat(Checkpoint.parse(new String(stored.readAllBytes(), UTF_8)))
                    .isEqualTo(STATE);
        }
    }

    @Test
    void survivesTheFileEvenIfAnEditorAddsABomAndCrlf(@TempDir Path folder) throws IOException {
        CheckpointStore store = CheckpointStore.file(folder.resolve("new/state"));
        assertThat(store.read("p")).isEmpty();
        assertThat(folder.resolve("new")).doesNotExist();
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            lease.save(STATE);
            assertThat(store.read("p")).contains(STATE);
            Files.writeString(
                    folder.resolve("new/state/p.checkpoint"),
                    "\uFEFF" + STATE.format().replace("\n", "\r\n"));
            assertThat(store.read("p")).contains(STATE);
            lease.delete();
        }
        assertThat(folder.resolve("new/state")).isEmptyDirectory();
    }

    @Property(seed = "3", tries = 500)
    void anyCutOrChangedCharacterIsNoticed(
            @ForAll @IntRange(max = 10_000) int where, @ForAll @IntRange(min = 1, max = 127) int flip) {
        String text = STATE.format().strip();
        int at = where % text.length();
        assertThatThrownBy(() -> Checkpoint.parse(text.substring(0, at))).isInstanceOf(TailraceException.class);
        assertThatThrownBy(() -> Checkpoint.parse(
                        text.substring(0, at) + (char) (text.charAt(at) ^ flip) + text.substring(at + 1)))
                .isInstanceOf(TailraceException.class);
    }

    @Test
    void namesALaterFormatAForeignFileAndAFolderThatIsAFile(@TempDir Path folder) throws IOException {
        CheckpointStore store = CheckpointStore.file(folder);
        Path file = Files.writeString(
                folder.resolve("p.checkpoint"), STATE.format().replace("checkpoint 1", "checkpoint 3"));
        assertThatThrownBy(() -> store.read("p"))
                .hasMessageContainingAll(file.toString(), "format version 3", "Upgrade");
        Files.writeString(folder.resolve("q.checkpoint"), STATE.format());
        assertThatThrownBy(() -> store.read("q")).hasMessageContaining("belongs to pipeline p");
        assertThatThrownBy(() -> CheckpointStore.file(file).acquire("p"))
                .hasMessageContaining("Cannot keep state in " + file);
    }

    @Test
    void aSaveThatFailsLeavesTheLastCheckpoint(@TempDir Path folder) throws IOException {
        CheckpointStore store = CheckpointStore.file(folder);
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            lease.save(STATE);
            Files.createDirectory(folder.resolve("p.draft"));
            assertThatThrownBy(() -> lease.save(STATE.withOwner(8, true))).isInstanceOf(RetryableException.class);
        }
        assertThat(store.read("p")).contains(STATE);
    }

    @Test
    void isLockedAgainstAnotherProcessEvenAfterATryFromThisOne(@TempDir Path folder) throws Exception {
        CheckpointStore.Lease lease = CheckpointStore.file(folder).acquire("p");
        assertThatThrownBy(() -> CheckpointStore.file(folder).acquire("p")).hasMessageContaining("already running");
        assertThat(acquireInAnotherProcess(folder)).contains("already running");
        lease.close();
        assertThat(acquireInAnotherProcess(folder)).contains("acquired");
    }

    private static String acquireInAnotherProcess(Path folder) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Acquire.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    static final class Acquire {
        public static void main(String[] args) {
            CheckpointStore.file(Path.of(args[0])).acquire("p").close();
            System.out.println("acquired");
        }
    }
}
