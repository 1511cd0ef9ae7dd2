package dev.tailrace.internal.source;

import dev.tailrace.Credentials;
import dev.tailrace.internal.jdbc.JdbcUrl;
import java.util.Optional;
import java.util.function.Supplier;

/** Credentials from a configuration. Unlike a token's, their refusal is final, as it is for those in a URL. */
public record FixedCredentials(Credentials credentials) implements Supplier<Credentials> {
    /** Takes what is not given from the URL. Empty if neither names a user. */
    public static Optional<FixedCredentials> of(JdbcUrl url, Optional<String> user, Optional<String> password) {
        String secret = password.or(() -> url.option("password")).orElse("");
        return user.or(() -> url.option("user")).map(name -> new FixedCredentials(new Credentials(name, secret)));
    }

    @Override
    public Credentials get() {
        return credentials;
    }
}
