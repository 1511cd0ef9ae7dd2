package dev.tailrace.mysql.internal.binlog;

import java.io.IOException;

/** The server cannot send its log at this place, or sent what is no log. Connecting again is unlikely to help. */
public final class DamagedLogException extends IOException {
    private static final long serialVersionUID = 1;

    public DamagedLogException(Coordinates at, String clause) {
        super("The binary log cannot be read at " + at + ": " + clause + ".");
    }
}
