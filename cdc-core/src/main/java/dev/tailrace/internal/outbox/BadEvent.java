package dev.tailrace.internal.outbox;

import dev.tailrace.Change;
import dev.tailrace.TailraceException;

/** Words the stop at an event that is in the log for good, so that mending its cause does not get past it. */
final class BadEvent {
    private BadEvent() {}

    /** {@code problem} goes on after the subject. Values belong on its later lines, which are not logged. */
    static TailraceException of(Change change, String problem, String fix) {
        return new TailraceException("The event of " + change.table() + " at " + change.order() + problem + "\nFix: "
                + fix + " To set this one aside, wrap the sink in Sinks.deadLetters.");
    }
}
