package dev.tailrace.connect.internal.offset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.connect.MemoryOffsets;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableMap;
import dev.tailrace.internal.checkpoint.TableState;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HeadWriterTest {
    private static final Plan PLAN = new Plan("shop", "5b0c7c52-7d0e-4a53-9d55-0c6d1f0e8a11", 3, 17);

    @Property(tries = 6, seed = "11")
    void whateverPartOfAFlushACrashKeepsTheStoredStateIsWholeAndCoversWhatWasReleased(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryOffsets offsets = new MemoryOffsets();
        PipelineState released = PLAN.unborn(0);
        for (int run = 0; run < 5; run++) {
            StoredShare stored = StoredShare.read(offsets, PLAN, 0);
            assertThat(PipelineState.compareProgress(stored.state(), released)).isNotNegative();
            HeadWriter heads = new HeadWriter(PLAN, 0, stored, "");
            PipelineState state = stored.state();
            List<PipelineState> bySequence = new ArrayList<>();
            Map<Map<String, ?>, Map<String, ?>> unflushed = new HashMap<>();
            PLAN.entries().forEach(entry -> offsets.put(entry.partition(), entry.offset()));
            for (int steps = random.nextInt(25); steps > 0; steps--) {
                state = advanced(state, random.nextInt(4), 500, random);
                assertThat(heads.moveTo(state)).isTrue();
                bySequence.add(state);
                unflushed.put(heads.head().partition(), heads.head().offset());
                heads.takeChores().forEach(entry -> unflushed.put(entry.partition(), entry.offset()));
                List.copyOf(unflushed.keySet()).stream()
                        .filter(partition -> random.nextBoolean())
                        .forEach(partition -> offsets.put(partition, unflushed.remove(partition)));
                heads.confirm(offsets.offsets(heads.toReadBack()));
                if (heads.storedSequence() > 0) {
                    released = bySequence.get((int) heads.storedSequence() - 1);
                    assertThat(StoredShare.read(offsets, PLAN, 0).state()).isEqualTo(released);
                }
            }
        }
    }

    @Test
    void aHugeCheckpointIsStoredInPiecesOnceAndHeadsStaySmall() {
        MemoryOffsets offsets = new MemoryOffsets();
        PLAN.entries().forEach(entry -> offsets.put(entry.partition(), entry.offset()));
        Random random = new Random(1);
        PipelineState state = advanced(PLAN.unborn(0), 500, 1_000, random);
        for (int run = 0; run < 3; run++) {
            HeadWriter heads = new HeadWriter(PLAN, 0, StoredShare.read(offsets, PLAN, 0), "");
            assertThat(heads.moveTo(state)).isFalse();
            flush(heads, offsets);
            state = advanced(state, 0, 0, random);
            assertThat(heads.moveTo(state)).isTrue();
            assertThat(heads.head().offset().toString()).hasSizeLessThan(1_000);
            offsets.put(heads.head().partition(), heads.head().offset());
            flush(heads, offsets);
            flush(heads, offsets);
            assertThat(StoredShare.read(offsets, PLAN, 0).state()).isEqualTo(state);
        }
        assertThat(offsets.longest()).isLessThan(300_000);
        assertThat(offsets.all().keySet().stream().filter(key -> key.toString().contains("piece/")))
                .as("the pieces of one base")
                .hasSizeBetween(2, 4);
    }

    @Test
    void runsThatEndBeforeTheyUseTheirBasesLeaveNoneBehind() {
        MemoryOffsets offsets = new MemoryOffsets();
        PLAN.entries().forEach(entry -> offsets.put(entry.partition(), entry.offset()));
        PipelineState state = advanced(PLAN.unborn(0), 20, 500, new Random(1));
        HeadWriter heads = null;
        for (int run = 0; run < 6; run++) {
            heads = new HeadWriter(PLAN, 0, StoredShare.read(offsets, PLAN, 0), "");
            heads.moveTo(state);
            offsets.put(heads.head().partition(), heads.head().offset());
            flush(heads, offsets);
        }
        flush(heads, offsets);
        assertThat(offsets.all().keySet().stream().filter(key -> key.toString().contains("piece/")))
                .hasSize(1);
    }

    private static void flush(HeadWriter heads, MemoryOffsets offsets) {
        heads.takeChores().forEach(entry -> offsets.put(entry.partition(), entry.offset()));
        heads.confirm(offsets.offsets(heads.toReadBack()));
    }

    @Test
    void offsetsOfFormatOneOpen() throws IOException {
        MemoryOffsets offsets = fixture();
        Plan plan = Plan.read(offsets).orElseThrow();
        assertThat(plan).isEqualTo(PLAN);
        assertThat(plan.isMarkedIn(offsets)).isTrue();
        assertThat(List.of("a", "b", "c", "d", "e", "f", "g", "h"))
                .map(name -> plan.shareOf(new TableId("public", name)))
                .containsExactly(2, 0, 0, 0, 2, 1, 2, 1);
        StoredShare stored = StoredShare.read(offsets, plan, 0);
        assertThat(stored.resnapshot()).isEqualTo("monday");
        assertThat(stored.state().pipelineName()).isEqualTo("shop_0");
        assertThat(stored.state().pipelineId()).isEqualTo(plan.unborn(0).pipelineId());
        assertThat(stored.state().resume().position()).isEqualTo(Position.of(1, 2));
        assertThat(stored.state().tables()).hasSize(61);
        assertThat(OffsetEdit.removedPlans(offsets.all())).isEmpty();
    }

    @Test
    void aLaterFormatOrAMissingPieceIsAStop() throws IOException {
        MemoryOffsets offsets = fixture();
        offsets.all().keySet().stream()
                .filter(key -> key.toString().contains("piece/"))
                .forEach(key -> offsets.put(key, null));
        assertThatThrownBy(() -> StoredShare.read(offsets, PLAN, 0)).hasMessageContaining("piece of the checkpoint");
        offsets.put(Plan.PARTITION, Map.of("version", 2));
        assertThatThrownBy(() -> Plan.read(offsets)).hasMessageContaining("upgrade the plugin");
    }

    private static MemoryOffsets fixture() throws IOException {
        MemoryOffsets offsets = new MemoryOffsets();
        try (InputStream file = HeadWriterTest.class.getResourceAsStream("/stored/offsets-1.json")) {
            new ObjectMapper()
                    .readValue(file, new TypeReference<Map<String, List<Map<String, Map<String, Object>>>>>() {})
                    .get("offsets")
                    .forEach(entry -> offsets.put(entry.get("partition"), entry.get("offset")));
        }
        return offsets;
    }

    /** One step further in the log, with more tables, whose notes do not compress. */
    private static PipelineState advanced(PipelineState state, int newTables, int noteBytes, Random random) {
        TableMap<TableState> tables = TableMap.copyOf(state.tableStates());
        for (int n = 0; n < newTables; n++) {
            TableId id = new TableId("public", "t" + tables.size());
            byte[] note = new byte[noteBytes];
            random.nextBytes(note);
            List<Column> columns = List.of(Column.of("id", ColumnType.of(ColumnType.Kind.INTEGER, "integer")));
            tables = tables.with(
                    id,
                    new TableState(
                            TableSchema.of("postgresql", id, columns, List.of("id")),
                            TableState.Snapshotted.DONE,
                            Map.of("note", HexFormat.of().formatHex(note))));
        }
        long next = state.resume() == null ? 1 : state.resume().position().coordinate(0) + 1;
        return state.withTables(tables, Set.of())
                .withProgress("source", new ResumePoint(Position.of(1, next), Map.of()), null);
    }
}
