package dev.tailrace.merge.internal.sink;

import dev.tailrace.TailraceException;
import dev.tailrace.merge.Dialect;
import dev.tailrace.merge.internal.duckdb.DuckDbDialect;
import dev.tailrace.merge.internal.h2.H2Dialect;
import dev.tailrace.merge.internal.mysql.MySqlDialect;
import dev.tailrace.merge.internal.postgres.PostgresDialect;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.sqlite.SqliteDialect;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The one place that knows every dialect. */
public final class Dialects {
    private Dialects() {}

    public static SqlDialect of(Dialect dialect, @Nullable String catalog) {
        return switch (dialect) {
            case DUCKDB -> DuckDbDialect.of(catalog);
            case POSTGRESQL -> PostgresDialect.of(catalog, true);
            case MYSQL, MARIADB -> MySqlDialect.of(catalog, dialect == Dialect.MARIADB);
            case SQLITE -> SqliteDialect.of(catalog);
            case H2 -> H2Dialect.of(catalog);
            default -> throw new IllegalArgumentException("MergeSink cannot run on " + dialect + ".");
        };
    }

    static SqlDialect detect(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "DuckDB" -> DuckDbDialect.of(connection.getCatalog());
            case "PostgreSQL" ->
                PostgresDialect.of(null, connection.getMetaData().getDatabaseMajorVersion() >= 15);
            case "MySQL", "MariaDB" -> MySqlDialect.detect(connection);
            case "SQLite" -> SqliteDialect.of(null);
            case "H2" -> H2Dialect.detect(connection);
            default ->
                throw new TailraceException(
                        "The target is " + product + ", which Tailrace cannot merge into."
                                + "\nFix: use a DuckDB, PostgreSQL, MySQL, MariaDB, SQLite or H2 target, or write a Sink for this one.");
        };
    }
}
