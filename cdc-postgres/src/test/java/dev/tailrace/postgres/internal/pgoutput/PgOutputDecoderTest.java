package dev.tailrace.postgres.internal.pgoutput;

import static dev.tailrace.postgres.internal.pgoutput.Wire.UNCHANGED;
import static dev.tailrace.postgres.internal.pgoutput.Wire.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Row;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.postgres.internal.types.ValueParser;
import dev.tailrace.testkit.internal.fuzz.ReadingEvents;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PgOutputDecoderTest {
    private static final int CAPTURED = 0xF000_0001;
    private static final int OTHER = 7;
    private static final ColumnType TEXT = ColumnType.of(ColumnType.Kind.TEXT, "text");
    private static final TableSchema SCHEMA = TableSchema.of(
            "postgresql", new TableId("s", "t"), List.of(Column.of("k", TEXT), Column.of("v", TEXT)), List.of("k"));

    private record Update(int relation, String key, String value) {}

    @Provide
    Arbitrary<List<Update>> updates() {
        Arbitrary<String> text = Arbitraries.strings().withChars("tnuKé").ofMaxLength(4);
        return Combinators.combine(
                        Arbitraries.of(CAPTURED, OTHER),
                        text,
                        Arbitraries.oneOf(text, Arbitraries.just(UNCHANGED)).injectNull(0.2))
                .as(Update::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(5);
    }

    @Property(seed = "1", tries = 300)
    void decodesEachValueStateAndCountsUncapturedChangesToo(
            @ForAll("updates") List<Update> updates, @ForAll @IntRange(min = 1, max = 90) int pieceBytes)
            throws Exception {
        List<List<Object>> expected = new ArrayList<>();
        for (int i = 0; i < updates.size(); i++) {
            Update update = updates.get(i);
            if (update.relation() == CAPTURED) {
                expected.add(List.of(
                        i + 1L,
                        Row.of(SCHEMA, "old", Row.ABSENT),
                        Row.of(SCHEMA, update.key(), UNCHANGED.equals(update.value()) ? Row.ABSENT : update.value())));
            }
        }
        assertThat(decode(transaction(updates), pieceBytes, RowLimit.byDefault()))
                .isEqualTo(expected);
    }

    @Property(seed = "2", tries = 500)
    void aDamagedMessageGivesOurOwnErrorOrNone(
            @ForAll("updates") List<Update> updates,
            @ForAll @IntRange(max = 999) int which,
            @ForAll @IntRange(max = 999) int where,
            @ForAll byte value,
            @ForAll boolean cut)
            throws Exception {
        List<byte[]> messages = transaction(updates);
        byte[] victim = messages.get(which % messages.size());
        victim[where % victim.length] = value;
        if (cut) {
            messages.set(which % messages.size(), Arrays.copyOf(victim, where % victim.length));
        }
        Throwable thrown =
                org.assertj.core.api.Assertions.catchThrowable(() -> decode(messages, 1000, RowLimit.byDefault()));
        assertThat(thrown == null || thrown instanceof TailraceException)
                .as("%s", thrown)
                .isTrue();
    }

    @Test
    void theLimitHoldsForEachImageAndCountsNoExcludedColumn() throws Exception {
        List<byte[]> messages =
                transaction(List.of(new Update(CAPTURED, "k", "1234"), new Update(OTHER, "k", "x".repeat(99))));
        assertThat(decode(messages, 7, new RowLimit(5))).hasSize(1);
        assertThatThrownBy(() -> decode(messages, 7, new RowLimit(4)))
                .hasMessageContainingAll("s.t has 5 bytes", "Key: k=k\n");
        assertThatThrownBy(() -> decode(messages, 7, new RowLimit(2)))
                .hasMessageContainingAll("s.t has 3 bytes", "Key: k=old\n");
    }

    @Test
    void aRefusalTakesAnUnchangedKeyFromTheOldRowAndShortensALongOne() throws Exception {
        List<byte[]> unchanged = transaction(List.of(new Update(CAPTURED, UNCHANGED, "123456")));
        assertThatThrownBy(() -> decode(unchanged, 7, new RowLimit(5))).hasMessageContaining("Key: k=old\n");
        List<byte[]> lengthy = transaction(List.of(new Update(CAPTURED, "k".repeat(999), "v")));
        assertThatThrownBy(() -> decode(lengthy, 7, new RowLimit(5)))
                .hasMessageContaining("Key: k=" + "k".repeat(200) + "...\n");
    }

    @Test
    void aRefusedValueIsNeverTakenIntoMemory() throws Exception {
        int pieces = 10_000;
        ByteBuffer piece = ByteBuffer.allocate(100_000);
        byte[] start =
                message('w', 0L, 0L, 0L, 'I', CAPTURED, 'N', (short) 3, "7", null, 't', pieces * piece.capacity());
        Message huge = new Message(ByteBuffer.wrap(start), pieces * piece.capacity(), piece::clear);
        PgOutputDecoder decoder = decoder(new RowLimit(16_000_000));
        Wire.feed(transaction(List.of()).subList(0, 2), 99, decoder, new ReadingEvents());
        var thread = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        long before = thread.getCurrentThreadAllocatedBytes();

        assertThatThrownBy(() -> decoder.unwrap(huge, new ReadingEvents()))
                .hasMessageContainingAll("1000000001 bytes", "k=7");

        assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(16_000_000);
    }

    @Test
    void aRowOfARelationNeverAnnouncedIsAStop() throws Exception {
        List<byte[]> messages = transaction(List.of(new Update(99, "k", "v")));
        assertThatThrownBy(() -> decode(messages, 1000, RowLimit.byDefault()))
                .isInstanceOf(TailraceException.class)
                .hasMessageContaining("never announced");
    }

    /** Returns the ordinal and rows of each update. */
    private static List<List<Object>> decode(List<byte[]> messages, int pieceBytes, RowLimit limit)
            throws SQLException, IOException {
        PgOutputDecoder decoder = decoder(limit);
        List<List<Object>> seen = new ArrayList<>();
        LogEvents events = (LogEvents) Proxy.newProxyInstance(
                LogEvents.class.getClassLoader(),
                new Class<?>[] {LogEvents.class},
                (proxy, method, arguments) -> method.isDefault()
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : method.getName().equals("update")
                                && seen.add(Arrays.asList(arguments).subList(0, 3)));
        Wire.feed(messages, pieceBytes, decoder, events);
        return seen;
    }

    private static PgOutputDecoder decoder(RowLimit limit) {
        ValueParser parser = (text, start, end) -> new String(text, start, end - start, UTF_8);
        Relation relation = new Relation(
                SCHEMA,
                List.of(
                        new Relation.Slot(0, parser, true),
                        new Relation.Slot(-1, parser, false),
                        new Relation.Slot(1, parser, false)),
                List.of(),
                Set.of());
        return new PgOutputDecoder(
                (message, xid, events) ->
                        Optional.of(relation).filter(unused -> message.oid() == Integer.toUnsignedLong(CAPTURED)),
                new GeneratedValues(null),
                null,
                limit,
                null,
                Wire.START,
                MessagePrefixes.NONE);
    }

    private static List<byte[]> transaction(List<Update> updates) throws IOException {
        List<byte[]> messages = new ArrayList<>(List.of(message('B', 100L, 0L, 5)));
        for (int oid : List.of(CAPTURED, OTHER)) {
            messages.add(message('R', oid, 's', '\0', 't', '\0', 'd', (short) 1, '\1', 'k', '\0', 25, -1));
        }
        for (Update update : updates) {
            messages.add(message(
                    'U',
                    update.relation(),
                    'K',
                    (short) 3,
                    "old",
                    null,
                    null,
                    'N',
                    (short) 3,
                    update.key(),
                    "excluded",
                    update.value()));
        }
        messages.add(message('C', '\0', 100L, 108L, 0L));
        return messages;
    }
}
