package dev.tailrace;

/** An unmet prerequisite, and the statement or step that meets it. */
public final class Finding {
    private final String problem;
    private final String fix;

    private Finding(String problem, String fix) {
        this.problem = problem;
        this.fix = fix;
    }

    /** Makes a finding. Both texts may be logged, so neither should hold a password or a row's values. */
    public static Finding of(String problem, String fix) {
        return new Finding(problem, fix);
    }

    /** What was found, in sentences. */
    public String problem() {
        return problem;
    }

    /** The statement to run or the step to take. */
    public String fix() {
        return fix;
    }

    @Override
    public String toString() {
        return problem + "\nFix: " + fix;
    }
}
