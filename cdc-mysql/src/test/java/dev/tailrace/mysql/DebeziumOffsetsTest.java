package dev.tailrace.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.internal.source.BinlogOffset;
import dev.tailrace.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Offsets of the shapes that Debezium stores. The module debezium-checks has it store real ones. */
class DebeziumOffsetsTest {
    private static final long THEN = 1_700_000_000;
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY); FLUSH BINARY LOGS; INSERT INTO t VALUES (1)";
    private static final String SECOND = "SET timestamp = " + THEN
            + "; BEGIN; INSERT INTO t VALUES (2), (3); INSERT INTO t VALUES (4); COMMIT; SET timestamp = DEFAULT";
    private static final List<String> FROM_SECOND =
            List.of("INSERT {id=2}", "INSERT {id=3}", "INSERT {id=4}", "INSERT {id=5}");

    /** As a heartbeat leaves it. */
    private static BinlogOffset atHead(Flavor flavor, TestDatabase db) {
        String[] head = Flavor.head(db).split(":", 2);
        return new BinlogOffset(
                head[0],
                Long.parseLong(head[1]),
                db.queryValue(flavor == Flavor.MARIADB ? "SELECT @@gtid_binlog_pos" : "SELECT @@gtid_executed"),
                Long.parseLong(db.queryValue("SELECT @@server_id")),
                0);
    }

    /** Writes two transactions, and returns the offset of a row in the first. On MySQL that is at its BEGIN. */
    private static BinlogOffset atRow(Flavor flavor, TestDatabase db) {
        BinlogOffset before = atHead(flavor, db);
        db.execute(SECOND + "; INSERT INTO t VALUES (5)");
        String pos = db.query("SHOW BINLOG EVENTS IN '" + before.file() + "' FROM " + before.pos())
                .get(flavor == Flavor.MARIADB ? 0 : 1)
                .get(1);
        return new BinlogOffset(before.file(), Long.parseLong(pos), before.gtids(), before.serverId(), THEN);
    }

    private static BinlogOffset moved(BinlogOffset offset, String file, long pos) {
        return new BinlogOffset(file, pos, offset.gtids(), offset.serverId(), offset.rowSeconds());
    }

    private static Mirror from(TestDatabase db, BinlogOffset offset) {
        Mirror mirror = new Mirror(db, "t");
        mirror.tuning = builder -> builder.startAt(offset::toString);
        return mirror;
    }

    @ParameterizedTest
    @EnumSource
    void anOffsetInsideATransactionGivesAllOfIt(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute(TABLE);
            BinlogOffset between = atHead(flavor, db);
            BinlogOffset inside = atRow(flavor, db);
            BinlogOffset end = atHead(flavor, db);
            assertThat(from(db, end).syncRows()).isEmpty();
            db.execute("FLUSH BINARY LOGS");

            assertThat(from(db, between).syncRows()).isEqualTo(FROM_SECOND);
            assertThat(from(db, end).syncRows()).isEmpty();
            Mirror mirror = from(db, inside);
            assertThat(mirror.syncRows()).isEqualTo(FROM_SECOND);

            db.execute("INSERT INTO t VALUES (6)");
            mirror.tuning = builder -> builder.startAt(() -> {
                throw new IllegalStateException("A pipeline with a checkpoint asked for the offset.");
            });
            assertThat(mirror.syncRows()).containsExactly("INSERT {id=6}");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aPlaceFromAnotherServerOfTheGroupIsFoundByItsGtids(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute(TABLE);
            BinlogOffset inside = atRow(flavor, db);
            long laterEvent = atHead(flavor, db).pos();

            for (BinlogOffset foreign : List.of(
                    moved(inside, "other-bin.000001", 4),
                    moved(inside, inside.file(), inside.pos() + 1),
                    new BinlogOffset(inside.file(), laterEvent, inside.gtids(), inside.serverId(), 0))) {
                assertThat(from(db, foreign).syncRows()).as("%s", foreign).isEqualTo(FROM_SECOND);
            }
        }
    }

    @Test
    void aTransactionThatDebeziumCountsTooEarlyIsStillDelivered() {
        try (TestDatabase db = Flavor.MYSQL.database()) {
            db.execute(TABLE);
            BinlogOffset row = atRow(Flavor.MYSQL, db);
            long number = Long.parseLong(row.gtids().replaceFirst(".*\\D", "")) + 1;
            String own = db.queryValue("SELECT @@server_uuid") + ":" + number + "-" + number;
            BinlogOffset first = new BinlogOffset(row.file(), row.pos(), own, row.serverId(), THEN);

            assertThat(from(db, first).syncRows()).isEqualTo(FROM_SECOND);
            from(db, moved(first, "other-bin.000001", 4)).assertStops("another server");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStrangersOffsetIsRefused(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute(TABLE);
            BinlogOffset own = atRow(flavor, db);
            if (flavor == Flavor.MYSQL) {
                from(db, new BinlogOffset(own.file(), own.pos(), "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5", 1, THEN))
                        .assertStops("has not logged", "the server that it read");
                return;
            }
            from(db, new BinlogOffset(own.file(), own.pos(), own.gtids(), own.serverId(), THEN + 1))
                    .assertStops("another server", "at another time");
            BinlogOffset plain = new BinlogOffset(own.file(), own.pos(), "", 77, THEN);
            from(db, plain).assertStops("another server", "not from server 77");
            from(db, moved(plain, own.file(), own.pos() + 1)).assertStops("no event begins there");
            from(db, moved(plain, own.file(), 1L << 40)).assertStops("no such place");
        }
    }

    @ParameterizedTest
    @EnumSource
    void ddlAfterTheOffsetAndAPurgedLogAreRefused(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute(TABLE);
            BinlogOffset before = atHead(flavor, db);
            db.execute("ALTER TABLE t ADD n INT");
            String afterDdl = Flavor.head(db);
            // Debezium's record of the DDL has the GTIDs from before it.
            BinlogOffset ofDdl = moved(before, before.file(), atHead(flavor, db).pos());
            db.execute("INSERT INTO t VALUES (2, 2)");

            from(db, before).assertStops("DDL", "let Debezium run until its offset is at " + afterDdl);
            assertThat(from(db, ofDdl).syncRows()).containsExactly("INSERT {id=2, n=2}");

            BinlogOffset last = atHead(flavor, db);
            Flavor.purgeLog(db);
            db.execute("INSERT INTO t VALUES (3, 3)");
            from(db, ofDdl).assertStops("purged");
            if (flavor == Flavor.MYSQL_WITHOUT_GTIDS) {
                from(db, last).assertStops("purged");
            } else {
                assertThat(from(db, last).syncRows()).containsExactly("INSERT {id=3, n=3}");
            }
        }
    }
}
