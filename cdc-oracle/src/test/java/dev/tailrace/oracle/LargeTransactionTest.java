package dev.tailrace.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.CheckpointStore;
import dev.tailrace.OrderKey;
import dev.tailrace.Pipeline;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.models.oracle.OracleModel;
import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.server.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The pipeline runs in a JVM whose heap holds a fraction of the transaction's redo. The model runs in another, since
 * it needs the optimising compiler that tests go without.
 */
class LargeTransactionTest {
    private static final long ROWS = 5_000_000;

    /** More than are matched in memory. */
    private static final long UNDONE = 100_000;

    @Test
    @Timeout(600)
    void fiveMillionRowsOfOneTransactionPassInAHeapOf128Megabytes(@TempDir Path folder)
            throws IOException, InterruptedException {
        // H2's cache of values costs more than it saves when no two rows are alike.
        Process model = jvm(Model.class, List.of("-Xmx512m", "-Dh2.objectCache=false"), folder.toString())
                .redirectError(folder.resolve("model").toFile())
                .start();
        try {
            String url = model.inputReader(UTF_8).readLine();
            assertThat(url).as(Files.readString(folder.resolve("model"))).startsWith("jdbc:");
            long checksum = 0;
            for (long id = 0; id < ROWS; id++) {
                checksum = checksum(checksum, id, note(id));
            }

            assertThat(inSmallHeap(url, folder))
                    .isEqualTo(ROWS + " rows, 0 out of order, 1 ending a transaction, checksum " + checksum);
        } finally {
            model.destroyForcibly().waitFor();
        }
    }

    private static String inSmallHeap(String url, Path folder) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        Process process = jvm(Capture.class, List.of("-Xmx128m"), folder.toString(), url)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int exit = process.waitFor();
            String printed = Files.readString(output, UTF_8);
            assertThat(exit).as(printed).isZero();
            return printed.lines().reduce("", (earlier, last) -> last);
        } finally {
            process.destroyForcibly();
        }
    }

    private static ProcessBuilder jvm(Class<?> main, List<String> options, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    /** Prints its URL once the transaction lies ahead of the pipeline's checkpoint, and serves until its input ends. */
    static final class Model {
        public static void main(String[] arguments) throws IOException, InterruptedException {
            try (OracleModel model = OracleModel.start();
                    Server server = Server.at(CdcDatabase.Engine.ORACLE, model.adminUrl(OracleModel.PDB1));
                    TestDatabase database = server.newDatabase()) {
                database.execute("CREATE TABLE t (id NUMBER(18) PRIMARY KEY, note VARCHAR2(40));"
                        + " ALTER TABLE t ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS");
                catchUp(database.url(), Path.of(arguments[0], "state"));
                model.bulkInsert(
                        OracleModel.PDB1,
                        database.name().toUpperCase(Locale.ROOT),
                        "T",
                        ROWS + UNDONE,
                        UNDONE,
                        id -> List.of(id, note(id)));
                System.out.println(database.url());
                System.in.transferTo(OutputStream.nullOutputStream());
            }
        }
    }

    static final class Capture {
        public static void main(String[] arguments) throws InterruptedException {
            System.out.println(catchUp(arguments[1], Path.of(arguments[0], "state")));
        }
    }

    private static Tally catchUp(String url, Path state) throws InterruptedException {
        Tally tally = new Tally();
        try (Pipeline pipeline = Pipeline.builder("large")
                .source(OracleSource.builder(url)
                        .tables("t")
                        .pollInterval(Duration.ofMillis(20))
                        .build())
                .checkpoints(CheckpointStore.file(state))
                .sink(tally)
                .start()) {
            assertThat(pipeline.awaitCaughtUp(Duration.ofMinutes(9))).isTrue();
        }
        return tally;
    }

    private static String note(long id) {
        return "it's " + id * 7919;
    }

    /** It depends on the order too. */
    private static long checksum(long soFar, long id, String note) {
        return (soFar * 31 + id) * 31 + note.hashCode();
    }

    private static final class Tally implements Sink {
        private long rows;
        private long outOfOrder;
        private long ends;
        private long checksum;
        private OrderKey last;

        @Override
        public void write(Batch batch) {
            for (Change change : batch.changes()) {
                if (change instanceof RowChange row) {
                    rows++;
                    outOfOrder += last != null && row.order().compareTo(last) <= 0 ? 1 : 0;
                    last = row.order();
                    ends += row.endsTransaction() ? 1 : 0;
                    checksum = checksum(
                            checksum, row.after().getLong("ID"), row.after().getString("NOTE"));
                }
            }
        }

        @Override
        public String toString() {
            return rows + " rows, " + outOfOrder + " out of order, " + ends + " ending a transaction, checksum "
                    + checksum;
        }
    }
}
