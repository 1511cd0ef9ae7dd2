package dev.tailrace;

import dev.tailrace.internal.source.Connector;

/**
 * A database and the tables to capture from it. Each source module has a builder for one. Tailrace implements this;
 * users do not.
 */
public interface Source {
    /** For Tailrace's own use: the result is not public API. */
    Connector connector();
}
