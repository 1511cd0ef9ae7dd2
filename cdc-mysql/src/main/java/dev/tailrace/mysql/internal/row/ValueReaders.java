package dev.tailrace.mysql.internal.row;

import dev.tailrace.ColumnType;
import dev.tailrace.mysql.internal.bytes.Cursor;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.bytes.Zlib;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.charset.TextDecoder;
import dev.tailrace.mysql.internal.table.SqlType;
import dev.tailrace.mysql.internal.value.BinaryJson;
import dev.tailrace.mysql.internal.value.Decimals;
import dev.tailrace.mysql.internal.value.Temporals;
import java.util.List;

/** Chooses the reader for each type, once for all rows. */
final class ValueReaders {
    private ValueReaders() {}

    static ValueReader of(SqlType type, Wire wire, Charsets charsets) {
        int size = wire.size();
        int scale = wire.scale();
        return switch (type.family()) {
            case INTEGER -> integer(type);
            case DECIMAL -> in -> Decimals.read(in, size, scale);
            case FLOAT -> in -> Float.intBitsToFloat((int) in.unsigned(4));
            case DOUBLE -> in -> Double.longBitsToDouble(in.unsigned(8));
            case YEAR ->
                in -> {
                    int year = in.u8();
                    return (short) (year == 0 ? 0 : 1900 + year);
                };
            case DATE -> Temporals::date;
            case TIME -> in -> Temporals.time(in, scale);
            case DATETIME -> in -> Temporals.dateTime(in, scale);
            case TIMESTAMP -> in -> Temporals.timestamp(in, scale);
            case ENUM -> in -> label(type.labels(), (int) in.unsigned(size));
            case SET -> in -> members(type.labels(), in.unsigned(size));
            case JSON -> in -> BinaryJson.of(in.slice(wire.length(in))).text();
            default -> string(type, wire, charsets);
        };
    }

    private static ValueReader string(SqlType type, Wire wire, Charsets charsets) {
        if (type.kind() == ColumnType.Kind.TEXT && !wire.isCompressed()) {
            TextDecoder text = charsets.decoder(type.collation());
            return in -> text.decode(in, wire.length(in));
        }
        ValueReader content = ValueReader.ofContent(type, charsets);
        return in -> {
            Cursor stored = in.slice(wire.length(in));
            return content.read(wire.isCompressed() && stored.hasMore() ? Zlib.inflate(stored) : stored);
        };
    }

    private static ValueReader integer(SqlType type) {
        int width = type.width();
        boolean unsigned = type.unsigned();
        return switch (type.kind()) {
            case SMALLINT -> in -> (short) (unsigned ? in.unsigned(width) : in.signed(width));
            case INTEGER -> in -> (int) (unsigned ? in.unsigned(width) : in.signed(width));
            case BIGINT -> in -> in.unsigned(width);
            default -> in -> Decimals.unsigned(in.unsigned(width));
        };
    }

    /** Number 0 is what a lax session stores for a value that is no label. */
    private static String label(List<String> labels, int number) {
        if (number > labels.size()) {
            throw unknownLabel();
        }
        return number == 0 ? "" : labels.get(number - 1);
    }

    private static String members(List<String> labels, long bits) {
        StringBuilder text = new StringBuilder();
        for (long left = bits; left != 0; left &= left - 1) {
            text.append(text.isEmpty() ? "" : ",").append(label(labels, Long.numberOfTrailingZeros(left) + 1));
        }
        return text.toString();
    }

    private static UndecodableException unknownLabel() {
        return new UndecodableException("it holds a label that the column is not known to have");
    }
}
