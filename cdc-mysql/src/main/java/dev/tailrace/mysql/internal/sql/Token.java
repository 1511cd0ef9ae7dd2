package dev.tailrace.mysql.internal.sql;

import java.util.Locale;

/** @param text with quotes and escapes resolved */
record Token(Type type, String text) {
    static final Token END = new Token(Type.END, "");

    enum Type {
        /** A keyword, a number or a bare name. */
        WORD,
        QUOTED_NAME,
        STRING,
        SYMBOL,
        END
    }

    boolean is(String word) {
        return (type == Type.WORD || type == Type.SYMBOL) && text.equalsIgnoreCase(word);
    }

    boolean isName() {
        return type == Type.WORD || type == Type.QUOTED_NAME;
    }

    /** A word or symbol in lower case, and empty for anything quoted. */
    String keyword() {
        return type == Type.WORD || type == Type.SYMBOL ? text.toLowerCase(Locale.ROOT) : "";
    }
}
