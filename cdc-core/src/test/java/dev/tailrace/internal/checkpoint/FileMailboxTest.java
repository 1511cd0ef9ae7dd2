package dev.tailrace.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.CheckpointStore;
import dev.tailrace.TableId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileMailboxTest {
    private static final Request AGAIN =
            new Request("a-1", Request.Kind.RESNAPSHOT, Set.of(new TableId("Odd \"é\"", "t\n")));

    @Test
    void keepsEachPipelinesRequestsInOrderUntilTheyAreRemovedOrDropped(@TempDir Path folder) {
        FileCheckpointStore store = new FileCheckpointStore(folder.resolve("state"));
        assertThat(store.requests("p")).isEmpty();
        List<Request> posted = IntStream.range(0, 12)
                .mapToObj(i -> Request.of(
                        i % 2 == 0 ? Request.Kind.PAUSE_SNAPSHOTS : Request.Kind.RESUME_SNAPSHOTS, List.of()))
                .toList();
        posted.forEach(request -> store.post("p", request));
        store.post("p.1", AGAIN);
        assertThat(new FileCheckpointStore(folder.resolve("state")).requests("p"))
                .isEqualTo(posted);
        store.remove("p", posted.get(0));
        store.remove("p", posted.get(0));
        assertThat(store.requests("p")).isEqualTo(posted.subList(1, 12));
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            lease.delete();
        }
        assertThat(folder.resolve("state").toFile().list()).containsExactly("p.1.1.a-1.request");
        assertThat(store.requests("p.1")).containsExactly(AGAIN);
    }

    @Test
    void readsFormatOneAndPassesOverWhatItCannotUse(@TempDir Path folder) throws IOException {
        String text = """
                tailrace-request 1 ea1e83ac
                {"pipeline":"p","id":"a-1","kind":"RESNAPSHOT","tables":[{"schema":"Odd \\"\\u00E9\\"","table":"t\\n"}]}
                """;
        Files.writeString(folder.resolve("p.1.torn.request"), text.substring(0, 60));
        Files.writeString(folder.resolve("p.2.a-1.request"), text.replace("request 1", "request 2"));
        Files.writeString(folder.resolve("p.3.copied.request"), text);
        Files.writeString(folder.resolve("p.4.a-1.request-draft"), text);
        Files.write(folder.resolve("p.5.binary.request"), new byte[] {-1, 0, -2});
        Files.createDirectory(folder.resolve("p.6.folder.request"));
        Files.writeString(folder.resolve("q.1.a-1.request"), text);
        Files.writeString(folder.resolve("p.7.a-1.request"), "\uFEFF" + text.replace("\n", "\r\n"));
        FileCheckpointStore store = new FileCheckpointStore(folder);
        assertThat(store.requests("p")).containsExactly(AGAIN);
        assertThat(store.requests("q")).isEmpty();
    }

    @Property(seed = "3", tries = 300)
    void anyCutOrChangedCharacterIsNoticed(
            @ForAll @IntRange(max = 10_000) int where, @ForAll @IntRange(min = 1, max = 127) int flip) {
        String text = RequestFormat.format("p", AGAIN).strip();
        int at = where % text.length();
        String changed = text.substring(0, at) + (char) (text.charAt(at) ^ flip) + text.substring(at + 1);
        for (String damaged : List.of(text.substring(0, at), changed)) {
            assertThatThrownBy(() -> RequestFormat.parse("p", AGAIN.id(), damaged))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void askingWhetherItIsLeasedNeverTurnsAnOwnerAway(@TempDir Path folder) {
        FileCheckpointStore store = new FileCheckpointStore(folder);
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> asker = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                store.isLeased("p");
                LockSupport.parkNanos(1_000);
            }
        });
        try {
            for (int i = 0; i < 30; i++) {
                store.acquire("p").close();
            }
        } finally {
            done.set(true);
            asker.join();
        }
        assertThat(store.isLeased("p")).isFalse();
        try (CheckpointStore.Lease unused = store.acquire("p")) {
            assertThat(store.isLeased("p")).isTrue();
        }
    }
}
