package dev.tailrace.testkit;

import static dev.tailrace.ColumnType.Kind.INTEGER;
import static dev.tailrace.ColumnType.Kind.TEXT;
import static dev.tailrace.Row.ABSENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.CheckpointStore;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Interval;
import dev.tailrace.Operation;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.SpecialValue;
import dev.tailrace.TailraceException;
import dev.tailrace.testkit.internal.script.ShortRun;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaybackTest {
    static final Path FORMAT_1 = Path.of("src/test/resources/format-1.cdc");

    @TempDir
    Path folder;

    /** All that a recording can hold. */
    private static RecordingSink recorded() {
        ScriptedSource source = ScriptedSource.create();
        ScriptedSource.TableBuilder builder = source.table("every_kind").key("id", INTEGER);
        for (Kind kind : List.of(
                Kind.BOOLEAN,
                Kind.SMALLINT,
                Kind.BIGINT,
                Kind.REAL,
                Kind.DOUBLE,
                Kind.DECIMAL,
                TEXT,
                Kind.BYTES,
                Kind.DATE,
                Kind.TIME,
                Kind.OFFSET_TIME,
                Kind.TIMESTAMP,
                Kind.INSTANT,
                Kind.INTERVAL,
                Kind.UUID,
                Kind.JSON,
                Kind.ARRAY,
                Kind.OTHER)) {
            builder.column(kind.name().toLowerCase(Locale.ROOT), kind);
        }
        builder.create()
                .insert(
                        1,
                        true,
                        Short.MIN_VALUE,
                        Long.MIN_VALUE,
                        Float.NaN,
                        -0.0,
                        new BigDecimal("1.0E+3"),
                        "é\n\"\ud800",
                        new byte[] {0, -1},
                        LocalDate.of(-43, 3, 15),
                        LocalTime.of(1, 2, 3, 4),
                        "12:00-05:30:15",
                        new SpecialValue("infinity"),
                        Instant.MIN,
                        new Interval(-1, 2, Long.MIN_VALUE),
                        new UUID(-1, 1),
                        "null",
                        List.of(Arrays.asList("a", null), List.of("", "NULL")),
                        "<(0,0),1>");
        ScriptedTable orders = source.table("shop.\"Odd Orders\"")
                .key("id", INTEGER)
                .column("note", TEXT)
                .create();
        ScriptedTable events = source.table("events").column("what", TEXT).create();
        orders.insert(1, "a").insert(2, null);
        source.logFromHere().transaction(() -> {
            orders.update(1, ABSENT)
                    .replace(List.of(1), 3, ABSENT)
                    .addColumn("n", INTEGER, 5)
                    .delete(2);
            events.insert("x").insert("x").replace(List.of("x"), "y");
        });
        events.truncate().insert("z");
        orders.insert(4, "d", 6);
        RecordingSink sink = RecordingSink.create();
        source.deliverTo(sink);
        return sink;
    }

    @Test
    void aFormat1FilePlaysTheChangesThatItWasMadeFromAndIsWrittenTheSame() throws IOException {
        RecordingSink original = recorded();
        RecordingSink played = play(Playback.ofResource("/format-1.cdc"));
        assertThat(played.changes()).isEqualTo(original.changes());
        played.saveTo(folder.resolve("new/again.cdc"));
        assertThat(folder.resolve("new/again.cdc")).hasSameTextualContentAs(FORMAT_1);
    }

    @Test
    void playbackGoesOnFromEveryCheckpointAndRepeatsAreNotSaved() throws IOException {
        Playback source = Playback.of(FORMAT_1);
        List<Batch> batches = new ArrayList<>();
        ShortRun.caughtUp(
                        ShortRun.builder("test", source, CheckpointStore.inMemory())
                                .batchSize(1)
                                .sink(batches::add),
                        ShortRun.PATIENCE)
                .close();
        assertThat(batches).hasSizeGreaterThan(20);
        for (int done = 1; done < batches.size(); done++) {
            RecordingSink resumed = RecordingSink.create();
            batches.subList(0, done + 1).forEach(resumed::write);
            CheckpointStore store = CheckpointStore.inMemory();
            try (CheckpointStore.Lease lease = store.acquire("test")) {
                lease.save(batches.get(done - 1).checkpoint());
            }
            ShortRun.caughtUp(
                            ShortRun.builder("test", Playback.of(FORMAT_1), store)
                                    .sink(resumed),
                            ShortRun.PATIENCE)
                    .close();
            resumed.saveTo(folder.resolve("resumed.cdc"));
            assertThat(Files.readAllLines(folder.resolve("resumed.cdc")))
                    .as("after batch %d", done)
                    .containsExactlyInAnyOrderElementsOf(Files.readAllLines(FORMAT_1));
        }
    }

    @Test
    void aSnapshotThatWasAskedForIsPlayedWhereItWasTaken() throws IOException {
        ScriptedSource source = ScriptedSource.create();
        ScriptedTable orders =
                source.table("orders").key("id", INTEGER).create().insert(1);
        RecordingSink sink = RecordingSink.create();
        PipelineBuilder pipeline =
                ShortRun.builder("test", source, CheckpointStore.inMemory()).sink(sink);
        ShortRun.caughtUp(pipeline, ShortRun.PATIENCE).close();
        orders.insert(2);
        pipeline.admin().resnapshot();
        ShortRun.caughtUp(pipeline, ShortRun.PATIENCE).close();
        sink.saveTo(folder.resolve("twice.cdc"));
        assertThat(sink.changes())
                .filteredOn(change -> change.operation() == Operation.SWEEP)
                .hasSize(2);
        assertThat(play(Playback.of(folder.resolve("twice.cdc"))).changes()).isEqualTo(sink.changes());
    }

    @Test
    void aFileThatWasSavedAgainByAnEditorPlaysTheSame() throws IOException {
        String text = Files.readString(FORMAT_1);
        List<Change> expected = play(Playback.of(FORMAT_1)).changes();
        for (byte[] variant : List.of(
                ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
                text.replace("\n", "\r").getBytes(UTF_8),
                ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE),
                text.getBytes(StandardCharsets.UTF_16),
                ("# orders\n\n" + text.replace("\n", " \t\n\n  ").strip()).getBytes(UTF_8),
                text.replace("\\u00E9", "é").replace("insert {", "INSERT{").getBytes(UTF_8))) {
            assertThat(play(Playback.of(Files.write(folder.resolve("saved.cdc"), variant)))
                            .changes())
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tailrace-recording 1 | tailrace-recording 3 | has format 3, and this release reads formats 1 to 2
            tailrace-recording 1 | id,note              | is not a recording
            (?m)^end$            | ``                   | is cut short
            (?s).*               | ``                   | is empty
            (?m)^end$            | end end              | text follows 'end'
            (?m)^commit$         | ``                   | the transaction above has no commit
            "note":"d"           | "nite":"d"           | has no column nite
            "id":4,              | ``                   | the key column id is missing
            "id":4               | "id":"4,0"           | in column id, the value is no INTEGER, which reads like 42
            "id":4               | "id":4,"id":5        | the JSON is not valid
            "1.0E\\+3"           | "1E+999999999"       | the value is no DECIMAL
            ,"note":null         | ``                   | a read must have every column
            "before"             | "befor"              | "befor" is none of
            "table":"public.events" | "table":"events"  | no table line above declares events
            -0000000000000028    | -0000000000000008    | its position is not far enough above
            """)
    void aDamagedFileIsRefusedWithTheCause(String pattern, String damage, String problem) throws IOException {
        Path file = Files.writeString(
                folder.resolve("bad.cdc"), Files.readString(FORMAT_1).replaceFirst(pattern, damage));
        assertThatThrownBy(() -> Playback.of(file))
                .isInstanceOf(TailraceException.class)
                .hasMessageContainingAll("bad.cdc", problem, "\nFix: ");
    }

    @Test
    void aFileInAnotherEncodingOrNoneIsRefused() throws IOException {
        String text = Files.readString(FORMAT_1).replace("\\u00E9", "é");
        long line = text.substring(0, text.indexOf('é')).lines().count();
        Path file = Files.writeString(folder.resolve("latin.cdc"), text, StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> Playback.of(file)).hasMessageContainingAll("Line " + line + " ", "is not UTF-8");
        assertThatThrownBy(() -> Playback.of(folder.resolve("none"))).hasMessageContaining("NoSuchFile");
        assertThatThrownBy(() -> Playback.ofResource("none")).hasMessageContaining("has no recording none");
    }

    @Test
    void rowsThatTheFileLacksAreNotMadeUp() throws IOException {
        String text = Files.readString(FORMAT_1);
        Path file =
                Files.writeString(folder.resolve("cut.cdc"), text.substring(0, text.lastIndexOf("snapshot {")) + "end");
        assertThatThrownBy(() -> play(Playback.of(file))).hasMessageContaining("the recording lacks values");
    }

    @Test
    void anUnfinishedStreamLeavesTheOldFileAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("kept.cdc"), "old");
        RecordingSink sink = RecordingSink.create();
        assertThatThrownBy(() -> sink.saveTo(file)).hasMessageContaining("Nothing has been recorded");
        List<Batch> batches = new ArrayList<>();
        ShortRun.caughtUp(
                        ShortRun.builder("test", Playback.of(FORMAT_1), CheckpointStore.inMemory())
                                .batchSize(1)
                                .sink(batches::add),
                        ShortRun.PATIENCE)
                .close();
        batches.subList(0, 2).forEach(sink::write);
        assertThatThrownBy(() -> sink.saveTo(file)).hasMessageContaining("is still to finish");
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).singleElement().satisfies(only -> assertThat(only).hasContent("old"));
        }
    }

    private static RecordingSink play(Playback playback) {
        RecordingSink sink = RecordingSink.create();
        playback.deliverTo(sink);
        return sink;
    }
}
