package dev.tailrace.testkit.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class ReservedPortTest {
    private static final int LOWEST_EPHEMERAL = 32_768;

    @Test
    void aPortWithNoServerYetIsGivenToNobodyElse() {
        try (ReservedPort first = ReservedPort.any();
                ReservedPort second = ReservedPort.from(first.number())) {
            assertThat(second.number()).isNotEqualTo(first.number()).isLessThan(LOWEST_EPHEMERAL);
        }
    }

    @Test
    void aPortWithAListenerIsPassedOverThoughItIsNotReserved() throws IOException {
        ServerSocket listener;
        try (ReservedPort port = ReservedPort.any()) {
            listener = new ServerSocket(port.number(), 1, InetAddress.getLoopbackAddress());
        }
        try (listener;
                ReservedPort other = ReservedPort.from(listener.getLocalPort())) {
            assertThat(other.number()).isNotEqualTo(listener.getLocalPort());
        }
    }
}
