package dev.tailrace.testkit.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ServerTest {
    /** The hook at the JVM's exit takes the same way. */
    @Test
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aServerThatNeverAnswersADropIsGivenUpAndStopped() {
        Semaphore answers = new Semaphore(0);
        Admin stuck = (Admin) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Admin.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("drop")) {
                        answers.acquireUninterruptibly();
                    }
                    return arguments[0];
                });
        AtomicBoolean stopped = new AtomicBoolean();
        try {
            try (Server server = new Server(stuck, () -> stopped.set(true), Duration.ofMillis(50))) {
                server.createDatabase();
            }
            assertThat(stopped).isTrue();
        } finally {
            answers.release(10);
        }
    }
}
