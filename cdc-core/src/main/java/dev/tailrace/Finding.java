package dev.tailrace;

/** An unmet prerequisite, and the statement or step that meets it. */
public final class Finding {
    private final String problem;
    private final String fix;

    private Finding(String problem, String fix) {
        this.problem = problem;
        this.fix = fix;
    }

    public static Finding of(String problem, String fix) {
        return new Finding(problem, fix);
    }

    public String problem() {
        return problem;
    }

    public String fix() {
        return fix;
    }

    @Override
    public String toString() {
        return problem + "\nFix: " + fix;
    }
}
