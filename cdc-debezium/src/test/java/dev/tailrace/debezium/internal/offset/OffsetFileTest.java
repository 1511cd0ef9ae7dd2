package dev.tailrace.debezium.internal.offset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.json.JsonText;
import dev.tailrace.internal.source.BinlogOffset;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayAsKeyOfSetOrMap") // as Kafka Connect has it
class OffsetFileTest {
    private static final BinlogOffset SOME = new BinlogOffset("binlog.000002", 900, "0-1-5", 1, 1_700_000_000);
    private static final AtomicBoolean WOKEN = new AtomicBoolean();

    private static final class Sleeper implements Serializable {
        private static final long serialVersionUID = 1;

        private void readObject(ObjectInputStream in) {
            WOKEN.set(true);
        }
    }

    private static String key(String name) {
        return JsonText.of(List.of(name, Map.of("server", "")));
    }

    private static String value(BinlogOffset offset) {
        return JsonText.of(Map.of(
                "file", offset.file(),
                "pos", offset.pos(),
                "gtids", offset.gtids(),
                "server_id", offset.serverId(),
                "ts_sec", offset.rowSeconds(),
                "row", 1));
    }

    private static byte[] serialised(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    private static byte[] fileOf(Map<String, BinlogOffset> offsets) throws IOException {
        Map<byte[], byte[]> stored = new HashMap<>();
        offsets.forEach((name, offset) ->
                stored.put(key(name).getBytes(UTF_8), value(offset).getBytes(UTF_8)));
        return serialised(stored);
    }

    @Provide
    Arbitrary<Map<String, BinlogOffset>> stores() {
        Arbitrary<Long> numbers = Arbitraries.longs().greaterOrEqual(0);
        Arbitrary<BinlogOffset> offsets = Combinators.combine(
                        Arbitraries.of("binlog.000001", "my \"log\".é.1000000"),
                        numbers,
                        Arbitraries.of("", "0-1-5", "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5:tag:7"),
                        numbers,
                        numbers)
                .as(BinlogOffset::new);
        return Arbitraries.maps(
                        Arbitraries.strings().withChars("ab\"\\[]{}|, é\n").ofMinLength(1), offsets)
                .ofMinSize(1)
                .ofMaxSize(8);
    }

    @Property(seed = "1", tries = 150)
    void eachConnectorGetsItsOwnOffsetFromTheFileAndItsLastFromTheTopic(
            @ForAll("stores") Map<String, BinlogOffset> offsets) throws IOException {
        StringBuilder topic = new StringBuilder();
        offsets.keySet().forEach(name -> topic.append(key(name) + "|" + value(SOME) + "\n"));
        offsets.forEach((name, offset) -> topic.append(key(name) + "\t" + value(offset) + "\r\n"));

        for (StoredOffsets read : List.of(OffsetFile.read(fileOf(offsets)), OffsetText.read(topic.toString()))) {
            offsets.forEach((name, offset) -> assertThat(BinlogOffset.parse(OffsetPlace.of(read.choose(name))))
                    .contains(offset));
        }
    }

    @Property(seed = "1", tries = 2000)
    void damageGivesAnOffsetOrAClearRefusal(
            @ForAll boolean asText, @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 1 << 17) Integer> edits)
            throws IOException {
        byte[] content = asText ? (key("a") + "|" + value(SOME)).getBytes(UTF_8) : fileOf(Map.of("a", SOME));
        edits.forEach(edit -> content[edit % content.length] = (byte) (edit / content.length));
        try {
            assertThat(BinlogOffset.parse(
                            OffsetPlace.of(OffsetFile.read(content).choose(null))))
                    .isPresent();
        } catch (TailraceException refusal) {
            assertThat(refusal).hasMessageContaining("\nFix: ");
        }
    }

    @Test
    void whatIsCutShortIsRefused() throws IOException {
        for (byte[] whole : List.of(fileOf(Map.of("a", SOME)), (key("a") + "|" + value(SOME)).getBytes(UTF_8))) {
            for (int length = 0; length < whole.length; length++) {
                byte[] part = Arrays.copyOf(whole, length);
                assertThatThrownBy(() -> OffsetFile.read(part).choose(null)).isInstanceOf(TailraceException.class);
            }
        }
    }

    @Test
    void nothingButAMapOfByteArraysIsMade() throws IOException {
        byte[] bytes = "{}".getBytes(UTF_8);
        for (Object stored : List.of(
                new Sleeper(),
                new HashMap<>(Map.of(bytes, new Sleeper())),
                new HashMap<>(Map.of(bytes, new HashMap<>(Map.of(bytes.clone(), bytes.clone())))),
                new HashMap<>(Map.of("key", "value")),
                new LinkedHashMap<>(),
                bytes)) {
            byte[] content = serialised(stored);
            assertThatThrownBy(() -> OffsetFile.read(content)).hasMessageContaining("no offset file");
        }
        assertThat(WOKEN).isFalse();
    }

    @Test
    void referencesCannotMakeMoreWorkThanTheFileHasBytes() throws IOException {
        byte[] value = value(SOME).getBytes(UTF_8);
        Map<Object, Object> shared = new HashMap<>();
        IntStream.range(0, 50).forEach(n -> shared.put(key("c" + n).getBytes(UTF_8), value));
        Map<Object, Object> nested = new HashMap<>(Map.of(new HashMap<>(Map.of("a", "b")), value));
        byte[] sharing = serialised(shared);
        byte[] nesting = serialised(nested);

        assertThatThrownBy(() -> OffsetFile.read(sharing)).hasMessageContaining("share their bytes");
        assertThatThrownBy(() -> OffsetFile.read(nesting)).hasRootCauseMessage("filter status: REJECTED");
    }

    @Test
    void aMapThatHoldsItselfIsRefused() throws IOException {
        Map<Object, Object> map = new HashMap<>();
        map.put(null, map);
        map.put("k", null);
        // The string, which is the last key, becomes a reference to the map.
        byte[] content = new String(serialised(map), ISO_8859_1)
                .replace("t\0\1k", "q\0~\0\1")
                .getBytes(ISO_8859_1);

        assertThatThrownBy(() -> OffsetFile.read(content)).hasMessageContaining("holds itself");
    }

    @Test
    void anArrayThatClaimsMoreThanTheFileHasIsNotAllocated() throws IOException {
        byte[] content = serialised(new byte[0]);
        ByteBuffer.wrap(content).putInt(content.length - Integer.BYTES, Integer.MAX_VALUE);

        assertThatThrownBy(() -> OffsetFile.read(content)).hasRootCauseMessage("filter status: REJECTED");
    }
}
