package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.DOCS;
import static dev.tailrace.merge.Feed.TALLY;
import static dev.tailrace.merge.Feed.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Column;
import dev.tailrace.TableSchema;
import dev.tailrace.merge.Warehouse.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Opens dumps of targets with bookkeeping format 2, which hold {@link #stored()} in a table of each mode. */
class StoredTargetTest {
    private static final TableSchema HARD = likeDocs("hard", "id");
    private static final TableSchema HISTORY = likeDocs("history", "id");
    private static final TableSchema APPEND = likeDocs("journal", "id");
    private static final TableSchema NAMED_KEY = likeDocs("named");
    private static final TableSchema WIDEST = wide("widest", 180);
    private static final TableSchema WIDE = wide("wide", 150);
    private static final List<TableSchema> KEYED = List.of(DOCS, HARD, HISTORY, APPEND);
    private static final TableSchema[] TABLES = {DOCS, HARD, HISTORY, APPEND, NAMED_KEY, TALLY};

    private static TableSchema likeDocs(String name, String... key) {
        return Feed.table(name, List.of(key), DOCS.columns().toArray(Column[]::new));
    }

    private static MergeSink sink(DataSource target) {
        return MergeSink.builder(target)
                .mode("hard", TableMode.HARD_DELETE)
                .mode("history", TableMode.HISTORY)
                .mode("journal", TableMode.APPEND)
                .key("named", "id")
                .storeAsText("hard.rev")
                .clock(SinkFixture.at(70))
                .build();
    }

    private static Feed stored() {
        Feed feed = new Feed("format-2");
        KEYED.forEach(table -> feed.snapshot(table, row(1, 1, "a"), row(2, 1, "b"), row(3, 1, "c")));
        feed.snapshot(NAMED_KEY, row(1, 1, "a"), row(2, 1, "b"))
                .snapshot(TALLY, row("a", 1), row("a", 1), row("b", null));
        feed.transaction().delete(NAMED_KEY, 2, 1, "b").delete(TALLY, "b", null);
        KEYED.forEach(table -> feed.delete(table, 2).update(table, null, row(1, 2, "A")));
        return feed;
    }

    private static TableSchema wide(String name, int width) {
        return Feed.table(
                name,
                List.of("c0"),
                IntStream.range(0, width)
                        .mapToObj(n -> Column.of("c" + n, Feed.INT))
                        .toArray(Column[]::new));
    }

    /** Each wide table fills a piece of the checkpoint, and the last table is in its head. */
    private static Feed storedInPieces() {
        return new Feed("in-pieces").snapshot(WIDEST).snapshot(WIDE).snapshot(DOCS, row(1, 1, "a"));
    }

    @Test
    void aCheckpointInPiecesOpensWholeAndGoesOn() throws Exception {
        try (Warehouse warehouse = Warehouse.of(Engine.SQLITE)) {
            warehouse.execute(Files.readString(Path.of("src/test/resources/format-2/sqlite-in-pieces.sql")));
            String pieces = "SELECT pipeline_name FROM _cdc_pipelines WHERE pipeline_name <> 'shop'";
            List<String> storedPieces = warehouse.query(pieces);
            MergeSink sink = MergeSink.into(warehouse.dataSource());
            Feed feed = storedInPieces();
            try {
                assertThat(storedPieces).hasSize(2);
                assertThat(sink.loadCheckpoint("shop")).contains(feed.state());
                feed.start(sink, WIDEST, WIDE, DOCS);
                sink.write(feed.transaction().insert(DOCS, 2, 1, "b").take());
            } finally {
                sink.close();
            }

            assertThat(sink.readCheckpoint("shop")).contains(feed.state());
            assertThat(warehouse.rows(DOCS)).containsExactly("1|1|a", "2|1|b");
            assertThat(warehouse.query(pieces)).doesNotContainAnyElementsOf(storedPieces);
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "POSTGRESQL_WITHOUT_MERGE")
    void itWithstandsAReplayAndGoesOnWithoutASnapshot(Engine engine) throws Exception {
        try (Warehouse warehouse = Warehouse.of(engine)) {
            warehouse.execute(Files.readString(
                    Path.of("src/test/resources/format-2", engine.name().toLowerCase(Locale.ROOT) + ".sql")));
            MergeSink sink = sink(warehouse.dataSource());
            Feed feed = stored();
            try {
                assertThat(sink.loadCheckpoint("shop")).contains(feed.state());
                feed.start(sink, TABLES);
                feed.transaction()
                        .update(NAMED_KEY, row(1, 1, "a"), row(1, 2, "z"))
                        .delete(TALLY, "a", 1);
                KEYED.forEach(table -> feed.update(table, row(3), row(4, 2)));
                sink.write(feed.take());
            } finally {
                sink.close();
            }

            for (TableSchema table : List.of(DOCS, HARD, HISTORY)) {
                assertThat(warehouse.rows(table)).containsExactly("1|2|A", "4|2|c");
            }
            assertThat(warehouse.rows(NAMED_KEY)).containsExactly("1|2|z");
            assertThat(warehouse.rows(TALLY)).containsExactly("a|1");
            assertThat(warehouse.query("SELECT id FROM shop.docs ORDER BY id")).containsExactly("1", "2", "3", "4");
            assertThat(warehouse.query("SELECT id FROM shop.hard ORDER BY id")).containsExactly("1", "4");
            assertThat(warehouse.query("SELECT body FROM shop.history WHERE id = 1"))
                    .containsExactlyInAnyOrder("a", "A");
            assertThat(warehouse.query("SELECT _cdc_op FROM shop.journal WHERE id IS NOT NULL"))
                    .containsExactlyInAnyOrder("read", "read", "read", "delete", "update", "delete", "insert");
        }
    }
}
