package dev.tailrace.mysql.internal.connection;

import dev.tailrace.internal.jdbc.JdbcUrl;
import java.io.IOException;
import java.time.Duration;

/** Lets tests open the binary log's connection with no JDBC connection before it. */
public final class DumpConnections {
    private DumpConnections() {}

    public static void signIn(String url) throws IOException {
        try (DumpConnection dump = new DumpConnection(closed -> {})) {
            dump.open(
                    DriverOptions.of(JdbcUrl.parse(url), Duration.ofSeconds(30)),
                    new Server(false, 0, "", false),
                    0,
                    "",
                    4);
        }
    }
}
