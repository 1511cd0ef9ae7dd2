package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.TALLY;
import static dev.tailrace.merge.Feed.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Batch;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.merge.Warehouse.Engine;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows of an eighth of the heap, which is the most that a pipeline lets through by default. */
class LargeValueTest extends SinkFixture {
    private static final int HEAP_MIB = Integer.getInteger("tailrace.heap", 96);
    private static final TableSchema FILES = Feed.table(
            "files",
            List.of("id"),
            Column.of("id", Feed.INT),
            Column.of("body", Feed.TEXT),
            Column.of("scan", ColumnType.of(ColumnType.Kind.BYTES, "bytea")));

    /** Pieces are cut at odd places: inside pairs of surrogates, and between characters that need an escape. */
    @OnEachEngine
    void textAndBytesThatGoInPiecesArriveExactly(Engine engine) throws SQLException {
        String text = "a" + "\uD83E\uDD8A".repeat(200_000) + "\\\t'\n\u00e9".repeat(50_000);
        byte[] bytes = new byte[700_001];
        new Random(6).nextBytes(bytes);
        start(engine, FILES, TALLY);
        feed.snapshot(FILES, row(1, text, bytes), row(2, "short", null), row(3, null, new byte[0]))
                .snapshot(TALLY, row(text, 1));
        sink.write(feed.transaction().update(FILES, row(1), row(4)).take());
        List<Boolean> equal = Sql.list(
                warehouse.connection(),
                "SELECT body, scan FROM " + (engine == Engine.SQLITE ? "" : "shop.") + "files WHERE id = 4",
                row -> text.equals(row.getString(1)) && Arrays.equals(bytes, row.getBytes(2)));
        assertThat(equal).containsExactly(true);
        assertThat(select("SELECT body FROM shop.files WHERE id IN (2, 3)")).containsExactly("null", "short");
        // SHA-256 over each value's length and UTF-8 bytes, however those are cut.
        assertThat(select("SELECT _cdc_hash FROM shop.tally")).containsExactly("bcf41d2524459501e15736d9897cb819");
    }

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "POSTGRESQL", "MYSQL", "SQLITE"})
    void severalInARowFitTheHeapBesideThoseThatThePipelineHolds(Engine engine) throws Exception {
        warehouse = Warehouse.of(engine);
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xmx" + HEAP_MIB + "m",
                        "-XX:+UseG1GC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeap.class.getName(),
                        warehouse.url())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8)).contains("3 rows are whole");
    }

    static final class SmallHeap {
        private static final List<byte[]> IN_OTHER_BATCHES = new ArrayList<>();

        public static void main(String[] args) throws SQLException {
            int size = (int) RowLimit.byDefault().bytes();
            IN_OTHER_BATCHES.addAll(List.of(new byte[size], new byte[size]));
            try (Connection connection = DriverManager.getConnection(args[0])) {
                Connection shared = Warehouse.answering(Connection.class, connection, "close", null);
                String pipeline = UUID.randomUUID().toString();
                MergeSink sink = new Feed(pipeline).start(MergeSink.into(Warehouse.dataSource(() -> shared)), FILES);
                for (int id = 0; id < 3; id++) {
                    sink.write(insertion(pipeline, id, size));
                }
                sink.close();
                String query = "SELECT count(*) FROM " + (args[0].contains("sqlite") ? "" : "shop.") + "files WHERE "
                        + "coalesce(length(body), octet_length(scan)) >= " + size;
                System.out.println(Sql.one(connection, query, row -> row.getInt(1)) + " rows are whole");
            }
        }

        /** From a feed of its own, since a feed keeps its rows. One wide character doubles a string's size in the heap. */
        private static Batch insertion(String pipeline, int id, int size) {
            Feed feed = new Feed(pipeline).snapshot(FILES);
            IntStream.rangeClosed(0, id).forEach(earlier -> feed.transaction());
            String text = id == 0 ? null : (id == 1 ? "x" : "\u4e2d").concat("x".repeat(size - 1));
            return feed.insert(FILES, id, text, id == 0 ? new byte[size] : null).take();
        }
    }
}
