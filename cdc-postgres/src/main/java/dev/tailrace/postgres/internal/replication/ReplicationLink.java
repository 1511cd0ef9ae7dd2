package dev.tailrace.postgres.internal.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.source.ClaimedBytes;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.DriverStream;
import dev.tailrace.postgres.internal.connection.Inbox;
import dev.tailrace.postgres.internal.connection.PgText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;
import org.postgresql.core.PGStream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The streaming half of a replication connection: messages in, status updates out.
 *
 * <p>It reads the driver's byte stream itself. The driver's replication API cannot wait for a limited time without
 * risking a torn message, and hides the keepalives that tell an idle server from a dead one.
 */
public final class ReplicationLink implements AutoCloseable {
    /** Microseconds from 1970 to 2000, where PostgreSQL's clock starts. */
    public static final long EPOCH_MICROS = 946_684_800_000_000L;

    private static final Logger LOG = LoggerFactory.getLogger(ReplicationLink.class);
    private static final int MAX_MESSAGE_BYTES = (1 << 30) + 1024;
    private static final String MISSING_PUBLICATION_WARNING = "55000";

    private final Connections connections;
    private final Connection connection;
    private final CopyDual copy;
    private final Inbox inbox;
    private final Pacing pacing = new Pacing(System.nanoTime() / 1000);
    private int unreadBytes;
    private boolean warnedOfStandby;

    public ReplicationLink(
            Connections connections,
            Connection connection,
            String slot,
            String publication,
            long lsn,
            boolean streaming,
            boolean messages)
            throws SQLException, IOException {
        this.connections = connections;
        this.connection = connection;
        PGStream stream = DriverStream.of(connection);
        stream.setNetworkTimeout(connections.timeoutMillis());
        if (!connections.setsReceiveBuffer()) {
            ReceiveWindow.narrowIfNear(connection, stream.getSocket());
        }
        this.copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT "
                        + SqlNames.quote(slot) + " LOGICAL " + PgText.lsn(lsn)
                        + (streaming ? " (proto_version '2', streaming 'on'" : " (proto_version '1'")
                        + (messages ? ", messages 'true'" : "")
                        + ", publication_names "
                        + PgText.literal(SqlNames.quote(publication)) + ")");
        this.inbox = DriverStream.takeOver(stream, connections.timeoutMillis());
    }

    /** The first piece of the next message, valid until the next call; null if none began within the time. */
    public @Nullable ByteBuffer next(int waitMillis) throws SQLException, IOException {
        if (unreadBytes > 0) { // the reader gave up on that message
            nextPiece();
            return null;
        } else if (inbox.left() == 0 && !await(waitMillis)) {
            return null;
        }
        int type = inbox.takeByte();
        int length = inbox.takeInt() - 4;
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new IOException("a message claims " + length + " bytes");
        } else if (type != 'd') {
            takeOther(type, length);
            return null;
        } else if (inbox.left() < length) {
            pause();
        }
        unreadBytes = length;
        return nextPiece();
    }

    /** The last message was sent at this time by the server's clock, that long after its transaction's commit. */
    public void pace(long sentMicros, long lagMicros) {
        pacing.received(sentMicros, lagMicros);
    }

    private void takeOther(int type, int length) throws SQLException, IOException {
        switch (type) {
            case 'E' -> throw new PSQLException(new ServerErrorMessage(new String(receive(length), UTF_8)), false);
            case 'N' -> {
                // From 18 on, the server only warns while it drops the changes of a missing publication.
                ServerErrorMessage notice = new ServerErrorMessage(new String(receive(length), UTF_8));
                if (String.valueOf(notice.getMessage())
                        .contains("synchronized_standby_slots")) { // it can have the same code
                    warnOfStandby(notice);
                } else if (MISSING_PUBLICATION_WARNING.equals(notice.getSQLState())) {
                    throw new SQLException(notice.getMessage(), "42704");
                }
            }
            case 'c', 'C' -> throw new IOException("the server ended replication");
            default -> inbox.skip(length);
        }
    }

    /** How much of the current message lies beyond the pieces given so far. */
    public int unreadBytes() {
        return unreadBytes;
    }

    public ByteBuffer nextPiece() throws IOException {
        int length = Math.min(unreadBytes, Inbox.PIECE_BYTES);
        unreadBytes -= length;
        return inbox.take(length);
    }

    private byte[] receive(int length) throws IOException {
        return ClaimedBytes.read(new byte[0], length, inbox::takeInto);
    }

    private void warnOfStandby(ServerErrorMessage notice) {
        if (!warnedOfStandby) {
            warnedOfStandby = true;
            LOG.warn(
                    "The source holds its changes back until a standby has them: {}. {}",
                    notice.getMessage(),
                    notice.getHint());
        }
    }

    private void pause() {
        long micros = pacing.pauseMicros(System.nanoTime() / 1000);
        if (micros > 0) {
            LockSupport.parkNanos(micros * 1000);
        }
    }

    private boolean await(int waitMillis) throws IOException {
        pause();
        // A backlog's next message is about to come, and saying "nothing" would cut a small batch.
        if (inbox.await(pacing.isInBacklog() ? Math.max(waitMillis, 1) : waitMillis)) {
            return true;
        }
        pacing.ranDry();
        return false;
    }

    /** Reports how far we have read, and before which LSN the log may go; 0 releases nothing. */
    public void sendStatus(long received, long durable, boolean wantReply) throws SQLException {
        ByteBuffer status = ByteBuffer.allocate(34)
                .put((byte) 'r')
                .putLong(received)
                .putLong(durable)
                .putLong(durable)
                .putLong(System.currentTimeMillis() * 1000 - EPOCH_MICROS)
                .put((byte) (wantReply ? 1 : 0));
        copy.writeToCopy(status.array(), 0, status.capacity());
        copy.flushCopy();
    }

    public int timeoutMillis() {
        return connections.timeoutMillis();
    }

    /** An orderly end would first read the rest of the current transaction, however large. */
    @Override
    public void close() {
        connections.release(connection);
    }
}
