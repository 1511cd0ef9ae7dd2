package dev.tailrace.mysql.internal.row;

import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.Absent;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.mysql.internal.binlog.Event;
import dev.tailrace.mysql.internal.binlog.EventType;
import dev.tailrace.mysql.internal.bytes.Cursor;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.bytes.Zlib;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.table.TableDefinition;
import dev.tailrace.mysql.internal.value.BinaryJson;
import dev.tailrace.mysql.internal.value.JsonPatch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Decodes the row events of one table, under a table map that agrees with its definition. */
public final class RowDecoder {
    private static final int PARTIAL_UPDATE = 39;
    private static final int FIRST_COMPRESSED = 166;
    private static final int PARTIAL_JSON = 1;

    private final TableSchema schema;
    private final Wire[] wires;
    /** For each column of the log, its index in the schema, or -1 if it is left out. */
    private final int[] slots;

    private final ValueReader[] readers;
    private final int[] jsonNumbers;
    private final int jsonColumns;
    private final RowLimit limit;

    /** The size of the last image's included values. */
    private long imageBytes;

    /** What the rows of one event have in common. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Form(
            EventType type,
            int[] first,
            boolean firstIsWhole,
            int[] second,
            boolean secondIsWhole,
            int @Nullable [] oldJson) {}

    public RowDecoder(TableMap map, TableDefinition table, TableSchema schema, Charsets charsets, RowLimit limit) {
        this.limit = limit;
        this.schema = schema;
        wires = map.wires().toArray(Wire[]::new);
        slots = new int[wires.length];
        readers = new ValueReader[wires.length];
        jsonNumbers = new int[wires.length];
        int json = 0;
        for (int i = 0; i < wires.length; i++) {
            slots[i] = i < table.columns().size()
                    ? schema.indexOf(table.columns().get(i).name())
                    : -1;
            if (slots[i] >= 0) {
                readers[i] = ValueReaders.of(table.columns().get(i).type(), wires[i], charsets);
            }
            jsonNumbers[i] = wires[i].type() == Wire.JSON ? json++ : -1;
        }
        jsonColumns = json;
    }

    /** Reports each row, numbered from the ordinal on. */
    public void decode(Event event, long ordinal, LogEvents events) throws IOException {
        Cursor in = event.body();
        in.take(8);
        int code = event.code();
        if ((code >= 30 && code <= PARTIAL_UPDATE) || code >= FIRST_COMPRESSED + 3) {
            in.take(in.u16() - 2);
        }
        if (in.packedInt() != wires.length) {
            throw new UndecodableException("its rows have other columns than their table map");
        }
        EventType type = event.type();
        int[] first = present(in);
        int[] second = type == EventType.UPDATE_ROWS ? present(in) : first;
        Form form = new Form(
                type,
                first,
                checkImage(type, first),
                second,
                isWhole(second),
                code == PARTIAL_UPDATE ? new int[wires.length] : null);
        boolean compressed = code >= FIRST_COMPRESSED;
        if (event.remainder() != null || (compressed && Zlib.plainLength(in, event.size()) > Event.MOST_HELD)) {
            try (InputStream rows = compressed ? Zlib.inflating(in, () -> rest(in, event)) : rest(in, event)) {
                sift(new RowSieve(rows, wires, slots, schema, limit), form, ordinal, events);
            } catch (ZipException e) {
                throw new UndecodableException("its compressed data is damaged");
            }
            return;
        }
        Cursor rows = compressed ? Zlib.inflate(in) : in;
        for (long next = ordinal; rows.hasMore(); next++) {
            report(change(rows, form), form, next, events);
        }
    }

    private static InputStream rest(Cursor held, Event event) {
        InputStream first = new ByteArrayInputStream(held.data(), held.position(), held.remaining());
        return event.remainder() == null ? first : new SequenceInputStream(first, event.remainder());
    }

    private void sift(RowSieve sieve, Form form, long ordinal, LogEvents events) throws IOException {
        for (long next = ordinal; sieve.hasMore(); next++) {
            long size = sieve.image(form.first());
            if (form.type() == EventType.UPDATE_ROWS && !limit.refuses(size)) {
                if (form.oldJson() != null) {
                    sieve.options((jsonColumns + 7) / 8, PARTIAL_JSON);
                }
                size = sieve.image(form.second());
            }
            if (limit.refuses(size)) {
                throw Oversize.refusal(limit, image(sieve.take(), form.first(), form.firstIsWhole(), null, null), size);
            }
            report(change(sieve.take(), form), form, next, events);
        }
    }

    /** {@code after} is that of an update. */
    private record Change(ArrayRow row, @Nullable ArrayRow after, int bytes) {}

    private Change change(Cursor rows, Form form) {
        int start = rows.position();
        int[] oldJson = form.oldJson();
        ArrayRow row = image(rows, form.first(), form.firstIsWhole(), oldJson, null);
        if (rows.position() == start) {
            throw new UndecodableException("its rows have no columns");
        }
        long size = imageBytes;
        ArrayRow after = null;
        if (form.type() == EventType.UPDATE_ROWS && !limit.refuses(size)) {
            BitSet patched = oldJson != null && (rows.packed() & PARTIAL_JSON) != 0
                    ? BitSet.valueOf(rows.bytes((jsonColumns + 7) / 8))
                    : null;
            after = image(rows, form.second(), form.secondIsWhole(), patched == null ? null : oldJson, patched);
            size += imageBytes;
        }
        if (limit.refuses(imageBytes)) {
            throw Oversize.refusal(limit, row, imageBytes);
        }
        return new Change(row, after, (int) Math.max(size, rows.position() - start));
    }

    private static void report(Change change, Form form, long ordinal, LogEvents events) {
        if (change.after() != null) {
            events.update(ordinal, change.row(), change.after(), change.bytes());
        } else if (form.type() == EventType.WRITE_ROWS) {
            events.insert(ordinal, change.row(), change.bytes());
        } else {
            events.delete(ordinal, change.row(), change.bytes());
        }
    }

    /** An upper bound on an event's rows that needs no table map, so that uncaptured rows count without being read. */
    public static long mostRows(Event event) {
        return event.code() >= FIRST_COMPRESSED ? event.size() * 1100L : event.size(); // deflate's best is 1032 to 1
    }

    private int[] present(Cursor in) {
        int bits = in.take((wires.length + 7) / 8);
        int[] columns = new int[wires.length];
        int count = 0;
        for (int i = 0; i < wires.length; i++) {
            if ((in.data()[bits + (i >> 3)] >> (i & 7) & 1) != 0) {
                columns[count++] = i;
            }
        }
        return count == columns.length ? columns : Arrays.copyOf(columns, count);
    }

    private boolean isWhole(int[] columns) {
        return columns.length == wires.length
                || Arrays.stream(columns).filter(column -> slots[column] >= 0).count()
                        == schema.columns().size();
    }

    /** A new row must be whole, since what it lacks took a default that the log does not show. An old one must be known. */
    private boolean checkImage(EventType type, int[] columns) {
        if (isWhole(columns)) {
            return true;
        }
        boolean hasKey = !schema.key().isEmpty()
                && IntStream.range(0, schema.key().size())
                        .allMatch(n -> Arrays.stream(columns).anyMatch(column -> slots[column] == schema.keyIndex(n)));
        if (type == EventType.WRITE_ROWS || !hasKey) {
            throw new UndecodableException("a session with a partial row image logged "
                    + (type == EventType.WRITE_ROWS
                            ? "an INSERT without all of its columns"
                            : "a change without the row's key")
                    + ". Keep binlog_row_image at FULL in every session");
        }
        return false;
    }

    /** @param oldJson where the old image's JSON values begin: filled in for that image, and read for a patched one */
    private ArrayRow image(
            Cursor in, int[] columns, boolean whole, int @Nullable [] oldJson, @Nullable BitSet patched) {
        @Nullable Object[] values = new Object[schema.columns().size()];
        if (!whole) {
            Arrays.fill(values, Absent.VALUE);
        }
        byte[] data = in.data();
        int nulls = in.take((columns.length + 7) / 8);
        imageBytes = 0;
        for (int n = 0; n < columns.length; n++) {
            int column = columns[n];
            int slot = slots[column];
            boolean isNull = (data[nulls + (n >> 3)] >> (n & 7) & 1) != 0;
            if (oldJson != null && patched == null) {
                oldJson[column] = isNull ? 0 : in.position();
            }
            int start = in.position();
            try {
                if (slot < 0) {
                    in.take(isNull ? 0 : wires[column].length(in));
                } else if (isNull) {
                    values[slot] = null;
                } else if (wires[column].isCompressed() && !admitsInflated(in.copy(), wires[column])) {
                    in.take(wires[column].length(in));
                } else if (patched != null
                        && oldJson != null
                        && jsonNumbers[column] >= 0
                        && patched.get(jsonNumbers[column])) {
                    values[slot] = patch(in, wires[column], oldJson[column]);
                } else {
                    values[slot] = readers[column].read(in);
                }
            } catch (UndecodableException e) {
                throw slot < 0
                        ? e
                        : new UndecodableException(
                                "in column " + schema.columns().get(slot).name() + ", " + e.getMessage());
            }
            imageBytes += slot < 0 ? 0 : in.position() - start;
        }
        return new ArrayRow(schema, values);
    }

    /** Counts what a value of one of MariaDB's compressed columns will grow by. */
    private boolean admitsInflated(Cursor in, Wire wire) {
        int stored = wire.length(in);
        imageBytes += Math.max(0, Zlib.plainLength(in.slice(stored), stored) - stored);
        return !limit.refuses(imageBytes);
    }

    private static String patch(Cursor in, Wire wire, int oldAt) {
        if (oldAt == 0) {
            throw new UndecodableException(
                    "a partial JSON update came with a partial row image. Keep binlog_row_image at"
                            + " FULL, or binlog_row_value_options empty");
        }
        Cursor old = new Cursor(in.data(), oldAt, in.position());
        return JsonPatch.apply(BinaryJson.of(old.slice(wire.length(old))), in.slice(wire.length(in)));
    }
}
