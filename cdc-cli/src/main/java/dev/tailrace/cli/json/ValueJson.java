package dev.tailrace.cli.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tailrace.ArrayValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a column's value so that nothing of it is lost. */
final class ValueJson {
    private ValueJson() {}

    static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            json.writeString(text);
        } else if (value instanceof Long || value instanceof Integer || value instanceof Short) {
            json.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            json.writeNumber(number.doubleValue());
        } else if (value instanceof Float number && Float.isFinite(number)) {
            json.writeNumber(number.floatValue());
        } else if (value instanceof byte[] bytes) {
            json.writeBinary(bytes);
        } else if (value instanceof ArrayValue array && startsAtOne(array)) {
            writeElements(json, array.elements());
        } else {
            json.writeString(text(value));
        }
    }

    private static void writeElements(JsonGenerator json, List<?> elements) throws IOException {
        json.writeStartArray();
        for (Object element : elements) {
            if (element instanceof List<?> inner) {
                writeElements(json, inner);
            } else {
                write(json, element);
            }
        }
        json.writeEndArray();
    }

    /** A JSON array has no place for other bounds. */
    private static boolean startsAtOne(ArrayValue array) {
        for (int bound : array.lowerBounds()) {
            if (bound != 1) {
                return false;
            }
        }
        return true;
    }

    /** The times need a formatter, since their {@code toString()} leaves out seconds that are zero. */
    private static String text(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof LocalDateTime dateTime) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(dateTime);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof OffsetTime time) {
            return DateTimeFormatter.ISO_OFFSET_TIME.format(time);
        }
        return value.toString();
    }
}
