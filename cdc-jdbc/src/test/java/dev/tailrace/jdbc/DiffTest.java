package dev.tailrace.jdbc;

import static dev.tailrace.jdbc.Runs.catchUp;
import static dev.tailrace.jdbc.Runs.pipeline;
import static dev.tailrace.jdbc.Runs.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineStatus;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TailraceException;
import dev.tailrace.jdbc.JdbcSource.Capture;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.testkit.Eventually;
import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiffTest {
    @TempDir
    Path folder;

    private final Mirror mirror = new Mirror();
    private TestDatabase source;

    @AfterEach
    void drop() {
        source.close();
    }

    private void create(Databases engine) {
        source = engine.create(folder);
        source.execute("CREATE TABLE items (id int PRIMARY KEY, body varchar(20))");
        source.execute("INSERT INTO items VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    }

    private JdbcSource.Builder diff() {
        return JdbcSource.builder(source.url(), Capture.DIFF).tables("items");
    }

    private PipelineBuilder mirrored(JdbcSource.Builder builder) {
        return pipeline(builder.build(), folder.resolve("state")).sink(mirror);
    }

    private List<String> look(JdbcSource.Builder builder) {
        catchUp(mirrored(builder));
        return mirror.news();
    }

    @ParameterizedTest
    @EnumSource
    void deliversOnlyWhatChanged(Databases engine) {
        create(engine);
        source.execute("CREATE TABLE events (what varchar(9))");
        source.execute("INSERT INTO events VALUES ('x'), ('x'), ('y')");
        JdbcSource.Builder both = diff().tables("events");
        assertThat(look(both)).hasSize(6).allMatch(change -> change.startsWith("read"));
        assertThat(look(both)).isEmpty();

        source.execute("UPDATE items SET body = 'B' WHERE id = 2");
        source.execute("UPDATE items SET id = 4 WHERE id = 3");
        source.execute("DELETE FROM events WHERE what = 'y'");
        source.execute("INSERT INTO events VALUES ('x')");
        assertThat(look(both)).containsExactly("delete y", "insert x", "delete 3", "update 2|B", "insert 4|c");
        assertThat(look(both)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void followsAnAddedColumnAndStopsAtADroppedOne(Databases engine) {
        create(engine);
        try (TestDatabase target = Databases.SQLITE.create(folder)) {
            Runnable sync = () -> catchUp(
                    pipeline(diff().build(), folder.resolve("state")).sink(MergeSink.into(target.dataSource())));
            sync.run();
            source.execute("ALTER TABLE items ADD COLUMN n int DEFAULT 7");
            sync.run();
            source.execute("DELETE FROM items WHERE id = 1");
            sync.run();
            assertThat(rows(target, "SELECT id, body, n FROM items WHERE NOT _cdc_deleted"))
                    .containsExactly("2|b|7", "3|c|7");

            source.execute("ALTER TABLE items DROP COLUMN body");
            assertThatThrownBy(sync::run).hasMessageContaining("column body is dropped");
        }
    }

    @Test
    void aRowThatGoesBackAfterACrashIsSentAgain() {
        create(Databases.H2);
        look(diff());
        source.execute(
                "UPDATE items SET body = 'new' WHERE id = 1; DELETE FROM items WHERE id = 2; INSERT INTO items VALUES (8, 'x'), (9, 'x')");
        mirror.dieAfter(3);
        assertThatThrownBy(() -> look(diff())).hasMessageContaining("dies");
        assertThat(mirror.news()).hasSize(3);

        source.execute(
                "UPDATE items SET body = 'a' WHERE id = 1; DELETE FROM items WHERE id > 3; INSERT INTO items VALUES (2, 'b')");
        assertThat(look(diff())).containsExactlyInAnyOrder("delete 8", "delete 9", "update 1|a", "update 2|b");
    }

    @Test
    void eachLostOrDamagedFileCostsOneNewRead() throws IOException {
        create(Databases.H2);
        look(diff());
        for (int file = 0; file < 2; file++) {
            for (int harm = 0; harm < 3; harm++) {
                assertThat(look(diff())).isEmpty();
                Path victim = Runs.hashFiles(folder.resolve("state")).get(file);
                byte[] bytes = Files.readAllBytes(victim);
                bytes[bytes.length / 2] ^= 1;
                Files.write(victim, harm == 0 ? bytes : Arrays.copyOf(bytes, 5));
                if (harm == 2) {
                    Files.delete(victim);
                }
                source.execute("UPDATE items SET id = id + 10 WHERE body = 'c'");
                assertThat(look(diff())).hasSize(3).allMatch(change -> change.startsWith("read"));
                assertThat(mirror.rows("items")).isEqualTo(rows(source, "SELECT * FROM items"));
            }
        }
    }

    @Test
    void hashesProveNothingOnceAnInstanceWithAnotherFolderHasRun() {
        create(Databases.H2);
        look(diff());
        source.execute("UPDATE items SET body = 'new'");
        mirror.dieAfter(3);
        assertThatThrownBy(() -> catchUp(mirrored(diff()).spoolFolder(folder.resolve("other"))))
                .hasMessageContaining("dies");
        assertThat(mirror.rows("items")).contains("1|new");

        source.execute("UPDATE items SET body = CHAR(96 + id)");
        look(diff());
        assertThat(mirror.rows("items")).containsExactly("1|a", "2|b", "3|c");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "H2"})
    void appliesFiltersMasksAndExclusions(Databases engine) throws IOException {
        create(engine);
        source.execute("CREATE TABLE people (id int PRIMARY KEY, region varchar(2), mail varchar(20), secret int)");
        source.execute("CREATE TABLE visits (mail varchar(20))");
        source.execute("INSERT INTO people VALUES (1, 'eu', 'ann@x', 1), (2, 'us', 'bob@x', 2), (3, 'eu', 'cy@x', 3)");
        source.execute("INSERT INTO visits VALUES ('ann@x'), ('bob@x')");
        JdbcSource.Builder people = JdbcSource.builder(source.url(), Capture.DIFF)
                .tables("people", "visits")
                .where("people", "region = 'eu'")
                .mask("*.mail")
                .excludeColumns("people.secret");
        assertThat(look(people)).containsExactly("read 1|eu|****", "read 3|eu|****", "read ****", "read ****");

        source.execute("UPDATE people SET secret = 0, region = CASE id WHEN 1 THEN 'us' ELSE 'eu' END");
        source.execute("DELETE FROM visits WHERE mail = 'bob@x'");
        assertThat(look(people)).containsExactly("delete 1", "insert 2|eu|****", "read ****");
        assertThat(mirror.rows("visits")).hasSize(1);
        for (Path file : Runs.hashFiles(folder.resolve("state"))) {
            assertThat(new String(Files.readAllBytes(file), UTF_8)).doesNotContain("ann@x");
        }
    }

    @Test
    void aRunningPipelineKeepsLookingAndTakesRequests() throws Exception {
        create(Databases.H2);
        JdbcSource pooled = JdbcSource.builder(source.dataSource(), Capture.DIFF)
                .tables("items")
                .interval(Duration.ofMillis(5))
                .build();
        PipelineBuilder builder = pipeline(pooled, folder.resolve("state")).sink(mirror);
        try (Pipeline pipeline = builder.start()) {
            for (int round = 0; round < 5; round++) {
                source.execute("UPDATE items SET id = id + 10");
                Eventually.assertRows(rows(source, "SELECT * FROM items"), () -> mirror.rows("items"));
            }
            mirror.news();
            pipeline.resnapshot("items");
            assertThat(pipeline.awaitCaughtUp(Duration.ofSeconds(30))).isTrue();
            assertThat(mirror.news()).hasSize(3);
            Eventually.assertRows(
                    List.of(2),
                    () -> List.of(Runs.hashFiles(folder.resolve("state")).size()));
        }
        PipelineStatus status = builder.admin().status();
        assertThat(status.sourceFacts()).containsEntry("capture", "diff");
        assertThat(status.lagAtMost()).isPresent();
        assertThat(builder.admin().drop()).anyMatch(removed -> removed.startsWith("the hashes"));
        assertThat(Runs.hashFiles(folder.resolve("state"))).isEmpty();
    }

    @Test
    void withSnapshotsOffOnlyLaterChangesArrive() {
        create(Databases.H2);
        catchUp(mirrored(diff()).snapshot(SnapshotMode.NEVER));
        source.execute("DELETE FROM items WHERE id = 2");
        catchUp(mirrored(diff()).snapshot(SnapshotMode.NEVER));
        assertThat(mirror.news()).containsExactly("delete 2");
    }

    @Test
    void withSnapshotsOffAFailedFirstStartGoesOnFromItsFirstLook() {
        create(Databases.H2);
        PipelineBuilder failing = mirrored(diff()).snapshot(SnapshotMode.NEVER).sink(batch -> {
            throw new TailraceException("Stopped by the test.");
        });
        assertThatThrownBy(() -> catchUp(failing)).hasMessage("Stopped by the test.");
        catchUp(mirrored(diff()).snapshot(SnapshotMode.NEVER));
        source.execute("DELETE FROM items WHERE id = 2");
        catchUp(mirrored(diff()).snapshot(SnapshotMode.NEVER));
        assertThat(mirror.news()).containsExactly("delete 2");
    }

    @Test
    void keysRiseAfterTheWholeStateIsLost() {
        create(Databases.H2);
        look(diff());
        look(diff());
        source.execute("DELETE FROM items WHERE id = 2");
        catchUp(pipeline(diff().build(), folder.resolve("new")).sink(mirror));
        assertThat(mirror.rows("items")).containsExactly("1|a", "3|c");
    }

    @ParameterizedTest
    @EnumSource
    void neverAdoptsTheTableThatItReads(Databases engine) {
        create(engine);
        Sink onto = MergeSink.builder(source.dataSource()).adopt("items").build();
        assertThatThrownBy(() -> catchUp(
                        pipeline(diff().build(), folder.resolve("state")).sink(onto)))
                .hasMessageContaining("is a captured table itself");
    }

    @Test
    void stopsAtWhatSqliteLetsIntoAColumn() {
        create(Databases.SQLITE);
        source.execute("INSERT INTO items VALUES (NULL, 'x')");
        assertThatThrownBy(() -> look(diff())).hasMessageContaining("key is null");
        source.execute("UPDATE items SET id = 'hunter2' WHERE id IS NULL");
        assertThatThrownBy(() -> look(diff())).hasMessageContaining("Column id").hasMessageNotContaining("hunter2");
    }

    @Test
    void stopsAtTextThatIsNotUtf8() {
        create(Databases.SQLITE);
        source.execute("UPDATE items SET body = char(65533) WHERE id = 1");
        assertThat(look(diff())).contains("read 1|\uFFFD");
        source.execute("UPDATE items SET body = CAST(x'61e962' AS text) WHERE id = 2");
        assertThatThrownBy(() -> look(diff())).hasMessageContaining("Column body");
    }

    @Test
    void aReadThatDuckDbEndsEarlyIsNoDelete() {
        source = Databases.DUCKDB.create(folder);
        source.execute("CREATE TABLE bound AS SELECT 500000 AS n");
        source.execute("CREATE VIEW items AS SELECT CASE WHEN i < n THEN i ELSE error('bad') END AS id"
                + " FROM range(200000) t(i), bound");
        JdbcSource.Builder last = diff().where("items", "id = 199999");
        assertThat(look(last)).containsExactly("read 199999");
        source.execute("UPDATE bound SET n = 199999");
        assertThatThrownBy(() -> look(last)).hasMessageContaining("DuckDB failed");
        assertThat(mirror.rows("items")).containsExactly("199999");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:sqlite:%s",
                "jdbc:duckdb:%s",
                "jdbc:h2:%s;USER=sa;PASSWORD=hunter2",
                "jdbc:nothing:%s;password=hunter2"
            })
    void aMistypedUrlCreatesNothingAndShowsNoPassword(String url) {
        source = Databases.SQLITE.create(folder);
        JdbcSource absent = JdbcSource.builder(url.formatted(folder.resolve("absent")), Capture.DIFF)
                .tables("items")
                .build();
        assertThatThrownBy(() -> Pipeline.builder("shop").source(absent).admin().check())
                .hasMessageContaining("Fix:")
                .hasMessageNotContaining("hunter2");
        assertThat(absent.toString()).doesNotContain("hunter2");
        assertThat(folder).isEmptyDirectory();
    }
}
