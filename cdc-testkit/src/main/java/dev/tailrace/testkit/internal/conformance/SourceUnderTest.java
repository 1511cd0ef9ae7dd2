package dev.tailrace.testkit.internal.conformance;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.testkit.TestDatabase;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One source on a fresh database of a real server, and the steps that differ between databases. */
public interface SourceUnderTest extends AutoCloseable {
    TestDatabase database();

    /** The server's port on the loopback interface. */
    int port();

    Source source(String url, Consumer<SourceBuilder<?>> options);

    /** Each capability that the source lacks, with words of its refusal. The suite checks the refusal instead. */
    Map<Capability, String> refusals();

    String quote(String name);

    /** Statements that change no row of table {@code t} but start new log files, gather statistics and the like. */
    String upkeep();

    /** How finely the log tells a commit's time. */
    Duration commitTimePrecision();

    /** Runs a statement in a transaction that is then prepared under the name. */
    void prepare(String name, String statement);

    void finishPrepared(String name, boolean commit);

    /** Makes a user who may capture every table, and returns its name. */
    String createUser(String password);

    void setPassword(String user, String password);

    /** The server's words for a wrong password. */
    String loginFailure();

    /** How many sessions the user has. */
    int sessions(String user);

    /** Ends at least the user's session that reads the log. */
    void endSessions(String user);

    /** Notes where the log ends, and returns the test of whether the pipeline has let go of all before that. */
    BooleanSupplier releaseOfLogSoFar(Follower follower);

    /** Destroys the log that a stopped pipeline has yet to read, and returns words of the stop that must follow. */
    String loseLog();

    @Override
    void close();

    /** Has the log carry all old values of the table's rows, where it does not by default. */
    default void logWholeOldRows(String table) {}

    default void execute(String sql) {
        database().execute(sql);
    }

    default Source source(String... tables) {
        return source(database().url(), builder -> builder.tables(tables));
    }

    /** A pipeline on these tables that has not run yet. */
    default Follower follow(String... tables) {
        return new Follower(database(), source(tables));
    }

    /** Runs the statements, and then a pipeline on these tables until it has caught up. */
    default Follower following(String setUp, String... tables) {
        execute(setUp);
        Follower follower = follow(tables);
        follower.sync();
        return follower;
    }
}
