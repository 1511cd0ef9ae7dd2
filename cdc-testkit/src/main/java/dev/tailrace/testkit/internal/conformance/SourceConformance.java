package dev.tailrace.testkit.internal.conformance;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/** The suite that every source passes. A source's module extends it once for each kind of server. */
public abstract class SourceConformance
        implements ChangeScenarios,
                SnapshotScenarios,
                ChunkScenarios,
                SelectionScenarios,
                ConnectionScenarios,
                CapabilityScenarios,
                FilterScenarios {
    private @Nullable SourceUnderTest db;

    /** Called once for each test. */
    protected abstract SourceUnderTest open();

    @Override
    public final SourceUnderTest db() {
        if (db == null) {
            db = open();
        }
        return db;
    }

    @AfterEach
    final void closeDatabase() {
        if (db != null) {
            db.close();
        }
    }
}
