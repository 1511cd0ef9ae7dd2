package dev.tailrace.internal.pipeline;

import java.util.concurrent.TimeUnit;

/** Joins threads at clean-up, which an interrupt must not cut short. */
public final class Threads {
    private Threads() {}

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
