package dev.tailrace.merge.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.HexFormat;
import org.postgresql.copy.CopyIn;

/** Sends COPY's text format in small pieces, so that a large value is never copied whole. */
final class CopyText {
    private static final int PIECE_CHARS = 1 << 15;

    private final CopyIn copy;
    private final StringBuilder text = new StringBuilder();
    private long sent;

    CopyText(CopyIn copy) {
        this.copy = copy;
    }

    /** For what needs no escape and is short. */
    StringBuilder raw() {
        return text;
    }

    /**
     * Returns false at a zero character, which PostgreSQL's text cannot hold.
     *
     * @param spellsZero whether the column stores a backslash as two, and a zero character as a backslash and 0
     */
    boolean append(String value, boolean spellsZero) throws SQLException {
        int from = 0;
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == 0 && !spellsZero) {
                return false;
            } else if (c == '\\' || c == '\t' || c == '\n' || c == '\r' || c == 0) {
                text.append(value, from, i).append(escape(c, spellsZero));
                from = i + 1;
                sendIfFull();
            } else if (i - from >= PIECE_CHARS && !Character.isLowSurrogate(c)) {
                text.append(value, from, i);
                from = i;
                sendIfFull();
            }
        }
        text.append(from == 0 ? value : value.substring(from));
        return true;
    }

    void append(byte[] value) throws SQLException {
        text.append("\\\\x");
        for (int from = 0; from < value.length; from += PIECE_CHARS) {
            HexFormat.of().formatHex(text, value, from, Math.min(value.length, from + PIECE_CHARS));
            sendIfFull();
        }
    }

    void sendIfFull() throws SQLException {
        if (text.length() >= PIECE_CHARS) {
            send();
        }
    }

    /** Returns how many bytes have been sent in all. */
    long send() throws SQLException {
        byte[] bytes = text.toString().getBytes(UTF_8);
        copy.writeToCopy(bytes, 0, bytes.length);
        text.setLength(0);
        sent += bytes.length;
        return sent;
    }

    private static String escape(char c, boolean spellsZero) {
        return switch (c) {
            case '\t' -> "\\t";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case 0 -> "\\\\0";
            default -> spellsZero ? "\\\\\\\\" : "\\\\";
        };
    }
}
