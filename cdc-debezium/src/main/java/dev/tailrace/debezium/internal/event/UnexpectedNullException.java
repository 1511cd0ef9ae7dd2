package dev.tailrace.debezium.internal.event;

/** A null is to be sent in a column that the catalog has, or once had, as NOT NULL. */
final class UnexpectedNullException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String column;

    UnexpectedNullException(String column) {
        super(column, null, false, false);
        this.column = column;
    }

    String column() {
        return column;
    }
}
