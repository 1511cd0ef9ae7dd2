package dev.tailrace.jdbc;

import static dev.tailrace.jdbc.Runs.catchUp;
import static dev.tailrace.jdbc.Runs.pipeline;
import static dev.tailrace.jdbc.Runs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Pipeline;
import dev.tailrace.jdbc.JdbcSource.Capture;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.merge.TableMode;
import dev.tailrace.testkit.Eventually;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.WatchedSink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReloadTest {
    private static final String LIVE = "SELECT id, n FROM items WHERE NOT _cdc_deleted";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void readersSeeTheOldTableOrTheNewAndAFailureLeavesTheOld(Databases engine) {
        try (TestDatabase source = Databases.SQLITE.create(folder);
                TestDatabase target = engine.create(folder)) {
            source.execute("CREATE TABLE items (id integer PRIMARY KEY, n int)");
            source.execute("CREATE TABLE later (id integer PRIMARY KEY)");
            source.execute("INSERT INTO items VALUES (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (7, 0)");
            JdbcSource.Builder reload =
                    JdbcSource.builder(source.url(), Capture.RELOAD).tables("items");
            MergeSink.Builder options = MergeSink.builder(target.dataSource()).transactionLimit(2, 1 << 20);
            if (engine == Databases.POSTGRESQL || engine == Databases.H2) {
                options.mapSchema("main", "public");
            }
            Supplier<MergeSink> merge = options::build;
            catchUp(pipeline(reload.build(), folder).sink(merge.get()));
            List<String> old = rows(target, LIVE);
            assertThat(old).hasSize(7);

            Set<List<String>> seen = new HashSet<>();
            Runnable watched = () -> catchUp(pipeline(reload.build(), folder)
                    .batchSize(2)
                    .sink(new WatchedSink(merge.get(), batch -> seen.add(rows(target, LIVE)))));
            source.execute("DELETE FROM items WHERE id = 1");
            source.execute("UPDATE items SET n = CASE id WHEN 7 THEN 'unfit' ELSE 1 END");
            assertThatThrownBy(watched::run).hasMessageContaining("Column n");
            assertThat(rows(target, LIVE)).isEqualTo(old);

            source.execute("UPDATE items SET n = 1");
            reload.tables("later"); // its CREATE TABLE commits on MySQL and H2
            watched.run();
            assertThat(seen).containsExactlyInAnyOrder(old, rows(source, "SELECT * FROM items"));
        }
    }

    @Test
    void keepsEachColumnOfAKeyHoweverSqliteSpellsItAndStopsAtANullOne() {
        try (TestDatabase source = Databases.SQLITE.create(folder);
                TestDatabase target = Databases.SQLITE.create(folder)) {
            source.execute("CREATE TABLE items (id int, n int, PRIMARY KEY (ID DESC, n))");
            source.execute("INSERT INTO items VALUES (1, 0), (2, 0)");
            JdbcSource reload = JdbcSource.builder(source.url(), Capture.RELOAD)
                    .tables("items")
                    .build();
            Runnable sync = () -> catchUp(pipeline(reload, folder).sink(MergeSink.into(target.dataSource())));
            sync.run();
            assertThat(rows(target, LIVE)).containsExactly("1|0", "2|0");

            source.execute("INSERT INTO items VALUES (NULL, 0)");
            assertThatThrownBy(sync::run).hasMessageContaining("gave a row whose key is null");
        }
    }

    @Test
    void aRunningPipelineReloadsAndAHistoryGetsOnlyRealChanges() {
        try (TestDatabase source = Databases.H2.create(folder);
                TestDatabase target = Databases.H2.create(folder)) {
            source.execute("CREATE TABLE items (id int PRIMARY KEY, n int); INSERT INTO items VALUES (1, 0), (2, 0)");
            JdbcSource reload = JdbcSource.builder(source.url(), Capture.RELOAD)
                    .tables("items")
                    .interval(Duration.ofMillis(10))
                    .build();
            try (Pipeline unused = pipeline(reload, folder)
                    .sink(MergeSink.builder(target.dataSource())
                            .mode(TableMode.HISTORY)
                            .build())
                    .start()) {
                Eventually.assertRows(List.of("1|0", "2|0"), () -> rows(target, LIVE));
                source.execute("UPDATE items SET n = 1 WHERE id = 2");
                Eventually.assertRows(List.of("1|0", "2|1"), () -> rows(target, LIVE));
            }
            assertThat(rows(target, "SELECT id, n FROM items")).containsExactly("1|0", "2|0", "2|1");
        }
    }
}
