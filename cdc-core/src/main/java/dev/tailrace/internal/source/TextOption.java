package dev.tailrace.internal.source;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A builder's option as a configuration file has it.
 *
 * @param name lower-case words with dashes between them
 * @param type what the text stands for
 */
public record TextOption<B>(String name, Class<?> type, String description, BiConsumer<B, String> setter) {
    public static <B> TextOption<B> text(String name, String description, BiConsumer<B, String> setter) {
        return new TextOption<>(name, String.class, description, setter);
    }

    public static <B> TextOption<B> flag(String name, String description, BiConsumer<B, Boolean> setter) {
        return parsed(name, Boolean.class, description, "true or false", TextOption::flag, setter);
    }

    public static <B> TextOption<B> number(String name, String description, BiConsumer<B, Long> setter) {
        return parsed(name, Long.class, description, "a whole number", Long::valueOf, setter);
    }

    public static <B> TextOption<B> duration(String name, String description, BiConsumer<B, Duration> setter) {
        return parsed(
                name, Duration.class, description, "a time such as 500ms, 30s, 5m or 2h", TimeText::parse, setter);
    }

    /** {@code parser} throws {@link IllegalArgumentException} or {@link DateTimeException} for what is not {@code expected}. */
    public static <B, T> TextOption<B> parsed(
            String name,
            Class<T> type,
            String description,
            String expected,
            Function<String, T> parser,
            BiConsumer<B, T> setter) {
        return new TextOption<>(name, type, description, (builder, text) -> {
            T value;
            try {
                value = parser.apply(text);
            } catch (IllegalArgumentException | DateTimeException e) {
                throw new IllegalArgumentException(
                        "The option " + name + " cannot be '" + text + "'.\nFix: give " + expected + ".", e);
            }
            setter.accept(builder, value);
        });
    }

    void set(B builder, String value) {
        setter.accept(builder, value.strip());
    }

    boolean isNamed(String key) {
        return key.replaceAll("[-._\\s]", "").equalsIgnoreCase(name.replace("-", ""));
    }

    private static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException();
        };
    }
}
