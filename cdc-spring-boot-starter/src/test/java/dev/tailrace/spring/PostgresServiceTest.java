package dev.tailrace.spring;

import static dev.tailrace.spring.Services.await;
import static dev.tailrace.spring.Services.awaitCaughtUp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Outbox;
import dev.tailrace.OutboxEvent;
import dev.tailrace.Pipeline;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.TransactionalSink;
import dev.tailrace.testkit.Eventually;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.RecordingSink;
import dev.tailrace.testkit.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** Whole applications, with Spring Boot's own DataSource, on a server that asks for their password. */
@SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // listeners are called by reflection
class PostgresServiceTest {
    private static final String PASSWORD = "hunter2&;=";
    private static final String TABLES = """
            CREATE TABLE orders (id bigint PRIMARY KEY, status text, note text);
            ALTER TABLE orders ALTER note SET STORAGE EXTERNAL;
            CREATE TABLE audit (n serial, line text);
            """;
    private static PostgresServer server;

    @RegisterExtension
    final Services services = new Services();

    private final TestDatabase shop = server.createDatabase();

    record Order(long id, String status) {}

    @BeforeAll
    static void startServer() {
        server = PostgresServer.builder()
                .hba("host all app 127.0.0.1/32 scram-sha-256")
                .start();
        server.createDatabase().execute("CREATE ROLE app LOGIN SUPERUSER PASSWORD '" + PASSWORD + "'");
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    public static class Audit {
        private final JdbcTemplate jdbc;
        private boolean hasFailed;

        public Audit(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Transactional
        @TailraceListener("orders")
        public void on(RowEvent<Order> event) {
            jdbc.update(
                    "INSERT INTO audit (line) VALUES (?)", event.operation() + " " + event.key() + " " + event.after());
            if (!hasFailed) {
                hasFailed = true;
                jdbc.update("INSERT INTO audit (line) VALUES ('rolled back')");
                throw new IllegalStateException();
            }
        }
    }

    @Test
    void aLazyTransactionalListenerRollsBackAndGoesOnAfterARestart() throws Exception {
        shop.execute(TABLES + "INSERT INTO orders VALUES (1, 'new')");
        String lazy = "spring.main.lazy-initialization: true";
        ConfigurableApplicationContext first = service(lazy).bean(Audit.class).start();
        awaitCaughtUp(first);
        first.close();

        shop.execute("UPDATE orders SET status = 'paid'; DELETE FROM orders");
        awaitCaughtUp(service(lazy).bean(Audit.class).start());
        assertThat(shop.query("SELECT line FROM audit ORDER BY n"))
                .extracting(row -> row.get(0))
                .containsExactly(
                        "READ {id=1} Order[id=1, status=new]",
                        "UPDATE {id=1} Order[id=1, status=paid]",
                        "DELETE {id=1} null");
        assertThat(services.log()).doesNotContain("hunter2");
    }

    @Test
    void aPipelineStartsAfterTheMigrationsThatNoOtherBeanHasAskedFor(@TempDir Path folder) throws Exception {
        Path schema = Files.writeString(folder.resolve("schema.sql"), TABLES + "INSERT INTO orders VALUES (1);");
        RecordingSink sink = RecordingSink.create();
        service("""
                spring.main.lazy-initialization: true
                spring.sql.init: {mode: always, schema-locations: '%s'}
                """.formatted(schema.toUri())).bean("sink", sink).start();
        sink.awaitRows("orders", List.of(Arrays.asList(1, null, null)));
    }

    @Test
    void shuttingDownLetsTheListenerFinishWithTheDataSourceAndAStandbyTakesOver() throws Exception {
        shop.execute(TABLES);
        CountDownLatch entered = new CountDownLatch(1);
        CompletableFuture<JdbcTemplate> jdbc = new CompletableFuture<>();
        ConfigurableApplicationContext leader = service("")
                .bean("slow", new Object() {
                    @TailraceListener
                    void on(Order order) throws Exception {
                        entered.countDown();
                        jdbc.get().update("INSERT INTO audit (line) VALUES ('leader ' || ?)", order.id());
                    }
                })
                .start();
        awaitCaughtUp(leader);

        record Unfit(String colour) {}
        assertThat(service("")
                        .bean("faulty", new Object() {
                            @TailraceListener
                            void on(Unfit row) {}
                        })
                        .failure())
                .contains("Component colour matches 0 columns");

        List<Long> heard = new CopyOnWriteArrayList<>();
        ConfigurableApplicationContext standby = service("")
                .bean("quick", new Object() {
                    @TailraceListener
                    void on(Order order) {
                        heard.add(order.id());
                    }
                })
                .start();
        assertThat(health(standby))
                .isEqualTo(Health.up()
                        .withDetail("shop", Map.of("state", "STANDBY"))
                        .build());

        shop.execute("INSERT INTO orders VALUES (1)");
        entered.await();
        JdbcTemplate template = leader.getBean(JdbcTemplate.class);
        Thread shutdown = new Thread(leader::close);
        shutdown.start();
        await(() -> List.of(shutdown.getStackTrace()).toString().contains("Threads.join"));
        jdbc.complete(template);
        shutdown.join();

        shop.execute("INSERT INTO orders VALUES (2)");
        await(() -> !heard.isEmpty());
        assertThat(heard).containsExactly(2L);
        assertThat(shop.queryValue("SELECT line FROM audit")).isEqualTo("leader 1");
    }

    @Test
    void healthAndMetersFollowThePipelineUpToAStopAtAnUnchangedLargeValue() throws Exception {
        record Noted(long id, String note) {}
        shop.execute(TABLES + "INSERT INTO orders VALUES (4711, 'new', repeat('x', 9000))");
        MeterRegistry meters = new SimpleMeterRegistry();
        ConfigurableApplicationContext context = service("")
                .with(it -> it.getBeanFactory().registerSingleton("meters", meters))
                .bean("listener", new Object() {
                    @TailraceListener
                    void on(Noted row) {}
                })
                .start();
        awaitCaughtUp(context);
        assertThat(health(context).getStatus()).isEqualTo(Status.UP);
        assertThat(meters.get("tailrace.healthy")
                        .tag("pipeline", "shop")
                        .gauge()
                        .value())
                .isEqualTo(1);
        assertThat(meters.get("tailrace.changes").functionCounter().count()).isPositive();

        shop.execute("UPDATE orders SET status = 'paid'");
        await(() -> health(context).toString().contains("error"));
        assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
        assertThat(health(context).toString())
                .contains("state=FAILED", "does not carry note")
                .doesNotContain("4711", "hunter2");
        assertThat(meters.get("tailrace.healthy").gauge().value()).isZero();
        context.close();
        assertThat(meters.getMeters()).isEmpty();
    }

    @Test
    void aFailedPreflightListsEachProblemAndItsFix() {
        shop.execute("CREATE TABLE orders (id bigint)");
        Sink sink = batch -> {};
        assertThat(service("")
                        .variable("TAILRACE_PIPELINES_SHOP_SOURCE_TABLES", "orders,missing")
                        .bean("sink", sink)
                        .failure())
                .containsSubsequence(
                        "Description:", "Pipeline shop cannot start.", "1. ", "2. ", "Action:", "1. ", "2. ")
                .contains("missing", "REPLICA IDENTITY FULL")
                .doesNotContain("hunter2", "\tat ");
        assertThat(shop.queryValue("SELECT count(*) FROM pg_publication")).isEqualTo("0");
    }

    @Test
    void aWrongPasswordIsNotShown(@TempDir Path state) {
        Sink sink = batch -> {};
        assertThat(services.small("""
                        tailrace.pipelines.shop:
                          source: {url: '%s?password=hunter3', username: app, tables: orders}
                          checkpoints.folder: '%s'
                        """.formatted(address(), state))
                        .bean("sink", sink)
                        .failure())
                .contains("password authentication failed")
                .doesNotContain("hunter3");
    }

    @Test
    void aSinkThatKeepsItsCheckpointAndAnEphemeralSourceNeedNoStore() throws Exception {
        shop.execute(TABLES);
        List<Long> heard = new CopyOnWriteArrayList<>();
        ConfigurableApplicationContext context = services.whole(datasource() + """
                        tailrace.pipelines:
                          audit: {source.tables: orders, sinks: audit}
                          cache.source: {tables: orders, options.ephemeral: true}
                        """)
                .with(it -> it.registerBean("audit", Sink.class, () -> auditSink(it.getBean(DataSource.class))))
                .bean("cache", new Object() {
                    @TailraceListener(pipeline = "cache")
                    void on(Order order) {
                        heard.add(order.id());
                    }
                })
                .start();
        assertThat(context.getBeansOfType(Pipeline.class)).containsOnlyKeys("auditPipeline", "cachePipeline");
        awaitCaughtUp(context);
        shop.execute("INSERT INTO orders VALUES (7)");
        Eventually.assertRows(List.of("{id=7}"), () -> shop.query("SELECT line FROM audit"));
        Eventually.assertRows(List.of(7), () -> heard);
    }

    @Test
    void logicalMessagesReachAnOutboxListenerAndAStandbyAcceptsIt() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        Object listener = new Object() {
            @TailraceListener(eventTypes = "paid")
            void on(OutboxEvent event) {
                heard.add(event.payload());
            }
        };
        Supplier<ConfigurableApplicationContext> instance = () -> services.whole(datasource() + """
                        tailrace.pipelines.events:
                          source.options.messages: [placed, paid]
                          checkpoints.data-source: dataSource
                        """)
                .bean("outbox", Outbox.builder().messages().build())
                .bean("listener", listener)
                .start();
        awaitCaughtUp(instance.get());
        assertThat(instance.get().getBean(Pipeline.class).state()).isEqualTo(Pipeline.State.STANDBY);
        shop.execute("SELECT pg_logical_emit_message(true, 'paid', 'order 7')");
        Eventually.assertRows(List.of("order 7"), () -> heard);
        assertThat(services.log()).doesNotContain("WARN");
    }

    @Test
    void theFirstStartWaitsForTheSlotSoThatTheFirstRequestsWritesAreHeard() throws Exception {
        shop.execute(TABLES);
        List<Long> heard = new CopyOnWriteArrayList<>();
        Services.Service service = service("  snapshot.mode: never").bean("listener", new Object() {
            @TailraceListener
            void on(Order order) {
                heard.add(order.id());
            }
        });
        Thread application = new Thread(() -> {
            service.start();
            shop.execute("INSERT INTO orders VALUES (1)");
        });
        try (Connection slow = shop.connect();
                Statement statement = slow.createStatement()) {
            slow.setAutoCommit(false);
            statement.execute("INSERT INTO audit (line) VALUES ('a new slot waits for this')");
            application.start();
            await(() -> !application.isAlive()
                    || List.of(application.getStackTrace()).toString().contains("awaitPlaceInLog"));
        }
        application.join();
        shop.execute("INSERT INTO orders VALUES (2)");
        Eventually.assertRows(List.of(1, 2), () -> heard);
    }

    private static Sink auditSink(DataSource database) {
        return TransactionalSink.into(database, (connection, batch) -> {
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO audit (line) VALUES (?)")) {
                for (RowChange change : batch.rows()) {
                    insert.setString(1, change.key().toString());
                    insert.execute();
                }
            }
        });
    }

    private static Health health(ConfigurableApplicationContext context) {
        return ((HealthIndicator)
                        context.getBean(HealthContributorRegistry.class).getContributor("tailrace"))
                .health();
    }

    private Services.Service service(String more) {
        return services.whole(datasource() + """
                tailrace.pipelines.shop:
                  source.tables: orders
                  checkpoints: {data-source: dataSource, lease-time: 10s}
                  retry.first-delay: 1ms
                  close-timeout: 1m
                """ + more);
    }

    private String datasource() {
        return "spring.datasource: {url: '%s', username: app, password: '%s', hikari.minimum-idle: 0}\n"
                .formatted(address(), PASSWORD);
    }

    private String address() {
        return shop.url().substring(0, shop.url().indexOf('?'));
    }
}
