package dev.tailrace.internal.spool;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The unit of every spool file: a length, a CRC32C, and that many bytes. The checksum also covers the length and a
 * number that says where the block belongs, so a block in the wrong place is as bad as a damaged one.
 */
final class Blocks {
    static final int HEADER = 8;
    static final int SIZE = 64 << 10;
    static final int PAYLOAD = SIZE - HEADER;

    private Blocks() {}

    /** Fills in the header of a block whose payload is in place after it. */
    static void seal(byte[] block, int length, long place) {
        ByteBuffer.wrap(block).putInt(length).putInt(checksum(block, length, place));
    }

    /** Reads the block at the offset and returns its payload's length, or -1 if it is cut short or damaged. */
    static int read(Storage file, long offset, byte[] block, long place) throws IOException {
        if (!file.fill(offset, block, 0, HEADER)) {
            return -1;
        }
        ByteBuffer header = ByteBuffer.wrap(block);
        int length = header.getInt();
        boolean whole = length > 0 && length <= PAYLOAD && file.fill(offset + HEADER, block, HEADER, length);
        return whole && header.getInt() == checksum(block, length, place) ? length : -1;
    }

    private static int checksum(byte[] block, int length, long place) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(12).putLong(place).putInt(length).array());
        crc.update(block, HEADER, length);
        return (int) crc.getValue();
    }

    @FunctionalInterface
    interface Storage {
        /** False if the file ends too soon. */
        boolean fill(long offset, byte[] into, int from, int length) throws IOException;
    }
}
