package dev.tailrace.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.TableSchema;
import dev.tailrace.parquet.internal.landing.LandingOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each runs in a process of its own, with neither the S3 client nor Hadoop. */
class SmallHeapTest {
    @TempDir
    Path folder;

    private String run(Class<?> main, int heapMegabytes) throws IOException, InterruptedException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xmx" + heapMegabytes + "m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                        "-cp",
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                                .filter(entry -> !entry.contains("awssdk") && !entry.contains("hadoop-client"))
                                .collect(Collectors.joining(File.pathSeparator)),
                        main.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        try {
            String printed = new String(child.getInputStream().readAllBytes(), UTF_8);
            assertThat(child.waitFor()).as(printed).isZero();
            return printed;
        } finally {
            child.destroyForcibly();
        }
    }

    @Test
    void twoThousandTablesAreLandedCompactedAndReplayed() throws IOException, InterruptedException {
        assertThat(run(ManyTables.class, 48)).isEqualTo("40000 rows in order\n");
    }

    @Test
    void largeValuesAreLandedCompactedAndReplayed() throws IOException, InterruptedException {
        assertThat(run(LargeValues.class, 64)).isEqualTo("63 rows\n");
    }

    /** A heap's worth of rows goes round the tables, so that every file is open at once, for the writer and for the replay. */
    static final class ManyTables {
        private static final int TABLES = 2_000;

        private ManyTables() {}

        private static String text(long id) {
            return (id + " ").repeat(1_000).substring(0, 1_000);
        }

        public static void main(String[] args) {
            Landing landing = Landing.at(Path.of(args[0]));
            List<TableSchema> tables = IntStream.range(0, TABLES)
                    .mapToObj(n -> Feed.table("t" + n, ColumnType.of(Kind.TEXT, "text")))
                    .toList();
            try (Feed feed = new Feed(landing, 128 << 20, LandingOptions.defaultMemory())) {
                tables.forEach(feed::announce);
                for (long round = 0; round < 20; round++) {
                    feed.repeat(LongStream.range(round * TABLES, (round + 1) * TABLES)
                            .mapToObj(id -> feed.insertAtOnce(tables.get((int) (id % TABLES)), id, text(id)))
                            .toList());
                }
                feed.commit();
            }
            landing.compact();
            AtomicLong next = new AtomicLong();
            Runs.replay(
                    ReplaySource.of(landing),
                    batch -> batch.rows().forEach(change -> {
                        long id = next.getAndIncrement();
                        assertThat(change.after().getString("c1")).isEqualTo(text(id));
                        assertThat(change.table().name()).isEqualTo("t" + id % TABLES);
                    }));
            System.out.println(next + " rows in order");
        }
    }

    /** More than the free heap in one file, and then rows at the default limit, which is an eighth of the heap. */
    static final class LargeValues {
        private LargeValues() {}

        private static String text(long id) {
            return String.format(Locale.ROOT, "%8d", id).repeat(id < 60 ? 100_000 : 1_000_000);
        }

        public static void main(String[] args) {
            Landing landing = Landing.at(Path.of(args[0]));
            TableSchema table = Feed.table("t", ColumnType.of(Kind.TEXT, "text"));
            List<byte[]> batchesOnTheirWay = new ArrayList<>(List.of(new byte[20 << 20]));
            try (Feed feed = new Feed(landing, 128 << 20, LandingOptions.defaultMemory()).announce(table)) {
                for (long id = 0; id < 63; id++) {
                    feed.repeat(List.of(feed.insertAtOnce(table, id, text(id))));
                    if (id > 60) {
                        feed.commit();
                    }
                }
            }
            assertThat(batchesOnTheirWay.remove(0).length).isPositive(); // they were held until here
            assertThat(landing.compact().filesAdded()).isOne();
            AtomicLong next = new AtomicLong();
            Runs.replay(
                    ReplaySource.of(landing),
                    batch -> batch.rows()
                            .forEach(change -> assertThat(
                                            change.after().getString("c1").equals(text(next.getAndIncrement())))
                                    .isTrue()));
            System.out.println(next + " rows");
        }
    }
}
