package dev.tailrace.internal.filter;

import dev.tailrace.Finding;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;

/** A row filter does not fit a table's columns. */
public final class UnfitFilterException extends TailraceException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    UnfitFilterException(TableId table, String clause, String fix) {
        super(sentence(table, clause) + "\nFix: " + fix);
        this.problem = sentence(table, clause);
        this.fix = fix;
    }

    public Finding finding() {
        return Finding.of(problem, fix);
    }

    private static String sentence(TableId table, String clause) {
        return "The row filter of " + table + " " + clause + ".";
    }
}
