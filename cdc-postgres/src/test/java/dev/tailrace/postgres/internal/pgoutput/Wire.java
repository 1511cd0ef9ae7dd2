package dev.tailrace.postgres.internal.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.internal.source.LogEvents;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Writes {@code pgoutput} messages, and hands them to a decoder as the link does. */
final class Wire {
    static final String UNCHANGED = "\0";

    static final ResumePoint START = new ResumePoint(Position.of(1, 0), Map.of());

    private Wire() {}

    /** Cuts each message into pieces of this size, which share one buffer. */
    static void feed(List<byte[]> messages, int pieceBytes, PgOutputDecoder decoder, LogEvents events)
            throws SQLException, IOException {
        ByteBuffer piece = ByteBuffer.allocate(pieceBytes);
        for (byte[] message : messages) {
            ByteBuffer all =
                    ByteBuffer.allocate(25 + message.length).put(0, (byte) 'w').put(25, message);
            Message.Pieces pieces = () -> {
                int length = Math.min(pieceBytes, all.remaining());
                all.get(piece.array(), 0, length);
                return piece.clear().limit(length);
            };
            ByteBuffer first = pieces.next();
            feed(new Message(first, all.remaining(), pieces), decoder, events);
            assertThat(all.remaining()).as("bytes left on the wire").isZero();
        }
    }

    static void feed(Message message, PgOutputDecoder decoder, LogEvents events) throws SQLException, IOException {
        decoder.unwrap(message, events);
        for (boolean more = true; more; ) {
            more = decoder.replay(events);
        }
    }

    /** Characters are bytes, numbers have their own width, and strings and nulls are a row's values. */
    static byte[] message(Object... fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (Object field : fields) {
            if (field == null || field.equals(UNCHANGED)) {
                out.write(field == null ? 'n' : 'u');
            } else if (field instanceof String text) {
                out.write(message('t', text.getBytes(UTF_8).length));
                out.write(text.getBytes(UTF_8));
            } else if (field instanceof byte[] raw) {
                out.write(raw);
            } else if (field instanceof Character character) {
                out.write(character);
            } else if (field instanceof Short number) {
                out.writeShort(number);
            } else if (field instanceof Integer number) {
                out.writeInt(number);
            } else {
                out.writeLong((Long) field);
            }
        }
        return bytes.toByteArray();
    }
}
