package dev.tailrace.spring;

import static dev.tailrace.ColumnType.Kind.BIGINT;
import static dev.tailrace.ColumnType.Kind.TEXT;
import static dev.tailrace.Operation.DELETE;
import static dev.tailrace.Operation.INSERT;
import static dev.tailrace.Operation.SWEEP;
import static dev.tailrace.Operation.TRUNCATE;
import static dev.tailrace.spring.Services.await;
import static dev.tailrace.spring.Services.awaitCaughtUp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tailrace.Change;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Outbox;
import dev.tailrace.OutboxEvent;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineListener;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.Sinks;
import dev.tailrace.TableEvent;
import dev.tailrace.TailraceException;
import dev.tailrace.testkit.RecordingSink;
import dev.tailrace.testkit.ScriptedSource;
import dev.tailrace.testkit.ScriptedTable;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;

@SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // listeners are called by reflection
class ListenerTest {
    private static final String YAML = """
            tailrace.pipelines.shop:
              source.bean: script
              retry.first-delay: 1ms
            """;

    @RegisterExtension
    final Services services = new Services();

    private final ScriptedSource script = ScriptedSource.create();
    private final ScriptedTable items =
            script.table("items").key("id", BIGINT).column("long_text", TEXT).create();
    private final CheckpointStore store = CheckpointStore.inMemory();
    private final List<String> heard = new CopyOnWriteArrayList<>();

    record Item(long id, String longText) {}

    record Key(long id) {}

    @Test
    void aBareRecordIsARowThatExistsAndTheLogSaysThatDeletesAreUnheard() throws Exception {
        items.insert(1, "a");
        script.logFromHere();
        items.insert(2, "b").update(2, "c").delete(1);
        run(new Object() {
            @TailraceListener("ITEMS")
            void on(Item item) {
                heard.add(item.id() + item.longText());
            }
        });
        assertThat(heard).containsExactly("1a", "2b", "2c");
        assertThat(services.log()).contains("no listener hears of deletes in public.items");
    }

    @Test
    void anEventHasTheOldRowOnlyWhereTheLogHasAllOfItsRecord() throws Exception {
        script.logFromHere();
        items.insert(1, "a").update(1, "b").delete(1);
        items.fullRowImages().insert(2, "c").update(2, "d").delete(2);
        run(new Object() {
            @TailraceListener
            void on(RowEvent<Item> event) {
                heard.add(
                        event.operation() + " " + event.key() + " " + text(event.before()) + ">" + text(event.after()));
            }
        });
        assertThat(heard)
                .containsExactly(
                        "INSERT {id=1} ->a",
                        "UPDATE {id=1} ->b",
                        "DELETE {id=1} ->-",
                        "INSERT {id=2} ->c",
                        "UPDATE {id=2} c>d",
                        "DELETE {id=2} d>-");
        assertThat(services.log()).doesNotContain("WARN");
    }

    private static String text(Item item) {
        return item == null ? "-" : item.longText();
    }

    @Test
    void anAbsentColumnStopsThePipelineAndNothingIsLostOnceItIsTakenAsNull() throws Exception {
        script.logFromHere();
        items.insert(4711, "a").update(4711, Row.ABSENT).delete(4711);
        ConfigurableApplicationContext strict = service(new Object() {
                    @TailraceListener
                    void on(Item item) {}
                })
                .start();
        assertThatThrownBy(strict.getBean(Pipeline.class)::await)
                .hasMessageContainingAll(
                        "UPDATE of a row of public.items", "does not carry longText", "Key: {id=4711}");
        assertThat(services.log()).contains("Fix: set absentAsNull").doesNotContain("id=4711");
        strict.close();

        run(new Object() {
            @TailraceListener(absentAsNull = true)
            void on(RowEvent<Item> event) {
                heard.add(event.isPartial() + " " + (event.after() == null ? event.before() : event.after()));
            }
        });
        assertThat(heard).endsWith("true Item[id=4711, longText=null]", "false Item[id=4711, longText=null]");
    }

    @Test
    void aChangeFromBeforeAMigrationIsPartialForTheNewRecord() throws Exception {
        record Wider(long id, String note) {}
        script.logFromHere();
        items.insert(1, "a").addColumn("note", TEXT, "old").insert(2, "b", "new");
        run(new Object() {
            @TailraceListener(operations = INSERT)
            void on(RowEvent<Wider> event) {
                heard.add(
                        event.isPartial()
                                ? "partial " + event.key()
                                : event.after().note());
            }
        });
        assertThat(heard).containsExactly("partial {id=1}", "new");
    }

    @Test
    void aListEndsBeforeAnotherListenerGetsAChangeOfItsTable() throws Exception {
        ScriptedTable other = script.table("other").key("id", BIGINT).create();
        script.logFromHere().transaction(() -> {
            items.insert(1, "a");
            other.insert(9);
            items.insert(2, "b").delete(1).delete(2).insert(1, "c").truncate().insert(3, "d");
        });
        run(new Object() {
            @TailraceListener("items")
            void put(List<Item> rows) {
                heard.add("put " + rows.stream().map(Item::id).toList());
            }

            @TailraceListener(tables = "items", operations = DELETE)
            void remove(List<Key> keys) {
                heard.add("remove " + keys.stream().map(Key::id).toList());
            }

            @TailraceListener(tables = "items", operations = TRUNCATE)
            void clear(TableEvent event) {
                heard.add("clear");
            }

            @TailraceListener("other")
            void ignore(RowChange change) {}
        });
        assertThat(heard).containsExactly("put [1, 2]", "remove [1, 2]", "put [1]", "clear", "put [3]");
    }

    @Test
    void methodsHearInTheirOrderAndTheirBeanHearsOfThePipelineOnce() throws Exception {
        items.insert(1, "a");
        run(new PipelineListener() {
            @TailraceListener(operations = SWEEP)
            void anyway(TableEvent event) {
                heard.add("swept");
            }

            @Order(1)
            @TailraceListener
            void first(Change change) {
                heard.add(change.operation().name());
            }

            @Override
            public void onCaughtUp() {
                heard.add("caught up");
            }
        });
        assertThat(heard).containsExactly("SCHEMA", "SNAPSHOT_BEGUN", "READ", "SWEEP", "swept", "caught up");
    }

    @Test
    void aTruncateThatNobodyHearsIsLogged() throws Exception {
        script.logFromHere();
        items.truncate();
        run(new Object() {
            @TailraceListener
            void on(RowEvent<Key> event) {}
        });
        assertThat(services.log()).contains("public.items was truncated");
    }

    @Test
    void aSweepThatNobodyHearsIsLoggedUnlessItEndsTheFirstSnapshot() throws Exception {
        items.insert(1, "a");
        ConfigurableApplicationContext context = run(new Object() {
            @TailraceListener
            void on(RowEvent<Key> event) {}

            @TailraceListener(operations = TRUNCATE)
            void clear(TableEvent event) {}
        });
        assertThat(services.log()).doesNotContain("WARN");
        context.getBean(Pipeline.class).resnapshot();
        awaitCaughtUp(context);
        assertThat(services.log()).contains("public.items was read again", "no listener takes its SWEEP");
    }

    @Test
    void aChangeThatShuttingDownInterruptedComesAgainThoughItsListenerReturned() throws Exception {
        script.logFromHere();
        items.insert(1, "a");
        CountDownLatch entered = new CountDownLatch(1);
        ConfigurableApplicationContext first = service(new Object() {
                    @TailraceListener
                    void on(Item item) {
                        try {
                            entered.countDown();
                            new CountDownLatch(1).await();
                        } catch (InterruptedException e) {
                            Thread.currentThread().interrupt();
                        }
                    }
                })
                .variable("TAILRACE_PIPELINES_SHOP_CLOSETIMEOUT", "1ms")
                .start();
        entered.await();
        first.close();
        run(new Keys());
        assertThat(heard).containsExactly("Key[id=1]");
    }

    @Test
    void aLazyBeanWhoseDeclaredTypeHidesItsListenerIsRefusedWhenItIsMade() {
        ConfigurableApplicationContext context = service(new Keys())
                .with(it -> it.registerBean("hidden", Consumer.class, Keys::new, bean -> bean.setLazyInit(true)))
                .with(it -> it.registerBean("shown", Keys.class, Keys::new, bean -> bean.setScope("prototype")))
                .start();
        assertThat(context.getBean("shown")).isNotNull();
        assertThatThrownBy(() -> context.getBean("hidden")).hasMessageContainingAll("hides listeners", "Fix: ");
    }

    @Test
    void aBeanThatIsOnlyAPipelineListenerHearsOfAStopWhoseTraceIsLogged() throws Exception {
        CompletableFuture<TailraceException> stop = new CompletableFuture<>();
        Sink sink = batch -> {
            throw new SQLException("private words", "42P01");
        };
        service(sink)
                .bean("pager", new PipelineListener() {
                    @Override
                    public void onFailed(TailraceException cause) {
                        stop.complete(cause);
                    }
                })
                .start();
        assertThat(stop.get()).hasMessageContaining("private words");
        assertThat(services.log())
                .contains("SQLSTATE 42P01", "ListenerTest.java:")
                .doesNotContain("private words");
    }

    @Test
    void aChangeComesAgainAfterAnExceptionWhoseMessageStaysOutOfTheLog() throws Exception {
        script.logFromHere();
        items.insert(1, "private words");
        run(new Object() {
            @TailraceListener
            void flaky(Item item) throws Exception {
                heard.add(item.longText());
                if (heard.size() == 1) {
                    throw new Exception(item.toString(), new ArithmeticException(item.toString()));
                }
            }
        });
        assertThat(heard).hasSize(2);
        assertThat(services.log())
                .contains(".flaky threw java.lang.Exception", "ArithmeticException", "ListenerTest.java:")
                .doesNotContain("private words");
    }

    @Test
    void aCustomizerCanSendRowsThatDoNotFitToDeadLetters() throws Exception {
        record Small(short id) {}
        script.logFromHere();
        items.insert(100_000, "a").insert(2, "b");
        Object listener = new Object() {
            @TailraceListener
            void on(Small row) {
                heard.add("took " + row.id());
            }
        };
        awaitCaughtUp(service(listener)
                .bean("deadLetters", new PipelineCustomizer() {
                    @Override
                    public Sink customizeSink(String pipeline, Sink sink) {
                        return Sinks.deadLetters(sink, (change, cause) -> heard.add("dead " + change.key()));
                    }
                })
                .start());
        assertThat(heard).containsExactly("dead {id=100000}", "took 2");
    }

    @Test
    void aSinkBeanGetsEverythingBesideTheListeners() throws Exception {
        ScriptedTable other = script.table("other").key("id", BIGINT).create().insert(9);
        items.insert(1, "a");
        RecordingSink sink = RecordingSink.create();
        awaitCaughtUp(service(new Keys()).bean("sink", sink).start());
        sink.awaitRows(other);
        assertThat(heard).containsExactly("Key[id=1]");
    }

    class Keys implements Consumer<Key> {
        @Override
        @TailraceListener("${table:items}")
        public void accept(Key key) {
            heard.add(key.toString());
        }
    }

    @Test
    void aCallGoesThroughAnInterfaceProxy() throws Exception {
        items.insert(1, "a");
        ProxyFactory proxy = new ProxyFactory(new Keys());
        proxy.addAdvice((MethodInterceptor) call -> {
            if (call.getMethod().getName().equals("accept")) {
                heard.add("advised");
            }
            return call.proceed();
        });
        run(proxy.getProxy());
        assertThat(heard).containsExactly("advised", "Key[id=1]");
    }

    @Test
    void outboxEventsGoByTypeAndOneThatNobodyTakesIsAStop() throws Exception {
        ScriptedTable outbox = script.table("outbox")
                .key("id", BIGINT)
                .column("aggregatetype", TEXT)
                .column("aggregateid", TEXT)
                .column("type", TEXT)
                .column("payload", TEXT)
                .create();
        script.logFromHere();
        outbox.insert(1, "order", "7", "Placed", "{}").delete(1).insert(2, "user", "8", "Joined", "[]");
        ConfigurableApplicationContext context = run(new Keys() {
            @TailraceListener(tables = "outbox", eventTypes = "Placed")
            void placed(OutboxEvent event) {
                heard.add("placed " + event.key());
            }

            @TailraceListener(tables = "outbox", destinations = "outbox.event.user")
            void users(List<OutboxEvent> events) {
                heard.add("users " + events.get(0).payload());
            }
        });
        assertThat(heard).containsExactly("placed 7", "users []");

        outbox.insert(3, "order", "7", "Paid", "{}");
        assertThatThrownBy(context.getBean(Pipeline.class)::await)
                .hasMessageContainingAll("would be lost", "Type: Paid");
    }

    @Test
    void anOutboxBeanSaysWhereTheEventsAre() throws Exception {
        items.insert(1, "hello");
        Outbox outbox = Outbox.builder()
                .tables("items")
                .routeColumn("id")
                .keyColumn("id")
                .payloadColumn("long_text")
                .build();
        Object listener = new Object() {
            @TailraceListener
            void on(OutboxEvent event) {
                heard.add(event.payload());
            }
        };
        awaitCaughtUp(service(listener).bean("outbox", outbox).start());
        assertThat(heard).containsExactly("hello");
    }

    @Test
    void aListenerMayUseItsPipelineFromTheFirstChangeOn() throws Exception {
        items.insert(1, "a");
        Pipeline pipeline = service(new Object()).bean(Closer.class).start().getBean(Pipeline.class);
        await(() -> pipeline.state() == Pipeline.State.CLOSED);
        assertThat(services.log()).doesNotContain("threw");
    }

    record Closer(Pipeline pipeline) {
        @TailraceListener
        void on(Change change) {
            pipeline.close();
        }
    }

    @ParameterizedTest
    @MethodSource("faultyListeners")
    void aListenerThatCannotWorkKeepsTheApplicationFromStarting(Object listener, String words) {
        assertThat(service(listener).failure()).contains(words, "Action:");
    }

    static List<Arguments> faultyListeners() {
        record Unfit(Instant id, String colour) {}
        ProxyFactory proxy = new ProxyFactory(new Sealed());
        ProxyFactory elsewhere = new ProxyFactory(new Open());
        elsewhere.addAdvice(new AsyncExecutionInterceptor(new SimpleAsyncTaskExecutor()));
        return List.of(
                arguments(elsewhere.getProxy(), "is @Async"),
                arguments(
                        new Object() {
                            @TailraceListener
                            void on(TableEvent event) {}
                        },
                        "No listener takes public.items"),
                arguments(
                        new Object() {
                            @TailraceListener
                            void on(RowEvent<String> event) {}
                        },
                        "no parameter that a change can become"),
                arguments(new Object(), "Nothing takes its changes"),
                arguments(proxy.getProxy(), "cannot be called through its bean's proxy"),
                arguments(
                        new Object() {
                            @TailraceListener("itmes")
                            void on(Item item) {}
                        },
                        "itmes, which matches no captured table.\n\n2. No listener takes public.items"),
                arguments(
                        new Object() {
                            @TailraceListener
                            void on(List<RowEvent<Unfit>> events) {}
                        },
                        "Instant id cannot hold column id bigint, whose values are Long. Component colour matches 0"),
                arguments(
                        new Object() {
                            @TailraceListener(pipeline = "shpo")
                            void on(Item item) {}
                        },
                        "'shpo', which is no pipeline"),
                arguments(
                        new Object() {
                            @TailraceListener
                            void on(RowEvent<?> event) {}
                        },
                        "no parameter that a change can become"),
                arguments(
                        new Object() {
                            @TailraceListener(operations = TRUNCATE)
                            void on(Item item) {}
                        },
                        "operations that its parameter cannot stand for"),
                arguments(
                        new Object() {
                            @TailraceListener
                            CompletableFuture<Void> on(Item item) {
                                return new CompletableFuture<>();
                            }
                        },
                        "returns a value"),
                arguments(
                        new Object() {
                            @Async
                            @TailraceListener
                            void on(Item item) {}
                        },
                        "is @Async"),
                arguments(
                        new Object() {
                            @TailraceListener("items")
                            void on(OutboxEvent event) {}
                        },
                        "aggregatetype"));
    }

    public static class Open {
        @TailraceListener
        public void on(Item item) {}
    }

    public static class Sealed {
        @TailraceListener
        public final void on(Item item) {}
    }

    private ConfigurableApplicationContext run(Object listener) throws InterruptedException {
        ConfigurableApplicationContext context = service(listener).start();
        awaitCaughtUp(context);
        return context;
    }

    private Services.Service service(Object listener) {
        return services.small(YAML)
                .bean("script", script)
                .bean("listener", listener)
                .bean("store", new PipelineCustomizer() {
                    @Override
                    public void customizePipeline(String pipeline, PipelineBuilder builder) {
                        builder.checkpoints(store);
                    }
                });
    }
}
