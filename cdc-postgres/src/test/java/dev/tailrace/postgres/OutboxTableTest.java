package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Outbox;
import dev.tailrace.OutboxEvent;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TailraceException;
import dev.tailrace.TransactionalSink;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OutboxTableTest {
    @RegisterExtension
    final SharedServer pg = new SharedServer();

    private final List<OutboxEvent> events = new CopyOnWriteArrayList<>();
    private final Outbox outbox = Outbox.builder().tables("outbox").build();

    @BeforeEach
    void createOutbox() {
        pg.execute("""
                CREATE TABLE outbox (id int PRIMARY KEY, aggregatetype text, aggregateid text, type text, payload jsonb);
                ALTER TABLE outbox ALTER payload SET STORAGE EXTERNAL""");
        pg.execute(insert(1));
    }

    @Test
    void aTableThatIsAddedWithSnapshotsOffKeepsItsPlaceThoughTheSinkFails() {
        pg.execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE added (id int PRIMARY KEY)");
        Follower follower = pg.follow("a").with(builder -> builder.snapshot(SnapshotMode.NEVER));
        follower.sync();
        AtomicBoolean down = new AtomicBoolean(true);

        follower.from(pg.source("a", "added").build())
                .with(builder -> builder.snapshot(SnapshotMode.NEVER).sink(batch -> {
                    if (down.getAndSet(false)) {
                        pg.execute("INSERT INTO added VALUES (1); DELETE FROM added");
                        throw new IOException("down");
                    }
                    follower.write(batch);
                }));

        assertThat(follower.syncRows()).containsExactly("INSERT {id=1}", "DELETE {id=1}");
    }

    @Test
    void anInsertIsAnEventThoughItsRowIsDeletedAndComesAgainAfterAFailure() {
        Follower follower = into(outbox.route()
                .otherwise(event -> {
                    events.add(event);
                    if (events.size() == 3) {
                        throw new IOException("The broker is down.");
                    }
                })
                .build());
        follower.sync();
        pg.execute(insert(2) + insert(3) + "DELETE FROM outbox");
        pg.execute("BEGIN;" + insert(4) + "ROLLBACK; TRUNCATE outbox");

        follower.sync();

        assertThat(events).map(OutboxEvent::id).containsExactly("1", "2", "3", "2", "3");
        assertThat(events.get(0).commitTime()).isNull();
        assertThat(events.get(4).commitTime()).isNotNull();
        assertThat(events.get(4).order()).isEqualTo(events.get(2).order());
        assertThat(events.get(4).payload()).isEqualTo("{\"text\": \"" + "x".repeat(9000) + "\"}");
    }

    @Test
    void anUpdateStopsAfterTheEventsBeforeItUntilUpdatesAreIgnored() {
        Follower follower = into(outbox.route().otherwise(events::add).build());
        follower.sync();
        pg.execute("UPDATE outbox SET type = 'sent'");
        pg.execute(insert(2));

        follower.assertStops("public.outbox was updated", "ignoreUpdates()");
        Outbox lenient = Outbox.builder().tables("outbox").ignoreUpdates().build();
        follower.with(builder ->
                        builder.sink(lenient.route().otherwise(events::add).build()))
                .sync();

        assertThat(events).map(OutboxEvent::id).containsExactly("1", "2");
    }

    @Test
    void aSchemaChangeRepeatsTheKeptRowsUnlessSnapshotsAreOffOrSkipped() {
        List<OutboxEvent> skipping = new CopyOnWriteArrayList<>();
        List<OutboxEvent> logOnly = new CopyOnWriteArrayList<>();
        List<Follower> followers = List.of(
                into(outbox.route().otherwise(events::add).build()),
                into(Outbox.builder()
                        .tables("outbox")
                        .skipSnapshotRows()
                        .build()
                        .route()
                        .otherwise(skipping::add)
                        .build()),
                pg.follow("outbox")
                        .with(builder -> builder.snapshot(SnapshotMode.NEVER)
                                .sink(outbox.route().otherwise(logOnly::add).build())));
        followers.forEach(Follower::sync);
        pg.execute("ALTER TABLE outbox ADD trace text DEFAULT 'none'");
        pg.execute(insert(2));

        followers.forEach(Follower::sync);

        assertThat(events).map(OutboxEvent::id).containsExactlyInAnyOrder("1", "1", "2", "2");
        assertThat(skipping).map(OutboxEvent::id).containsExactly("2");
        assertThat(logOnly).map(OutboxEvent::id).containsExactly("2");
    }

    @Test
    void aMissingColumnStopsBeforeAnythingIsMadeOnTheSource() {
        pg.execute("ALTER TABLE outbox RENAME payload TO body");

        TailraceException stop =
                into(outbox.route().otherwise(events::add).build()).assertStops("payloadColumn");

        assertThat(stop)
                .hasMessageContaining("public.outbox has no column payload")
                .hasMessageContaining("body");
        assertThat(pg.leftovers()).isEmpty();
    }

    @Test
    void aSinkThatKeepsTheCheckpointTakesTheOtherTables() {
        pg.execute("CREATE TABLE orders (id int PRIMARY KEY)");
        List<String> others = new CopyOnWriteArrayList<>();
        Outbox both = Outbox.builder().tables("outbox").messages().build();
        Follower follower = new Follower(
                        pg.database(),
                        pg.source("outbox", "orders").messages("cart").build())
                .with(builder -> builder.sink(both.route()
                        .otherwise(events::add)
                        .otherTables(TransactionalSink.into(
                                pg.database().dataSource(),
                                (connection, batch) -> batch.rows().forEach(row -> others.add(Follower.brief(row)))))
                        .build()));
        follower.sync();
        pg.execute("INSERT INTO orders VALUES (7);" + insert(2) + "SELECT pg_logical_emit_message(true, 'cart', 'é')");

        follower.sync();
        follower.sync();

        assertThat(others).containsExactly("INSERT {id=7}");
        assertThat(events)
                .map(OutboxEvent::destination)
                .containsExactly("outbox.event.order", "outbox.event.order", "outbox.event.cart");
        assertThat(events.get(2).payload()).isEqualTo("é");
    }

    private Follower into(Sink sink) {
        return pg.follow("outbox").with(builder -> builder.sink(sink));
    }

    private static String insert(int id) {
        return "INSERT INTO outbox VALUES (" + id
                + ", 'order', '7', 'OrderPlaced', jsonb_build_object('text', repeat('x', 9000)));";
    }
}
