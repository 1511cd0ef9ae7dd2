package dev.tailrace.mysql.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** Finds foreign keys that change their own table's rows. InnoDB does that below the binary log. */
public final class ForeignKeys {
    private ForeignKeys() {}

    /** The names of such keys in the text of SHOW CREATE TABLE. */
    public static List<String> cascading(String createTable, Dialect dialect) {
        List<String> names = new ArrayList<>();
        Tokens in = new Tokens(createTable, dialect, "");
        String constraint = "";
        while (!in.atEnd()) {
            Token token = in.next();
            if (token.is("constraint")) {
                constraint = in.peek().text();
            } else if (token.is("references") && reference(in)) {
                names.add(constraint);
            }
        }
        return names;
    }

    /** Reads what follows REFERENCES, and says whether it cascades. */
    static boolean reference(Tokens in) {
        in.table();
        if (in.at("(")) {
            in.skip();
        }
        if (in.accept("match")) {
            in.next();
        }
        boolean cascades = false;
        while (in.accept("on", "delete") || in.accept("on", "update")) {
            cascades |= in.at("cascade") || in.at("set", "null");
            in.skipAny("set", "no");
            in.next();
        }
        return cascades;
    }
}
