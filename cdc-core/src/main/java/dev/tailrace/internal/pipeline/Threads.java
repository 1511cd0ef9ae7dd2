package dev.tailrace.internal.pipeline;

import java.util.concurrent.TimeUnit;

/** What interrupts mean at clean-up. */
public final class Threads {
    private Threads() {}

    /** Code that cannot throw when it is interrupted returns instead, perhaps with its work undone. */
    public static void requireNoInterrupt() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException("The sink was interrupted.");
        }
    }

    /** Waits up to the time for the thread to end, and returns whether an interrupt was swallowed meanwhile. */
    public static boolean join(Thread thread, long millis) {
        boolean interrupted = false;
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (thread.isAlive() && deadline - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        return interrupted;
    }
}
