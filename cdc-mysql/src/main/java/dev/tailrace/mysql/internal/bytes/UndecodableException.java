package dev.tailrace.mysql.internal.bytes;

/** Bytes or SQL whose meaning is not certain. The message is a clause that holds no value of any row. */
public final class UndecodableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UndecodableException(String clause) {
        super(clause);
    }
}
