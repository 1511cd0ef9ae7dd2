package dev.tailrace.testkit.internal.contract;

import dev.tailrace.Sink;
import dev.tailrace.TableSchema;
import dev.tailrace.testkit.SinkContract;
import java.util.Collection;
import java.util.concurrent.Callable;

/** The sink under test, as a {@link SinkContract} describes it. */
public record Subject(
        Maker maker,
        Callable<Collection<?>> rows,
        TableSchema table,
        boolean fullRowImages,
        boolean takesRepeats,
        boolean changesDuringSnapshots) {
    /** Makes a sink on an emptied store, or on the one that is there. */
    @FunctionalInterface
    public interface Maker {
        Sink make(boolean empty) throws Exception;
    }

    public Subject {
        if (table.key().isEmpty()) {
            throw new IllegalArgumentException(
                    "The sink contract needs a table with a key, and " + table.table() + " has none.");
        }
    }
}
