package dev.tailrace.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Change;
import dev.tailrace.Position;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StartAtTest {
    @ParameterizedTest
    @EnumSource
    void eachSpellingOfAPlaceGivesWhatFollowsIt(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE other (n INT); FLUSH BINARY LOGS; INSERT INTO t VALUES (1)");
            Mirror first = new Mirror(db, "t");
            Position ofRead = Follower.rows(first.sync()).get(0).position();
            String head = Flavor.head(db);
            String gtids =
                    db.queryValue(flavor == Flavor.MARIADB ? "SELECT @@gtid_binlog_pos" : "SELECT @@gtid_executed");
            db.execute(
                    "INSERT INTO t VALUES (2); ALTER TABLE other ADD m INT; FLUSH BINARY LOGS; INSERT INTO t VALUES (3)");
            List<String> places = new ArrayList<>(List.of(
                    head,
                    "'./" + head.replace(":", "' : "),
                    ofRead.toString(),
                    first.sync().get(0).position().toString()));
            if (flavor != Flavor.MYSQL_WITHOUT_GTIDS) {
                places.add(gtids.toUpperCase(Locale.ROOT));
            }
            for (String place : places) {
                Mirror mirror = from(db, place);
                assertThat(mirror.syncRows()).as(place).containsExactly("INSERT {id=2}", "INSERT {id=3}");
                assertThat(mirror.resumePoint().data().get("gtids"))
                        .isEqualTo(first.resumePoint().data().get("gtids"));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aPlaceThatCannotBeFollowedExactlyIsRefused(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)");
            String early = Flavor.head(db);
            String gtids =
                    db.queryValue(flavor == Flavor.MARIADB ? "SELECT @@gtid_binlog_pos" : "SELECT @@gtid_executed");
            db.execute("INSERT INTO t VALUES (1, 2, 3)");
            String[] place = early.split(":", 2);
            String inside = place[0] + ":"
                    + db.query("SHOW BINLOG EVENTS IN '" + place[0] + "' FROM " + place[1])
                            .get(2)
                            .get(1);
            from(db, inside).assertStops("inside a transaction", early, Flavor.head(db));
            from(db, place[0] + ":999999999").assertStops("ends at");
            from(db, "0/16B3748").assertStops("no place", "FILE:OFFSET");
            from(db, flavor == Flavor.MARIADB ? "0-1-999999999" : new UUID(1, 1) + ":1-5")
                    .assertStops("has not logged");

            db.execute("ALTER TABLE t MODIFY b INT AFTER id");
            String afterDdl = Flavor.head(db);
            db.execute("INSERT INTO t (id, a, b) VALUES (4, 5, 6)");
            from(db, early).assertStops("DDL", "start at " + afterDdl);
            assertThat(from(db, afterDdl).syncRows()).containsExactly("INSERT {id=4, b=6, a=5}");

            Flavor.purgeLog(db);
            from(db, afterDdl).assertStops("purged");
            from(db, gtids).assertStops("purged");
        }
    }

    @Test
    void aChangesPositionKeepsItsEpoch() {
        try (TestDatabase db = Flavor.MARIADB.database()) {
            db.execute("CREATE TABLE t (id INT PRIMARY KEY)");
            Mirror first = new Mirror(db, "t");
            first.sync();
            db.execute("INSERT INTO t VALUES (1)");
            Position logged = first.sync().get(0).position();
            Position later = Position.of(3, logged.coordinate(0), logged.coordinate(1));

            assertThat(Follower.rows(from(db, later.toString()).sync()))
                    .map(Change::position)
                    .containsExactly(later);
        }
    }

    private static Mirror from(TestDatabase db, String place) {
        Mirror mirror = new Mirror(db, "t");
        mirror.tuning = builder -> builder.startAt(place);
        return mirror;
    }
}
