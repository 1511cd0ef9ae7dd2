package dev.tailrace.debezium.internal.value;

/** An encoding cannot hold a value. The message goes on from "it", and does not have the value. */
public final class UnfitValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String fix;

    public UnfitValueException(String problem, String fix) {
        super(problem, null, false, false);
        this.fix = fix;
    }

    public String fix() {
        return fix;
    }
}
