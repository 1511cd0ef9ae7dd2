package dev.tailrace.jdbc.internal.database;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.source.SourceOptions;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Where the database is. It never prints a password. */
public final class Address {
    private static final Pattern ENGINE = Pattern.compile("jdbc:([a-z][\\w-]*):", Pattern.CASE_INSENSITIVE);
    private static final Pattern PASSWORD = Pattern.compile("(?i)[;:?&](?:password|pwd)=([^;&]+)");
    private static final Set<String> KNOWN_SYNTAX = Set.of("postgresql", "mysql", "mariadb", "sqlserver", "oracle");
    private static final NameRules AS_WRITTEN = new NameRules(NameRules.ANY_QUOTES, NameRules.Folding.NONE);
    private static final String SQLITE_READ_ONLY = "1";

    private final String url;
    private final String engine;
    private final @Nullable DataSource dataSource;

    private Address(String url, String engine, @Nullable DataSource dataSource) {
        this.url = url;
        this.engine = engine;
        this.dataSource = dataSource;
    }

    public static Address of(String text) {
        String url = text.strip();
        Matcher engine = ENGINE.matcher(url);
        if (!engine.lookingAt()) {
            throw new IllegalArgumentException("The source is not a JDBC URL.\nFix: begin it with jdbc:, as in"
                    + " jdbc:postgresql://host:5432/database?user=name or jdbc:sqlite:shop.db");
        }
        return new Address(url, engine.group(1).toLowerCase(Locale.ROOT), null);
    }

    public static Address of(DataSource dataSource) {
        return new Address("", "datasource", dataSource);
    }

    public @Nullable DataSource dataSource() {
        return dataSource;
    }

    /** A URL whose syntax core does not know goes to its driver as it is, and is never shown. */
    public String parsableUrl() {
        return KNOWN_SYNTAX.contains(engine) ? url : "jdbc:" + engine + ":";
    }

    public NameRules names() {
        String upper = url.toUpperCase(Locale.ROOT);
        return switch (engine) {
            case "postgresql", "redshift" -> NameRules.POSTGRESQL;
            case "oracle", "db2", "derby", "hsqldb", "firebirdsql", "sap", "snowflake" -> NameRules.ORACLE;
            case "h2" ->
                upper.contains("DATABASE_TO_LOWER=TRUE")
                        ? NameRules.POSTGRESQL
                        : upper.contains("DATABASE_TO_UPPER=FALSE") ? AS_WRITTEN : NameRules.ORACLE;
            default -> AS_WRITTEN;
        };
    }

    /** Through the DataSource or the DriverManager. A mistyped file name creates nothing. */
    Connection connect(SourceOptions options) {
        try {
            if (dataSource != null) {
                return dataSource.getConnection();
            }
            JdbcUrl parsed = options.urlToConnect();
            Properties properties = parsed.secrets();
            String target = KNOWN_SYNTAX.contains(engine) ? parsed.withoutSecrets() : url;
            if (engine.equals("sqlite")) {
                properties.setProperty("open_mode", SQLITE_READ_ONLY);
            } else if (engine.equals("h2") && !url.toUpperCase(Locale.ROOT).contains("IFEXISTS")) {
                properties.setProperty("IFEXISTS", "TRUE");
            }
            return engine.equals("duckdb")
                    ? connectToDuckDb(properties)
                    : driver(target).connect(target, properties);
        } catch (SQLException e) {
            Matcher password = PASSWORD.matcher(url);
            String said = String.valueOf(e.getMessage());
            throw Failures.connecting(
                    "the source",
                    password.find() && said.contains(password.group(1))
                            ? new SQLException(
                                    said.replace(password.group(1), "***"), e.getSQLState(), e.getErrorCode())
                            : e);
        }
    }

    /** A file that this process already has open must be opened in the same way. */
    private Connection connectToDuckDb(Properties properties) throws SQLException {
        Properties readOnly = (Properties) properties.clone();
        readOnly.setProperty("duckdb.read_only", "true");
        try {
            return driver(url).connect(url, readOnly);
        } catch (SQLException e) {
            String said = String.valueOf(e.getMessage());
            if (!said.contains("different configuration") && !said.contains("in-memory")) {
                throw e;
            }
            return driver(url).connect(url, properties);
        }
    }

    private Driver driver(String target) {
        try {
            return DriverManager.getDriver(target);
        } catch (SQLException none) {
            throw new TailraceException("No JDBC driver takes this jdbc:" + engine + ": URL."
                    + "\nFix: check the URL, and put the database's driver on the class path.");
        }
    }

    @Override
    public String toString() {
        return dataSource != null ? "a DataSource" : "jdbc:" + engine;
    }
}
