package dev.tailrace.postgres.internal.pgoutput;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.spool.SpoolBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The messages of a transaction that the server sends before its end, kept in the spool until then.
 *
 * <p>The server does not report every rollback to a savepoint: it omits that of a sub-transaction which it had spilled
 * before it streamed it. So a report only frees the spool early, and the {@link CommitLog} decides what is replayed.
 * That also means that nothing need be remembered for each sub-transaction.
 */
final class StreamedTransaction implements AutoCloseable {

    /** A message's type, the offset of its id, its length, and its LSN or receipt. Later pieces are records of their own. */
    private static final int HEADER_BYTES = 1 + 2 * Integer.BYTES + Long.BYTES;

    private static final int MOST_SAVEPOINTS = 256;
    private static final int XIDS_PER_QUESTION = 1024;
    private static final int MOST_ANSWERS = 64;

    /** Takes a change that was not rolled back. */
    @FunctionalInterface
    interface Receiver {

        void change(byte type, long lsn, Message body) throws SQLException, IOException;
    }

    /** Where the first message of a sub-transaction lies. */
    private record Savepoint(int offset, long mark) {}

    private final int xid;
    private final SpoolBuffer buffer;
    private final ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    private final Deque<Savepoint> savepoints = new ArrayDeque<>();
    private int highestOffset;

    StreamedTransaction(int xid, SpoolBuffer buffer) {
        this.xid = xid;
        this.buffer = buffer;
    }

    void addChange(byte type, long lsn, int subXid, Message body) throws IOException {
        append(type, subXid, lsn, body);
    }

    void addRelation(int subXid, long receipt, Message body) throws IOException {
        append((byte) 'R', subXid, receipt, body);
    }

    private void append(byte type, int subXid, long place, Message body) throws IOException {
        int offset = offsetOf(subXid);
        if (offset > highestOffset) {
            highestOffset = offset;
            if (savepoints.size() == MOST_SAVEPOINTS) {
                savepoints.removeLast();
            }
            savepoints.addLast(new Savepoint(offset, buffer.mark()));
        }
        header.clear().put(type).putInt(offset).putInt(body.remaining()).putLong(place);
        buffer.append(header.flip(), body.nextPiece());
        while (body.remaining() > 0) {
            buffer.append(body.nextPiece());
        }
    }

    /** Ids are given out in order, a parent's before its child's, so all from the first at or above this one is gone. */
    void rollBack(int subXid) {
        int offset = offsetOf(subXid);
        while (!savepoints.isEmpty() && savepoints.getLast().offset() >= offset) {
            buffer.cutBackTo(savepoints.removeLast().mark());
        }
    }

    /** How far an id is above the transaction's own, also where ids wrap around. */
    private int offsetOf(int subXid) {
        if (subXid - xid < 0) {
            throw new IllegalArgumentException("a sub-transaction is older than its transaction");
        }
        return subXid - xid;
    }

    Replay replay(CommitLog commitLog) {
        return new Replay(commitLog);
    }

    @Override
    public void close() {
        buffer.close();
    }

    /** Goes through the messages of the committed transaction. */
    final class Replay {
        private final SpoolBuffer.Reader records = buffer.read();
        private final Message.Pieces pieces = () -> ByteBuffer.wrap(requireNonNull(records.next()));
        private final CommitLog commitLog;
        private final Map<Integer, List<CommitLog.Outcome>> answers = new HashMap<>();

        private Replay(CommitLog commitLog) {
            this.commitLog = commitLog;
        }

        /** Passes on or skips one message. After the last it frees the spool, and returns false. */
        boolean next(AnnouncedRelations relations, Receiver receiver) throws SQLException, IOException {
            byte[] record = records.next();
            if (record == null) {
                close();
                return false;
            }
            ByteBuffer first = ByteBuffer.wrap(record);
            byte type = first.get();
            int offset = first.getInt();
            int length = first.getInt();
            long place = first.getLong();
            Message body = new Message(first, length - first.remaining(), pieces);
            if (type == 'R') {
                // Unless it reported the rollback, the server counts on a shape that it sent in a lost sub-transaction.
                relations.announce(RelationMessage.read(body.rest()), place);
            } else if (offset == 0 || isKept(offset)) {
                receiver.change(type, place, body);
            }
            body.skip(body.remaining());
            return true;
        }

        private boolean isKept(int offset) throws SQLException {
            int from = offset - offset % XIDS_PER_QUESTION;
            List<CommitLog.Outcome> answer = answers.get(from);
            if (answer == null) {
                if (answers.size() == MOST_ANSWERS) {
                    answers.clear();
                }
                answer = commitLog.outcomes(xid + from, Math.min(XIDS_PER_QUESTION - 1, highestOffset - from) + 1);
                answers.put(from, answer);
            }
            CommitLog.Outcome outcome = answer.get(offset - from);
            if (outcome == CommitLog.Outcome.FORGOTTEN) {
                throw new TransactionStreaming.Failure(
                        "The server no longer knows whether sub-transaction " + Integer.toUnsignedString(xid + offset)
                                + " was rolled back.",
                        null);
            }
            return outcome == CommitLog.Outcome.KEPT;
        }
    }
}
