package dev.tailrace.cli.database;

import dev.tailrace.TailraceException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;

/** Chooses the target by its URL. */
public final class Targets {
    private static final String DUCKDB = "jdbc:duckdb:";

    private Targets() {}

    /** A DuckDB file is created when first connected to. */
    public static DataSource forWriting(String url) {
        return of(new DatabaseUrl(url), false);
    }

    /** Creates nothing. */
    public static DataSource forReading(String url) {
        return of(new DatabaseUrl(url), true);
    }

    private static DataSource of(DatabaseUrl url, boolean readOnly) {
        return switch (url.engine()) {
            case "postgresql" -> postgres(url);
            case "duckdb" -> duckDb(url, readOnly);
            default ->
                throw url.refusal(
                        "--target", "jdbc:duckdb:file.duckdb or jdbc:postgresql://host:5432/database?user=name");
        };
    }

    private static DataSource postgres(DatabaseUrl url) {
        String text = url.withPasswordFrom("CDC_TARGET_PASSWORD", "PGPASSWORD");
        try {
            DriverManager.getDriver(text);
        } catch (SQLException malformed) {
            throw new TailraceException(
                    "--target is a malformed URL.\nFix: write it as jdbc:postgresql://host:5432/database?user=name,"
                            + " with special characters in values percent-encoded.",
                    malformed);
        }
        return new DriverDataSource(text, Map.of("ApplicationName", "tailrace", "tcpKeepAlive", "true"));
    }

    private static DataSource duckDb(DatabaseUrl url, boolean readOnly) {
        String file = url.text().substring(DUCKDB.length()).split(";", 2)[0].strip();
        if (file.isEmpty() || file.startsWith(":memory:") || file.startsWith("memory:")) {
            throw new TailraceException("--target is a DuckDB in memory, whose rows would be gone when cdc ends."
                    + "\nFix: name a file, as in jdbc:duckdb:warehouse.duckdb");
        }
        return new DriverDataSource(url.text(), readOnly ? Map.of("duckdb.read_only", "true") : Map.of());
    }
}
