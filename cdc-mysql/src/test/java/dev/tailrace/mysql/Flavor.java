package dev.tailrace.mysql;

import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The servers that tests share. Each starts on first use, in a zone far from the JVM's, and goes with the JVM. */
public enum Flavor {
    MYSQL,
    MYSQL_WITHOUT_GTIDS,
    MARIADB;

    private static final Map<Flavor, MySqlServer> RUNNING = new ConcurrentHashMap<>();

    MySqlServer.Builder builder() {
        MySqlServer.Builder builder = this == MARIADB ? MySqlServer.mariadb() : MySqlServer.mysql();
        builder.setting("default-time-zone", "-09:30");
        return this == MYSQL_WITHOUT_GTIDS
                ? builder.setting("gtid-mode", "OFF").setting("enforce-gtid-consistency", "OFF")
                : builder;
    }

    public MySqlServer server() {
        return RUNNING.computeIfAbsent(this, flavor -> flavor.builder().start());
    }

    /** One MySQL is read over TLS, which takes half of a test's time, and the other without. */
    public TestDatabase database() {
        return this == MYSQL_WITHOUT_GTIDS ? databaseWithoutTls() : server().createDatabase();
    }

    /** For many megabytes. Tests run without the optimising compiler, and so without the JVM's fast ciphers. */
    TestDatabase databaseWithoutTls() {
        TestDatabase db = server().createDatabase();
        return TestDatabase.of(db.name(), db.url() + "&sslMode=DISABLED&allowPublicKeyRetrieval=true", db::close);
    }

    /** The end of the log as FILE:OFFSET. */
    static String head(TestDatabase db) {
        String version = db.queryValue("SELECT VERSION()");
        List<String> status = db.query(
                        version.contains("MariaDB") || version.startsWith("8.0")
                                ? "SHOW MASTER STATUS"
                                : "SHOW BINARY LOG STATUS")
                .get(0);
        return status.get(0) + ":" + status.get(1);
    }

    /** A query of the numbers from 1 on, as n. MySQL allows a thousand. */
    static String numbers(int count) {
        return "(WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < " + count
                + ") SELECT n FROM r)";
    }

    static void purgeLog(TestDatabase db) {
        db.execute("FLUSH BINARY LOGS");
        Follower.await("only the newest file is left", () -> {
            List<List<String>> files = db.query("SHOW BINARY LOGS");
            db.execute("PURGE BINARY LOGS TO '" + files.get(files.size() - 1).get(0) + "'");
            return files.size() == 1;
        });
    }

    static void resetLog(TestDatabase db) {
        String version = db.queryValue("SELECT VERSION()");
        db.execute(
                version.contains("MariaDB") || version.startsWith("8.0")
                        ? "RESET MASTER"
                        : "RESET BINARY LOGS AND GTIDS");
    }
}
