package dev.tailrace.internal.status;

import dev.tailrace.Finding;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.LogLostException;

/** What a status says when a sink keeps the checkpoint that counts, and only the store's copy of it was read. */
final class StoredCopy {
    private static final String ASK_THE_SINK =
            "ask with the pipeline's --target or --land (its sink in the API), while that is up.";

    static final Finding OVERTAKEN = Finding.of(
            "The state's copy of the checkpoint is behind what the source has released. Either the pipeline has run"
                    + " without this state, or something else has read its log. The lag goes by the source's place,"
                    + " and the tables and snapshots by the copy.",
            ASK_THE_SINK);

    private StoredCopy() {}

    static Finding mayBeLost(LogLostException lost) {
        return Finding.of(
                "Only the target's checkpoint can tell whether the pipeline still has its log, and that was not read."
                        + " The state has a copy, which is behind if the pipeline has run without it. By that copy: "
                        + Failures.headline(lost),
                ASK_THE_SINK);
    }

    /** For a figure past its limit, which an outdated copy makes too high. */
    static Finding qualify(Finding alert) {
        return Finding.of(alert.problem(), alert.fix() + " If it has run without this state, " + ASK_THE_SINK);
    }
}
