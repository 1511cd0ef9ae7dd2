package dev.tailrace.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.HeapWeight;
import dev.tailrace.internal.source.Snapshot;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows that pass between threads together, since a lock for each would cost more than reading it.
 *
 * <p>They wait as the server sent them where they can. Values would take several times the heap, and every young
 * collection would copy them one by one.
 */
final class Piece {
    private static final int MOST_ROWS = 2_048;
    private static final int BYTES_PER_SLOT = Integer.BYTES + Long.BYTES;
    private static final byte[] NOTHING = {};

    private final @Nullable ArrayRow[] decoded;
    private final int[] wireBytes;
    private final byte[] encoded;
    private final Snapshot.@Nullable Decoder decoder;
    private final long heapBytes;
    private int next;
    private int nextByte;

    /** A worker's own. It is filled again after each {@link #cut}. */
    static final class Builder {
        private final @Nullable ArrayRow[] decoded = new ArrayRow[MOST_ROWS];
        private final int[] wireBytes = new int[MOST_ROWS];
        private final SpareBuffers spares;
        private final HeapWeight weights = new HeapWeight();
        private final int mostBytes;
        private byte[] encoded = NOTHING;
        private Snapshot.@Nullable Decoder decoder;
        private int size;
        private int encodedBytes;
        private long decodedBytes;

        /** The spares must have the size that {@link #bufferBytes} gives. */
        Builder(int mostBytes, SpareBuffers spares) {
            this.mostBytes = mostBytes;
            this.spares = spares;
        }

        /** Leaves room for one more row in a piece that is all but full. */
        static int bufferBytes(int mostBytes) {
            return mostBytes + mostBytes / 8;
        }

        void add(ArrayRow row, int bytes) {
            decoded[size] = row;
            wireBytes[size++] = bytes;
            decodedBytes += weights.of(row.schema(), bytes);
        }

        void add(byte[] wire, int from, int length, Snapshot.Decoder ofChunk) {
            if (length > mostBytes / 8) { // its values weigh about the same, and it is spared a copy
                add(ofChunk.decode(wire, from, from + length), length);
                return;
            } else if (encoded.length == 0) {
                encoded = spares.take();
                decoder = ofChunk;
            }
            System.arraycopy(wire, from, encoded, encodedBytes, length);
            encodedBytes += length;
            wireBytes[size++] = length;
        }

        boolean isEmpty() {
            return size == 0;
        }

        boolean isFull() {
            return size == MOST_ROWS || encodedBytes + decodedBytes >= mostBytes;
        }

        Piece cut() {
            byte[] kept = encoded;
            if (encodedBytes < mostBytes) {
                kept = Arrays.copyOf(encoded, encodedBytes);
                spares.makeRoomFor(encodedBytes + decodedBytes);
                spares.giveBack(encoded);
            }
            Piece piece = new Piece(this, kept);
            Arrays.fill(decoded, 0, size, null);
            encoded = NOTHING;
            size = 0;
            encodedBytes = 0;
            decodedBytes = 0;
            return piece;
        }
    }

    private Piece(Builder from, byte[] encoded) {
        this.decoded = Arrays.copyOf(from.decoded, from.size);
        this.wireBytes = Arrays.copyOf(from.wireBytes, from.size);
        this.encoded = encoded;
        this.decoder = from.decoder;
        this.heapBytes = encoded.length + from.decodedBytes + (long) BYTES_PER_SLOT * from.size;
    }

    /** Call it once, when no more rows will be taken. */
    void giveBufferTo(SpareBuffers spares) {
        spares.giveBack(encoded);
    }

    int size() {
        return wireBytes.length;
    }

    long heapBytes() {
        return heapBytes;
    }

    boolean hasNext() {
        return next < wireBytes.length;
    }

    ArrayRow next() {
        int length = wireBytes[next];
        ArrayRow row = decoded[next++];
        if (row != null) {
            return row;
        }
        nextByte += length;
        return requireNonNull(decoder).decode(encoded, nextByte - length, nextByte);
    }

    /** The size on the wire of the row that {@link #next} gave last. */
    int lastWireBytes() {
        return wireBytes[next - 1];
    }
}
