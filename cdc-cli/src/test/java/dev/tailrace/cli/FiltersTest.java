package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class FiltersTest extends CommandFixture {
    private static final String SECRET = "a secret of some length";
    private static final String LIVE = "SELECT id, note, pin FROM public.items WHERE NOT _cdc_deleted ORDER BY id";

    private void sync(String target, String... options) throws Exception {
        Cdc.Result result = cdc.run(Stream.concat(
                        Stream.of(on(source, "sync", "--target", target, "--until-caught-up", "--verbose")),
                        Stream.of(options))
                .toArray(String[]::new));
        assertThat(result.assertSuccess().err()).doesNotContain(SECRET);
    }

    private static String hmac(String text) throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
        return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
    }

    @Test
    void aTargetFollowsFiltersAndMasksAsTheyComeAndGo() throws Exception {
        source.execute("ALTER TABLE items ADD pin int DEFAULT 7, REPLICA IDENTITY FULL");
        cdc.with("CDC_HASH_SECRET", SECRET);
        try (TestDatabase target = server.createDatabase()) {
            sync(target.url(), "--where", "items=note <> 'two'");
            assertThat(target.query(LIVE)).hasToString("[[1, one, 7]]");

            source.execute(
                    "INSERT INTO items VALUES (3, 'a=b', 8), (4, 'left', 9); UPDATE items SET note = 'a=b' WHERE id = 4");
            sync(
                    target.url(),
                    "--where",
                    "items=note <> 'a=b'",
                    "--hash",
                    "items.pin",
                    "--mask",
                    "items.note=n=a",
                    "--push-down");
            assertThat(target.query(LIVE)).hasToString("[[1, n=a, %1$s], [2, n=a, %1$s]]".formatted(hmac("7")));
            assertThat(target.query("SELECT id FROM items WHERE _cdc_deleted")).hasToString("[[4]]");

            source.execute("UPDATE items SET pin = 6 WHERE id = 1");
            sync(target.url());
            assertThat(target.query(LIVE)).isEqualTo(source.query("SELECT id, note, pin FROM items ORDER BY id"));
        }
    }

    @Test
    void aSpoolHoldsOnlyHashesWhichThenReplaceThePlainRowsOfAKeylessTarget() throws Exception {
        source.execute("ALTER TABLE items DROP CONSTRAINT items_pkey, REPLICA IDENTITY FULL");
        cdc.with("CDC_HASH_SECRET", SECRET);
        sync(warehouse());
        source.execute("UPDATE items SET note = 'plain words' WHERE id = 1");
        Cdc.Running running;
        try (Connection holdsTheFile = DriverManager.getConnection(warehouse())) {
            running = cdc.start(on(
                    source,
                    "sync",
                    "--target",
                    warehouse(),
                    "--until-caught-up",
                    "--spool-when-down",
                    "--hash",
                    "items.note"));
            String hash = hmac("plain words");
            while (!spooled().contains(hash)) {
                assertThat(running.process().waitFor(20, TimeUnit.MILLISECONDS))
                        .as(Files.readString(running.err()))
                        .isFalse();
            }
            assertThat(spooled()).doesNotContain("plain words", SECRET);
            assertThat(holdsTheFile.isClosed()).isFalse();
        }
        running.finish().assertSuccess();

        assertThat(inWarehouse("SELECT note FROM public.items WHERE NOT _cdc_deleted ORDER BY id"))
                .containsExactly(List.of(hmac("plain words")), List.of(hmac("two")));
    }

    private String spooled() throws IOException {
        StringBuilder all = new StringBuilder();
        Path spool = folder.resolve(".tailrace/tailrace.spool");
        if (Files.isDirectory(spool)) {
            try (DirectoryStream<Path> segments = Files.newDirectoryStream(spool, "*.segment")) {
                for (Path segment : segments) {
                    all.append(Files.readString(segment, StandardCharsets.ISO_8859_1));
                }
            }
        }
        return all.toString();
    }

    @Test
    void badRulesAreRefusedWithTheirFix() throws Exception {
        Cdc.Result noTable = cdc.run(on(source, "check", "--where", "note = 'one'"));
        Cdc.Result noSecret = cdc.run(on(source, "check", "--hash", "items.note"));

        assertThat(List.of(noTable.exit(), noSecret.exit())).containsOnly(1);
        assertThat(noTable.err()).contains("--where needs a table", "Fix: ").doesNotContain("\tat ");
        assertThat(noSecret.err()).contains("Fix: set CDC_HASH_SECRET").doesNotContain("\tat ");
    }
}
