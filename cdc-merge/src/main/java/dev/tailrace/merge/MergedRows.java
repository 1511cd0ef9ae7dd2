package dev.tailrace.merge;

import dev.tailrace.Sink;
import dev.tailrace.internal.verify.Verifiable;
import java.util.Optional;

/** Lets {@code verify} read a {@link MergeSink}'s target. A service must be public, so this class hides it from users. */
final class MergedRows {
    private MergedRows() {}

    public static final class Provider implements Verifiable.Provider {
        @Override
        public Optional<Verifiable> of(Sink sink) {
            return sink instanceof MergeSink merge ? Optional.of(merge::openCopy) : Optional.empty();
        }
    }
}
