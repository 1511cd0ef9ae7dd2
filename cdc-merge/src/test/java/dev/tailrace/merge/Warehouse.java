package dev.tailrace.merge;

import static java.util.stream.Collectors.joining;

import dev.tailrace.TableSchema;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.assertj.core.util.Files;
import org.duckdb.DuckDBConnection;

/** An empty database of a real engine. */
final class Warehouse implements AutoCloseable {
    /** The targets that tests run against. */
    enum Engine {
        DUCKDB,
        POSTGRESQL,
        /** The same server, reporting the last version that has no MERGE. */
        POSTGRESQL_WITHOUT_MERGE,
        MYSQL,
        MARIADB,
        SQLITE,
        H2;

        boolean isMySql() {
            return this == MYSQL || this == MARIADB;
        }
    }

    /** One server for all tests, which ends with the JVM. */
    private static final class Shared {
        static final PostgresServer SERVER = PostgresServer.start();

        static {
            Runtime.getRuntime().addShutdownHook(new Thread(SERVER::close));
        }
    }

    private static final Map<Engine, MySqlServer> MYSQL_SERVERS = new EnumMap<>(Engine.class);

    private final Engine engine;
    private final Callable<Connection> connector;
    private final Connection own;
    private Path folder;
    private String url = "jdbc:duckdb:";

    private Warehouse(Engine engine, Connection own, Callable<Connection> connector) {
        this.engine = engine;
        this.own = own;
        this.connector = connector;
        execute(
                switch (engine) {
                    case MYSQL, MARIADB ->
                        "SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', default_storage_engine = InnoDB";
                    case SQLITE -> "PRAGMA synchronous = OFF";
                    case H2 -> "SET TIME ZONE 'UTC'";
                    default -> "SET TimeZone = 'UTC'";
                });
    }

    static Warehouse of(Engine engine) throws SQLException {
        if (engine == Engine.DUCKDB) {
            return duckDb("");
        } else if (engine.isMySql()) {
            return mySql(engine);
        } else if (engine == Engine.SQLITE) {
            return inFile(engine, "?journal_mode=WAL&synchronous=OFF&foreign_keys=true");
        } else if (engine == Engine.H2) {
            return inFile(engine, ";LAZY_QUERY_EXECUTION=TRUE");
        }
        TestDatabase database = Shared.SERVER.createDatabase();
        return new Warehouse(
                        engine,
                        database.connect(),
                        () -> engine == Engine.POSTGRESQL
                                ? database.connect()
                                : reporting(database.connect(), "getDatabaseMajorVersion", 14))
                .at(database.url());
    }

    private Warehouse at(String address) {
        url = address;
        return this;
    }

    /** For another process, where an in-memory DuckDB is a new one. */
    String url() {
        return url;
    }

    /** The database is named like the tests' schema, on a server whose defaults would bend values. */
    private static Warehouse mySql(Engine engine) throws SQLException {
        MySqlServer server = MYSQL_SERVERS.computeIfAbsent(
                engine,
                unused -> (engine == Engine.MYSQL ? MySqlServer.mysql() : MySqlServer.mariadb())
                        .setting("max-allowed-packet", "16M")
                        .setting("default-time-zone", "-03:30")
                        .setting("default-storage-engine", "MyISAM")
                        .setting("sql-mode", "NO_BACKSLASH_ESCAPES,NO_ZERO_DATE,PAD_CHAR_TO_FULL_LENGTH")
                        .start());
        server.execute("DROP DATABASE IF EXISTS shop; CREATE DATABASE shop CHARACTER SET latin1");
        Callable<Connection> connector =
                () -> DriverManager.getConnection(server.url("shop").replace("allowMultiQueries=true&", ""));
        return new Warehouse(
                        engine, DriverManager.getConnection(server.url("shop") + "&tinyInt1isBit=false"), connector)
                .at(server.url("shop"));
    }

    /** An SQLite or H2 database in a folder that goes with it. The options end its URL. */
    static Warehouse inFile(Engine engine, String options) throws SQLException {
        Path folder = Files.newTemporaryFolder().toPath();
        String url = fileUrl(engine, folder) + options;
        Warehouse warehouse =
                new Warehouse(engine, DriverManager.getConnection(url), () -> DriverManager.getConnection(url));
        warehouse.folder = folder;
        return warehouse.at(url);
    }

    static String fileUrl(Engine engine, Path folder) {
        return (engine == Engine.H2 ? "jdbc:h2:" : "jdbc:sqlite:") + folder.resolve("warehouse");
    }

    /** Where the files of an SQLite or H2 database are. */
    Path folder() {
        return folder;
    }

    Engine engine() {
        return engine;
    }

    void empty() {
        if (engine == Engine.SQLITE) {
            query("SELECT format('DROP %s \"%w\"', type, name) FROM sqlite_schema WHERE type IN ('table', 'view')")
                    .forEach(this::execute);
            return;
        }
        execute(
                engine.isMySql()
                        ? "DROP DATABASE shop; CREATE DATABASE shop; USE shop"
                        : "DROP SCHEMA IF EXISTS shop CASCADE; DROP SCHEMA IF EXISTS _cdc_tailrace CASCADE");
    }

    static Warehouse duckDb(String file) throws SQLException {
        DuckDBConnection root =
                DriverManager.getConnection("jdbc:duckdb:" + file).unwrap(DuckDBConnection.class);
        return new Warehouse(Engine.DUCKDB, root, root::duplicate);
    }

    static boolean serverHasMerge() {
        return Shared.SERVER.majorVersion() >= 15;
    }

    static DataSource dataSource(Callable<Connection> connector) {
        return (DataSource) Proxy.newProxyInstance(
                Warehouse.class.getClassLoader(),
                new Class<?>[] {DataSource.class},
                (proxy, method, args) -> connector.call());
    }

    /** The connection, with one answer of its metadata changed. */
    static Connection reporting(Connection connection, String question, Object answer) throws SQLException {
        DatabaseMetaData metadata = answering(DatabaseMetaData.class, connection.getMetaData(), question, answer);
        return answering(Connection.class, connection, "getMetaData", metadata);
    }

    static <T> T answering(Class<T> type, T real, String methodName, Object answer) {
        return type.cast(Proxy.newProxyInstance(
                Warehouse.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
                    try {
                        return method.getName().equals(methodName) ? answer : method.invoke(real, args);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    DataSource dataSource() {
        return dataSource(connector);
    }

    Connection connection() {
        return own;
    }

    Dialect dialect() {
        return engine == Engine.POSTGRESQL_WITHOUT_MERGE ? Dialect.POSTGRESQL : Dialect.valueOf(engine.name());
    }

    void execute(String sql) {
        try (Statement statement = own.createStatement()) {
            statement.setEscapeProcessing(false);
            if (engine == Engine.SQLITE) {
                statement.executeUpdate(translate(sql)); // execute would stop after the first statement
            } else {
                statement.execute(translate(sql));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** Each row's values joined by bars. */
    List<String> query(String sql) {
        try {
            return Sql.list(own, translate(sql), row -> {
                StringJoiner line = new StringJoiner("|");
                for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                    line.add(row.getString(i));
                }
                return line.toString();
            });
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** Lets tests name schemas and TRUNCATE on every engine. */
    private String translate(String sql) {
        return switch (engine) {
            case SQLITE ->
                sql.replaceAll("CREATE SCHEMA [\\w ]+;?|\\b(shop|_cdc_tailrace)\\.", "")
                        .replaceAll("\\bTRUNCATE (TABLE )?", "DELETE FROM ");
            case H2 -> sql.replaceAll("\\bTRUNCATE (TABLE )?", "TRUNCATE TABLE ");
            default -> sql;
        };
    }

    /** The tables and views of the tests' schema and of the bookkeeping, in lower case. */
    List<String> tables() {
        return query(
                engine == Engine.SQLITE
                        ? "SELECT lower(name) FROM sqlite_schema WHERE type IN ('table', 'view')"
                        : "SELECT lower(table_name) FROM information_schema.tables WHERE lower(table_schema) IN ('shop', '_cdc_tailrace')");
    }

    /** The columns of a table, in lower case. */
    List<String> columns(String table) {
        return query(
                engine == Engine.SQLITE
                        ? "SELECT lower(name) FROM pragma_table_info('" + table + "')"
                        : "SELECT lower(column_name) FROM information_schema.columns WHERE lower(table_name) = '"
                                + table + "'");
    }

    private String quote(String name) {
        if (engine == Engine.H2 && name.matches("[a-z_][a-z_0-9]*")) {
            return SqlNames.quote(name.toUpperCase(Locale.ROOT));
        }
        return engine.isMySql() ? "`" + name.replace("`", "``") + "`" : SqlNames.quote(name);
    }

    /** The live rows as the engine prints them, sorted. */
    List<String> rows(TableSchema table) {
        String catalog = engine == Engine.DUCKDB
                ? SqlNames.quote(query("SELECT current_database()").get(0)) + "."
                : "";
        String columns = table.columns().stream()
                .map(column -> "CAST(" + quote(column.name()) + (engine.isMySql() ? " AS char)" : " AS text)"))
                .collect(joining(", "));
        return query("SELECT " + columns + " FROM " + catalog
                        + (engine.isMySql() || engine == Engine.SQLITE
                                ? ""
                                : quote(table.table().schema()) + ".")
                        + quote(table.table().name())
                        + " WHERE NOT _cdc_deleted")
                .stream()
                .sorted()
                .toList();
    }

    @Override
    public void close() throws SQLException {
        own.close();
        if (folder != null) {
            for (File file : folder.toFile().listFiles()) {
                file.delete();
            }
            folder.toFile().delete();
        }
    }
}
