package dev.tailrace.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    /** A store in memory that counts what is written, and can fail before or after any write. */
    private static final class Shelf implements Pieces<IOException> {
        final Map<String, String> pieces = new HashMap<>();
        String head;
        String lastTried;
        long written;
        int stepsToFailure = -1;
        Runnable afterHead = () -> {};
        Runnable beforeGet = () -> {};

        boolean save(Journal journal, PipelineState state) throws IOException {
            return journal.save(state, this, text -> {
                lastTried = text;
                step(() -> head = text, text);
                afterHead.run();
                return true;
            });
        }

        PipelineState read() throws IOException {
            return Journal.read("p", this, () -> Optional.ofNullable(head)).orElseThrow();
        }

        @Override
        public List<String> names() {
            return List.copyOf(pieces.keySet());
        }

        @Override
        public Optional<String> get(String name) {
            beforeGet.run();
            return Optional.ofNullable(pieces.get(name));
        }

        @Override
        public void put(String name, String text) throws IOException {
            step(() -> assertThat(pieces.put(name, text)).isNull(), text);
        }

        @Override
        public void delete(String name) throws IOException {
            step(() -> pieces.remove(name), "");
        }

        private void step(Runnable write, String text) throws IOException {
            failIfDue();
            write.run();
            written += text.length();
            failIfDue();
        }

        private void failIfDue() throws IOException {
            if (stepsToFailure-- == 0) {
                throw new IOException("failed");
            }
        }

        /** Another instance starts and saves. */
        void takeOver(PipelineState state) {
            afterHead = () -> {};
            beforeGet = () -> {};
            assertThatCode(() -> save(new Journal(), state)).doesNotThrowAnyException();
        }
    }

    private static TableId id(int number) {
        return new TableId("s", "t" + number);
    }

    private static PipelineState with(PipelineState state, int number, Snapshotted snapshot) {
        Column key = Column.of("id", ColumnType.of(ColumnType.Kind.BIGINT, "bigint"));
        TableSchema schema = TableSchema.of("postgresql", id(number), List.of(key), List.of("id"));
        TableState table = new TableState(schema, snapshot, Map.of("oid", "" + number));
        return state.withTables(TableMap.copyOf(state.tableStates()).with(id(number), table), state.requested());
    }

    private static PipelineState scanned(PipelineState state, int number, long rows) {
        ScanState scan =
                new ScanState(new OrderKey(Position.of(1, 1), number), "id", "" + rows, false, Set.of(), rows, 0);
        return state.withSnapshots(state.snapshots().withScan(id(number), scan));
    }

    private static PipelineState finished(PipelineState state, int number) {
        return with(state, number, Snapshotted.DONE)
                .withSnapshots(state.snapshots().withoutScan(id(number)));
    }

    private static PipelineState announced(int tables) {
        PipelineState state = PipelineState.unborn("p");
        for (int number = 0; number < tables; number++) {
            state = scanned(with(state, number, Snapshotted.PENDING), number, 0);
        }
        return state;
    }

    private static PipelineState at(PipelineState state, long position) {
        return state.withProgress("source", new ResumePoint(Position.of(1, position), Map.of()), null);
    }

    @Test
    void aBatchWritesLittleWhileTwoThousandTablesAreReadAndLessOnceTheyAreIdle() throws IOException {
        Shelf shelf = new Shelf();
        Journal journal = new Journal();
        PipelineState state = announced(2000);
        shelf.save(journal, state);
        int whole = state.format().length();
        assertThat(whole).isGreaterThan(500_000);
        shelf.written = 0;
        for (int number = 0; number < 1999; number++) {
            state = scanned(finished(state, number), number + 1, 5);
            shelf.save(journal, state);
        }
        assertThat(shelf.written / 1999).isLessThan(Journal.MOST_HEAD_CHARS);
        assertThat(shelf.read()).isEqualTo(state);
        assertThat(String.join("", shelf.pieces.values()).length()).isLessThan(2 * whole + 1000);

        List<String> pieces = shelf.names();
        state = at(state, 9);
        shelf.save(journal, state);
        assertThat(shelf.names()).isEqualTo(pieces);
        assertThat(shelf.head.length()).isLessThan(Journal.MOST_HEAD_CHARS + 1000);
        assertThat(Checkpoint.parse(shelf.read().format())).isEqualTo(state);
    }

    @Property(seed = "6", tries = 15)
    void aFailureAtAnyStepLeavesTheOldCheckpointOrTheNew(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Shelf shelf = new Shelf();
        Journal journal = new Journal();
        PipelineState state = announced(random.nextInt(100));
        shelf.save(journal, state);
        for (int batch = 0; batch < 30; batch++) {
            PipelineState before = shelf.read();
            for (int edits = random.nextInt(50); edits > 0; edits--) {
                int number = random.nextInt(100);
                state = switch (random.nextInt(6)) {
                    case 0 -> state.withoutTable(id(number));
                    case 1 -> finished(state, number);
                    case 2 -> state.withRequested(List.of(id(number)));
                    case 3 -> state.withTables(state.tableStates(), Set.of());
                    case 4 -> state.withSnapshots(state.snapshots().withPaused(random.nextBoolean()));
                    default -> scanned(with(state, number, Snapshotted.PENDING), number, batch);
                };
            }
            shelf.stepsToFailure = random.nextInt(20);
            try {
                shelf.save(journal, state);
                assertThat(shelf.read()).isEqualTo(state);
            } catch (IOException failed) {
                assertThat(shelf.read()).isIn(before, state);
                journal = random.nextBoolean() ? journal : new Journal();
            }
        }
        shelf.stepsToFailure = -1;
        shelf.save(new Journal(), announced(1));
        assertThat(shelf.pieces).isEmpty();
    }

    @Test
    void aPausedWriterAndAReaderBothSurviveATakeover() throws IOException {
        Shelf shelf = new Shelf();
        PipelineState state = announced(100);
        shelf.afterHead = () -> shelf.takeOver(at(state, 2));
        shelf.save(new Journal(), state);
        assertThat(shelf.read()).isEqualTo(at(state, 2));

        shelf.beforeGet = () -> shelf.takeOver(at(state, 3));
        assertThat(shelf.read()).isEqualTo(at(state, 3));

        List<String> pieces = shelf.names();
        assertThat(new Journal().save(state, shelf, refused -> false)).isFalse();
        assertThat(shelf.names()).isEqualTo(pieces);
    }

    @Test
    void aHeadThatArrivesAfterItsRetryStillHasItsPieces() throws IOException {
        Shelf shelf = new Shelf();
        Journal journal = new Journal();
        PipelineState state = announced(100);
        shelf.save(journal, state);
        shelf.stepsToFailure = 0;
        assertThatThrownBy(() -> shelf.save(journal, at(state, 2))).isInstanceOf(IOException.class);
        String delayed = shelf.lastTried;
        shelf.save(journal, at(state, 3));
        shelf.head = delayed;
        assertThat(shelf.read()).isEqualTo(at(state, 2));
    }

    @Test
    void theFileStoreGoesOnFromFormatOneAndNoticesADamagedOrMissingPiece(@TempDir Path folder) throws IOException {
        CheckpointStore store = CheckpointStore.file(folder);
        Path head = folder.resolve("p.checkpoint");
        try (InputStream released = getClass().getResourceAsStream("/format-1-wide.checkpoint");
                CheckpointStore.Lease lease = store.acquire("p")) {
            Files.copy(released, head);
            PipelineState state = at(PipelineState.from(store.read("p").orElseThrow()), 7);
            assertThat(state.tables()).hasSize(60);
            lease.save(state);
            assertThat(store.read("p")).contains(state);
            assertThat(Files.size(head)).isLessThan(1000);
            assertThatThrownBy(() -> Checkpoint.parse(Files.readString(head))).hasMessageContaining("only a part");

            Path piece =
                    folder.resolve("p." + new PieceFiles(folder, "p").names().get(0) + ".piece");
            String text = Files.readString(piece);
            Files.writeString(piece, text.substring(0, text.length() / 2));
            assertThatThrownBy(() -> store.read("p")).hasMessageContainingAll("damaged", "Fix:");
            Files.delete(piece);
            assertThatThrownBy(() -> store.read("p")).hasMessageContainingAll("is missing", "Fix:");
            Files.writeString(piece, text);
            lease.delete();
        }
        assertThat(folder).isEmptyDirectory();
    }
}
