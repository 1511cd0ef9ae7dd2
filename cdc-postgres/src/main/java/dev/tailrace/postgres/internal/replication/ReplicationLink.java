package dev.tailrace.postgres.internal.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.source.ClaimedBytes;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.DriverStream;
import dev.tailrace.postgres.internal.connection.PgText;
import java.io.IOException;
import java.net.SocketTimeoutException;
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
    private static final int REUSED_BYTES = 1 << 16;
    private static final int MAX_MESSAGE_BYTES = (1 << 30) + 1024;
    private static final String MISSING_PUBLICATION_WARNING = "55000";

    // Waking for each message costs both sides more than the message. In a backlog, a short pause lets many gather.
    private static final int BACKLOG_MESSAGES = 64;
    private static final long BACKLOG_GAP_NANOS = 200_000;
    private static final long GATHER_NANOS = 3_000_000;

    private final Connections connections;
    private final Connection connection;
    private final CopyDual copy;
    private final PGStream stream;
    private final ByteBuffer reused = ByteBuffer.allocate(REUSED_BYTES);
    private int unreadBytes;
    private int streak;
    private boolean warnedOfStandby;

    public ReplicationLink(
            Connections connections,
            Connection connection,
            String slot,
            String publication,
            long lsn,
            boolean streaming)
            throws SQLException, IOException {
        this.connections = connections;
        this.connection = connection;
        this.stream = DriverStream.of(connection);
        stream.setNetworkTimeout(connections.timeoutMillis());
        stream.setMinStreamAvailableCheckDelay(Integer.MAX_VALUE); // so that hasMessagePending does not wait
        this.copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT "
                        + SqlNames.quote(slot) + " LOGICAL " + PgText.lsn(lsn)
                        + (streaming ? " (proto_version '2', streaming 'on'" : " (proto_version '1'")
                        + ", publication_names "
                        + PgText.literal(SqlNames.quote(publication)) + ")");
    }

    /** The first piece of the next message, valid until the next call; null if none began within the time. */
    public @Nullable ByteBuffer next(int waitMillis) throws SQLException, IOException {
        if (unreadBytes > 0) { // the reader gave up on that message
            nextPiece();
            return null;
        } else if (!await(waitMillis)) {
            return null;
        }
        int type = stream.receiveChar();
        int length = stream.receiveInteger4() - 4;
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new IOException("a message claims " + length + " bytes");
        }
        switch (type) {
            case 'd' -> {
                unreadBytes = length;
                return nextPiece();
            }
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
            default -> stream.skip(length);
        }
        return null;
    }

    /** How much of the current message lies beyond the pieces given so far. */
    public int unreadBytes() {
        return unreadBytes;
    }

    public ByteBuffer nextPiece() throws IOException {
        int length = Math.min(unreadBytes, REUSED_BYTES);
        stream.receive(reused.array(), 0, length);
        unreadBytes -= length;
        return reused.clear().limit(length);
    }

    private byte[] receive(int length) throws IOException {
        return ClaimedBytes.read(new byte[0], length, (into, from) -> stream.receive(into, from, into.length - from));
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

    private boolean await(int waitMillis) throws IOException {
        if (stream.hasMessagePending()) {
            streak = Math.min(streak + 1, BACKLOG_MESSAGES);
            return true;
        } else if (streak == BACKLOG_MESSAGES) {
            LockSupport.parkNanos(GATHER_NANOS);
            if (stream.hasMessagePending()) {
                return true;
            }
            streak = 0;
        }
        if (waitMillis == 0) {
            return false;
        }
        stream.setNetworkTimeout(waitMillis);
        long start = System.nanoTime();
        try {
            if (stream.peekChar() < 0) {
                throw new IOException("the server closed the connection");
            }
            streak = System.nanoTime() - start < BACKLOG_GAP_NANOS ? streak + 1 : 0;
            return true;
        } catch (SocketTimeoutException nothingYet) {
            streak = 0;
            return false;
        } finally {
            stream.setNetworkTimeout(connections.timeoutMillis());
        }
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
