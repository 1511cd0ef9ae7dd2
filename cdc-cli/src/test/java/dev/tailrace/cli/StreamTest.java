package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StreamTest extends CommandFixture {
    private static final String ORDER = ",\"position\":\"[0-9A-F-]{25}\",\"txSeq\":\\d+";
    private static final String OF_SNAPSHOT =
            ORDER + ",\"commitTime\":null,\"transaction\":null,\"endsTransaction\":false}";
    private static final String OF_LOG =
            ORDER + ",\"commitTime\":\"[\\d-]{10}T[\\d:]{8}\\.\\d{6}Z\",\"transaction\":\"\\d+\",\"endsTransaction\":";

    @Test
    void printsTheSnapshotAndThenOnlyWhatIsNew() throws Exception {
        source.execute("ALTER TABLE items ALTER note SET STORAGE EXTERNAL");
        Cdc.Result snapshot = catchUp("--format", "Json", "--schema-changes", "FREEZE");
        assertThat(snapshot.out().replaceAll(OF_SNAPSHOT, "")).isEqualTo("""
                {"op":"schema","table":"public.items","columns":[{"name":"id","type":"integer","kind":"integer"},\
                {"name":"note","type":"text","kind":"text"}],"keyColumns":["id"]
                {"op":"read","table":"public.items","key":{"id":1},"before":null,"after":{"id":1,"note":"one"}
                {"op":"read","table":"public.items","key":{"id":2},"before":null,"after":{"id":2,"note":"two"}
                {"op":"sweep","table":"public.items"
                """);
        assertThat(snapshot.err()).contains("Read public.items: 2 rows.").doesNotContain("\033");

        source.execute("UPDATE items SET note = 'é😀' WHERE id = 1; INSERT INTO items VALUES (3, repeat('x', 9000));"
                + " UPDATE items SET id = 4 WHERE id = 3; TRUNCATE items");
        assertThat(catchUp().out().replaceAll(OF_LOG, " ").replace("x".repeat(9000), "long"))
                .isEqualTo("""
                {"op":"update","table":"public.items","key":{"id":1},"before":null,"after":{"id":1,"note":"é😀"} false}
                {"op":"insert","table":"public.items","key":{"id":3},"before":null,"after":{"id":3,"note":"long"} false}
                {"op":"delete","table":"public.items","key":{"id":3},"before":{"id":3},"after":null false}
                {"op":"insert","table":"public.items","key":{"id":4},"oldKey":{"id":3},"before":null,"after":{"id":4} false}
                {"op":"truncate","table":"public.items" true}
                """);
    }

    @Test
    void printsDebeziumsRecordsAndStopsAtAValueThatTheyCannotHold() throws Exception {
        source.execute(
                "ALTER TABLE items ADD price numeric(5,2); UPDATE items SET price = 1.5; DELETE FROM items WHERE id = 2");
        String block =
                "\"source\":\\{[^}]*\"db\":\"" + source.name() + "\"[^}]*},\"transaction\":null,|,\"ts_.s\":\\d+";
        assertThat(catchUp("--format", "debezium", "--format-option", "schemas.enable=false")
                        .out()
                        .replaceAll(block, ""))
                .isEqualTo("""
                {"topic":"tailrace.public.items","key":{"id":1},"value":{"before":null,"after":{"id":1,"note":"one","price":"AJY="},"op":"r"},"headers":{}}
                """);

        source.execute("UPDATE items SET id = 7, note = 'é', price = 'NaN'");
        Cdc.Result stopped = cdc.run(on(source, "stream", "--format", "debezium", "--until-caught-up"));
        assertThat(stopped.exit()).isEqualTo(1);
        assertThat(stopped.err()).contains("public.items, column price", "Fix: set decimal.handling.mode=string.");

        Cdc.Result mended = catchUp(
                "--format=Debezium",
                "--topic-prefix=shop",
                "--format-option=schemas.enable=false",
                "--format-option",
                "Decimal.Handling.Mode = STRING");
        assertThat(mended.out().replaceAll(block, "")).isEqualTo("""
                {"topic":"shop.public.items","key":{"id":1},"value":{"before":{"id":1,"note":null,"price":null},"after":null,"op":"d"},"headers":{"__debezium.newkey":{"id":7}}}
                {"topic":"shop.public.items","key":{"id":1},"value":null,"headers":{"__debezium.newkey":{"id":7}}}
                {"topic":"shop.public.items","key":{"id":7},"value":{"before":null,"after":{"id":7,"note":"é","price":"NAN"},"op":"c"},"headers":{"__debezium.oldkey":{"id":1}}}
                """);
    }

    @Test
    void debeziumsKeysHaveWhatTheCatalogDeclaresAndRoutineDdlStopsNothing() throws Exception {
        source.execute("ALTER TABLE items ALTER id SET DEFAULT 5, ALTER note DROP NOT NULL");
        assertThat(catchUp("--format=debezium", "--format-option=resnapshot.handling.mode=truncate")
                        .out()
                        .lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("\"op\":\"t\""),
                        line -> assertThat(line).contains("\"key\":{\"schema\":", "\"default\":5,\"field\":\"id\""),
                        line -> assertThat(line).contains("\"op\":\"r\""));

        source.execute("UPDATE items SET note = NULL WHERE id = 1; UPDATE items SET note = 'late'");
        source.execute("ALTER TABLE items ALTER note SET NOT NULL, ALTER note SET DEFAULT 'none'");
        assertThat(catchUp("--format=debezium", "--schema-changes=freeze")
                        .out()
                        .lines()
                        .findFirst()
                        .orElseThrow())
                .contains("\"after\":{\"id\":1,\"note\":null}", "\"optional\":true,\"field\":\"note\"");
    }

    @Test
    void refusesBadOptionsOfDebeziumsFormat() {
        InProcess.run(on(source, "stream", "--topic-prefix=shop")).assertRefusal(2, "needs --format debezium");
        InProcess.run(on(source, "stream", "--format=debezium", "--topic-prefix=a b"))
                .assertRefusal(2, "'--topic-prefix'", "Fix: ");
        InProcess.run(on(source, "stream", "--format=debezium", "--format-option=schemas.enable"))
                .assertRefusal(2, "NAME=VALUE");
        InProcess.run(on(source, "stream", "--format=debezium", "--format-option=binary.handling.mode=octal"))
                .assertRefusal(2, "'--format-option'", "Fix: use one of bytes, base64, base64-url-safe, hex.");
    }

    @Test
    void transactionStreamingCanBeTurnedOff() throws Exception {
        source.execute("ALTER DATABASE " + source.name() + " SET logical_decoding_work_mem = '64kB'");
        catchUp();
        source.execute("INSERT INTO items SELECT generate_series(3, 9002), 'x'");
        Cdc.Result plain = catchUp("--spool-memory", "1", "--spool-limit", "1", "--no-transaction-streaming");
        assertThat(plain.out()).hasLineCount(9000);
        assertThat(plain.err()).doesNotContain("without streaming");

        source.execute("UPDATE items SET note = 'y' WHERE id > 2");
        Cdc.Result fallenBack = catchUp("--spool-memory", "1", "--spool-limit", "1");
        assertThat(fallenBack.out()).hasLineCount(9000);
        assertThat(fallenBack.err())
                .contains("without streaming", "limit of 1 bytes", "--spool-limit", "--no-transaction-streaming");
    }

    @Test
    void printsValuesExactly() throws Exception {
        source.execute("""
                DROP TABLE items;
                CREATE TABLE items AS SELECT 9223372036854775807 AS id, 0.1::real AS r, '-Infinity'::float8 AS d,
                  0.00000010 AS n, 'NaN'::numeric AS nan, '\\x00ff'::bytea AS b, '{"a": 1.0}'::json AS j,
                  time '10:00' AS t, timestamp '2026-01-02 03:04' AS ts, timestamptz '2026-01-02 03:04:05.000006+01' AS tz,
                  date 'infinity' AS day, interval '1 month 2 seconds' AS i, ARRAY[[1, NULL], [3, 4]] AS a,
                  '[0:1]={5,6}'::int[] AS shifted, true AS "Odd""Name", 'hidden' AS secret;
                ALTER TABLE items ADD PRIMARY KEY (id)""");

        assertThat(catchUp("--exclude-column", "items.secret").out()).contains("""
                "after":{"id":9223372036854775807,"r":0.1,"d":"-Infinity","n":"0.00000010","nan":"NaN","b":"AP8=",\
                "j":"{\\"a\\": 1.0}","t":"10:00:00","ts":"2026-01-02T03:04:00","tz":"2026-01-02T02:04:05.000006Z",\
                "day":"infinity","i":"P1MT2S","a":[[1,null],[3,4]],"shifted":"[0:1]={5,6}","Odd\\"Name":true}""");
    }

    @Test
    void aClosedPipeFailsAndTheChangeComesAgain() throws Exception {
        catchUp();
        source.execute("INSERT INTO items VALUES (3, 'unread')");
        Cdc.Running piped = cdc.startPiped(on(source, "stream"));
        piped.process().getInputStream().close();

        piped.finish().assertRefusal(1, "Cannot write to stdout");
        assertThat(catchUp().out()).contains("unread");
    }

    @Test
    void reconnectsAfterARestartAndCheckpointsOnSigterm() throws Exception {
        Cdc.Running running = cdc.start(on(source, "stream"));
        running.awaitErr("Caught up");
        server.restart();
        source.execute("INSERT INTO items VALUES (3, 'after the restart')");
        running.awaitOut("after the restart");
        running.process().destroy();

        assertThat(running.finish().assertSuccess().err())
                .contains("Trying again", "Stopped")
                .doesNotContain("Warning");
        assertThat(catchUp().out()).isEmpty();
    }

    @Test
    void resnapshotHasTheNextRunReadTheTableAgain() throws Exception {
        catchUp();
        assertThat(cdc.run(on(source, "resnapshot")).assertSuccess().out()).contains("public.items");
        assertThat(catchUp().out()).contains("\"op\":\"read\"", "\"op\":\"sweep\"");
    }

    private Cdc.Result catchUp(String... more) throws Exception {
        String[] options = Stream.concat(Stream.of("--until-caught-up"), Arrays.stream(more))
                .toArray(String[]::new);
        return cdc.run(on(source, "stream", options)).assertSuccess();
    }
}
