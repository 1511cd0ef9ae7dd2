package dev.tailrace.faults.takeover;

import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.internal.jdbc.Statements;
import dev.tailrace.testkit.internal.jdbc.UrlDataSource;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;

/** Each kind of database that can hold a checkpoint. The servers start when first needed, and end with the JVM. */
public enum Keeper {
    POSTGRESQL,
    MYSQL,
    MARIADB,
    SQLITE,
    H2,
    DUCKDB;

    static final String H2_WRITE_DELAY =
            "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'";

    private static PostgresServer postgres;
    private static final Map<Keeper, MySqlServer> MYSQL_SERVERS = new EnumMap<>(Keeper.class);

    /** An empty database. */
    public record Database(String url) {
        public DataSource dataSource() {
            return new UrlDataSource(url);
        }

        public void execute(String sql) {
            Statements.run(url, sql);
        }

        public List<String> column(String sql) {
            return Statements.run(url, sql).stream().map(row -> row.get(0)).toList();
        }
    }

    public synchronized Database create(Path folder) {
        Path file = folder.resolve("db" + UUID.randomUUID().toString().replace("-", ""));
        return new Database(
                switch (this) {
                    case POSTGRESQL -> postgres().createDatabase().url();
                    // Handshakes would take much of these tests' time, and the source's own tests have TLS.
                    case MYSQL, MARIADB ->
                        mySql().createDatabase().url() + "&sslMode=DISABLED&allowPublicKeyRetrieval=true";
                    case SQLITE -> "jdbc:sqlite:" + file;
                    case H2 -> "jdbc:h2:" + file;
                    case DUCKDB -> "jdbc:duckdb:" + file;
                });
    }

    int port() {
        return this == POSTGRESQL ? postgres().port() : mySql().port();
    }

    static synchronized PostgresServer postgres() {
        if (postgres == null) {
            postgres = PostgresServer.start();
        }
        return postgres;
    }

    private MySqlServer mySql() {
        return MYSQL_SERVERS.computeIfAbsent(
                this, kind -> (kind == MYSQL ? MySqlServer.mysql() : MySqlServer.mariadb()).start());
    }
}
