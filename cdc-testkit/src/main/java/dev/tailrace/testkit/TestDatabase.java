package dev.tailrace.testkit;

import dev.tailrace.testkit.internal.jdbc.Statements;
import dev.tailrace.testkit.internal.jdbc.UrlDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A fresh database on a throwaway server. A statement that fails throws {@link IllegalStateException}. */
public final class TestDatabase implements AutoCloseable {
    private final String name;
    private final String url;
    private final Runnable drop;
    private final AtomicBoolean closed = new AtomicBoolean();

    TestDatabase(String name, String url, Runnable drop) {
        this.name = name;
        this.url = url;
        this.drop = drop;
    }

    /** Stands for a database that you have made yourself. {@link #close} runs {@code drop}, once. */
    public static TestDatabase of(String name, String url, Runnable drop) {
        return new TestDatabase(name, url, drop);
    }

    /** The database's name on its server, which on MySQL is also its tables' schema. */
    public String name() {
        return name;
    }

    /** The JDBC URL with its credentials. From a server class, it ends in {@code user=} and the superuser's name. */
    public String url() {
        return url;
    }

    /** Opens a connection as the superuser. The caller closes it. */
    public Connection connect() throws SQLException {
        return Statements.connect(url);
    }

    /** Opens a new connection on each call; nothing is pooled. */
    public DataSource dataSource() {
        return new UrlDataSource(url);
    }

    /**
     * Runs one statement or several, exactly as written, on a connection of their own. On Oracle they are cut at each
     * semicolon, but a PL/SQL block runs on to a line with only a slash, or to the end.
     */
    public void execute(String sql) {
        Statements.run(url, sql);
    }

    /** Like {@link #execute}, and returns the rows of the last query among the statements, each value as text. */
    public List<List<@Nullable String>> query(String sql) {
        return Statements.run(url, sql);
    }

    /** The value of a query that gives one row of one column. */
    public @Nullable String queryValue(String sql) {
        List<List<@Nullable String>> rows = query(sql);
        if (rows.size() != 1 || rows.get(0).size() != 1) {
            throw new IllegalStateException("Expected one value but got " + rows + " from: " + sql);
        }
        return rows.get(0).get(0);
    }

    /** Ends the database's sessions, and drops its replication slots and the database. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            drop.run();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
