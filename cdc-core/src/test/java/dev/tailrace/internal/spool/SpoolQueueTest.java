package dev.tailrace.internal.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tailrace.ArrayValue;
import dev.tailrace.Change;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Interval;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.PipelineListener;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.Row;
import dev.tailrace.SpecialValue;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.change.TextArray;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.pipeline.CutBatch;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolQueueTest {
    private static final TableSchema EVERY_KIND = TableSchema.of(
            "postgresql",
            new TableId("app", "all"),
            Stream.of(Kind.values())
                    .limit(19)
                    .map(kind -> Column.of(kind.name(), ColumnType.of(kind, "t").withSize(5, -2)))
                    .toList(),
            List.of("INTEGER"));
    private static final PipelineState BASE =
            new PipelineState("p", "id", 1, false, null, null, null, Map.of(), Set.of());

    @TempDir
    Path folder;

    private record SourceArray(List<Object> elements, List<Integer> lowerBounds) implements ArrayValue {}

    private static Object value(Kind kind, Random random) {
        long bits = random.nextLong() >> random.nextInt(64);
        LocalDate date = LocalDate.ofEpochDay(bits % LocalDate.MAX.toEpochDay());
        LocalTime time = LocalTime.ofNanoOfDay(Math.floorMod(bits, 86_400_000_000_000L));
        return switch (kind) {
            case BOOLEAN -> bits > 0;
            case SMALLINT -> (short) bits;
            case INTEGER -> (int) bits;
            case BIGINT -> bits;
            case REAL -> new float[] {Float.NaN, -0f, Float.intBitsToFloat((int) bits)}[random.nextInt(3)];
            case DOUBLE ->
                new double[] {Double.NEGATIVE_INFINITY, -0d, Double.longBitsToDouble(bits)}[random.nextInt(3)];
            case DECIMAL -> new BigDecimal(BigInteger.valueOf(bits).pow(3), random.nextInt(80) - 40);
            case TEXT, JSON, OTHER -> text(random);
            case BYTES -> BigInteger.valueOf(bits).toByteArray();
            case DATE -> date;
            case TIME -> time;
            case OFFSET_TIME -> time.atOffset(ZoneOffset.ofTotalSeconds((int) (bits % 64_800)));
            case TIMESTAMP -> date.atTime(time);
            case INSTANT -> date.atTime(time).toInstant(ZoneOffset.UTC);
            case INTERVAL -> new Interval(random.nextInt(), random.nextInt(), bits);
            case UUID -> new UUID(bits, random.nextLong());
            case ARRAY ->
                new SourceArray(
                        List.of(
                                Arrays.asList(value(Kind.DECIMAL, random), null),
                                List.of(new SpecialValue("NaN"), BigDecimal.ONE)),
                        List.of((int) bits, 1));
        };
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(12); left > 0; left--) {
            text.append((char) (random.nextInt(0x10000) >> random.nextInt(16)));
        }
        return text.toString();
    }

    private static ArrayRow row(Random random, boolean full) {
        return new ArrayRow(
                EVERY_KIND,
                EVERY_KIND.columns().stream()
                        .map(column -> switch (full ? 3 : random.nextInt(9)) {
                            case 0 -> null;
                            case 1 -> Row.ABSENT;
                            case 2 -> new SpecialValue(text(random));
                            default -> value(column.type().kind(), random);
                        })
                        .toArray());
    }

    /** One change of each operation. */
    private static Entry entry(int number, Random random) {
        Position position = Position.of(1, number, random.nextLong());
        Origin logged = new Origin(position, text(random), (Instant) value(Kind.INSTANT, random));
        Origin read = Origin.snapshot(position);
        List<Change> changes = List.of(
                CapturedEvent.schema(logged, 1, EVERY_KIND, EVERY_KIND.keySchema()),
                CapturedEvent.of(Operation.SNAPSHOT_BEGUN, read, 2, EVERY_KIND, 70),
                new CapturedRow(Operation.READ, read, 3, null, row(random, true), null, false),
                CapturedEvent.drop(read, 4, EVERY_KIND),
                new CapturedRow(Operation.UPDATE, logged, 5, row(random, false), row(random, false), null, false),
                new CapturedRow(Operation.DELETE, logged, 6, row(random, false), null, null, true),
                new CapturedRow(
                        Operation.INSERT,
                        logged,
                        7,
                        null,
                        row(random, false),
                        row(random, true).key(),
                        false),
                CapturedEvent.of(Operation.TRUNCATE, logged, Long.MAX_VALUE, EVERY_KIND, 0)
                        .asLast());
        TableState table = new TableState(EVERY_KIND, TableState.Snapshotted.PENDING, Map.of("note", "n" + number / 2));
        PipelineState checkpoint = BASE.withProgress(
                        "source", new ResumePoint(position, Map.of("gtid", "a:1")), new OrderKey(position, 7))
                .withTables(Map.of(EVERY_KIND.table(), table), Set.of(EVERY_KIND.table()))
                .withSnapshots(SnapshotState.NONE.withScan(EVERY_KIND.table(), ScanState.NOT_BEGUN));
        return new Entry(changes, checkpoint, number == 2);
    }

    private static List<Entry> entries(long seed, int count) {
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(number -> entry(number, random))
                .toList();
    }

    /** The cap makes segments of about two entries. */
    private static SpoolQueue open(Path folder) {
        return new SpoolQueue(new SpoolSpace(folder, 1, 56_000), "p", "id");
    }

    private static void append(Path folder, List<Entry> entries) {
        try (SpoolQueue queue = open(folder)) {
            entries.forEach(
                    entry -> assertThat(queue.append(entry, BASE, true, false)).isTrue());
        }
    }

    private static List<Entry> read(Path folder) {
        List<Entry> entries = new ArrayList<>();
        try (SpoolQueue queue = open(folder);
                SpoolQueue.Cursor cursor = queue.read()) {
            for (SegmentReader.Head head = cursor.peek(); head != null; head = cursor.peek()) {
                List<Change> changes = new ArrayList<>();
                cursor.take(changes::add);
                entries.add(new Entry(changes, head.checkpoint(), head.followsGap()));
            }
            assertThat(queue.tail()).isEqualTo(entries.get(entries.size() - 1).checkpoint());
        }
        return entries;
    }

    private static void assertSame(List<Entry> actual, List<Entry> expected) {
        assertThat(actual.stream().map(SpoolQueueTest::comparable).toList())
                .isEqualTo(expected.stream().map(SpoolQueueTest::comparable).toList());
    }

    /** Arrays are of another class when read, so they are compared by all that they show. */
    private static Object comparable(Object thing) {
        if (thing instanceof Entry entry) {
            return List.of(
                    entry.changes().stream().map(SpoolQueueTest::comparable).toList(),
                    entry.checkpoint(),
                    entry.followsGap());
        } else if (thing instanceof CapturedRow row) {
            return Arrays.asList(
                    row.operation(),
                    row.origin(),
                    row.txSeq(),
                    row.endsTransaction(),
                    comparable(row.before()),
                    comparable(row.after()),
                    comparable(row.otherKey()));
        } else if (thing instanceof ArrayRow row) {
            return List.of(
                    row.schema(),
                    IntStream.range(0, row.schema().columns().size())
                            .mapToObj(i -> comparable(row.raw(i)))
                            .toList());
        } else if (thing instanceof ArrayValue array) {
            return List.of(array.toString(), array.elements(), array.lowerBounds());
        }
        return thing instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : thing;
    }

    private Path file(String name) {
        return folder.resolve("p.spool").resolve(name);
    }

    @Property(tries = 30, seed = "6")
    void everyChangeAndCheckpointComesBackExactly(@ForAll long seed) throws IOException {
        Path own = Files.createTempDirectory("spool");
        try {
            append(own, entries(seed, 4));
            assertSame(read(own), entries(seed, 4));
        } finally {
            new QueueFolder(new SpoolSpace(own, 1, 1), "p").drop(BASE);
            Files.delete(own);
        }
    }

    @Test
    void valuesSpanBlocks() {
        TableSchema wide = TableSchema.of(
                "postgresql", EVERY_KIND.table(), EVERY_KIND.columns().subList(7, 9), List.of());
        byte[] bytes = new byte[300_000];
        new Random(1).nextBytes(bytes);
        ArrayRow row = new ArrayRow(wide, new Object[] {"a\u00e9\u20ac\ud83d\ude00".repeat(40_000), bytes});
        List<Entry> entries = List.of(new Entry(
                List.of(new CapturedRow(Operation.READ, Origin.snapshot(Position.of(1, 1)), 1, null, row, null, false)),
                BASE,
                false));
        append(folder, entries);
        assertThat(read(folder).equals(entries)).isTrue();
    }

    @Test
    void theDeleteOfAKeyChangeKeepsTheNewKey() {
        Random random = new Random(1);
        ArrayRow newKey = row(random, true).key();
        Origin origin = Origin.snapshot(Position.of(1, 1));
        Change delete = new CapturedRow(Operation.DELETE, origin, 2, row(random, true), null, newKey, false);
        append(folder, List.of(new Entry(List.of(delete), BASE, false)));
        CapturedRow back = (CapturedRow) read(folder).get(0).changes().get(0);
        assertThat(back.newKey()).isEqualTo(newKey);
        assertThat(back.oldKey()).isNull();
    }

    @Test
    void readsFormat1() throws IOException {
        Files.createDirectories(file(""));
        for (String name : List.of("manifest", "0000000001.segment", "0000000002.segment")) {
            try (InputStream stored = getClass().getResourceAsStream("format-1/" + name)) {
                Files.copy(stored, file(name));
            }
        }
        assertSame(read(folder), entries(1, 3));
    }

    @Test
    void whatWasNeverAcknowledgedIsDroppedWhereverItIsTorn() throws IOException {
        List<Entry> entries = entries(2, 4);
        byte[] manifest;
        long acknowledged;
        try (SpoolQueue queue = open(folder)) {
            queue.append(entries.get(0), BASE, true, true);
            manifest = Files.readAllBytes(file("manifest"));
            acknowledged = queue.bytes();
            entries.subList(1, 4).forEach(entry -> queue.append(entry, BASE, true, true));
        }
        byte[] segment = Files.readAllBytes(file("0000000001.segment"));
        assertThat((long) segment.length).isGreaterThan(acknowledged);
        for (long length : new long[] {segment.length, segment.length - 1, acknowledged + 3}) {
            Files.write(file("manifest"), manifest);
            Files.write(file("0000000001.segment"), Arrays.copyOf(segment, (int) length));
            assertSame(read(folder), entries.subList(0, 1));
            assertThat(file("").toFile().list()).containsExactlyInAnyOrder("manifest", "0000000001.segment");
        }
        append(folder, entries.subList(1, 4));
        assertSame(read(folder), entries);
    }

    @Test
    void anyDamageToWhatWasAcknowledgedIsAStopThatNamesTheFile() throws IOException {
        append(folder, entries(3, 6));
        Random random = new Random(3);
        assertThat(file("").toFile().list()).hasSizeGreaterThan(3);
        for (String name : file("").toFile().list()) {
            byte[] good = Files.readAllBytes(file(name));
            for (int round = 0; round < 24; round++) {
                byte[] bad = round % 2 == 0
                        ? good.clone()
                        : Arrays.copyOf(good, round == 1 ? good.length - 1 : random.nextInt(good.length));
                if (round % 2 == 0) {
                    bad[round < 16 ? round / 2 : random.nextInt(bad.length)] ^= (byte) (1 << random.nextInt(8));
                }
                Files.write(file(name), bad);
                assertStops(name, "damaged");
            }
            Files.delete(file(name));
            assertStops(name, "it is missing");
            Files.write(file(name), good);
        }
        assertSame(read(folder), entries(3, 6));
    }

    private void assertStops(String name, String what) {
        assertThatThrownBy(() -> read(folder))
                .isExactlyInstanceOf(TailraceException.class)
                .hasMessageContainingAll(file(name).toString(), what, "Fix: ");
    }

    @Test
    void aSegmentOrAQueueOfAnotherPipelineDoesNotPass() throws IOException {
        Path other = folder.resolve("other");
        append(folder, entries(4, 1));
        append(other, entries(4, 1));
        assertThatThrownBy(() -> new SpoolQueue(new SpoolSpace(folder, 1, 0), "p", "stranger"))
                .hasMessageContaining("another pipeline");

        Files.copy(
                other.resolve("p.spool/0000000001.segment"),
                file("0000000001.segment"),
                StandardCopyOption.REPLACE_EXISTING);
        assertStops("0000000001.segment", "checksum");
    }

    @Test
    void aLaterFormatIsRefused() throws IOException {
        Files.createDirectories(file(""));
        try (OutputStream file = Files.newOutputStream(file("manifest"))) {
            BlockOutput out = new BlockOutput((block, length) -> file.write(block, 0, length), 0);
            out.text("tailrace-spool");
            out.number(2);
            out.endBlock();
        }
        assertStops("manifest", "format version 2");
    }

    @Test
    void theQueueAndOpenTransactionsShareTheCap() {
        SpoolSpace space = new SpoolSpace(folder, 1, 100_000);
        try (SpoolQueue queue = new SpoolQueue(space, "p", "id");
                Spool spool = new Spool(space)) {
            List<Entry> taken = entries(5, 40).stream()
                    .takeWhile(entry -> queue.append(entry, BASE, true, true))
                    .toList();
            assertThat(space.used()).isEqualTo(queue.bytes()).isBetween(80_000L, 90_000L);
            assertSame(read(folder), taken);
            assertThatThrownBy(() -> spool.newBuffer().append(new byte[70_000]))
                    .isInstanceOf(ScratchException.class)
                    .hasMessageContaining("--spool-limit");

            queue.removeUpTo(queue.end());
            assertThat(space.used()).isZero();
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void theLastOfTheDiskIsLeftForTheManifestAndTheCheckpoint() {
        SpoolSpace space = new SpoolSpace(folder, 1, Long.MAX_VALUE, () -> 2 << 20);
        try (SpoolQueue queue = new SpoolQueue(space, "p", "id");
                Spool spool = new Spool(space)) {
            assertThat(queue.append(entries(5, 1).get(0), BASE, true, true)).isFalse();
            assertThatThrownBy(() -> spool.newBuffer().append(new byte[70_000])).hasMessageContaining("--spool-dir");
            assertThat(queue.append(Entry.empty(BASE), BASE, true, false)).isTrue();
        }
    }

    @Test
    void spoolingGoesOnWhenTheDiskHasRoomAgain() throws Exception {
        AtomicLong usable = new AtomicLong(1_000);
        AtomicInteger waits = new AtomicInteger();
        Outage outage = new Outage(
                "p",
                List.of(new PipelineListener() {
                    @Override
                    public void onSpooling(long spooledBytes, boolean full) {
                        if (full) {
                            usable.set(1L << 30);
                        }
                    }
                }),
                Duration.ofDays(1),
                Duration.ofDays(1));
        SpoolSpace space = new SpoolSpace(folder, 1, 0, usable::get);
        List<Entry> entries = entries(7, 2);
        try (CheckpointStore.Lease lease = CheckpointStore.file(folder).acquire("p")) {
            SpoolingSink sink = new SpoolingSink(
                    new SpoolingSink.Setup("p", batch -> {}, space, 10, 1 << 20, outage),
                    () -> waits.incrementAndGet() > 20);
            Supplier<PipelineState> down = () -> {
                throw new RetryableException("down");
            };
            sink.load(entries.get(0).checkpoint(), new SpoolingSink.Host(lease, down, state -> state, () -> {}));
            for (Entry entry : entries) {
                sink.write(new CutBatch(entry.changes(), entry.checkpoint(), false, false));
            }
            sink.close();
        }
        assertThat(usable).hasValue(1L << 30);
        assertSame(read(folder), entries);
    }

    @Test
    void leavingOutATableKeepsTheEndOfItsTransaction() {
        TableSchema other = TableSchema.of("postgresql", new TableId("app", "kept"), EVERY_KIND.columns(), List.of());
        Origin origin = new Origin(Position.of(1, 1), "7", Instant.EPOCH);
        CapturedEvent kept = CapturedEvent.of(Operation.TRUNCATE, origin, 1, other, 0);
        PipelineState withTable = entries(8, 1).get(0).checkpoint();
        Entry entry = new Entry(
                List.of(
                        kept,
                        CapturedEvent.of(Operation.TRUNCATE, origin, 2, EVERY_KIND, 0)
                                .asLast()),
                withTable,
                false);

        assertThat(entry.without(Set.of(EVERY_KIND.table())).changes()).containsExactly(kept.asLast());
        try (SpoolQueue queue = open(folder)) {
            queue.append(entry, withTable, true, false);
            try (Replay replay = new Replay(queue, BASE, 10, 1 << 20)) {
                assertThat(replay.next(null).entry().changes()).containsExactly(kept.asLast());
            }
        }
    }

    @Test
    void aSinkThatIsPastTheFirstMessagesGetsTheLaterOnes() throws IOException {
        Change early = message(1);
        Change late = message(3);
        Change beginning =
                CapturedEvent.schema(new Origin(early.position(), "1", Instant.EPOCH), 1, MessageTable.SCHEMA, null);
        PipelineState had = BASE.withProgress(
                "source", new ResumePoint(Position.of(1, 3), Map.of()), new OrderKey(Position.of(1, 2), 3));
        PipelineState end = BASE.withProgress("source", new ResumePoint(Position.of(1, 4), Map.of()), late.order())
                .withTables(
                        Map.of(
                                MessageTable.ID,
                                new TableState(MessageTable.SCHEMA, TableState.Snapshotted.DONE, Map.of())),
                        Set.of());

        try (SpoolQueue queue = open(folder)) {
            queue.append(new Entry(List.of(beginning, early, late), end, false), BASE, true, false);
            try (Replay replay = new Replay(queue, had, 10, 1 << 20)) {
                assertThat(replay.next(null).entry().changes())
                        .map(Change::order)
                        .containsExactly(beginning.order(), late.order());
                assertThat(replay.lost()).isEmpty();
            }
        }
    }

    private static Change message(long position) {
        Origin origin = new Origin(Position.of(1, position), Long.toString(position), Instant.EPOCH);
        return new CapturedRow(Operation.INSERT, origin, 3, null, MessageTable.row("m", new byte[0], true), null, true);
    }

    @Test
    void anArrayEqualsTheOneThatWasSpooled() {
        ArrayValue logged = new SourceArray(List.of(1), List.of(1));
        assertThat(TextArray.of(logged.toString(), logged.elements(), logged.lowerBounds()))
                .isEqualTo(logged)
                .isNotEqualTo(new SourceArray(List.of(2), List.of(1)));
    }

    @Test
    void onlyTheOwnerCanReadTheFiles() throws IOException {
        assumeTrue(File.separatorChar == '/');
        append(folder, entries(6, 1));
        for (String name : List.of("", "manifest", "0000000001.segment")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file(name))))
                    .endsWith("------");
        }
    }
}
