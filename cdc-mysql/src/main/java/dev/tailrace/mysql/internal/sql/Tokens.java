package dev.tailrace.mysql.internal.sql;

import dev.tailrace.TableId;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The parsers' view of a statement. It reads only as far as they look. */
final class Tokens {
    private final Lexer lexer;
    private final Dialect dialect;
    private final String database;
    private final List<Token> ahead = new ArrayList<>();

    Tokens(String sql, Dialect dialect, String database) {
        this.lexer = new Lexer(sql, dialect);
        this.dialect = dialect;
        this.database = database;
    }

    Dialect dialect() {
        return dialect;
    }

    String database() {
        return database;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int distance) {
        while (ahead.size() <= distance) {
            ahead.add(lexer.next());
        }
        return ahead.get(distance);
    }

    Token next() {
        peek();
        return ahead.remove(0);
    }

    boolean atEnd() {
        return peek().type() == Token.Type.END;
    }

    /** Whether an item of a list ends here. */
    boolean atItemEnd() {
        return atEnd() || at(",") || at(")");
    }

    boolean at(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    /** Takes the words if all of them come next. */
    boolean accept(String... words) {
        boolean found = at(words);
        if (found) {
            ahead.subList(0, words.length).clear();
        }
        return found;
    }

    /** Takes each of these words for as long as one comes next. */
    void skipAny(String... words) {
        while (Arrays.stream(words).anyMatch(this::at)) {
            next();
        }
    }

    void expect(String word) {
        if (!accept(word)) {
            throw unexpected();
        }
    }

    String name() {
        if (!peek().isName()) {
            throw unexpected();
        }
        return next().text();
    }

    /** The value of an option, which may be quoted in any way and follow an equals sign. */
    String value() {
        accept("=");
        return peek().type() == Token.Type.STRING ? next().text() : name();
    }

    long number() {
        try {
            return Long.parseLong(name());
        } catch (NumberFormatException e) {
            throw unexpected();
        }
    }

    TableId table() {
        accept(".");
        String first = name();
        return accept(".") ? new TableId(first, name()) : new TableId(database, first);
    }

    /** A column's name, which MariaDB lets DDL qualify. */
    String column() {
        String name = name();
        while (accept(".")) {
            name = name();
        }
        return name;
    }

    /** MariaDB's limit on the wait for a lock. */
    void skipWait() {
        if (!accept("nowait") && accept("wait")) {
            next();
        }
    }

    /** Skips one token, or all of a group in parentheses. */
    void skip() {
        int depth = 0;
        do {
            Token token = next();
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        } while (depth > 0 && !atEnd());
    }

    void skipItem() {
        while (!atItemEnd()) {
            skip();
        }
    }

    UndecodableException unexpected() {
        return new UndecodableException("its syntax is not known");
    }
}
