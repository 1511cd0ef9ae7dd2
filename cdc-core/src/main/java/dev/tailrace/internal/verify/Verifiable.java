package dev.tailrace.internal.verify;

import dev.tailrace.Sink;
import java.util.Optional;
import java.util.ServiceLoader;

/** A sink's rows, to be read back. */
public interface Verifiable {
    /** A service of the sink's module, so that the sink's public class need not name an internal type. */
    interface Provider {
        Optional<Verifiable> of(Sink sink);
    }

    /** Empty unless the sink's module can read its rows. */
    static Optional<Verifiable> of(Sink sink) {
        return ServiceLoader.load(Provider.class, sink.getClass().getClassLoader()).stream()
                .flatMap(provider -> provider.get().of(sink).stream())
                .findFirst();
    }

    /** Connects anew, from any thread, whether the pipeline runs or not. */
    TargetCopy openCopy(String pipeline);
}
