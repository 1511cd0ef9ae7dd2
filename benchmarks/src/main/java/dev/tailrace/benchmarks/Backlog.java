package dev.tailrace.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Properties;

/** The {@link Orders} workload in one kind of database's log, ready to be read any number of times. */
interface Backlog extends AutoCloseable {
    /** The server's name and version. */
    String server();

    void write(int changes) throws Exception;

    /**
     * Puts the server, and an empty state folder, back to just before the first change.
     *
     * @return Debezium's connector properties, and {@link Job#URL}
     */
    Properties rewind(Path state) throws IOException;

    @Override
    void close();
}
