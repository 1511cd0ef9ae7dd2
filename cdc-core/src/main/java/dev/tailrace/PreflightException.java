package dev.tailrace;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** The source is not ready. It lists every unmet prerequisite. */
public final class PreflightException extends TailraceException {
    private static final long serialVersionUID = 1;

    private final transient List<Finding> findings;

    /** The message has each finding with its fix. */
    public PreflightException(List<Finding> findings) {
        super(findings.stream().map(Finding::toString).collect(joining("\n\n")));
        this.findings = List.copyOf(findings);
    }

    /** Every unmet prerequisite. They are not serialised with the exception. */
    public List<Finding> findings() {
        return findings;
    }
}
