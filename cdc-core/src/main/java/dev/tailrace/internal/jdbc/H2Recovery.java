package dev.tailrace.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What it takes for an H2 file to come through a kill. */
public final class H2Recovery {
    // The second is how it reads with assertions on.
    private static final Pattern OBSTACLE = Pattern.compile(
            "MVStoreException: Unable to read the page at position \\w+|AssertionError: map with id \\d+ is missing");

    private H2Recovery() {}

    /**
     * Has the thread that commits write the file. Call it before each transaction that writes, since H2 forgets it when
     * the database closes, and any connection can undo it.
     *
     * <p>With its background writer on, H2 2.5 can prepare one write before the one before it has a place in the file.
     * The later then does not say where the earlier lies, even after {@code CHECKPOINT SYNC}. A kill at that point leaves
     * a file that does not open, or that opens without the tables that were last written.
     *
     * <p>The writer can miss the signal to stop, and this then waits out its sleep: a third of the delay that it had.
     */
    public static void stopBackgroundWriter(Connection connection) throws SQLException {
        Sql.execute(connection, "SET WRITE_DELAY 0");
    }

    /**
     * Connects to any database. H2 2.5 fails to open where a killed transaction has rows of a temporary table to undo,
     * but keeps what it has undone, and the next attempt gets past that page. A damaged file fails at one page twice.
     */
    static Connection connect(DataSource dataSource) throws SQLException {
        Optional<String> before = Optional.empty();
        while (true) {
            try {
                return dataSource.getConnection();
            } catch (SQLException e) {
                Optional<String> obstacle = obstacle(e);
                if (obstacle.isEmpty() || obstacle.equals(before)) {
                    throw e;
                }
                before = obstacle;
            }
        }
    }

    private static Optional<String> obstacle(@Nullable Throwable failure) {
        if (failure == null) {
            return Optional.empty();
        }
        Matcher found = OBSTACLE.matcher(failure.toString());
        return found.find() ? Optional.of(found.group()) : obstacle(failure.getCause());
    }
}
