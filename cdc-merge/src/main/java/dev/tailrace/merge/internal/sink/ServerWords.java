package dev.tailrace.merge.internal.sink;

import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.merge.internal.sql.SqlDialect.Trouble;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what a target said, as far as that cannot quote a row. */
final class ServerWords {
    private static final String WHOLE =
            "\nThe server's whole message may quote a row. --verbose shows it (the exception's cause in the API).";

    // Classes: unsupported, the transaction's state, login, dependent objects, no such database or schema, SQL and
    // rights, an object's state.
    private static final Set<String> ABOUT_NO_ROW = Set.of("0A", "25", "28", "2B", "3D", "3F", "42", "55");

    /** It quotes the statement, in which a stage's rows are literals. */
    private static final int MYSQL_SYNTAX_ERROR = 1064;

    private static final Pattern RAISED =
            Pattern.compile("(?m)PL/pgSQL .* (RAISE|ASSERT)$|^\\[SQLITE_CONSTRAINT_TRIGGER]");

    /** After these, PostgreSQL quotes a line of COPY, and H2 the statement. */
    private static final Pattern CONTEXT = Pattern.compile("\n  Where: |; SQL statement:");

    /** Words and quoted names, up to the first number or other quotation. No server gives a value in another way. */
    private static final Pattern OPENING = Pattern.compile("(?:\\(conn=\\d+\\)"
            + "|(?i:relation|table|column|field|constraint|index|check constraint violation:) (?:\"[^\"\n]*\"|'[^'\n]*')"
            + "|`[^`\n]*`|[\\p{L}_][\\p{L}\\w]*+(?:'t\\b)?|[^\"'\\d\n])*+");

    /** What MySQL and DuckDB say after the value. */
    private static final Pattern CLOSING =
            Pattern.compile("(?: for key '[^'\n]*'| for column \\S+ at row \\d+| violates [a-z ]+ constraint\\.)$");

    private ServerWords() {}

    static String withoutValues(SQLException failure, Trouble trouble) {
        SQLException first = failure instanceof BatchUpdateException && failure.getNextException() != null
                ? failure.getNextException()
                : failure;
        String said = String.valueOf(first.getMessage()).strip();
        String kept = isRaised(first, said)
                ? "A trigger or function on the target raised an error."
                : isAboutNoRow(first, trouble) ? CONTEXT.split(said, 2)[0] : aroundValues(said);
        return kept.equals(said) ? said : kept + WHOLE;
    }

    /** The user's own code may say anything, under any SQLSTATE. */
    private static boolean isRaised(SQLException failure, String said) {
        String state = String.valueOf(failure.getSQLState());
        return state.startsWith("P0")
                || Failures.isSignalled(failure)
                || RAISED.matcher(said).find();
    }

    private static boolean isAboutNoRow(SQLException failure, Trouble trouble) {
        String state = String.valueOf(failure.getSQLState());
        // MariaDB's driver takes all that MySQL files under its general state for passing.
        return (trouble == Trouble.PASSING && !state.equals("HY000"))
                || trouble == Trouble.MISSING
                || (ABOUT_NO_ROW.stream().anyMatch(state::startsWith) && failure.getErrorCode() != MYSQL_SYNTAX_ERROR);
    }

    private static String aroundValues(String said) {
        Matcher opening = OPENING.matcher(said);
        int end = opening.lookingAt() ? opening.end() : 0;
        if (end == said.length() || said.charAt(end) == '\n') {
            return said.substring(0, end);
        }
        Matcher closing = CLOSING.matcher(said).region(end, said.length());
        return said.substring(0, end) + "..." + (closing.find() ? closing.group() : "");
    }
}
