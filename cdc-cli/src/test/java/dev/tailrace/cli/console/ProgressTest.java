package dev.tailrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.TableId;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final TableId ORDERS = new TableId("public", "orders");

    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Console console =
            new Console(OutputStream.nullOutputStream(), err, Secrets.in(List.of(), Map.of()), Console.Terminal.NONE);

    @Test
    void printsAPlainLineEveryTenSecondsAndDropsAnEstimateThatIsPassed() {
        read(false, 12);
        assertThat(err.toString(UTF_8)).isEqualTo("""
                Reading public.orders: 1,000 of about 4,000 rows
                Reading public.orders: 11,000 rows, 1,000/s
                Read public.orders: 12,000 rows.
                """);
    }

    @Test
    void redrawsOneLineOnATerminalAndErasesItAtTheEnd() {
        read(true, 2);
        assertThat(err.toString(UTF_8))
                .contains("[##########----------] 2,000 of about 4,000 rows, 1,000/s")
                .endsWith("\r\033[KRead public.orders: 2,000 rows.\n")
                .containsOnlyOnce("\n");
    }

    private void read(boolean redraws, int seconds) {
        AtomicLong clock = new AtomicLong();
        Progress progress = new Progress(console, redraws, clock::get);
        for (long second = 1; second <= seconds; second++) {
            clock.set(TimeUnit.SECONDS.toNanos(second));
            progress.onSnapshotProgress(ORDERS, second * 1000, 4000);
        }
        progress.onSnapshotDone(ORDERS, seconds * 1000L);
    }
}
