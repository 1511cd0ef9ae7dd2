package dev.tailrace;

import static java.util.Objects.requireNonNull;

/** A user and a password or token. */
public record Credentials(String user, String password) {
    /** Neither may be null. {@link #toString()} leaves the password out. */
    public Credentials {
        requireNonNull(user, "user");
        requireNonNull(password, "password");
    }

    @Override
    public String toString() {
        return "Credentials[user=" + user + "]";
    }
}
