package dev.tailrace.debezium.internal.value;

import dev.tailrace.SpecialValue;
import dev.tailrace.debezium.internal.data.Shape;
import java.time.DateTimeException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How Debezium sends one type's values.
 *
 * @param placeholder what it sends for a value that is not in the log, if the type has room for that
 */
public record Encoding(
        Shape shape,
        UnaryOperator<Object> converter,
        @Nullable Object placeholder) {

    static Encoding of(Shape shape, UnaryOperator<Object> converter) {
        return new Encoding(shape, converter, null);
    }

    static Encoding asIs(Shape.Type type) {
        return of(Shape.of(type), Encoding::ordinary);
    }

    /** Any column of SQLite can hold a value of another type. */
    static Object ordinary(Object value) {
        if (value instanceof SpecialValue) {
            throw new UnfitValueException("is not of its column's type", "exclude the column");
        }
        return value;
    }

    static Encoding text(Modes modes) {
        return new Encoding(
                Shape.of(Shape.Type.STRING),
                Object::toString,
                modes.placeholder().text());
    }

    /** Text under the name of one of Debezium's types. */
    static Encoding text(String name, Modes modes) {
        return text(modes).withShape(Shape.logical(Shape.Type.STRING, name));
    }

    Encoding withShape(Shape changed) {
        return new Encoding(changed, converter, placeholder);
    }

    /** Converts values by this first. */
    Encoding after(UnaryOperator<Object> first) {
        return new Encoding(shape, value -> converter.apply(first.apply(value)), placeholder);
    }

    /** Throws {@link UnfitValueException} if the shape cannot hold the value. */
    public Object encode(Object value) {
        try {
            return converter.apply(value);
        } catch (ClassCastException | IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
            // These would be tried again for ever, and their messages quote the value.
            throw new UnfitValueException("is not of its column's type", "exclude the column");
        }
    }
}
