package dev.tailrace.postgres.internal.pgoutput;

import dev.tailrace.internal.source.ClaimedBytes;
import dev.tailrace.postgres.internal.types.ValueParser;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** Reads one message. A long one comes in pieces, so that nothing forces it into memory whole. */
final class Message {
    /** Gives the pieces after the first. Each is valid until the next is asked for. */
    @FunctionalInterface
    interface Pieces {
        ByteBuffer next() throws IOException;
    }

    private static final Pieces NONE = () -> {
        throw new BufferUnderflowException();
    };

    private final Pieces pieces;
    private ByteBuffer piece;
    private int beyondPiece;

    Message(ByteBuffer whole) {
        this(whole, 0, NONE);
    }

    Message(ByteBuffer first, int laterBytes, Pieces later) {
        this.piece = first;
        this.beyondPiece = laterBytes;
        this.pieces = later;
    }

    int remaining() {
        return piece.remaining() + beyondPiece;
    }

    byte get() throws IOException {
        return current().get();
    }

    short getShort() throws IOException {
        return holding(Short.BYTES).getShort();
    }

    int getInt() throws IOException {
        return holding(Integer.BYTES).getInt();
    }

    long getLong() throws IOException {
        return holding(Long.BYTES).getLong();
    }

    /** The length of something that must lie within the message. */
    int getLength() throws IOException {
        int length = getInt();
        if (length < 0 || length > remaining()) {
            throw new IllegalArgumentException("a value claims " + length + " bytes");
        }
        return length;
    }

    Object parse(int length, ValueParser parser) throws IOException {
        ByteBuffer bytes = holding(length);
        int start = bytes.arrayOffset() + bytes.position();
        bytes.position(bytes.position() + length);
        return parser.parse(bytes.array(), start, start + length);
    }

    void skip(int length) throws IOException {
        for (int left = length; left > 0; ) {
            int count = Math.min(left, current().remaining());
            piece.position(piece.position() + count);
            left -= count;
        }
    }

    /** All that remains, in one buffer. */
    ByteBuffer rest() throws IOException {
        return holding(remaining());
    }

    /** As much of what remains as is at hand. */
    ByteBuffer nextPiece() throws IOException {
        ByteBuffer taken = current().slice();
        piece.position(piece.limit());
        return taken;
    }

    /** A buffer from which the caller must take exactly this many bytes. */
    private ByteBuffer holding(int length) throws IOException {
        return length <= piece.remaining() ? piece : ByteBuffer.wrap(gather(length));
    }

    private byte[] gather(int length) throws IOException {
        return ClaimedBytes.read(new byte[0], length, (into, from) -> {
            for (int at = from; at < into.length; ) {
                int count = Math.min(into.length - at, current().remaining());
                piece.get(into, at, count);
                at += count;
            }
        });
    }

    private ByteBuffer current() throws IOException {
        if (!piece.hasRemaining()) {
            if (beyondPiece == 0) {
                throw new BufferUnderflowException();
            }
            piece = pieces.next();
            beyondPiece -= piece.remaining();
        }
        return piece;
    }
}
