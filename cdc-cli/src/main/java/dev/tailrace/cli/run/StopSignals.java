package dev.tailrace.cli.run;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Turns SIGINT and SIGTERM into an interrupt, so that a command winds down and picks its own exit code. */
public final class StopSignals {
    private StopSignals() {}

    /** The first signal interrupts the calling thread. A second one ends the JVM without waiting for it. */
    public static void interruptThisThread() {
        Thread thread = Thread.currentThread();
        AtomicBoolean asked = new AtomicBoolean();
        Runnable stop = () -> {
            if (asked.getAndSet(true)) {
                System.exit(1);
            }
            thread.interrupt();
        };
        // The JDK supports sun.misc.Signal, but naming it draws a compiler warning that cannot be suppressed.
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    StopSignals.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                        stop.run();
                        return null;
                    });
            for (String name : List.of("INT", "TERM")) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException unavailable) {
            // As under -Xrs. A signal then ends the JVM at once, which loses nothing either.
        }
    }
}
