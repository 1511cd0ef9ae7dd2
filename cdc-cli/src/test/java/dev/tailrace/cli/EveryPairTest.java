package dev.tailrace.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each source's types into each target, once through the snapshot and once through the log. */
class EveryPairTest {
    private static final String POINT = "000000000101000000000000000000f03f0000000000000040";

    /** A value as the source takes it and as targets print it. Bytes print in hexadecimal. */
    private record Sample(String type, String literal, String postgres, String duckDb, String mysql) {
        Sample(String type, String literal, String all) {
            this(type, literal, all, all, all);
        }

        String on(String target) {
            return switch (target) {
                case "postgresql" -> postgres;
                case "duckdb" -> duckDb;
                case "sqlite" -> type.equals("boolean") ? "1" : duckDb.replace("+00", "+00:00");
                case "h2" -> type.equals("boolean") ? "TRUE" : duckDb;
                default -> mysql;
            };
        }
    }

    private static final List<Sample> POSTGRES_TYPES = List.of(
            new Sample("boolean", "true", "true", "true", "1"),
            same("smallint", "-32768"),
            same("integer", "2147483647"),
            same("bigint", "-9223372036854775808"),
            same("real", "1.5"),
            same("float8", "0.30000000000000004"),
            same("numeric(12,2)", "-10.50"),
            same("numeric", "1" + "0".repeat(70) + ".10"),
            same("text", "é \uD83E\uDD8A \\ "),
            same("varchar(5)", "ab "),
            new Sample("bytea", "'\\x00ff27'", "00ff27"),
            same("date", "1582-10-10"),
            new Sample("time", "'24:00:00'", "24:00:00", "24:00:00", "24:00:00.000000"),
            same("timetz", "12:00:00+05:30"),
            same("timestamp", "2021-03-14 02:30:00.000001"),
            new Sample(
                    "timestamptz",
                    "'2021-01-01 05:00:00.123456+05'",
                    "2021-01-01 00:00:00.123456+00",
                    "2021-01-01 00:00:00.123456+00",
                    "2021-01-01 00:00:00.123456"),
            same("interval", "1 year 3 days 04:05:06"),
            same("uuid", "ffffffff-ffff-ffff-0000-000000000001"),
            same("json", "{\"b\":1.50,  \"a\":null}"),
            same("jsonb", "{\"a\": 1.50}"),
            same("integer[]", "[0:1]={7,NULL}"),
            same("int4range", "[1,5)"),
            same("cidr", "10.0.0.0/8"),
            same("bit(3)", "010"));

    private static final List<Sample> MYSQL_TYPES = List.of(
            same("tinyint(1)", "-7"),
            same("tinyint unsigned", "255"),
            same("mediumint", "-8388608"),
            same("int unsigned", "4294967295"),
            same("bigint unsigned", "18446744073709551615"),
            same("decimal(65,30)", "9".repeat(35) + "." + "1".repeat(30)),
            same("float", "1.5"),
            same("double", "0.30000000000000004"),
            new Sample("bit(9)", "b'100000001'", "0101"),
            same("year", "2155"),
            same("date", "1582-10-10"),
            same("time(6)", "-838:59:58.000001"),
            same("datetime(6)", "9999-12-31 23:59:59.999999"),
            new Sample(
                    "timestamp(3) NULL",
                    "'2038-01-19 03:14:07.999'",
                    "2038-01-19 03:14:07.999+00",
                    "2038-01-19 03:14:07.999+00",
                    "2038-01-19 03:14:07.999"),
            same("char(3) CHARACTER SET latin1", "€é"),
            same("varchar(9) CHARACTER SET utf16", "\uD83E\uDD8A "),
            same("text CHARACTER SET sjis", "表ソ"),
            new Sample("binary(3)", "X'01'", "010000"),
            new Sample("blob", "X'00FF27'", "00ff27"),
            same("enum('2','a,b')", "a,b"),
            same("set('x','y')", "x,y"),
            same("json", "{\"a\": [1, null]}"),
            new Sample("point", "POINT(1, 2)", POINT));

    private static PostgresServer postgres;
    private static MySqlServer mysql;
    private static MySqlServer mariaDb;

    @BeforeAll
    static void startServers() {
        postgres = PostgresServer.start();
        mysql = MySqlServer.mysql().start();
        mariaDb = MySqlServer.mariadb().setting("binlog-row-metadata", "FULL").start();
    }

    @AfterAll
    static void stopServers() {
        postgres.close();
        mysql.close();
        mariaDb.close();
    }

    static Stream<String[]> pairs() {
        return Stream.of("postgresql", "mysql", "mariadb")
                .flatMap(source -> Stream.of("duckdb", "postgresql", "mysql", "mariadb", "sqlite", "h2")
                        .map(target -> new String[] {source, target}));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void everyTypeAndEverySpellingOfAKeyArrives(String from, String to, @TempDir Path folder) throws Exception {
        boolean fromPostgres = from.equals("postgresql");
        List<Sample> samples = fromPostgres ? POSTGRES_TYPES : MYSQL_TYPES;
        String columns = IntStream.range(0, samples.size())
                .mapToObj(i -> "c" + i + " " + samples.get(i).type())
                .collect(joining(", "));
        String values = samples.stream().map(Sample::literal).collect(joining(", "));
        String utc = fromPostgres ? "" : "SET time_zone = '+00:00'; ";
        try (TestDatabase source = create(from);
                TestDatabase served = to.matches("duckdb|sqlite|h2") ? null : create(to)) {
            String target = served == null ? "jdbc:" + to + ":" + folder.resolve("warehouse." + to) : served.url();
            String[] sync = Cdc.on(
                    source,
                    "sync",
                    "--table",
                    "blind",
                    "--table",
                    "exact",
                    "--target",
                    target,
                    "--state",
                    folder.resolve(".tailrace").toString(),
                    "--until-caught-up");
            if (fromPostgres && to.equals("h2")) { // it has no time 24:00:00
                sync = Stream.concat(Stream.of(sync), Stream.of("--as-text", "items.c12"))
                        .toArray(String[]::new);
            }
            source.execute(
                    utc + "CREATE TABLE items (id int PRIMARY KEY, " + columns + "); INSERT INTO items VALUES (1, "
                            + values + ");"
                            + "CREATE TABLE blind (k "
                            + (fromPostgres ? "text" : "varchar(9) COLLATE utf8mb4_general_ci")
                            + " PRIMARY KEY, n int);"
                            + "CREATE TABLE exact (k " + exactText(from) + " PRIMARY KEY, n int);"
                            + "INSERT INTO blind VALUES ('abc', 1), ('pad', 2); INSERT INTO exact VALUES ('abc', 1), ('ABC', 2)");
            InProcess.run(sync).assertSuccess();
            source.execute(
                    utc + "INSERT INTO items VALUES (2, " + values
                            + "); INSERT INTO exact VALUES ('abc ', 3), ('Abc', 4);"
                            + "UPDATE blind SET k = 'ABC' WHERE n = 1; UPDATE blind SET k = 'pad ' WHERE n = 2; DELETE FROM exact WHERE n = 2");
            InProcess.run(sync).assertSuccess();

            String schema = to.matches("m.*|sqlite") ? "" : fromPostgres ? "public." : source.name() + ".";
            verifyAndRepair(source, target, folder, schema, samples.size());
            try (Connection connection = DriverManager.getConnection(target)) {
                for (int i = 0; i < samples.size(); i++) {
                    Sample sample = samples.get(i);
                    assertThat(live(connection, print(to, sample, "c" + i), schema + "items"))
                            .as(sample.type())
                            .containsExactly(sample.on(to), sample.on(to));
                }
                assertThat(live(connection, "concat(k, '=', n)", schema + "blind"))
                        .containsExactlyInAnyOrder("ABC=1", "pad =2");
                assertThat(live(connection, "concat(k, '=', n)", schema + "exact"))
                        .containsExactlyInAnyOrder("abc=1", "abc =3", "Abc=4");
            }
        }
    }

    /** Row 1 then has its values from a repair. */
    private static void verifyAndRepair(TestDatabase source, String target, Path folder, String schema, int columns)
            throws SQLException {
        String[] verify = Cdc.on(
                source,
                "verify",
                "--table",
                "*",
                "--target",
                target,
                "--state",
                folder.resolve(".tailrace").toString());
        assertThat(InProcess.run(verify).assertSuccess().out())
                .contains("items: equal, 2 rows", "exact: equal, 3 rows");
        List<String> names = IntStream.range(0, columns).mapToObj(i -> "c" + i).toList();
        try (Connection connection = DriverManager.getConnection(target);
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "UPDATE " + schema + "items SET " + String.join(" = NULL, ", names) + " = NULL WHERE id = 1");
            statement.execute("DELETE FROM " + schema + "exact WHERE n = 3");
        }
        Cdc.Result found = InProcess.run(verify);
        assertThat(found.exit()).as(found.err()).isEqualTo(1);
        assertThat(found.out())
                .as(found.err())
                .contains(
                        "different  id=1  in " + String.join(", ", names) + "\n", "missing    k='abc '\n", "--repair");
        String[] repair =
                Stream.concat(Stream.of(verify), Stream.of("--repair")).toArray(String[]::new);
        assertThat(InProcess.run(repair).assertSuccess().out()).contains("items: repaired, 2 rows; 1 different");
    }

    private static TestDatabase create(String engine) {
        return engine.equals("postgresql")
                ? postgres.createDatabase()
                : (engine.equals("mysql") ? mysql : mariaDb).createDatabase();
    }

    private static String exactText(String engine) {
        return engine.equals("postgresql")
                ? "text"
                : "varchar(9) COLLATE " + (engine.equals("mysql") ? "utf8mb4_0900_bin" : "utf8mb4_nopad_bin");
    }

    private static String print(String target, Sample sample, String column) {
        if (!sample.type().matches("bytea|bit\\(9\\)|binary.*|blob|point")) {
            return "CAST(" + column + (target.startsWith("m") ? " AS char)" : " AS text)");
        }
        if (target.equals("h2")) {
            return "rawtohex(" + column + ")";
        } else if (target.equals("sqlite")) {
            return "lower(hex(" + column + "))";
        }
        return target.equals("postgresql")
                ? "encode(" + column + ", 'hex')"
                : "lpad(lower(hex(" + column + ")), CAST(octet_length(" + column + ") * 2 AS "
                        + (target.equals("duckdb") ? "int" : "signed") + "), '0')";
    }

    private static List<String> live(Connection connection, String value, String table) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            String product = connection.getMetaData().getDatabaseProductName();
            if (!product.matches("SQLite|H2")) {
                statement.execute(product.startsWith("M") ? "SET time_zone = '+00:00'" : "SET TimeZone = 'UTC'");
            }
            ResultSet rows = statement.executeQuery("SELECT " + value + " FROM " + table + " WHERE NOT _cdc_deleted");
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    private static Sample same(String type, String text) {
        return new Sample(type, "'" + text + "'", text);
    }
}
