package dev.tailrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.SnapshotProgress;
import dev.tailrace.TableId;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final TableId ORDERS = new TableId("public", "orders");

    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Console console =
            new Console(OutputStream.nullOutputStream(), err, Secrets.in(List.of(), Map.of()), Console.Terminal.NONE);
    private final AtomicLong seconds = new AtomicLong();

    private record Table(TableId table, long rows, long estimatedRows, double rowsPerSecond, boolean isPaused)
            implements SnapshotProgress {
        @Override
        public Optional<Duration> timeLeft() {
            return Optional.of(Duration.ofSeconds((long) ((estimatedRows - rows) / rowsPerSecond)));
        }
    }

    @Test
    void printsAPlainLineEveryTenSecondsAndDropsAnEstimateThatIsPassed() {
        read(false, 12, 4_000);
        assertThat(err.toString(UTF_8)).isEqualTo("""
                Reading public.orders: 1,000 of about 4,000 rows, 1,000/s, 3 s left
                Reading public.orders: 11,000 rows, 1,000/s
                Read public.orders: 12,000 rows.
                """);
    }

    @Test
    void aSnapshotOfHoursTakesFewLines() {
        read(false, 27_000, 27_000_000);
        assertThat(err.toString(UTF_8).lines())
                .hasSizeBetween(90, 150)
                .first()
                .asString()
                .endsWith("7 h 29 min left");
    }

    @Test
    void redrawsOneLineOnATerminalAndErasesItBeforeAnyOther() {
        read(true, 2, 4_000);
        assertThat(err.toString(UTF_8))
                .contains("[##########----------] 2,000 of about 4,000 rows, 1,000/s, 2 s left")
                .endsWith("\r\033[KRead public.orders: 2,000 rows.\n")
                .containsOnlyOnce("\n");
    }

    @Test
    void manyTablesAreCountedAndNotNamed() {
        Progress progress = progress(false);
        progress.show(List.of(
                new Table(ORDERS, 100, 200, 10, false), new Table(new TableId("public", "next"), 0, 900, 0, false)));
        for (int i = 0; i < 2_000; i++) {
            progress.onSnapshotDone(new TableId("public", "t" + i), 2);
        }
        progress.show(List.of());
        assertThat(err.toString(UTF_8).lines())
                .hasSize(22)
                .startsWith(
                        "Reading public.orders: 100 of about 200 rows, 10/s, 10 s left; 1 more table, 1 min 40 s in all")
                .endsWith("Read 1,980 more tables: 3,960 rows.");
    }

    @Test
    void tellsOfAPauseOnce() {
        Progress progress = progress(false);
        for (; seconds.get() < 100; seconds.incrementAndGet()) {
            progress.show(List.of(new Table(ORDERS, 1, 2, 1, true)));
        }
        assertThat(err.toString(UTF_8).lines()).singleElement().asString().contains("paused until `cdc resume`");
    }

    private void read(boolean redraws, int duration, long estimate) {
        Progress progress = progress(redraws);
        while (seconds.incrementAndGet() <= duration) {
            progress.show(List.of(new Table(ORDERS, seconds.get() * 1000, estimate, 1000, false)));
        }
        progress.onSnapshotDone(ORDERS, duration * 1000L);
        progress.show(List.of());
    }

    private Progress progress(boolean redraws) {
        return new Progress(console, redraws, () -> TimeUnit.SECONDS.toNanos(seconds.get()));
    }
}
