package dev.tailrace.mysql.internal.bytes;

import java.io.InputStream;
import java.util.function.Supplier;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** MariaDB's compressed events and column values: a header byte, the plain length, then deflated data. */
public final class Zlib {
    private static final int NO_WRAPPER = 8;
    private static final int BUFFER_BYTES = 64 << 10;
    /** Deflate cannot do better, so a greater length is a lie. */
    private static final long BEST_RATIO = 1032;

    private Zlib() {}

    /** How long data of at most this size will be. It may go on beyond the cursor, which does not move. */
    public static long plainLength(Cursor beginning, long size) {
        Cursor in = beginning.copy();
        int header = in.hasMore() ? in.u8() : 0;
        return header == 0 ? size : checkedLength(header, in, size);
    }

    /** Takes the header from the cursor. The data is in the stream that {@code rest} then gives. */
    public static InputStream inflating(Cursor beginning, Supplier<InputStream> rest) {
        int header = beginning.u8();
        beginning.take(header & 7);
        if (header == 0) {
            return rest.get();
        }
        return new InflaterInputStream(rest.get(), new Inflater((header & NO_WRAPPER) != 0), BUFFER_BYTES) {
            @Override
            public void close() {
                inf.end();
            }
        };
    }

    private static long checkedLength(int header, Cursor in, long packedSize) {
        long length = in.bigEndian(header & 7);
        if ((header & 0xF0) != 0x80) {
            throw new UndecodableException("it is compressed in an unknown way");
        } else if (length > BEST_RATIO * packedSize) {
            throw new UndecodableException("its compressed data is damaged");
        }
        return length;
    }

    /** Takes all that is left of the cursor. */
    public static Cursor inflate(Cursor in) {
        int header = in.u8();
        if (header == 0) {
            return in.slice(in.remaining());
        }
        long length = checkedLength(header, in, in.remaining());
        if (length > Integer.MAX_VALUE - 8) {
            throw new UndecodableException("its compressed data is damaged");
        }
        byte[] plain = new byte[(int) length];
        Inflater inflater = new Inflater((header & NO_WRAPPER) != 0);
        try {
            int size = in.remaining();
            inflater.setInput(in.data(), in.take(size), size);
            if (inflater.inflate(plain) != plain.length) {
                throw new DataFormatException();
            }
            return new Cursor(plain);
        } catch (DataFormatException e) {
            throw new UndecodableException("its compressed data is damaged");
        } finally {
            inflater.end();
        }
    }
}
