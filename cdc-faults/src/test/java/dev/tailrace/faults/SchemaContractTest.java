package dev.tailrace.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Column;
import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.Source;
import dev.tailrace.TableEvent;
import dev.tailrace.TailraceException;
import dev.tailrace.faults.rig.Await;
import dev.tailrace.faults.takeover.Keeper;
import dev.tailrace.faults.takeover.Keeper.Database;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.internal.conformance.WatchedSink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The schema policies, from a real source into a merge sink: each stop, and each way on from it. */
class SchemaContractTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final List<Keeper> SOURCES = List.of(Keeper.POSTGRESQL, Keeper.MYSQL, Keeper.MARIADB);

    @TempDir
    Path folder;

    private final CheckpointStore store = CheckpointStore.inMemory();
    private final List<TableEvent> events = new CopyOnWriteArrayList<>();
    private Keeper kind;
    private Database source;
    private Database target;
    private String tables = "people";
    private String[] excludedTables = {};
    private String[] excludedColumns = {};

    static List<Keeper> sources() {
        return SOURCES;
    }

    private void begin(Keeper on) throws InterruptedException {
        kind = on;
        source = on.create(folder);
        target = on.create(folder);
        source.execute("""
                CREATE TABLE people (id int PRIMARY KEY, name varchar(20) NOT NULL, age int);
                INSERT INTO people VALUES (1, 'one', 10), (2, 'two', 20);
                CREATE TABLE pets (id int PRIMARY KEY); INSERT INTO pets VALUES (1)
                """);
        sync(SchemaPolicy.FREEZE);
        events.clear();
        source.execute("UPDATE people SET name = 'before' WHERE id = 1");
    }

    private PipelineBuilder pipeline(String url, SchemaPolicy policy) {
        Source built = kind == Keeper.POSTGRESQL
                ? PostgresSource.builder(url)
                        .tables(tables)
                        .excludeTables(excludedTables)
                        .excludeColumns(excludedColumns)
                        .build()
                : MySqlSource.builder(url)
                        .tables(tables)
                        .excludeTables(excludedTables)
                        .excludeColumns(excludedColumns)
                        .build();
        return Pipeline.builder("p")
                .source(built)
                .checkpoints(store)
                .schemaChanges(policy)
                .backoff(Duration.ofMillis(20), Duration.ofMillis(200))
                .sink(new WatchedSink(MergeSink.into(target.dataSource()), this::noteEvents));
    }

    private void noteEvents(Batch batch) {
        batch.changes().stream()
                .filter(TableEvent.class::isInstance)
                .map(TableEvent.class::cast)
                .forEach(events::add);
    }

    private void sync(SchemaPolicy policy) throws InterruptedException {
        try (Pipeline pipeline = pipeline(source.url(), policy).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
        }
    }

    /** On every try, with what came before delivered and nothing of the new shape. */
    private void assertStops(SchemaPolicy policy, String... words) {
        for (int tries = 0; tries < 2; tries++) {
            assertThatThrownBy(() -> sync(policy))
                    .isExactlyInstanceOf(TailraceException.class)
                    .hasMessageContainingAll("people", "\nWas: ", "name ", "\nNow: ", "\nFix: ", "--exclude-table")
                    .hasMessageContainingAll(words);
            assertThat(live("people", "name")).containsExactly("before", "two");
        }
    }

    private List<String> live(String table, String value) {
        return target.column("SELECT " + value + " FROM " + table + " WHERE NOT _cdc_deleted ORDER BY id");
    }

    private void assertEqual(String table, String columns) {
        String row = "concat_ws('|', " + columns + ")";
        assertThat(live(table, row))
                .isNotEmpty()
                .isEqualTo(source.column("SELECT " + row + " FROM " + table + " ORDER BY id"));
    }

    private String retype(String column, String type) {
        return kind == Keeper.POSTGRESQL ? "ALTER " + column + " TYPE " + type : "MODIFY " + column + " " + type;
    }

    static Stream<Object[]> stepsThatNeedAGuess() {
        return Stream.of(Keeper.POSTGRESQL, Keeper.MYSQL)
                .flatMap(kind -> Stream.of(
                        new Object[] {kind, "DROP COLUMN age", "column age is dropped", "id, name"},
                        new Object[] {
                            kind, "RENAME COLUMN age TO years", "column age is dropped, renamed", "id, name, years"
                        },
                        new Object[] {
                            kind,
                            kind == Keeper.POSTGRESQL ? "ALTER age TYPE smallint" : "MODIFY age mediumint",
                            "column age went from int",
                            "id, name, age"
                        },
                        new Object[] {
                            kind,
                            (kind == Keeper.POSTGRESQL ? "DROP CONSTRAINT people_pkey" : "DROP PRIMARY KEY")
                                    + ", ADD PRIMARY KEY (id, name)",
                            "the key went from [id] to [id, name]",
                            "id, name, age"
                        }));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("stepsThatNeedAGuess")
    void theDefaultStopsBeforeTheNewShapeAndEvolveLosesNothing(Keeper on, String ddl, String words, String columns)
            throws Exception {
        begin(on);
        source.execute("ALTER TABLE people " + ddl);
        source.execute("INSERT INTO people (id, name) VALUES (3, 'after')");
        assertStops(SchemaPolicy.ADDITIVE, words, "--schema-changes evolve", "read again");
        sync(SchemaPolicy.EVOLVE);
        assertEqual("people", columns);
        assertThat(events)
                .filteredOn(event -> event.operation() == Operation.SCHEMA)
                .singleElement()
                .satisfies(event -> assertThat(event.previousSchema().columns())
                        .extracting(Column::name)
                        .containsExactly("id", "name", "age"));
    }

    @ParameterizedTest
    @MethodSource("sources")
    void aColumnThatIsDroppedAndAddedAgainIsAStopThoughTheShapeIsTheSame(Keeper on) throws Exception {
        begin(on);
        source.execute("ALTER TABLE people DROP COLUMN age; ALTER TABLE people ADD COLUMN age int DEFAULT 7");
        assertStops(SchemaPolicy.ADDITIVE, "column age is dropped");
        sync(SchemaPolicy.EVOLVE);
        assertThat(live("people", "age")).containsExactly("7", "7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | RENAME COLUMN age TO age_old; ALTER TABLE people ADD COLUMN age int
            MYSQL      | RENAME COLUMN age TO age_old, ADD COLUMN age int
            MYSQL      | DROP COLUMN age, ADD COLUMN age int
            """)
    void aColumnWhoseNameAnotherTakesIsAStop(Keeper on, String ddl) throws Exception {
        begin(on);
        source.execute("ALTER TABLE people " + ddl);
        source.execute("INSERT INTO people (id, name, age) VALUES (3, 'after', 30)");
        assertStops(SchemaPolicy.ADDITIVE, "column age is dropped or renamed");
        sync(SchemaPolicy.EVOLVE);
        assertEqual("people", "id, name, age");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | ALTER TABLE people RENAME COLUMN age TO years
            POSTGRESQL | ALTER TABLE people RENAME COLUMN age TO years; ALTER TABLE people ADD COLUMN age int
            MYSQL      | ALTER TABLE people RENAME COLUMN age TO years
            MYSQL      | CREATE TABLE people_new LIKE people; ALTER TABLE people_new RENAME COLUMN age TO years; INSERT INTO people_new SELECT * FROM people; RENAME TABLE people TO people_old, people_new TO people
            """)
    void anExcludedColumnIsNotLetThroughUnderANewName(Keeper on, String ddl) throws Exception {
        excludedColumns = new String[] {"people.age"};
        begin(on);
        try (Pipeline pipeline = pipeline(source.url(), SchemaPolicy.EVOLVE).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            source.execute("INSERT INTO people VALUES (3, 'backlog', 30); " + ddl
                    + "; UPDATE people SET name = 'after' WHERE id = 2");
            assertThatThrownBy(pipeline::await)
                    .hasMessageContainingAll("age is dropped or renamed", "exclude years as well");
        }
        excludedColumns = new String[] {"people.age", "people.years"};
        sync(SchemaPolicy.ADDITIVE);
        assertEqual("people", "id, name");
        assertThat(events).extracting(TableEvent::operation).doesNotContain(Operation.SCHEMA);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void anExclusionOutlivesItsColumnSoThatTheBacklogStaysWithoutIt(Keeper on) throws Exception {
        excludedColumns = new String[] {"people.age"};
        begin(on);
        source.execute("ALTER TABLE people DROP COLUMN age; INSERT INTO people VALUES (3, 'after')");
        sync(SchemaPolicy.FREEZE);
        assertEqual("people", "id, name");
        assertThat(events).extracting(TableEvent::operation).doesNotContain(Operation.SCHEMA);
    }

    @Test
    void replacingAnEnumBehindABacklogIsNoStop() throws Exception {
        begin(Keeper.POSTGRESQL);
        source.execute("CREATE TYPE mood AS ENUM ('calm'); ALTER TABLE people ADD mood mood DEFAULT 'calm'");
        sync(SchemaPolicy.ADDITIVE);
        source.execute("INSERT INTO people VALUES (3, 'backlog', 30)");
        source.execute("""
                ALTER TYPE mood RENAME TO old_mood; CREATE TYPE mood AS ENUM ('glad', 'calm');
                ALTER TABLE people ALTER mood DROP DEFAULT, ALTER mood TYPE mood USING 'glad'; DROP TYPE old_mood
                """);
        sync(SchemaPolicy.ADDITIVE);
        assertEqual("people", "id, name, mood");
        source.execute("ALTER TABLE people ALTER name TYPE mood USING 'calm'");
        assertThatThrownBy(() -> sync(SchemaPolicy.ADDITIVE)).hasMessageContaining("column name went from");
    }

    @ParameterizedTest
    @MethodSource("sources")
    void severalChangesWhileDownEndEqualWithEachShapeInOrder(Keeper on) throws Exception {
        begin(on);
        source.execute("BEGIN; INSERT INTO people VALUES (3, 'three', 30);"
                + " ALTER TABLE people ADD COLUMN city varchar(9) DEFAULT 'Oslo';"
                + " INSERT INTO people VALUES (4, 'four', 40, 'Rome'); COMMIT");
        source.execute(
                "ALTER TABLE people " + retype("age", "bigint") + (on == Keeper.POSTGRESQL ? " USING age * 2" : ""));
        source.execute("UPDATE people SET age = 5000000000 WHERE id = 2");
        source.execute("ALTER TABLE people ADD COLUMN tier int NOT NULL DEFAULT 3"); // and no row after it
        sync(SchemaPolicy.ADDITIVE);
        assertEqual("people", "id, name, age, city, tier");
        assertThat(events)
                .filteredOn(event -> event.operation() == Operation.SCHEMA)
                .extracting(event -> event.schema().columns().size() + " "
                        + event.schema().columns().get(2).type().kind())
                .containsExactly("4 INTEGER", "4 BIGINT", "5 BIGINT");
    }

    @ParameterizedTest
    @MethodSource("sources")
    void leavingAnAddedColumnOutGetsAFrozenPipelineOn(Keeper on) throws Exception {
        begin(on);
        source.execute(
                "ALTER TABLE people ADD COLUMN city varchar(9); INSERT INTO people VALUES (3, 'after', 30, 'Oslo')");
        assertStops(SchemaPolicy.FREEZE, "--schema-changes additive", "leave out city");
        excludedColumns = new String[] {"people.city"};
        sync(SchemaPolicy.FREEZE);
        assertEqual("people", "id, name, age");
        assertThat(events).extracting(TableEvent::operation).doesNotContain(Operation.SCHEMA);
    }

    @ParameterizedTest
    @MethodSource("sources")
    void aDroppedTableGivesItsLastChangesAndThenCanBeLeftOut(Keeper on) throws Exception {
        tables = "p*";
        begin(on);
        source.execute("DROP TABLE people; INSERT INTO pets VALUES (2)");
        assertStops(SchemaPolicy.ADDITIVE, "was dropped", "--schema-changes evolve");
        excludedTables = new String[] {"people"};
        sync(SchemaPolicy.ADDITIVE);
        assertEqual("pets", "id");
        assertThat(live("people", "name")).containsExactly("before", "two");
    }

    @ParameterizedTest
    @MethodSource("sources")
    void aRenamedTableLosesNothingOnceItHasItsNameBack(Keeper on) throws Exception {
        begin(on);
        source.execute("ALTER TABLE people RENAME TO folk; INSERT INTO folk VALUES (3, 'after', 30)");
        assertStops(SchemaPolicy.ADDITIVE, "renamed", "rename it back");
        source.execute("INSERT INTO folk VALUES (4, 'while stopped', 40); ALTER TABLE folk RENAME TO people");
        sync(SchemaPolicy.ADDITIVE);
        assertEqual("people", "id, name, age");
    }

    @ParameterizedTest
    @MethodSource("sources")
    void evolveFollowsARenameWithinThePatternWhileRunning(Keeper on) throws Exception {
        tables = "p*";
        begin(on);
        try (Pipeline pipeline = pipeline(source.url(), SchemaPolicy.EVOLVE).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            source.execute("ALTER TABLE people RENAME TO persons; INSERT INTO persons VALUES (3, 'after', 30)");
            Await.until(
                    "the new name is read",
                    () -> events.stream()
                            .anyMatch(event -> event.operation() == Operation.SWEEP
                                    && event.table().name().equals("persons")));
        }
        source.execute("INSERT INTO persons VALUES (4, 'later', 40)");
        sync(SchemaPolicy.FREEZE);
        assertEqual("persons", "id, name, age");
        assertThat(live("people", "name")).isEmpty();
        assertThat(events)
                .filteredOn(TableEvent::dropsTable)
                .extracting(event -> event.table().name())
                .containsExactly("people");
    }

    @Test
    void evolveStillStopsForATableThatWasAskedForByName() throws Exception {
        begin(Keeper.POSTGRESQL);
        source.execute("DROP TABLE people");
        assertStops(SchemaPolicy.EVOLVE, "was dropped");
        assertThatThrownBy(() -> sync(SchemaPolicy.EVOLVE)).hasMessageNotContaining("--schema-changes");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, true", "POSTGRESQL, false", "MYSQL, true", "MARIADB, false"})
    void aTableThatIsMadeAnewStopsUntilTheUserHasItReadAgain(Keeper on, boolean byPolicy) throws Exception {
        begin(on);
        source.execute(
                "DROP TABLE people; CREATE TABLE people (id int PRIMARY KEY, name varchar(20) NOT NULL, age int)");
        source.execute("INSERT INTO people VALUES (2, 'anew', 0)");
        assertStops(SchemaPolicy.ADDITIVE, "--schema-changes evolve", "cdc resnapshot");
        source.execute("INSERT INTO people VALUES (3, 'while stopped', 0)");
        assertStops(SchemaPolicy.ADDITIVE, "cdc resnapshot");
        if (!byPolicy) {
            pipeline(source.url(), SchemaPolicy.ADDITIVE).admin().resnapshot();
        }
        sync(byPolicy ? SchemaPolicy.EVOLVE : SchemaPolicy.ADDITIVE);
        assertEqual("people", "id, name, age");
    }

    @Test
    void aTableThatIsOnlyHiddenFromTheUserIsNeverSwept() throws Exception {
        tables = "p*";
        begin(Keeper.MYSQL);
        source.execute(
                "CREATE USER narrow; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO narrow; GRANT SELECT ON pets TO narrow");
        try (Pipeline pipeline = pipeline(source.url().replace("user=root", "user=narrow"), SchemaPolicy.EVOLVE)
                .start()) {
            assertThatThrownBy(() -> pipeline.awaitCaughtUp(PATIENCE)).hasMessageContaining("may no longer see it");
        }
        assertThat(live("people", "name")).containsExactly("before", "two");
    }
}
