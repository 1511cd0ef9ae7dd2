package dev.tailrace.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Change;
import dev.tailrace.RowChange;
import dev.tailrace.jdbc.JdbcSource.Capture;
import dev.tailrace.testkit.RecordingSink;
import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Goes on from state folders whose pipelines last saw the rows that are made here. Users have such folders, so these never
 * change. Hashes that were misread would show as reads, or as changes to rows that have none.
 */
class StoredHashesTest {
    private static final String URL = "jdbc:h2:mem:stored;DATABASE_TO_LOWER=TRUE;DB_CLOSE_DELAY=-1";

    /** When they were stored, so that no poll is due to compare all rows. */
    private static final Clock THEN = Clock.fixed(Instant.parse("2026-01-02T03:04:05Z"), ZoneOffset.UTC);

    @TempDir
    Path folder;

    private final TestDatabase source = TestDatabase.of("stored", URL, () -> {});

    @BeforeEach
    void fill() {
        source.execute("""
                CREATE TABLE items (id int PRIMARY KEY, rev bigint, body varchar(20), price decimal(9, 2), made timestamp);
                INSERT INTO items SELECT "X", "X" * 5000, 'a', 1.50, TIMESTAMP '2026-01-01 10:00:00.5' FROM SYSTEM_RANGE(1, 40);
                CREATE TABLE events (what varchar(9));
                INSERT INTO events VALUES ('x'), ('x'), ('y')""");
    }

    @AfterEach
    void drop() {
        source.execute("DROP ALL OBJECTS");
    }

    @Test
    void aDiffDeliversOnlyWhatChangedSince() throws IOException {
        source.execute("""
                UPDATE items SET body = 'b' WHERE id = 2;
                DELETE FROM items WHERE id = 3;
                DELETE FROM events WHERE what = 'y';
                INSERT INTO events VALUES ('x')""");

        assertThat(look(diff(), copyOf("diff")))
                .containsExactly("delete y", "insert x", "delete 3", "update 2|10000|b|1.50|2026-01-01T10:00:00.5");
    }

    @Test
    void aPollGoesOnFromItsWatermark() throws IOException {
        source.execute("""
                UPDATE items SET body = 'below the watermark' WHERE id = 1;
                UPDATE items SET body = 'b', rev = 200001 WHERE id = 2""");

        assertThat(look(poll(), copyOf("poll"))).containsExactly("update 2|200001|b|1.50|2026-01-01T10:00:00.5");
    }

    private static JdbcSource diff() {
        return JdbcSource.builder(URL, Capture.DIFF).tables("items", "events").build();
    }

    private static JdbcSource poll() {
        return JdbcSource.builder(URL, Capture.POLL)
                .tables("items")
                .cursor("rev")
                .build();
    }

    private static List<String> look(JdbcSource source, Path state) {
        RecordingSink sink = RecordingSink.create();
        Runs.catchUp(Runs.pipeline(Runs.withClock(source, THEN), state).sink(sink));
        return sink.changes().stream().map(StoredHashesTest::text).toList();
    }

    private static String text(Change change) {
        String operation = change.operation().name().toLowerCase(Locale.ROOT);
        if (!(change instanceof RowChange changed)) {
            return operation;
        }
        return operation + " " + Mirror.text(changed.after() == null ? changed.before() : changed.after());
    }

    private Path copyOf(String name) throws IOException {
        Path stored = Path.of("src/test/resources/stored", name);
        Path copy = folder.resolve(name);
        try (Stream<Path> paths = Files.walk(stored)) {
            for (Path path : paths.toList()) {
                Files.copy(path, copy.resolve(stored.relativize(path)));
            }
        }
        return copy;
    }
}
