package dev.tailrace.spring.internal.config;

import dev.tailrace.Finding;
import dev.tailrace.TailraceException;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;

/** The keys under one prefix, so that an error names the key to correct. */
public record Keys(String prefix) {
    public static Keys of(String pipeline) {
        return new Keys(TailraceProperties.PREFIX + ".pipelines"
                + (pipeline.contains(".") ? "[" + pipeline + "]" : "." + pipeline));
    }

    public static TailraceException error(String problem, String fix) {
        return new TailraceException(Finding.of(problem, fix).toString());
    }

    public String name(String key) {
        return prefix + "." + key;
    }

    Keys under(String key) {
        return new Keys(name(key));
    }

    /** Hands a value to a builder, if it is set. */
    <T> void set(String key, @Nullable T value, Consumer<T> setter) {
        if (value != null) {
            read(key, () -> {
                setter.accept(value);
                return value;
            });
        }
    }

    <T> T read(String key, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException refused) {
            String said = String.valueOf(refused.getMessage());
            throw new TailraceException(
                    name(key) + " is refused. " + said + (said.contains("\nFix: ") ? "" : "\nFix: correct that key."));
        }
    }

    <T> T required(String key, @Nullable T value) {
        if (value == null) {
            throw error(name(key) + " is not set.", "set it.");
        }
        return value;
    }

    /** The bean that a key names. */
    public <T> T bean(String key, String bean, Class<T> type, ListableBeanFactory beans) {
        String wanted = bean.strip();
        if (beans.containsBean(wanted) && type.isInstance(beans.getBean(wanted))) {
            return beans.getBean(wanted, type);
        }
        String[] known = beans.getBeanNamesForType(type);
        throw error(
                name(key) + " names '" + wanted + "', which is no " + type.getSimpleName() + " bean.",
                known.length == 0 ? "define that bean." : "name one of " + Arrays.toString(known) + ".");
    }
}
