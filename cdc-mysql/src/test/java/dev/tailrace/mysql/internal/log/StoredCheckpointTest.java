package dev.tailrace.mysql.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.CheckpointFormat;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.charset.Collation;
import dev.tailrace.mysql.internal.table.ColumnDefinition;
import dev.tailrace.mysql.internal.table.DefinitionFormat;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens checkpoints that pipelines of this source have stored. Users have such files, so these never change. */
class StoredCheckpointTest {
    private static final TableSelection ALL_COLUMNS = new TableSelection(List.of(), List.of(), List.of());
    private static final TableId COPY = new TableId("test_1", "_orders_new");

    @Test
    void aMySqlBookmarkKeepsItsMeaning() throws IOException {
        Bookmark mark = Bookmark.of(stored("mysql").resume());

        assertThat(mark.instance).isEqualTo("cb6ae089-04f8-11f2-8e7e-02fc00000001");
        assertThat(mark.at).isEqualTo(new Coordinates("binlog.000001", 1035));
        assertThat(mark.fileBegun).isEqualTo(1798707728);
        assertThat(mark.gtids).hasToString(mark.instance + ":1-3");
        assertThat(mark.anonymous).isFalse();
        assertThat(mark.witness()).isEqualTo("638 6b0125fd");
        assertThat(mark.prepared).isEqualTo(Map.of("x'6f6c64',x'',1", new Coordinates("binlog.000001", 638)));
    }

    @Test
    void soDoesOneWithoutGtidsAndOneOfMariaDb() throws IOException {
        Bookmark anonymous = Bookmark.of(stored("mysql-without-gtids").resume());
        Bookmark maria = Bookmark.of(stored("mariadb").resume());

        assertThat(anonymous.anonymous).isTrue();
        assertThat(anonymous.at).isEqualTo(new Coordinates("binlog.000002", 158));
        assertThat(maria.gtids).hasToString("0-1-12");
        assertThat(maria.at).isEqualTo(new Coordinates("binlog.000002", 339));
    }

    @Test
    void oneAfterAFailoverKnowsHowFarTheNewServersLogRepeats() throws IOException {
        Bookmark mark = Bookmark.of(stored("mysql-failed-over").resume());

        assertThat(mark.epoch).isEqualTo(2);
        assertThat(mark.instance).isEqualTo("dda2d283-0513-11f2-870f-02fc00000001");
        assertThat(mark.gtids).hasToString("e15c9136-0513-11f2-ade3-02fc00000001:1-9");
        assertThat(mark.at).isEqualTo(new Coordinates("binlog.000002", 2400));
        assertThat(mark.repeatsUntil).isEqualTo(new Coordinates("binlog.000002", 2972));
        assertThat(Definitions.standInsAt(mark)).containsOnlyKeys(COPY);
        assertThat(StatementWrites.proofsAt(mark)).isEmpty();
    }

    @Test
    void theMemosOfStandInsAndOfAWriteInStatementFormatKeepTheirMeaning() throws IOException {
        Bookmark mark = Bookmark.of(stored("mysql-memos").resume());
        Map<TableId, TableDefinition> standIns = Definitions.standInsAt(mark);
        TableSchema copy = standIns.get(COPY).schema("mysql", COPY, ALL_COLUMNS);

        assertThat(standIns.keySet()).containsExactly(COPY, new TableId("test_1", "gone_away"));
        assertThat(copy.key()).containsExactly("id");
        assertThat(copy.columns())
                .map(column -> column.name() + " " + column.type().name())
                .containsExactly("id int", "n int", "price decimal(8,2) unsigned zerofill", "size enum", "twice int");
        assertThat(standIns.get(COPY).columns().get(3).type().labels()).containsExactly("s", "m");
        assertThat(standIns.get(COPY).columns())
                .map(ColumnDefinition::computed)
                .containsExactly(false, false, false, false, true);
        assertThat(StatementWrites.proofsAt(mark))
                .contains(new StatementWrites.Proofs(
                        new Coordinates("binlog.000001", 2372), List.of(new TableId("test_1", "audit"))));
    }

    @Test
    void soDoTheNotesOfATableThatWasRenamedAway() throws IOException {
        Map<String, String> notes = stored("mysql-memos")
                .tableStates()
                .get(new TableId("test_1", "drafts"))
                .notes();

        assertThat(DefinitionFormat.fromNotes(notes)).isNull();
        assertThat(DefinitionFormat.isGone(notes)).isTrue();
        assertThat(DefinitionFormat.whyUnknown(notes)).isEqualTo("it was renamed to test_1.gone_away");
        assertThat(DefinitionFormat.databaseCollation(notes))
                .isEqualTo(new Collation("utf8mb4_0900_ai_ci", "utf8mb4", 4));
    }

    /** Any difference would count as a schema change, or lose a part of the resume point. */
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mysql-without-gtids", "mariadb", "mysql-failed-over"})
    void allOfItIsReadAndGivesTheSameShape(String name) throws IOException {
        PipelineState state = stored(name);
        TableState table = tableOf(state);
        TableDefinition definition = DefinitionFormat.fromNotes(table.notes());

        assertThat(Bookmark.of(state.resume()).toResumePoint()).isEqualTo(state.resume());
        assertThat(DefinitionFormat.notes(definition)).isEqualTo(table.notes());
        assertThat(definition.schema(table.schema().engine(), table.schema().table(), ALL_COLUMNS))
                .isEqualTo(table.schema());
    }

    private static PipelineState stored(String name) throws IOException {
        return CheckpointFormat.parse(Files.readString(Path.of("src/test/resources/stored", name + ".checkpoint")));
    }

    private static TableState tableOf(PipelineState state) {
        return state.tableStates().values().iterator().next();
    }
}
