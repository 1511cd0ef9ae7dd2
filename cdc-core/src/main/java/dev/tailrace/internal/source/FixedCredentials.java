package dev.tailrace.internal.source;

import dev.tailrace.Credentials;
import java.util.function.Supplier;

/** Credentials from a configuration. Unlike a token's, their refusal is final, as it is for those in a URL. */
public record FixedCredentials(Credentials credentials) implements Supplier<Credentials> {
    @Override
    public Credentials get() {
        return credentials;
    }
}
