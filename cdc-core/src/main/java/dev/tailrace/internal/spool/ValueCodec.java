package dev.tailrace.internal.spool;

import dev.tailrace.ArrayValue;
import dev.tailrace.Interval;
import dev.tailrace.SpecialValue;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.Absent;
import dev.tailrace.internal.change.TextArray;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A value as a tag for its Java class, then its parts. The tags are stored, so none may change. */
final class ValueCodec {
    private static final int NULL = 0;
    private static final int ABSENT = 1;
    private static final int BOOLEAN = 2;
    private static final int SHORT = 3;
    private static final int INTEGER = 4;
    private static final int LONG = 5;
    private static final int FLOAT = 6;
    private static final int DOUBLE = 7;
    private static final int DECIMAL = 8;
    private static final int TEXT = 9;
    private static final int BYTES = 10;
    private static final int DATE = 11;
    private static final int TIME = 12;
    private static final int OFFSET_TIME = 13;
    private static final int TIMESTAMP = 14;
    private static final int INSTANT = 15;
    private static final int INTERVAL = 16;
    private static final int UUID_BITS = 17;
    private static final int SPECIAL = 18;
    private static final int ARRAY = 19;
    private static final int LIST = 20;

    private ValueCodec() {}

    static void write(BlockOutput out, @Nullable Object value) throws IOException {
        if (value == null) {
            out.octet(NULL);
        } else if (value == Absent.VALUE) {
            out.octet(ABSENT);
        } else if (value instanceof Boolean flag) {
            out.octet(BOOLEAN);
            out.flag(flag);
        } else if (value instanceof Short number) {
            out.octet(SHORT);
            out.number(number);
        } else if (value instanceof Integer number) {
            out.octet(INTEGER);
            out.number(number);
        } else if (value instanceof Long number) {
            out.octet(LONG);
            out.number(number);
        } else if (value instanceof Float number) {
            out.octet(FLOAT);
            out.number(Float.floatToRawIntBits(number));
        } else if (value instanceof Double number) {
            out.octet(DOUBLE);
            out.number(Double.doubleToRawLongBits(number));
        } else if (value instanceof BigDecimal decimal) {
            out.octet(DECIMAL);
            out.bytes(decimal.unscaledValue().toByteArray());
            out.number(decimal.scale());
        } else if (value instanceof String text) {
            out.octet(TEXT);
            out.text(text);
        } else if (value instanceof byte[] bytes) {
            out.octet(BYTES);
            out.bytes(bytes);
        } else if (value instanceof LocalDate date) {
            out.octet(DATE);
            out.number(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            out.octet(TIME);
            out.number(time.toNanoOfDay());
        } else if (value instanceof OffsetTime time) {
            out.octet(OFFSET_TIME);
            out.number(time.toLocalTime().toNanoOfDay());
            out.number(time.getOffset().getTotalSeconds());
        } else if (value instanceof LocalDateTime time) {
            out.octet(TIMESTAMP);
            out.number(time.toLocalDate().toEpochDay());
            out.number(time.toLocalTime().toNanoOfDay());
        } else if (value instanceof Instant instant) {
            out.octet(INSTANT);
            out.number(instant.getEpochSecond());
            out.number(instant.getNano());
        } else if (value instanceof Interval span) {
            out.octet(INTERVAL);
            out.number(span.months());
            out.number(span.days());
            out.number(span.micros());
        } else if (value instanceof UUID id) {
            out.octet(UUID_BITS);
            out.number(id.getMostSignificantBits());
            out.number(id.getLeastSignificantBits());
        } else if (value instanceof SpecialValue special) {
            out.octet(SPECIAL);
            out.text(special.text());
        } else if (value instanceof ArrayValue array) {
            out.octet(ARRAY);
            out.text(array.toString());
            writeList(out, array.elements());
            writeList(out, array.lowerBounds());
        } else if (value instanceof List<?> list) {
            out.octet(LIST);
            writeList(out, list);
        } else {
            throw new TailraceException(
                    "The spool cannot hold a " + value.getClass().getName() + ".\nFix: run without"
                            + " --spool-when-down (spoolWhileSinkIsDown in the API), and report this. Nothing is lost.");
        }
    }

    static @Nullable Object read(BlockInput in) throws IOException {
        int tag = in.octet();
        return switch (tag) {
            case NULL -> null;
            case ABSENT -> Absent.VALUE;
            case BOOLEAN -> in.flag();
            case SHORT -> (short) in.number();
            case INTEGER -> in.integer();
            case LONG -> in.number();
            case FLOAT -> Float.intBitsToFloat(in.integer());
            case DOUBLE -> Double.longBitsToDouble(in.number());
            case DECIMAL -> new BigDecimal(new BigInteger(in.bytes()), in.integer());
            case TEXT -> in.text();
            case BYTES -> in.bytes();
            case DATE -> LocalDate.ofEpochDay(in.number());
            case TIME -> LocalTime.ofNanoOfDay(in.number());
            case OFFSET_TIME ->
                OffsetTime.of(LocalTime.ofNanoOfDay(in.number()), ZoneOffset.ofTotalSeconds(in.integer()));
            case TIMESTAMP -> LocalDateTime.of(LocalDate.ofEpochDay(in.number()), LocalTime.ofNanoOfDay(in.number()));
            case INSTANT -> Instant.ofEpochSecond(in.number(), in.number());
            case INTERVAL -> new Interval(in.integer(), in.integer(), in.number());
            case UUID_BITS -> new UUID(in.number(), in.number());
            case SPECIAL -> new SpecialValue(in.text());
            case ARRAY ->
                TextArray.of(
                        in.text(),
                        readList(in),
                        readList(in).stream().map(Integer.class::cast).toList());
            case LIST -> readList(in);

            default -> throw new BlockInput.Damage("it has a value of the unknown kind " + tag);
        };
    }

    private static void writeList(BlockOutput out, List<?> list) throws IOException {
        out.number(list.size());
        for (Object element : list) {
            write(out, element);
        }
    }

    private static List<@Nullable Object> readList(BlockInput in) throws IOException {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            list.add(read(in));
        }
        return Collections.unmodifiableList(list);
    }
}
