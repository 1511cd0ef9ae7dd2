package dev.tailrace.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.FilterAgreement;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FiltersTest {
    private static final String PEOPLE = """
            CREATE TABLE t (card json, id int PRIMARY KEY, pin int, name varchar(9), notes text, UNIQUE (pin, name));
            INSERT INTO t VALUES ('[1]', 1, 11, 'ann', 'n'), ('[2]', 2, 22, 'bob', 'n');
            """;

    /** Follows {@code t} as a new user with these privileges on it, and with its other columns excluded. */
    private static Mirror restricted(TestDatabase db, String privileges) {
        String user = db.name() + "_reader";
        db.execute(PEOPLE
                + "CREATE USER %1$s; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s; GRANT %2$s ON t TO %1$s"
                        .formatted(user, privileges));
        Mirror mirror = new Mirror(db, "t");
        mirror.url = db.url().replace("user=root", "user=" + user);
        mirror.options = builder -> builder.excludeColumns("t.card", "t.pin", "t.notes");
        return mirror;
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void coreAndTheServerPickTheSameRows(Flavor flavor) throws SQLException {
        String texts = "'a'|'A'|'a '|''|' '|'é'|'e'|'it''s'|'?'|'€'";
        String reals = "0|0.1|0.5|-1.5|1e30|16777217";
        String dates = "'0000-00-00'|'2021-00-00'|'2021-02-00'|'2021-02-31'|'2021-03-01'|'2021-02-28'|'0001-01-01'";
        FilterAgreement agreement = new FilterAgreement()
                .column("boolean", "0|1|2", "TRUE|FALSE|1.5|-0.001|300|-1e30")
                .column(
                        "bigint unsigned",
                        "0|18446744073709551615|18446744073709551614",
                        "0|7|-1|18446744073709551615|18446744073709551614.5|1e30")
                .column(
                        "bigint",
                        "-1|9223372036854775807|9223372036854775806",
                        "0|-1|18446744073709551615|9223372036854775807|9223372036854775808")
                .column(
                        "decimal(65,30)",
                        "0.000000000000000000000000000001|0|" + "9".repeat(35),
                        "0|1e-30|" + "9".repeat(35) + "|" + "9".repeat(34) + "8")
                .column("decimal(9,2)", "1.5|0|-0.01", "1.5|1.501|-1e-30")
                .column("year", "0|2024|1970", "24|0|2024|70")
                .column("float", reals, reals)
                .column("float(5,2)", "0.1|0.5", "0.1|0.101|0.5")
                .column("double", reals + "|-0e0", reals)
                .column("varchar(4)", texts + "|'🦊'|X'5C'", texts + "|'🦊'|'\\'")
                .column("char(4) CHARACTER SET latin1", texts, texts + "|'🦊'")
                .column("text CHARACTER SET utf16", texts, texts)
                .column("enum('2','1','a')", "1|2|3", "'1'|'A'|'a'")
                .column("set('a','b')", "1|3|0", "'a'|'a,b'|''")
                .column("date", dates, "'2021-02-28'|'2021-03-01'|'2021-01-01'|'0001-01-01'")
                .column("datetime", dates + "|'2021-03-01 02:30'", "'2021-03-01'|'2021-03-01 02:29:59.9'|'2021-02-01'")
                .column(
                        "timestamp(3) NULL",
                        "0|'2021-01-01 00:00'|'2021-01-01 00:00:00.001'",
                        "'2021-01-01 05:30+05:30'|'2021-01-01 00:00:00.0005Z'|'2100-01-01Z'|'1900-01-01Z'")
                .column(
                        flavor == Flavor.MARIADB ? "uuid" : "char(36)",
                        "'123e4567-e89b-12d3-a456-426655440000'|UUID()",
                        "'123e4567-e89b-12d3-a456-426655440000'")
                .column("json", "'null'", "");
        try (TestDatabase db = flavor.database();
                Connection server = db.connect()) {
            db.execute("SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'; " + agreement.setUp());
            Sql.execute(server, "SET sql_mode = '', time_zone = '+00:00'");
            agreement.check(new Mirror(db, "t").sync(), server);
        }
    }

    @Test
    void snapshotsAskOnlyForMatchingRowsAndAPartialImageStops() {
        try (TestDatabase db = Flavor.MYSQL.database()) {
            db.execute(
                    PEOPLE
                            + "UPDATE t SET notes = REPEAT('x', 5000) WHERE id = 2; CREATE TABLE bag SELECT name, notes FROM t");
            Mirror mirror = new Mirror(db, "t", "bag");
            mirror.options =
                    builder -> builder.where("*", "`Name` = 'ann'").pushDown().maxRowBytes(1000);
            assertThat(mirror.syncRows())
                    .containsExactlyInAnyOrder(
                            "READ {name=ann, notes=n}", "READ {card=[1], id=1, pin=11, name=ann, notes=n}");

            db.execute("SET binlog_row_image = MINIMAL; UPDATE t SET pin = 0 WHERE id = 2");
            mirror.assertStops("without the values that its row filter needs");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aUserFromWhomTheCatalogHidesColumnsFollowsTheIncludedOnes(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            Mirror mirror = restricted(db, "SELECT (id, name)");
            if (flavor == Flavor.MARIADB) {
                assertThat(mirror.findings()).contains("foreign key that cascades", "GRANT REFERENCES");
                mirror.options = builder ->
                        builder.excludeColumns("t.card", "t.pin", "t.notes").acceptCascadeDrift(true);
            }
            assertThat(mirror.syncRows()).containsExactly("READ {id=1, name=ann}", "READ {id=2, name=bob}");

            db.execute("""
                    UPDATE t SET name = 'amy', pin = 12 WHERE id = 1; ALTER TABLE t MODIFY pin bigint, ADD INDEX (pin);
                    DELETE FROM t WHERE id = 2""");
            assertThat(mirror.syncBriefly()).containsExactly("UPDATE {id=1, name=amy}", "DELETE {id=2, name=bob}");

            db.execute(
                    "ALTER TABLE t ADD last int, ADD notes2 int AFTER id; INSERT INTO t (id, name, notes2) VALUES (3, 'cy', 5)");
            assertThat(mirror.syncRows()).startsWith("INSERT {id=3, name=cy}");

            db.execute("ALTER TABLE t DROP notes2; INSERT INTO t (id, name) VALUES (4, 'di')");
            mirror.assertStops("hidden from this user", "resnapshot");
            mirror.resnapshot();
            mirror.sync();
            db.execute("UPDATE t SET name = 'dee' WHERE id = 4");
            assertThat(mirror.syncRows()).containsExactly("UPDATE {id=4, name=dee}");
            mirror.assertEqualTo("t");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void withReferencesAnyDdlOnExcludedColumnsIsFollowed(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            Mirror mirror = restricted(db, "SELECT (id, name), REFERENCES");
            mirror.sync();
            db.execute("ALTER TABLE t DROP card; INSERT INTO t (id, name) VALUES (3, 'cy')");

            assertThat(mirror.syncRows()).startsWith("INSERT {id=3, name=cy}");
            mirror.assertEqualTo("t");
        }
    }

    @Test
    void aForgottenGrantIsNoExclusionAndNeitherKeysNorCascadesCanHide() {
        try (TestDatabase db = Flavor.MYSQL.database()) {
            Mirror mirror = restricted(db, "SELECT (name)");
            assertThat(mirror.findings()).contains("may not read all of the key", "GRANT SELECT (`id`)");

            db.execute("GRANT SELECT (id) ON t TO " + db.name() + "_reader; SET foreign_key_checks = 0;"
                    + " ALTER TABLE t ADD CONSTRAINT up FOREIGN KEY (pin) REFERENCES t (id) ON DELETE CASCADE");
            mirror.options = builder -> builder.excludeColumns("t.card");
            assertThat(mirror.findings()).contains("or exclude each column that it may not read", "foreign key up");
        }
    }
}
