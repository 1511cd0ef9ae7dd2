package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.SchemaPolicy;
import dev.tailrace.SnapshotMode;
import dev.tailrace.testkit.internal.conformance.Follower;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Going on from where another reader left its slot. The module debezium-checks does so after real Debezium. */
class InheritedSlotTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (0); ";
    private static final String ALL = "CREATE PUBLICATION theirs FOR ALL TABLES";

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    private String slot() {
        return pg.database().name();
    }

    private void createSlot(String name, String plugin) {
        pg.execute("SELECT pg_create_logical_replication_slot('" + name + "', '" + plugin + "')");
    }

    private void letTheOtherReaderCatchUp() {
        pg.execute("SELECT pg_replication_slot_advance('" + slot() + "', pg_current_wal_lsn())");
    }

    private Follower heir(String publication) {
        return new Follower(
                        pg.database(),
                        pg.source("t").slot(slot()).publication(publication).build())
                .with(builder -> builder.startAt("Slot"));
    }

    @Test
    void goesOnWhereTheSlotStandsAndLeavesSlotAndPublicationAtTheEnd() {
        pg.execute(TABLE + "CREATE TABLE other (n int); " + ALL);
        createSlot(slot(), "pgoutput");
        pg.execute("INSERT INTO t VALUES (1)");
        letTheOtherReaderCatchUp();
        pg.execute("INSERT INTO other VALUES (1); INSERT INTO t VALUES (2)");
        pg.follow("t").with(builder -> builder.startAt("slot")).assertStops("--slot and --publication");

        Follower heir = heir("theirs");
        assertThat(heir.syncRows()).containsExactly("INSERT {id=2}");
        pg.execute("INSERT INTO t VALUES (3)");
        heir.from(pg.source("t").build()).assertStops("read through slot " + slot(), "name it and its publication");
        heir.from(pg.source("t").slot(slot()).publication("theirs").build());
        assertThat(heir.syncRows()).containsExactly("INSERT {id=3}");

        heir.builder().admin().drop();
        assertThat(pg.leftovers()).containsExactlyInAnyOrder(slot(), "theirs");
    }

    @Test
    void aStartThatIsLeftInPlaceKeepsNoAddedOrRequestedTableFromBeingRead() {
        pg.execute(TABLE + "CREATE TABLE added (id int PRIMARY KEY); INSERT INTO added VALUES (7); " + ALL);
        createSlot(slot(), "pgoutput");
        Follower heir = heir("theirs");
        assertThat(heir.syncRows()).isEmpty();

        heir.from(pg.source("t", "added").slot(slot()).publication("theirs").build());
        assertThat(heir.syncRows()).containsExactly("READ {id=7}");

        heir.builder().admin().resnapshot();
        assertThat(heir.syncRows()).containsExactlyInAnyOrder("READ {id=0}", "READ {id=7}");
    }

    @Test
    void anUnfitPublicationIsReplacedByOneThatTheOtherReaderHasPassed() {
        pg.execute("CREATE TABLE t (id int PRIMARY KEY) PARTITION BY HASH (id);"
                + " CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 1, REMAINDER 0); CREATE PUBLICATION empty; "
                + ALL + " WITH (publish_via_partition_root, publish = 'insert, update, delete')");
        createSlot(slot(), "pgoutput");
        pg.execute("INSERT INTO t VALUES (1)");
        heir("empty").assertStops("does not have public.t");
        heir("theirs").assertStops("publish_via_partition_root", "leaves out some kinds");

        pg.execute("CREATE PUBLICATION ours FOR TABLE t");
        heir("ours").assertStops("too recently", "let it run until its slot is there");

        letTheOtherReaderCatchUp();
        pg.execute("INSERT INTO t VALUES (2)");
        assertThat(heir("ours").syncRows()).containsExactly("INSERT {id=2}");
    }

    @Test
    void theCopyOfAnotherPluginsSlotKeepsItsPlace() {
        pg.execute(TABLE + ALL);
        createSlot(slot(), "test_decoding");
        pg.execute("INSERT INTO t VALUES (1)");
        Follower heir = heir("theirs");
        heir.assertStops("no pgoutput slot", "pg_copy_logical_replication_slot('" + slot());

        pg.execute("SELECT pg_copy_logical_replication_slot('" + slot() + "', 'copied', false, 'pgoutput')");
        heir.from(pg.source("t").slot("copied").publication("theirs").build());
        assertThat(heir.syncRows()).containsExactly("INSERT {id=1}");
    }

    @Test
    void rowsFromBeforeANewColumnStopUnlessThePolicyFollowsThem() {
        pg.execute(TABLE + ALL);
        createSlot(slot(), "pgoutput");
        pg.execute("INSERT INTO t VALUES (1)");
        pg.execute("ALTER TABLE t ADD n int; INSERT INTO t VALUES (2, 2)");
        Follower heir = heir("theirs");
        heir.assertStops("column n was added after the place where the pipeline started", "evolve");

        heir.with(
                builder -> builder.startAt("slot").snapshot(SnapshotMode.NEVER).schemaChanges(SchemaPolicy.EVOLVE));
        assertThat(heir.syncRows()).containsExactly("INSERT {id=1}", "INSERT {id=2, n=2}");
    }
}
