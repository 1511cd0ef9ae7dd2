package dev.tailrace.mysql.internal.sql;

import dev.tailrace.TableId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** Works out what a write in statement format may reach. In doubt it says more. */
final class WriteParser {
    /** Keywords and built-in functions. Any other name before a parenthesis may be a stored function. */
    private static final Set<String> BUILT_IN =
            Set.of(("values value in on and or not xor where set select from join using as by"
                            + " exists any all some case when then else between like is having union distinct over partition index key"
                            + " row interval div mod binary char decimal cast convert if ifnull nullif isnull coalesce greatest least"
                            + " count sum min max avg bit_xor bit_and bit_or group_concat concat concat_ws lower upper length"
                            + " char_length left right substr substring trim lpad rpad repeat replace conv hex unhex crc32"
                            + " sha2 abs round floor ceil rand uuid now sysdate curdate curtime current_timestamp utc_timestamp"
                            + " unix_timestamp from_unixtime date time timestamp date_add date_sub date_format last_insert_id"
                            + " name_const json_object json_array json_set json_extract")
                    .split(" ", -1));

    private WriteParser() {}

    /** Reads INSERT, REPLACE and LOAD after their first word. */
    static Effect.Written intoOneTable(Tokens in, boolean load) {
        if (load) {
            while (!in.atEnd() && !in.accept("into", "table")) {
                in.next();
            }
        }
        in.skipAny("low_priority", "high_priority", "delayed", "ignore", "into");
        return rest(in, Set.of(in.table()), false);
    }

    /** Reads UPDATE and DELETE after their first word. Each table that they join counts as written. */
    static Effect.Written intoJoinedTables(Tokens in) {
        in.skipAny("low_priority", "quick", "ignore");
        Set<TableId> targets = new HashSet<>();
        boolean opaque = false;
        boolean tableIsNext = !in.at("from");
        while (!in.atEnd() && !in.at("set") && !in.at("where") && !in.at("order") && !in.at("limit")) {
            if (in.at("(") || in.at("{")) { // nested joins, subqueries and calls are not told apart
                opaque = true;
                in.next();
            } else if (in.accept("for", "order")) { // an index hint, which more tables may follow
                tableIsNext = false;
            } else if (in.accept(".")) { // any word is a name after a dot
                if (tableIsNext) {
                    targets.add(in.table());
                } else if (in.peek().isName()) {
                    in.next();
                }
                tableIsNext = false;
            } else if (tableIsNext && in.peek().isName()) {
                String first = in.name();
                boolean qualified = in.accept(".") && in.peek().isName();
                targets.add(qualified ? new TableId(first, in.name()) : new TableId(in.database(), first));
                tableIsNext = false;
            } else {
                tableIsNext = Set.of(",", "from", "using", "join", "straight_join")
                        .contains(in.next().keyword());
            }
        }
        return rest(in, targets, opaque || targets.isEmpty());
    }

    /** Reads the rest of a statement, for the functions that it calls and the tables that it reads. */
    static Effect.Written rest(Tokens in, Set<TableId> targets, boolean opaque) {
        Set<TableId> sources = new HashSet<>();
        Deque<Boolean> enclosing = new ArrayDeque<>();
        boolean inFrom = false;
        Token previous = Token.END;
        while (!in.atEnd()) {
            boolean tableIsNext = previous.is("table")
                    || (inFrom
                            && Set.of("from", "join", "straight_join", ",", "(").contains(previous.keyword()));
            if (tableIsNext && in.peek().isName() && !in.at("select") && !in.at("dual")) {
                previous = in.peek();
                sources.add(in.table());
                continue;
            }
            Token token = in.next();
            if (token.isName() && in.at("(") && (previous.is(".") || !BUILT_IN.contains(token.keyword()))) {
                return new Effect.Written(targets, sources, true);
            }
            switch (previous.is(".") && token.isName() ? "" : token.keyword()) {
                case "from" -> inFrom = true;
                case "select", "where", "group", "having", "update", "limit" -> inFrom = false;
                case "(" -> enclosing.push(inFrom);
                case ")" -> inFrom = !enclosing.isEmpty() && enclosing.pop();
                default -> {}
            }
            previous = token;
        }
        return new Effect.Written(targets, sources, opaque);
    }
}
