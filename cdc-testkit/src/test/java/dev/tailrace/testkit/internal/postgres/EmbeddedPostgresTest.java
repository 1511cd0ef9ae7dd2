package dev.tailrace.testkit.internal.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.process.Sandbox;
import org.junit.jupiter.api.Test;

class EmbeddedPostgresTest {
    @Test
    void theEmbeddedBuildDecodesItsLog() {
        try (Sandbox sandbox = new Sandbox("tailrace-embedded-", "QUIT");
                PostgresServer server = PostgresServer.builder()
                        .binaries(
                                PostgresBinaries.embedded(sandbox).orElseThrow().folder())
                        .start();
                TestDatabase database = server.createDatabase()) {
            database.execute("CREATE TABLE t (id int PRIMARY KEY); CREATE PUBLICATION p FOR TABLE t");
            database.execute("SELECT pg_create_logical_replication_slot('s', 'pgoutput')");
            database.execute("INSERT INTO t VALUES (1)");

            assertThat(
                            database.queryValue(
                                    "SELECT string_agg(chr(get_byte(data, 0)), '') FROM"
                                            + " pg_logical_slot_peek_binary_changes('s', NULL, NULL, 'proto_version', '1', 'publication_names', 'p')"))
                    .isEqualTo("BRIC");
            assertThatThrownBy(() -> server.binary("pgbench")).hasMessageContaining("PG_BIN");
        }
    }
}
