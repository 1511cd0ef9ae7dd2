package dev.tailrace.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BackoffTest {
    @Test
    void failuresOutsideTheWindowDoNotCount() {
        Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(60), 3, Duration.ofNanos(100));
        assertThat(backoff.afterFailure(0)).contains(Duration.ofSeconds(1));
        assertThat(backoff.afterFailure(60)).contains(Duration.ofSeconds(5));
        assertThat(backoff.afterFailure(120)).contains(Duration.ofSeconds(5));
        assertThat(backoff.afterFailure(130)).isEmpty();
    }
}
