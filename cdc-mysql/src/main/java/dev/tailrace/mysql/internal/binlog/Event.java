package dev.tailrace.mysql.internal.binlog;

import dev.tailrace.mysql.internal.bytes.Bytes;
import dev.tailrace.mysql.internal.bytes.Cursor;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** One event's bytes, without its checksum. Those inside a compressed transaction all have the place of the whole. Of
 * a very large one only the beginning is held, and the {@link #remainder} is still on the connection. */
public final class Event {
    /** Larger rows events, and larger events that mean nothing to us, are never held whole. */
    public static final int MOST_HELD = 8 << 20;

    /** What is held of those: more than all that comes before the rows. */
    static final int BEGINNING = 128 << 10;

    static final int HEADER = 19;
    static final int TYPE_AT = 4;
    static final int SIZE_AT = 9;
    static final int NEXT_AT = 13;
    static final int FLAGS_AT = 17;
    private static final int TABLE_NUMBER = 6;

    private final byte[] data;
    private final int from;
    private final int size;
    private final EventType type;
    private final String file;
    private final long start;
    private final long end;

    private final @Nullable Remainder remainder;

    Event(byte[] data, int from, int size, String file, long start, long end, @Nullable Remainder remainder) {
        this.remainder = remainder;
        this.data = data;
        this.from = from;
        this.type = EventType.of(data[from + TYPE_AT] & 0xFF);
        this.size = size;
        this.file = file;
        this.start = start;
        this.end = end;
    }

    public EventType type() {
        return type;
    }

    public int code() {
        return data[from + TYPE_AT] & 0xFF;
    }

    public long seconds() {
        return Bytes.u32(data, from);
    }

    public long serverId() {
        return Bytes.u32(data, from + 5);
    }

    int flags() {
        return Bytes.u16(data, from + FLAGS_AT);
    }

    public long size() {
        return size + (remainder == null ? 0 : remainder.size());
    }

    /** What follows the {@link #body}, if the event is not held whole. It can be read until its stream's next call. */
    public @Nullable InputStream remainder() {
        return remainder;
    }

    static boolean isHeldWhole(byte[] header) {
        return Bytes.u32(header, SIZE_AT) <= MOST_HELD
                || switch (EventType.of(header[TYPE_AT] & 0xFF)) {
                    case WRITE_ROWS, UPDATE_ROWS, DELETE_ROWS, INERT -> false;
                    default -> true;
                };
    }

    public Cursor body() {
        return new Cursor(data, from + HEADER, from + size);
    }

    public Coordinates start() {
        return new Coordinates(file, start);
    }

    public Coordinates end() {
        return new Coordinates(file, end);
    }

    /** The number by which a table map and its rows find each other. */
    public long tableNumber() {
        if (size < HEADER + TABLE_NUMBER) {
            throw Cursor.truncated();
        }
        return Bytes.u32(data, from + HEADER) | (long) Bytes.u16(data, from + HEADER + 4) << 32;
    }

    /** Tells this event from another that a reset log has in the same place. */
    public String fingerprint() {
        CRC32 crc = new CRC32();
        crc.update(data, from, size);
        return Long.toHexString(crc.getValue());
    }

    @SuppressWarnings("ReferenceEquality") // only a short cut
    public boolean hasBodyOf(Event other) {
        return this == other
                || Arrays.equals(
                        data, from + HEADER, from + size, other.data, other.from + HEADER, other.from + other.size);
    }

    /** A copy that outlasts {@link EventStream#reuseRowsMemory}. */
    public Event copy() {
        return new Event(Arrays.copyOfRange(data, from, from + size), 0, size, file, start, end, remainder);
    }
}
