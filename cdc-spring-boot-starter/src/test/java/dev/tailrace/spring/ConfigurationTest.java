package dev.tailrace.spring;

import static dev.tailrace.ColumnType.Kind.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Change;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Credentials;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.SourceBuilder;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.spring.internal.TailraceAutoConfiguration;
import dev.tailrace.spring.internal.config.Configuration;
import dev.tailrace.spring.internal.lifecycle.PipelineBean;
import dev.tailrace.testkit.RecordingSink;
import dev.tailrace.testkit.ScriptedSource;
import dev.tailrace.testkit.ScriptedTable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;

/** Nothing here connects: each application fails or is stopped before that, or has a scripted source. */
class ConfigurationTest {
    private static final String URL = "jdbc:postgresql://unused.invalid/shop";
    private static final Sink SINK = batch -> {};

    @RegisterExtension
    final Services services = new Services();

    /** Keeps the builders, and ends the start. */
    private static final class Builders implements PipelineCustomizer {
        SourceBuilder<?> source;
        PipelineBuilder pipeline;

        @Override
        public void customizeSource(String name, SourceBuilder<?> builder) {
            source = builder;
        }

        @Override
        public void customizePipeline(String name, PipelineBuilder builder) {
            pipeline = builder;
            throw new CancellationException();
        }

        static Builders of(Services.Service service) {
            Builders builders = new Builders();
            assertThatThrownBy(service.bean("builders", builders).bean("sink", SINK)::start)
                    .hasRootCauseInstanceOf(CancellationException.class);
            return builders;
        }

        Object credentials() {
            Supplier<?> credentials = (Supplier<?>) ReflectionTestUtils.getField(source, "credentials");
            return credentials == null ? null : credentials.get();
        }
    }

    @Test
    void everyKeyReachesItsOption() {
        Builders configured = Builders.of(services.small("""
                tailrace.pipelines.shop:
                  source:
                    url: %s
                    tables: a, b.*
                    exclude-tables: [b.c]
                    exclude-columns: [a.d]
                    filters: [{table: a, where: "e IN (1, 2)"}]
                    masks: [{column: a.f}, {column: a.g, replacement: x}]
                    hash: {secret: 0123456789abcdefg, columns: [a.h]}
                    push-down: true
                    network-timeout: 7s
                    snapshot-replica: %<s2
                    max-row-size: 3KB
                    options: {slot: s, publication: p, transactionStreaming: false}
                  checkpoints.folder: state
                  schema-changes: evolve
                  start-at: 0/16B3748
                  idle-beat: 8s
                  close-timeout: 9s
                  snapshot: {mode: never, parallelism: 11, rate: 12, chunk-rows: 13}
                  resnapshot-on-lost-log: true
                  batch: {size: 14, memory: 15MB, delay: 16ms}
                  retry: {first-delay: 17s, longest-delay: 18s, park-after: 19, park-window: 20h}
                  spool: {folder: spool, memory: 21, limit: 22, while-sink-is-down: true}
                  alerts: {owner: data, max-lag: 23m, max-retained: 24, disk-budget: 25}
                """.formatted(URL)));

        assertThat(configured.source)
                .usingRecursiveComparison()
                .isEqualTo(PostgresSource.builder(URL)
                        .tables("a", "b.*")
                        .excludeTables("b.c")
                        .excludeColumns("a.d")
                        .where("a", "e IN (1, 2)")
                        .mask("a.f")
                        .mask("a.g", "x")
                        .hash("0123456789abcdefg", "a.h")
                        .pushDown()
                        .networkTimeout(Duration.ofSeconds(7))
                        .snapshotReplica(URL + "2")
                        .maxRowBytes(3072)
                        .slot("s")
                        .publication("p")
                        .transactionStreaming(false));
        assertSameOptions(
                configured.pipeline,
                Pipeline.builder("shop")
                        .checkpoints(CheckpointStore.file(Path.of("state")))
                        .schemaChanges(SchemaPolicy.EVOLVE)
                        .startAt("0/16B3748")
                        .idleBeat(Duration.ofSeconds(8))
                        .closeTimeout(Duration.ofSeconds(9))
                        .snapshot(SnapshotMode.NEVER)
                        .snapshotParallelism(11)
                        .snapshotRate(12)
                        .snapshotChunkRows(13)
                        .resnapshotOnLostLog(true)
                        .batchSize(14)
                        .batchBytes(15 << 20)
                        .batchDelay(Duration.ofMillis(16))
                        .backoff(Duration.ofSeconds(17), Duration.ofSeconds(18))
                        .parkAfter(19, Duration.ofHours(20))
                        .spoolFolder(Path.of("spool"))
                        .spoolMemory(21)
                        .spoolLimit(22)
                        .spoolWhileSinkIsDown(true)
                        .owner("data")
                        .maxLag(Duration.ofMinutes(23))
                        .maxRetained(24)
                        .diskBudget(25));
    }

    @Test
    void aKeyThatIsNotSetLeavesTheBuildersDefault() {
        assertSameOptions(
                Builders.of(services.small("tailrace.pipelines.shop.source: {tables: a, url: '" + URL + "'}")).pipeline,
                Pipeline.builder("shop"));
    }

    private static void assertSameOptions(PipelineBuilder actual, PipelineBuilder expected) {
        assertThat(actual)
                .usingRecursiveComparison()
                .ignoringFields("source", "listeners")
                .isEqualTo(expected);
    }

    @Test
    void debeziumsOffsetIsChosenByItsConnector() {
        PipelineBuilder builder = Builders.of(services.small("""
                tailrace.pipelines.shop:
                  source: {tables: a, url: '%s'}
                  from-debezium: offsets.dat
                  debezium-connector: inventory
                """.formatted(URL))).pipeline;
        assertThat(builder).extracting("startAt.connector").isEqualTo("inventory");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                  | app   | secret
            password: own                       | app   | own
            username: cdc                       | cdc   | ''
            url: 'URL'                          |       |
            url: 'URL?user=cdc', password: own  | cdc   | own
            """)
    void theApplicationsPasswordGoesOnlyToItsOwnDatabaseAndUser(String keys, String user, String password) {
        Builders builders = Builders.of(services.small("""
                spring.datasource: {url: '%s', username: app, password: secret}
                tailrace.pipelines.shop.source: {tables: a, %s}
                """.formatted(URL, keys.replace("URL", URL + "2"))));
        assertThat(builders.credentials()).isEqualTo(user == null ? null : new Credentials(user, password));
    }

    @Test
    void aServiceConnectionCountsBeforeTheDatasourceKeys() {
        record Container(String getJdbcUrl, String getUsername, String getPassword) implements JdbcConnectionDetails {}
        Builders builders = Builders.of(
                services.small("""
                        spring.datasource.url: %s
                        tailrace.pipelines.shop.source.tables: a
                        """.formatted(URL)).bean("container", new Container(URL + "2", "test", "word")));
        assertThat(builders.source).extracting("url").hasToString(URL + "2");
        assertThat(builders.credentials()).isEqualTo(new Credentials("test", "word"));
    }

    @Test
    void aVariableSetsTheKeyOfAPipelineWhoseNameHasADash() {
        ConfigurableApplicationContext context = services.small("""
                        tailrace.enabled: false
                        tailrace.pipelines.order-events.source: {tables: a, hash: {secret: hunter2}}
                        """)
                .variable("TAILRACE_PIPELINES_ORDEREVENTS_SOURCE_PASSWORD", "hunter2")
                .variable("TAILRACE_PIPELINES_ORDER_EVENTS_SOURCE_URL", URL + "?password=hunter2")
                .variable("TAILRACE_TEST_POSTGRESQL_URL", "not ours")
                .start();
        Configuration configuration = context.getBean(Configuration.class);
        assertThat(configuration.pipelines()).containsExactly("order-events");
        assertThat(configuration.of("order-events").source().password()).isEqualTo("hunter2");
        assertThat(configuration.of("order-events").source().url()).startsWith(URL);
        assertThat(configuration.of("order-events").toString()
                        + configuration.of("order-events").source().hash())
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            source.pasword: hunter2                       | shop.source.pasword (Byte array resource [application.yaml] - 4: | url, username, password, tables
            source.password:hunter2: x                    | is not a key that Tailrace knows     | url, username
            source.masks: [{colum: a.b}]                  | masks[0].colum                       | column, replacement
            source.hash: hunter2                          | shop.source.hash cannot be read      | secret, columns
            source.password: ${NO_SUCH_VARIABLE}hunter2   | has a placeholder with no value      | Set the property
            source.options.slto: a                        | options.slto (                       | slot, publication
            source.options.snapshot-lock: 5s              | has no option snapshot-lock          | slot, publication
            source.hash: {secret: hunter2, columns: a.b}  | shop.source.hash is refused          | 16
            source.filters: [{table: a}]                  | filters[].where is not set           | Set it
            source.bean: script                           | has other keys beside it             | Remove them
            source.url: jdbc:h2:mem:a;PASSWORD=hunter2    | shop.source.url is refused           | jdbc:postgresql:
            batch.size: 0                                 | shop.batch.size is refused           | 1 or more
            snapshot.mode: frist                          | shop.snapshot.mode (                 | first, never, only
            checkpoints.data-source: datasource           | 'datasource', which is no DataSource | Define that bean
            checkpoints: {folder: a, lease-time: 5s}      | has a folder and also                | Keep either
            sinks: []                                     | Nothing takes its changes            | shop.sinks
            enabled: true                                 | nowhere to keep its checkpoint       | shop.checkpoints.data-source
            """)
    void aMistakeIsNamedWithItsFixAndNoPassword(String line, String problem, String fix) {
        assertThat(services.small("""
                        spring.datasource: {url: '%s', username: app, password: hunter2}
                        tailrace.pipelines.shop:
                          source.tables: a
                          %s
                        """.formatted(URL, line)).bean("sink", SINK).failure())
                .contains(problem, fix)
                .doesNotContain("hunter2");
    }

    @Test
    void variablesOverrideAFilesOptionsAndLists() {
        Builders builders = Builders.of(services.small("""
                        tailrace.pipelines.order-events.source:
                          url: %s
                          tables: [a, b]
                          options: {transaction-streaming: true, messages: [old, older]}
                        """.formatted(URL))
                .variable("TAILRACE_PIPELINES_ORDER_EVENTS_SOURCE_OPTIONS_TRANSACTION_STREAMING", "off")
                .variable("TAILRACE_PIPELINES_ORDEREVENTS_SOURCE_OPTIONS_MESSAGES", "placed, paid")
                .variable("TAILRACE_PIPELINES_ORDEREVENTS_SOURCE_TABLES_0_", "c")
                .variable("TAILRACE_PIPELINES_ORDEREVENTS_SOURCE_MASKS_0_COLUMN", "c.e")
                .variable("TAILRACE_PIPELINES_ORDEREVENTS_SOURCE_EXCLUDETABLES", "")
                .variable("TAILRACE_PIPELINES_ORDEREVENTS_BATCH_SIZE", "")
                .variable("TAILRACE_PIPELINES_ORDER_EVENTS_SOURCE_EXCLUDE_COLUMNS", "c.d")
                .variable("TAILRACE_PIPELINES_ORDEREVENTS_SOURCE_NETWORKTIMEOUT", "1s")
                .systemProperty("tailrace.pipelines.order-events.source.network-timeout", "7s"));
        assertThat(builders.source)
                .usingRecursiveComparison()
                .isEqualTo(PostgresSource.builder(URL)
                        .tables("c")
                        .excludeColumns("c.d")
                        .mask("c.e")
                        .networkTimeout(Duration.ofSeconds(7))
                        .messages("placed", "paid")
                        .transactionStreaming(false));
    }

    @ParameterizedTest
    @CsvSource({"1 min 30 sec, PT90S", "2500, PT2.5S"})
    void aTimeIsWrittenAsOnTheCommandLineOrAsSpringHasIt(String text, Duration time) {
        Builders builders =
                Builders.of(services.small("tailrace.pipelines.shop.source: {url: '%s', tables: a}".formatted(URL))
                        .variable("TAILRACE_PIPELINES_SHOP_SOURCE_NETWORKTIMEOUT", text));
        assertThat(builders.source)
                .usingRecursiveComparison()
                .isEqualTo(PostgresSource.builder(URL).tables("a").networkTimeout(time));
    }

    @Test
    void aVariableOrSystemPropertyThatSpringWouldIgnoreIsRefused() {
        String yaml = "tailrace.pipelines.order-events.source.tables: a";
        assertThat(services.small(yaml)
                        .variable("TAILRACE_PIPELINES_ORDEREVENTS_SOURCE_PASWORD", "hunter2")
                        .variable("TAILRACE_PIPELINES_ORDEREVENTS_SOURCE_EXCLUDE_COLUMNS", "a.b")
                        .failure())
                .contains("no key of a pipeline", "SOURCE_PASWORD", "SOURCE_EXCLUDE_COLUMNS")
                .doesNotContain("hunter2");
        assertThat(services.small(yaml)
                        .systemProperty("tailrace.pipelines.order-events.source.pasword", "hunter2")
                        .failure())
                .contains("source.pasword is not a key")
                .doesNotContain("hunter2");
    }

    @Test
    void aSecondPipelineDoesNotQuietlyCutTheOnlySinkOff() {
        Object listener = new Object() {
            @TailraceListener(pipeline = "a")
            @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
            void on(Change change) {}
        };
        assertThat(services.small("tailrace.pipelines: {a.source.bean: script, b.enabled: false}")
                        .bean("script", ScriptedSource.create())
                        .bean("warehouse", SINK)
                        .bean("listener", listener)
                        .failure())
                .contains("No pipeline names these Sink beans: warehouse", "pipelines.a.sinks");
    }

    @Test
    void theLogSaysThatAnOlderActuatorGetsNoHealthIndicator() {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(TailraceAutoConfiguration.class));
        runner.run(context -> assertThat(services.log()).doesNotContain("needs Spring Boot 4"));
        runner.withClassLoader(new FilteredClassLoader(HealthIndicator.class))
                .run(context -> assertThat(services.log()).contains("needs Spring Boot 4"));
    }

    @Test
    void theApplicationsUrlIsNotTakenWithoutThePoolsTlsSettings() {
        assertThat(services.small("""
                        spring.datasource: {url: '%s', hikari.data-source-properties.sslmode: verify-full}
                        tailrace.pipelines.shop.source.tables: a
                        """.formatted(URL)).failure())
                .contains("would connect without spring.datasource.hikari.data-source-properties.sslmode");
    }

    @Test
    void aListenerNeedsAPipelineAndAPipelineThatIsOffNeedsNothing() {
        Object listener = new Object() {
            @TailraceListener
            @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
            void on(Change change) {}
        };
        assertThat(services.small("").bean("listener", listener).failure()).contains("there is no pipeline");

        Pipeline off = services.small("tailrace.pipelines.shop: {enabled: false, source.url: '${NOT_SET}'}")
                .bean("listener", listener)
                .start()
                .getBean("shopPipeline", Pipeline.class);
        assertThat(off.state()).isEqualTo(Pipeline.State.CLOSED);
        assertThatThrownBy(off::status).hasMessage("Pipeline shop is not enabled.");
    }

    record Admin(@Qualifier("b") Pipeline pipeline) {}

    @Test
    void eachPipelineHasItsOwnSinksAndBeanAndGoesOnAfterAPause(@TempDir Path state) {
        ScriptedSource script = ScriptedSource.create();
        ScriptedTable table = script.table("t").key("id", BIGINT).create().insert(1);
        RecordingSink first = RecordingSink.create();
        RecordingSink second = RecordingSink.create();
        String yaml = """
                tailrace.pipelines:
                  a: {source.bean: script, checkpoints.folder: '%s', sinks: first}
                  b: {source.bean: script, checkpoints.folder: '%<s', sinks: [%s]}
                """;
        assertThat(services.small(yaml.formatted(state, "first"))
                        .bean("script", script)
                        .bean("first", SINK)
                        .failure())
                .contains("Pipeline b cannot start", "already serves pipeline a");

        ConfigurableApplicationContext context = services.small(yaml.formatted(state.resolve("new"), "second"))
                .bean("script", script)
                .bean("first", first)
                .bean("second", second)
                .bean(Admin.class)
                .start();
        Pipeline injected = context.getBean(Admin.class).pipeline();
        assertThat(injected.status().pipelineName()).isEqualTo("b");
        context.stop();
        assertThat(injected.state()).isEqualTo(Pipeline.State.CLOSED);
        table.insert(2);
        context.start();
        first.awaitRows(table);
        second.awaitRows(table);
        assertThat(injected.state()).isEqualTo(Pipeline.State.RUNNING);
        context.close();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().matches("tailrace-[ab]\\b.*"));
    }

    @Test
    void thePipelineBeanPassesOnEveryMethod() throws Exception {
        for (Method method : Pipeline.class.getMethods()) {
            if (!Modifier.isStatic(method.getModifiers())) {
                assertThat(PipelineBean.class.getMethod(method.getName(), method.getParameterTypes()))
                        .returns(PipelineBean.class, Method::getDeclaringClass);
            }
        }
    }

    @Test
    void healthAndMetricsCanBeTurnedOff() {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(TailraceAutoConfiguration.class));
        runner.run(context ->
                assertThat(context).hasBean("tailraceHealthIndicator").hasBean("tailraceMeters"));
        runner.withPropertyValues("management.health.tailrace.enabled=false", "tailrace.metrics.enabled=false")
                .run(context -> assertThat(context)
                        .doesNotHaveBean("tailraceHealthIndicator")
                        .doesNotHaveBean("tailraceMeters"));
    }
}
