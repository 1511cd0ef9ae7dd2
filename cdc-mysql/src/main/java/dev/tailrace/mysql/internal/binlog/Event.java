package dev.tailrace.mysql.internal.binlog;

import dev.tailrace.mysql.internal.bytes.Cursor;
import java.util.Arrays;
import java.util.zip.CRC32;

/** One event's bytes, without its checksum. Those inside a compressed transaction all have the place of the whole. */
public final class Event {
    static final int HEADER = 19;
    static final int TYPE_AT = 4;
    static final int SIZE_AT = 9;
    static final int NEXT_AT = 13;
    static final int FLAGS_AT = 17;

    private final byte[] data;
    private final int size;
    private final String file;
    private final long start;
    private final long end;

    Event(byte[] data, int size, String file, long start, long end) {
        this.data = data;
        this.size = size;
        this.file = file;
        this.start = start;
        this.end = end;
    }

    public EventType type() {
        return EventType.of(code());
    }

    public int code() {
        return data[TYPE_AT] & 0xFF;
    }

    public long seconds() {
        return field(data, 0, 4);
    }

    long serverId() {
        return field(data, 5, 4);
    }

    int flags() {
        return (int) field(data, FLAGS_AT, 2);
    }

    public int size() {
        return size;
    }

    public Cursor body() {
        return new Cursor(data, HEADER, size);
    }

    public Coordinates start() {
        return new Coordinates(file, start);
    }

    public Coordinates end() {
        return new Coordinates(file, end);
    }

    /** The number by which a table map and its rows find each other. */
    public long tableNumber() {
        return body().unsigned(6);
    }

    /** Tells this event from another that a reset log has in the same place. */
    public String fingerprint() {
        CRC32 crc = new CRC32();
        crc.update(data, 0, size);
        return Long.toHexString(crc.getValue());
    }

    public boolean hasBodyOf(Event other) {
        return Arrays.equals(data, HEADER, size, other.data, HEADER, other.size);
    }

    static long field(byte[] header, int at, int width) {
        return new Cursor(header, at, at + width).unsigned(width);
    }
}
