package dev.tailrace.mysql.internal.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.mysql.internal.bytes.Cursor;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A compressed transaction, unpacked one event at a time straight from the connection. */
final class Payload implements AutoCloseable {
    private static final int COMPRESSION = 2;
    private static final int ZSTD = 0;
    private static final int NONE = 255;

    private final InputStream connection;
    private final CRC32 crc = new CRC32();
    private final boolean checksummed;
    private final Coordinates start;
    private final long end;
    private final InputStream plain;
    private long left;
    private @Nullable IOException connectionFailure;

    Payload(InputStream connection, byte[] header, boolean checksummed, Coordinates start, long end)
            throws IOException {
        this.connection = connection;
        this.checksummed = checksummed;
        this.start = start;
        this.end = end;
        crc.update(header);
        left = Event.field(header, Event.SIZE_AT, 4) - Event.HEADER - (checksummed ? 4 : 0);
        InputStream body = new Body();
        long compression = ZSTD;
        for (int field = body.read(); field > 0; field = body.read()) {
            Cursor value = new Cursor(body.readNBytes(Math.max(0, body.read())));
            compression = field == COMPRESSION ? value.packed() : compression;
        }
        if (compression != ZSTD && compression != NONE) {
            throw new DamagedLogException(start, "a transaction is compressed in the unknown way " + compression);
        }
        plain = new BufferedInputStream(compression == ZSTD ? new ZstdInputStreamNoFinalizer(body) : body, 1 << 16);
    }

    Event next() throws IOException {
        try {
            byte[] header = plain.readNBytes(Event.HEADER);
            long size = header.length < Event.HEADER ? 0 : Event.field(header, Event.SIZE_AT, 4);
            // The checksum comes last, so this size is unproven: memory is taken only as bytes arrive.
            byte[] body = plain.readNBytes((int) Math.max(0, Math.min(size - Event.HEADER, Integer.MAX_VALUE - 64)));
            if (size != Event.HEADER + body.length) {
                throw new IOException("it ends inside an event");
            }
            byte[] data = Arrays.copyOf(header, (int) size);
            System.arraycopy(body, 0, data, Event.HEADER, body.length);
            return new Event(data, data.length, start.file(), start.offset(), end);
        } catch (IOException e) {
            throw sorted(e);
        }
    }

    /** Whether all events are out. The checksum is verified before that is said, and so before the commit is seen. */
    boolean isFinished() throws IOException {
        try {
            plain.mark(1);
            if (plain.read() >= 0) {
                plain.reset();
                return false;
            }
        } catch (IOException e) {
            throw sorted(e);
        }
        if (left != 0 || (checksummed && new Cursor(connection.readNBytes(4)).unsigned(4) != crc.getValue())) {
            throw new DamagedLogException(start, "a compressed transaction fails its checksum");
        }
        return true;
    }

    @Override
    public void close() {
        Failures.closeQuietly(plain);
    }

    private IOException sorted(IOException failure) {
        return connectionFailure != null
                ? connectionFailure
                : new DamagedLogException(start, "a compressed transaction is damaged (" + failure.getMessage() + ")");
    }

    private final class Body extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            try {
                int count = left <= 0 ? -1 : connection.read(into, from, (int) Math.min(length, left));
                if (count > 0) {
                    crc.update(into, from, count);
                    left -= count;
                }
                return count;
            } catch (IOException e) {
                connectionFailure = e;
                throw e;
            }
        }
    }
}
