package dev.tailrace.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Outbox;
import dev.tailrace.OutboxEvent;
import dev.tailrace.Sink;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class OutboxTableTest {
    @Test
    void insertsAreEventsThoughTheirRowsAreDeletedInTheSameTransaction() {
        try (TestDatabase db = Flavor.MYSQL.database()) {
            db.execute("CREATE TABLE outbox (ID CHAR(36) PRIMARY KEY, aggregateType VARCHAR(20), aggregateId INT,"
                    + " type VARCHAR(20), payload BLOB)");
            List<OutboxEvent> events = new CopyOnWriteArrayList<>();
            Sink sink = Outbox.builder()
                    .tables("outbox")
                    .build()
                    .route()
                    .type("OrderPlaced", events::add)
                    .build();
            Follower follower = new Mirror(db, "outbox").with(builder -> builder.sink(sink));
            follower.sync();
            db.execute("BEGIN; INSERT INTO outbox VALUES ('a', 'order', 7, 'OrderPlaced', x'00ff');"
                    + " DELETE FROM outbox; COMMIT;"
                    + " BEGIN; INSERT INTO outbox VALUES ('b', 'order', 8, 'OrderPlaced', NULL); ROLLBACK");

            follower.sync();

            assertThat(events).singleElement().satisfies(event -> {
                assertThat(List.of(event.id(), event.destination(), event.key()))
                        .containsExactly("a", "outbox.event.order", "7");
                assertThat(event.payloadBytes()).containsExactly(0, -1);
                assertThat(event.commitTime()).isNotNull();
            });
        }
    }
}
