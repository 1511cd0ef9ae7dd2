package dev.tailrace.postgres.internal.pgoutput;

import static dev.tailrace.postgres.internal.pgoutput.Wire.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.spool.Spool;
import dev.tailrace.internal.spool.SpoolSpace;
import dev.tailrace.postgres.internal.types.ValueParser;
import dev.tailrace.testkit.internal.fuzz.ReadingEvents;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamedDecodingTest {
    private static final ColumnType TEXT = ColumnType.of(ColumnType.Kind.TEXT, "text");
    private static final byte[] RELATION = "s\0a\0d\0\1\1k\0\0\0\0\31\0\0\0\0".getBytes(UTF_8);

    @Property(seed = "3", tries = 300)
    void anyInterleavingGivesWhatThePlainEncodingGives(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 99) int pieceBytes) throws Exception {
        assertThat(decode(new ModelServer(seed, true), pieceBytes))
                .isEqualTo(decode(new ModelServer(seed, false), 1000));
    }

    @Property(seed = "4", tries = 500)
    void aDamagedOrMissingMessageGivesOurOwnErrorOrNone(@ForAll long seed) throws Exception {
        ModelServer server = new ModelServer(seed, true);
        Random random = new Random(seed);
        int which = random.nextInt(server.messages.size());
        byte[] victim = server.messages.get(which);
        switch (random.nextInt(3)) {
            case 0 -> server.messages.remove(which);
            case 1 -> server.messages.set(which, Arrays.copyOf(victim, random.nextInt(victim.length)));
            default -> victim[random.nextInt(victim.length)] = (byte) random.nextInt();
        }
        try (Spool spool = new Spool(SpoolSpace.byDefault())) {
            PgOutputDecoder decoder =
                    decoder((first, count) -> Collections.nCopies(count, CommitLog.Outcome.KEPT), spool);
            Throwable thrown = org.assertj.core.api.Assertions.catchThrowable(
                    () -> Wire.feed(server.messages, 40, decoder, new ReadingEvents()));
            assertThat(thrown == null || thrown instanceof TailraceException)
                    .as("%s", thrown)
                    .isTrue();
            decoder.close();
            assertThat(spool.memoryBytes()).isZero();
        }
    }

    @Test
    void manySubTransactionsCostOneQuestionForEachThousand() throws Exception {
        AtomicInteger questions = new AtomicInteger();
        CommitLog oddOnesLost = (first, count) -> {
            questions.incrementAndGet();
            return IntStream.range(first, first + count)
                    .mapToObj(xid -> xid % 2 == 0 ? CommitLog.Outcome.KEPT : CommitLog.Outcome.ROLLED_BACK)
                    .toList();
        };
        try (Spool spool = new Spool(SpoolSpace.byDefault())) {
            PgOutputDecoder decoder = decoder(oddOnesLost, spool);
            ReadingEvents events = new ReadingEvents();
            Wire.feed(subTransactions(100_000), 99, decoder, events);
            Wire.feed(List.of(message('c', 10, '\0', 100L, 108L, 0L)), 99, decoder, events);
            assertThat(events.rows()).isEqualTo(50_000);
            assertThat(questions).hasValue(98);
        }
    }

    @Test
    void aReportedRollbackFreesTheSpoolAtOnce() throws Exception {
        try (Spool spool = new Spool(SpoolSpace.byDefault())) {
            PgOutputDecoder decoder = decoder(null, spool);
            Wire.feed(subTransactions(9_000), 99, decoder, null);
            assertThat(spool.memoryBytes()).isGreaterThan(200_000);
            Wire.feed(List.of(message('A', 10, 11)), 99, decoder, null);
            assertThat(spool.memoryBytes()).isBetween(1L, 70_000L);
            Wire.feed(List.of(message('A', 10, 10)), 99, decoder, null);
            assertThat(spool.memoryBytes()).isZero();
        }
    }

    @Test
    void aSubTransactionThatTheServerHasForgottenIsNotGuessedAt() throws Exception {
        List<byte[]> messages = subTransactions(1);
        messages.add(message('c', 10, '\0', 100L, 108L, 0L));
        try (Spool spool = new Spool(SpoolSpace.byDefault())) {
            PgOutputDecoder decoder =
                    decoder((first, count) -> Collections.nCopies(count, CommitLog.Outcome.FORGOTTEN), spool);
            assertThatThrownBy(() -> Wire.feed(messages, 99, decoder, new ReadingEvents()))
                    .isInstanceOf(TransactionStreaming.Failure.class)
                    .hasMessageContaining("sub-transaction 11");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anEarlierTransactionLeavesTheLandmarkInForce(int rows) throws Exception {
        List<byte[]> earlier = subTransactions(rows);
        earlier.add(message('c', 10, '\0', 100L, 108L, 0L));
        Landmark landmark = new Landmark(200, 1, 150);
        List<byte[]> different = List.of(message('B', 200L, 0L, 20), message('I', 0, 'N', (short) 1, "other"));
        try (Spool spool = new Spool(SpoolSpace.byDefault())) {
            PgOutputDecoder decoder = decoder(
                    (first, count) -> Collections.nCopies(count, CommitLog.Outcome.KEPT),
                    spool,
                    Landmark.put(Wire.START, landmark));
            Wire.feed(earlier, 99, decoder, new ReadingEvents());

            assertThat(decoder.landmark()).isEqualTo(landmark);
            assertThatThrownBy(() -> Wire.feed(different, 99, decoder, new ReadingEvents()))
                    .hasMessageContaining("other changes");
        }
    }

    /** A block of transaction 10, with one row in each. */
    private static List<byte[]> subTransactions(int count) throws IOException {
        List<byte[]> messages = new ArrayList<>(List.of(message('S', 10, '\1'), message('R', 10, 0, RELATION)));
        for (int n = 1; n <= count; n++) {
            messages.add(message('I', 10 + n, 0, 'N', (short) 1, "value"));
        }
        messages.add(message('E'));
        return messages;
    }

    /** Each call. The name of a row's column shows the shape it was read under. */
    private static List<String> decode(ModelServer server, int pieceBytes) throws Exception {
        List<String> seen = new ArrayList<>();
        LogEvents events = (LogEvents) Proxy.newProxyInstance(
                LogEvents.class.getClassLoader(),
                new Class<?>[] {LogEvents.class},
                (proxy, method, arguments) -> seen.add(method.getName() + Arrays.toString(arguments)));
        try (Spool spool = new Spool(SpoolSpace.byDefault())) {
            PgOutputDecoder decoder = decoder(server::outcomes, spool);
            Wire.feed(server.messages, pieceBytes, decoder, events);
            assertThat(spool.memoryBytes()).isZero();
            seen.add(decoder.reached() + " " + decoder.lastCommit());
        }
        return seen;
    }

    private static PgOutputDecoder decoder(CommitLog commitLog, Spool spool) {
        return decoder(commitLog, spool, Wire.START);
    }

    private static PgOutputDecoder decoder(CommitLog commitLog, Spool spool, ResumePoint from) {
        ValueParser parser = (text, start, end) -> new String(text, start, end - start, UTF_8);
        Relations binder = (message, xid, events) -> message.oid() == ModelServer.TABLES - 1
                ? Optional.empty()
                : Optional.of(new Relation(
                        TableSchema.of(
                                "postgresql",
                                message.name(),
                                List.of(Column.of(message.columns().get(0).name(), TEXT)),
                                List.of()),
                        List.of(new Relation.Slot(0, parser, true)),
                        List.of(),
                        Set.of()));
        return new PgOutputDecoder(
                binder, new GeneratedValues(null), commitLog, RowLimit.byDefault(), spool, from, MessagePrefixes.NONE);
    }
}
