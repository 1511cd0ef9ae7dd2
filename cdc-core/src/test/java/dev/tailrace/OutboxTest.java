package dev.tailrace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.json.JsonText;
import dev.tailrace.internal.sink.OpenContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutboxTest {
    private static final TableSchema TABLE =
            table("postgresql", "outbox", "id", "aggregatetype", "aggregateid", "type", "payload");
    private static final Outbox OUTBOX = Outbox.builder().tables("OUTBOX").build();
    private static final Outbox JSON = Outbox.builder().jsonMessages().build();

    private final List<String> seen = new ArrayList<>();

    @Test
    void theDefaultsAreDebeziums() {
        RowChange insert = insert(TABLE, "e1", "order", "7", "OrderPlaced", "é");

        OutboxEvent event = OUTBOX.event(insert).orElseThrow();

        assertThat(List.of(event.id(), event.destination(), event.key(), event.type(), event.payload()))
                .containsExactly("e1", "outbox.event.order", "7", "OrderPlaced", "é");
        assertThat(event.payloadBytes()).isEqualTo("é".getBytes(UTF_8));
        assertThat(event.hasBinaryPayload()).isFalse();
        assertThat(event.headers()).containsExactly(entry("id", "e1"));
        assertThat(event.order()).isEqualTo(insert.order());
        assertThat(event.commitTime()).isEqualTo(Instant.EPOCH);
    }

    @Test
    void otherColumnsAreNamedInAnyCaseAndTheTypeMayBeMissing() {
        TableSchema table = table("oracle", "EVENTS", "NO", "TOPIC", "WHO", "BODY", "TRACE", "TENANT");
        Outbox.Builder builder = Outbox.builder()
                .tables("app.events")
                .idColumn("no")
                .keyColumn(" Who ")
                .payloadColumn("body")
                .header("tenant", "x-tenant")
                .header("trace", "traceparent");
        RowChange insert = insert(table, "1", "$1", null, null, "t", null);

        assertThat(builder.destination("all")
                        .build()
                        .event(insert)
                        .orElseThrow()
                        .destination())
                .isEqualTo("all");
        OutboxEvent event = builder.routeColumn("topic")
                .destination("${routedByValue}.v1")
                .build()
                .event(insert)
                .orElseThrow();

        assertThat(event.destination()).isEqualTo("$1.v1");
        assertThat(Stream.of(event.key(), event.type(), event.payload(), event.payloadBytes()))
                .containsOnlyNulls();
        assertThat(event.headers()).containsExactly(entry("id", "1"), entry("traceparent", "t"));
        assertThatThrownBy(() -> builder.typeColumn("kind").build().check(List.of(table)))
                .hasMessageContainingAll("has no column kind", "Fix:", "typeColumn");
    }

    @Test
    void aChangedKeyIsAnUpdateAndNoSecondEvent() {
        ArrayRow row = new ArrayRow(TABLE, new Object[] {"e2", "order", "7", null, "x"});
        RowChange moved = new CapturedRow(Operation.INSERT, origin(), 3, null, row, row.key(), true);

        assertThatThrownBy(() -> OUTBOX.event(moved)).hasMessageContaining("was updated");
        assertThat(Outbox.builder().tables("outbox").ignoreUpdates().build().event(moved))
                .isEmpty();
    }

    @Test
    void aRowThatMakesNoWholeEventIsAStop() {
        assertThatThrownBy(() -> OUTBOX.event(insert(TABLE, "e1", "order", "7", "T", Row.ABSENT)))
                .isInstanceOf(TailraceException.class)
                .hasMessageContainingAll("logged without its payload", "Fix:");
        assertThatThrownBy(() -> OUTBOX.event(insert(TABLE, "e1", "order", Row.ABSENT, "T", "x")))
                .hasMessageContaining("logged without its aggregateid");
        assertThatThrownBy(() -> OUTBOX.event(insert(TABLE, "e1", null, "7", "T", "x")))
                .hasMessageContaining("null in aggregatetype");
        assertThatThrownBy(() -> OUTBOX.event(insert(table("postgresql", "outbox", "id"), "e1")))
                .hasMessageContaining("has no column aggregatetype");
    }

    @Test
    void theFirstHandlerThatMatchesTakesAnEventAndOtherTablesGoOn() throws Exception {
        Sink sink = OUTBOX.route()
                .type("Paid", note("paid"))
                .destination("outbox.event.order", note("order"))
                .otherwise(note("rest"))
                .otherTables(
                        batch -> batch.forEach(change -> seen.add(change.table().name())))
                .build();
        sink.open(context(TABLE, Changes.ORDERS));

        sink.write(new Changes.Probe(List.of(
                insert(TABLE, "1", "order", "7", "Placed", ""),
                insert(TABLE, "2", "order", "7", "Paid", ""),
                insert(TABLE, "3", "cart", "7", null, ""),
                insert(Changes.ORDERS, 7, ""))));

        assertThat(seen).containsExactly("order 1", "paid 2", "rest 3", "orders");
    }

    @Test
    void anEventThatNobodyHandlesIsAStopOrADeadLetter() throws Exception {
        Sink sink = OUTBOX.route().type("Paid", note("paid")).build();
        Batch batch = new Changes.Probe(
                List.of(insert(TABLE, "1", "order", "7", "Placed", ""), insert(TABLE, "2", "order", "7", "Paid", "")));

        assertThatThrownBy(() -> sink.write(batch))
                .isInstanceOf(TailraceException.class)
                .hasMessageContainingAll("has no handler.\nDestination: outbox.event.order\nType: Placed\nFix:");

        Sink lenient = Sinks.deadLetters(sink, (change, cause) -> seen.add("dead " + change.key()));
        lenient.open(context(TABLE));
        lenient.write(batch);
        assertThat(seen).containsExactly("dead {id=1}", "paid 2");
    }

    @Test
    void tablesThatDoNotFitAreRefusedOnOpening() {
        assertThatThrownBy(() -> OUTBOX.route().otherwise(note("")).build().open(context(Changes.ORDERS)))
                .hasMessageContaining("OUTBOX matches no captured table");
        assertThatThrownBy(() -> OUTBOX.route().otherwise(note("")).build().open(context(TABLE, MessageTable.SCHEMA)))
                .hasMessageContainingAll("_cdc.logical_messages is captured", "otherTables");
        assertThatThrownBy(() -> JSON.check(List.of(TABLE))).hasMessageContaining("the source captures none");
    }

    @Test
    void mistakesAreRefusedAtTheCall() {
        assertThatThrownBy(() -> Outbox.builder().build()).hasMessageContaining("has no events");
        assertThatThrownBy(() -> Outbox.builder().destination("${type}")).hasMessageContaining("placeholder");
        assertThatThrownBy(() -> Outbox.builder().header("trace", "id")).hasMessageContaining("already");
        assertThatThrownBy(() -> Outbox.builder().messages().jsonMessages()).hasMessageContaining("not both");
        assertThatThrownBy(() -> OUTBOX.route().build()).hasMessageContaining("no handler");
        assertThatThrownBy(() -> OUTBOX.route().type("A", note("")).type("A", note("")))
                .hasMessageContaining("already");
    }

    @Test
    void aPlainMessageIsRoutedByItsPrefixAndItsBytesAreNeverBent() {
        RowChange message = insert(MessageTable.SCHEMA, "cart", new byte[] {-1}, true);

        OutboxEvent event = Outbox.builder().messages().build().event(message).orElseThrow();

        assertThat(List.of(event.id(), event.destination(), event.type()))
                .containsExactly(message.order().toString(), "outbox.event.cart", "cart");
        assertThat(event.hasBinaryPayload()).isTrue();
        assertThat(event.payloadBytes()).containsExactly(-1);
        assertThatThrownBy(event::payload).hasMessageContaining("payloadBytes()");
    }

    @Test
    void aNonTransactionalMessageIsAStopUnlessItIsAskedFor() {
        ArrayRow masked = new ArrayRow(MessageTable.SCHEMA, new Object[] {"cart", new byte[0], null});
        Origin alone = new Origin(Position.of(1, 9), MessageTable.NO_TRANSACTION, Instant.EPOCH);
        RowChange message = new CapturedRow(Operation.INSERT, alone, 3, null, masked, null, true);
        Outbox.Builder plain = Outbox.builder().messages();

        for (Outbox outbox : List.of(plain.build(), JSON)) {
            assertThatThrownBy(() -> outbox.event(message))
                    .hasMessageContainingAll("may have rolled back", "Fix:", "includeNonTransactional()");
        }
        assertThat(plain.includeNonTransactional().build().event(message)).isPresent();
    }

    @Test
    void aMessageWhosePrefixIsMaskedAwayIsAStop() {
        assertThatThrownBy(() ->
                        Outbox.builder().messages().build().event(insert(MessageTable.SCHEMA, null, new byte[0], true)))
                .hasMessageContainingAll("has null in prefix", "Fix:");
    }

    @Test
    void aJsonMessageThatWouldTakeFarMoreMemoryThanItsSizeIsAStop() {
        String event = "{\"id\":1,\"aggregatetype\":\"a\",\"aggregateid\":null,\"payload\":%s}";
        String fields =
                IntStream.range(0, 1000).mapToObj(n -> ",\"f" + n + "\":0").collect(joining());

        for (String payload : List.of("[".repeat(1001) + "]".repeat(1001), "0" + fields)) {
            assertThatThrownBy(() -> json(event.formatted(payload))).hasMessageContainingAll("1,000", "Fix:");
        }
        assertThat(json(event.formatted("{\"f\":0" + fields + "}")).payload()).endsWith("\"f999\":0}");
    }

    @Test
    void halfACharacterInAJsonStringIsAStop() {
        String event = "{\"id\":1,\"aggregatetype\":\"a\",\"aggregateid\":null,\"payload\":\"\\ud83d%s\"}";

        assertThatThrownBy(() -> json(event.formatted(""))).hasMessageContaining("is not one JSON object");
        assertThat(json(event.formatted("\\ude00")).payloadBytes()).hasSize(4);
    }

    @Property(tries = 100, seed = "1")
    void aJsonMessageKeepsItsPayloadAsWritten(@ForAll String key, @ForAll @IntRange(max = 40_000) int padding) {
        String payload =
                "{ \"n\": [1.10, 1e400], \"}\":\"" + "é".repeat(padding) + "\", \"k\": " + JsonText.of(key) + "}";
        String fields = JsonText.of(Map.of("id", 1, "aggregateType", "order", "aggregateId", key));

        OutboxEvent event = json("\uFEFF {\"payload\" :" + payload + " ,\"type\":null," + fields.substring(1) + "\r\n");

        assertThat(List.of(event.id(), event.destination(), event.key(), event.payload()))
                .containsExactly("1", "outbox.event.order", key, payload);
        assertThat(event.type()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "secret", "[1]", "{\"id\":", "{\"id\":\"secret", "{\"id\":1,\"id\":2}", "{} {}", "{}"})
    void aMalformedMessageIsAStopThatQuotesNothing(String content) {
        assertThatThrownBy(() -> json(content))
                .isInstanceOf(TailraceException.class)
                .hasNoCause()
                .hasMessageContaining("Fix:")
                .hasMessageNotContaining("secret");
    }

    private Outbox.Handler note(String name) {
        return event -> seen.add(name + " " + event.id());
    }

    private static OutboxEvent json(String content) {
        return JSON.event(insert(MessageTable.SCHEMA, "outbox", content.getBytes(UTF_8), true))
                .orElseThrow();
    }

    private static SinkContext context(TableSchema... tables) {
        return new OpenContext(PipelineState.unborn("p"), List.of(tables));
    }

    private static Origin origin() {
        return new Origin(Position.of(1, 9), "t", Instant.EPOCH);
    }

    private static RowChange insert(TableSchema table, Object... values) {
        return new CapturedRow(Operation.INSERT, origin(), 3, null, new ArrayRow(table, values), null, false);
    }

    private static TableSchema table(String engine, String name, String... columns) {
        ColumnType text = ColumnType.of(ColumnType.Kind.TEXT, "text");
        return TableSchema.of(
                engine,
                new TableId(engine.equals("oracle") ? "APP" : "app", name),
                Stream.of(columns).map(column -> Column.of(column, text)).toList(),
                List.of(columns[0]));
    }
}
