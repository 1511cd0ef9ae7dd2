package dev.tailrace.postgres.internal.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.spool.ScratchException;
import dev.tailrace.internal.spool.Spool;
import dev.tailrace.internal.spool.SpoolBuffer;
import dev.tailrace.postgres.internal.connection.PgText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns what {@code pg_logical_emit_message} wrote into inserts of the {@link MessageTable}.
 *
 * <p>A transaction's rows leave no numbers free between them, and must keep theirs whether or not messages are asked for.
 * So its messages wait in the spool, and follow the rows with numbers from a range of their own.
 */
final class LogicalMessages implements AutoCloseable {
    /** Above any count of rows, and low enough for a txSeq to be exact as a JSON number. */
    static final long ORDINALS_FROM = 1_000_000_000_000L;

    /** A held message's ordinal, and the length of its prefix. */
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

    private final MessagePrefixes wanted;
    private final RowLimit limit;
    private final Spool spool;

    private @Nullable SpoolBuffer buffer;
    private SpoolBuffer.@Nullable Reader reader;
    private boolean holdsAny;

    LogicalMessages(MessagePrefixes wanted, RowLimit limit, Spool spool) {
        this.wanted = wanted;
        this.limit = limit;
        this.spool = spool;
    }

    /** What precedes a message's content. {@code end} is where its record ends in the log. */
    record Heading(long end, String prefix, boolean isWanted) {}

    /** Reads up to the content, which is then all that remains. */
    Heading heading(Message in, boolean transactional) throws IOException {
        if ((in.get() != 0) != transactional) {
            throw new IllegalArgumentException("a logical message is out of place");
        }
        long end = in.getLong();
        int bytes = in.remaining();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (byte next = in.get(); next != 0; next = in.get()) {
            if (!limit.refuses(
                    text.size())) { // beyond that, its beginning says whether the message is refused or unwanted
                text.write(next);
            }
        }
        if (in.getLength() != in.remaining()) {
            throw new IllegalArgumentException("bytes follow a logical message");
        }
        String prefix = text.toString(UTF_8);
        boolean isWanted = wanted.wants(prefix, in.remaining());
        if (isWanted && limit.refuses(bytes)) {
            throw refusal(end, bytes);
        }
        return new Heading(end, prefix, isWanted);
    }

    private RowLimit.Refusal refusal(long end, int bytes) {
        return limit.refusal(MessageTable.ID, "none; it is the message at " + PgText.lsn(end), bytes);
    }

    /** Reports a message that belongs to no transaction. */
    static void report(Heading heading, Message in, LogEvents events) throws IOException {
        byte[] content = new byte[in.remaining()];
        for (int filled = 0; filled < content.length; ) {
            ByteBuffer piece = in.nextPiece();
            int count = piece.remaining();
            piece.get(content, filled, count);
            filled += count;
        }
        events.insert(
                ORDINALS_FROM + 1,
                MessageTable.row(heading.prefix(), content, false),
                heading.prefix().length() + content.length);
    }

    /** Keeps a transaction's message if it is wanted. {@code number} counts them from 1, the unwanted too. */
    void hold(long number, Message in) throws IOException {
        Heading heading = heading(in, true);
        if (!heading.isWanted()) {
            return;
        }
        byte[] prefix = heading.prefix().getBytes(UTF_8);
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES)
                .putLong(ORDINALS_FROM + number)
                .putInt(prefix.length);
        try {
            buffer = buffer != null ? buffer : spool.newBuffer();
            buffer.append(header.flip(), ByteBuffer.wrap(prefix), in.rest());
        } catch (ScratchException e) {
            throw noSpool(e);
        }
        holdsAny = true;
    }

    boolean holdsAny() {
        return holdsAny;
    }

    /** Reports the next message that is held. After the last it frees the spool, and returns false. */
    boolean reportNext(LogEvents events) {
        byte[] record = takeNext();
        if (record == null) {
            return false;
        }
        ByteBuffer header = ByteBuffer.wrap(record);
        long ordinal = header.getLong();
        int prefixBytes = header.getInt();
        events.insert(
                ordinal,
                MessageTable.row(
                        new String(record, HEADER_BYTES, prefixBytes, UTF_8),
                        Arrays.copyOfRange(record, HEADER_BYTES + prefixBytes, record.length),
                        true),
                record.length);
        return true;
    }

    private byte @Nullable [] takeNext() {
        try {
            reader = reader != null ? reader : requireNonNull(buffer).read();
            byte[] record = reader.next();
            if (record == null) {
                reader = null;
                holdsAny = false;
                requireNonNull(buffer).cutBackTo(0);
            }
            return record;
        } catch (ScratchException e) {
            throw noSpool(e);
        }
    }

    /** Unlike a streamed transaction, these cannot be left with the server instead. */
    private static TailraceException noSpool(ScratchException cause) {
        return new TailraceException(
                "The spool cannot hold a transaction's logical messages. Nothing is lost.\n" + cause.getMessage(),
                cause);
    }

    @Override
    public void close() {
        if (buffer != null) {
            buffer.close();
        }
        buffer = null;
        reader = null;
        holdsAny = false;
    }
}
