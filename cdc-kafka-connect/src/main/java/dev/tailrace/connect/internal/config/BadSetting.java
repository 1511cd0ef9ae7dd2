package dev.tailrace.connect.internal.config;

import dev.tailrace.TailraceException;
import java.util.function.Supplier;

/** A setting cannot be used. Unlike Kafka's ConfigException, this keeps its key and never quotes its value. */
final class BadSetting extends TailraceException {
    private static final long serialVersionUID = 1;

    final String key;

    BadSetting(String key, String problem) {
        super(problem);
        this.key = key;
    }

    /** Blames the key for what a builder refuses. */
    static <T> T under(String key, Supplier<T> step) {
        try {
            return step.get();
        } catch (BadSetting blamed) {
            throw blamed;
        } catch (IllegalArgumentException | IllegalStateException | TailraceException refused) {
            throw new BadSetting(key, String.valueOf(refused.getMessage()));
        }
    }
}
