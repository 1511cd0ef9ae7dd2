package dev.tailrace.debezium;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.BinlogOffset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebeziumOffsetTest {
    private static final String KEY = "[\"orders\",{\"server\":\"shop\"}]";
    private static final String OTHER_KEY = "[\"billing\",{\"server\":\"erp\"}]";
    private static final String OFFSET = """
            {"transaction_id":null,"ts_sec":1700000000,"file":"binlog.000003","pos":1234,\
            "gtids":"a:1-5,\\nb:1","row":2,"server_id":7,"event":3}""";
    private static final String PLACE =
            new BinlogOffset("binlog.000003", 1234, "a:1-5,b:1", 7, 1_700_000_000).toString();

    @TempDir
    Path folder;

    private static String quoted(String json) {
        return '"' + json.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static void assertRefused(DebeziumOffset offset, String... words) {
        assertThatThrownBy(offset::get)
                .isExactlyInstanceOf(TailraceException.class)
                .hasMessageContainingAll(words)
                .hasMessageContaining("\nFix: ");
    }

    private static void assertRefused(String json, String... words) {
        assertRefused(DebeziumOffset.of(json), words);
    }

    @Test
    void eachWayOfPrintingAnOffsetGivesTheSamePlace() throws IOException {
        for (String text : List.of(
                OFFSET,
                "\uFEFF '" + OFFSET + "'\r\n",
                "{\"offsets\": [{\"partition\": {\"server\": \"shop\"}, \"offset\": " + OFFSET + "}]}",
                KEY + "\t{\"lsn\":1}\r\n" + KEY + "\tnull\r\n" + KEY + "\t" + OFFSET + "\r\n",
                "[\"files\",{\"filename\":\"a\"}]|{\"position\":5}\n" + KEY + "|" + OFFSET,
                "{\"schema\":null,\"payload\":" + KEY + "} | {\"schema\":null,\"payload\":" + OFFSET + "}",
                "{\"topic\":\"t\",\"partition\":3,\"offset\":9,\"key\":" + quoted(KEY) + ",\"payload\":"
                        + quoted(OFFSET) + "}",
                "[{\"id\":\"x\",\"offset_key\":" + quoted(KEY) + ",\"offset_val\":" + quoted(OFFSET) + "}]")) {
            assertThat(DebeziumOffset.of(text).get()).as(text).isEqualTo(PLACE);
            assertThat(DebeziumOffset.of(text).forConnector("shop").get()).isEqualTo(PLACE);
            Path file = Files.writeString(folder.resolve("offset.json"), text);
            assertThat(DebeziumOffset.of(file.toString()).get()).isEqualTo(PLACE);
        }
        Path wide = Files.writeString(folder.resolve("wide.json"), "\uFEFF" + OFFSET, UTF_16LE);
        assertThat(DebeziumOffset.of(wide).get()).isEqualTo(PLACE);
    }

    @Test
    void theJdbcStoresTableIsReadAsClientsPrintIt() throws IOException {
        String id = "5f0c3c1e-7c0b-4b53-9d55-0c1f6d2a9e11";
        String time = "2026-01-02 03:04:05.678";
        String csv = Stream.of(id, KEY, OFFSET, time, "1")
                .map(field -> '"' + field.replace("\"", "\"\"") + '"')
                .collect(joining(","));
        for (String text : List.of(
                " id | offset_key | offset_val | record_insert_ts\n----+---+---\n " + id + " | " + KEY + " | " + OFFSET
                        + " | " + time + "\n(1 row)\n\n",
                "-[ RECORD 1 ]--+---\nid | " + id + "\noffset_key | " + KEY + "\noffset_val | " + OFFSET + "\n",
                "+---+---+\r\n| offset_key | offset_val |\r\n+---+---+\r\n| " + KEY + " | " + OFFSET
                        + " |\r\n+---+---+\r\n1 row in set (0.00 sec)\r\n",
                "\uFEFF\"id\",\"offset_key\",\"offset_val\"\r\n" + csv + "\r\n",
                csv.replace(",\"[", ",\" [").replace("]\",", "] \","),
                "1) " + quoted(KEY) + "\n2) " + quoted(OFFSET),
                "Offset:9\t" + KEY + "\t" + OFFSET + "\nProcessed a total of 1 messages\n",
                '"' + OFFSET + '"',
                quoted(OFFSET))) {
            assertThat(DebeziumOffset.of(text).get()).as(text).isEqualTo(PLACE);
            Path file = Files.writeString(folder.resolve("offset.txt"), text);
            assertThat(DebeziumOffset.of(file).get()).isEqualTo(PLACE);
        }
        assertRefused("| " + KEY + " | NULL |", "was reset");
        assertRefused(KEY + " | " + OFFSET.substring(40), "not JSON");
        assertRefused(KEY + " | " + OFFSET.substring(0, 40) + " |\n(1 row)", "not JSON");
        assertRefused(csv.substring(0, 120), "not JSON");
    }

    @Test
    void aPostgresOffsetStandsForWhatDebeziumWouldConfirm() {
        assertThat(DebeziumOffset.of("{\"lsn\":4294967400,\"lsn_proc\":4294967400,\"lsn_commit\":4294967306}")
                        .get())
                .isEqualTo("1/A");
        assertThat(DebeziumOffset.of("{\"lsn\":255,\"txId\":7}").get()).isEqualTo("0/FF");
    }

    @Test
    void oneOfSeveralConnectorsMustBeNamed() {
        DebeziumOffset both = DebeziumOffset.of(KEY + OFFSET + OTHER_KEY + "{\"lsn\":16}");

        assertRefused(both, "several connectors: billing/erp, orders/shop", "--debezium-connector");
        assertRefused(both.forConnector("order"), "no offset of connector order, only of billing/erp, orders/shop");
        assertThat(List.of("orders", " shop", "orders/shop"))
                .allMatch(name -> both.forConnector(name).get().equals(PLACE));
        assertThat(both.forConnector("erp").get()).isEqualTo("0/10");
        assertRefused(OFFSET + "\n" + OFFSET, "no keys");
        assertRefused(KEY + OFFSET + "\n" + OFFSET, "no keys");
    }

    @Test
    void anOffsetThatWasResetIsNotReplacedByAnEarlierOneOrAnothers() {
        assertRefused(KEY + OFFSET + KEY + "\tnull", "orders/shop was reset");
        assertRefused(KEY + OFFSET + KEY + "|\n", "was reset");
        assertRefused(KEY + " null " + OTHER_KEY + OFFSET, "several connectors");
        assertRefused("{\"offsets\":[]}", "no offset");
    }

    @Test
    void anOffsetFromAnUnfinishedSnapshotIsRefused() {
        for (String place : List.of("{\"lsn\":16,", "{\"file\":\"b.000001\",\"pos\":4,")) {
            assertRefused(place + "\"snapshot\":true}", "during a snapshot");
            assertRefused(place + "\"snapshot\":true,\"last_snapshot_record\":false}", "during a snapshot");
            assertRefused(place + "\"snapshot\":\"INITIAL\",\"snapshot_completed\":false}", "during a snapshot");
            assertRefused(place + "\"snapshot\":\"BLOCKING\"}", "during a snapshot");
            assertRefused(place + "\"incremental_snapshot_collections\":\"shop.orders\"}", "incremental snapshot");

            assertThat(List.of(
                            "\"snapshot\":\"INITIAL\",\"snapshot_completed\":true}",
                            "\"snapshot\":true,\"last_snapshot_record\":true}",
                            "\"snapshot\":false,\"incremental_snapshot_collections\":\"[]\"}"))
                    .map(finished -> DebeziumOffset.of(place + finished).get())
                    .containsOnly(DebeziumOffset.of(place + "\"x\":1}").get());
        }
    }

    @Test
    void whatIsNoOffsetIsRefused() throws IOException {
        assertRefused(OFFSET.substring(0, 40), "not JSON");
        assertRefused("{file:binlog.000003,pos:4}", "single quotes");
        assertRefused("{\"file\":\"b.1\",\"pos\":4,\"pos\":5}", "not JSON");
        assertRefused("[".repeat(100_000), "not JSON");
        assertRefused("{\"commit_lsn\":\"0000:01\"}", "Other connectors");
        assertRefused("{\"file\":\"\",\"pos\":4}", "\"file\" is not");
        assertRefused("{\"file\":\"b.1\"}", "\"pos\" is not");
        for (String number : List.of("-1", "1.5", "1e3", "9223372036854775808", "\"\"")) {
            assertRefused("{\"file\":\"b.1\",\"pos\":" + number + "}", "\"pos\" is not");
        }
        assertRefused(folder.toString(), "Cannot read");
        assertRefused(Files.writeString(folder.resolve("empty"), "").toString(), "stored none yet");
        assertRefused(Files.writeString(folder.resolve("other"), "name=a").toString(), "neither");
        assertRefused(Files.write(folder.resolve("large"), new byte[17 << 20]).toString(), "16 MiB");
    }

    @Test
    void aFileIsReadOnlyWhenAskedForAndThenOnce() throws IOException {
        Path file = folder.resolve("later");
        DebeziumOffset offset = DebeziumOffset.of(file);
        assertRefused(offset, "no such file", file.toString());

        Files.writeString(file, OFFSET);
        assertThat(offset.get()).isEqualTo(PLACE);
        Files.delete(file);
        assertThat(offset.get()).isEqualTo(PLACE);
    }
}
