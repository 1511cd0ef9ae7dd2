package dev.tailrace.cli.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.TailraceException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Locale;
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
            case "mysql", "mariadb" -> mysql(url);
            case "duckdb" -> duckDb(url, readOnly);
            default ->
                throw url.refusal(
                        "--target",
                        "jdbc:duckdb:file.duckdb, jdbc:postgresql://host:5432/database?user=name, or a jdbc:mysql: or jdbc:mariadb: URL");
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

    /** The driver decodes no option, and takes a jdbc:mysql: URL only under its own name. */
    private static DataSource mysql(DatabaseUrl url) {
        String[] parts =
                url.withPasswordFrom("CDC_TARGET_PASSWORD", "MYSQL_PWD").split("\\?", 2);
        Map<String, String> options = new HashMap<>(Map.of("allowlocalinfile", "false"));
        for (String option : parts.length == 2 ? parts[1].split("&", -1) : new String[0]) {
            String[] pair = option.split("=", 2);
            try {
                options.put(
                        pair[0].toLowerCase(Locale.ROOT), pair.length == 2 ? URLDecoder.decode(pair[1], UTF_8) : "");
            } catch (IllegalArgumentException malformed) {
                throw new TailraceException(
                        "--target is a malformed URL.\nFix: percent-encode special characters in its values.");
            }
        }
        if (options.containsKey("requiressl") || options.containsKey("verifyservercertificate")) {
            throw new TailraceException(
                    "--target has requireSSL or verifyServerCertificate, which its driver would ignore."
                            + "\nFix: use sslMode=REQUIRED, VERIFY_CA or VERIFY_IDENTITY.");
        }
        String address = parts[0].replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        if (options.containsKey("usessl")
                || !options.getOrDefault("sslmode", "preferred").equalsIgnoreCase("preferred")) {
            return new DriverDataSource(address, options);
        }
        // As MySQL's own clients do, use TLS if the server has it. The driver has no such mode.
        options.put("sslmode", "trust");
        Map<String, String> plain = new HashMap<>(options);
        plain.put("sslmode", "disable");
        return new DriverDataSource(address, options) {
            @Override
            public Connection getConnection() throws SQLException {
                try {
                    return super.getConnection();
                } catch (SQLException e) {
                    if (String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
                        return new DriverDataSource(address, plain).getConnection();
                    }
                    throw e;
                }
            }
        };
    }

    private static DataSource duckDb(DatabaseUrl url, boolean readOnly) {
        String file = url.text().substring(DUCKDB.length()).split(";", 2)[0].strip();
        if (file.isEmpty() || file.startsWith(":memory:") || file.startsWith("memory:")) {
            throw inMemory();
        }
        return new DriverDataSource(url.text(), readOnly ? Map.of("duckdb.read_only", "true") : Map.of()) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                // Given a CSV, JSON or Parquet file, DuckDB opens a database in memory with a view of it.
                try (Statement statement = connection.createStatement();
                        ResultSet stored = statement.executeQuery(
                                "SELECT 1 FROM duckdb_databases() WHERE database_name = current_database() AND path IS NOT NULL")) {
                    if (stored.next()) {
                        return connection;
                    }
                } catch (SQLException e) {
                    connection.close();
                    throw e;
                }
                connection.close();
                throw inMemory();
            }
        };
    }

    private static TailraceException inMemory() {
        return new TailraceException("--target is a DuckDB in memory, whose rows would be gone when cdc ends."
                + "\nFix: name a database file, as in jdbc:duckdb:warehouse.duckdb");
    }
}
