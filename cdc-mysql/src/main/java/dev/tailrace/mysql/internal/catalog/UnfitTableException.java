package dev.tailrace.mysql.internal.catalog;

import dev.tailrace.Finding;
import dev.tailrace.TailraceException;

/** A table that cannot be captured as it is. */
public final class UnfitTableException extends TailraceException {
    private static final long serialVersionUID = 1;

    private final String problem;
    private final String fix;

    UnfitTableException(String problem, String fix) {
        super(problem + "\nFix: " + fix);
        this.problem = problem;
        this.fix = fix;
    }

    public Finding finding() {
        return Finding.of(problem, fix);
    }
}
