package dev.tailrace.debezium.internal.value;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tailrace.ColumnType;
import dev.tailrace.debezium.DebeziumFormat.BinaryMode;
import dev.tailrace.debezium.DebeziumFormat.DecimalMode;
import dev.tailrace.debezium.DebeziumFormat.TimeMode;
import dev.tailrace.debezium.internal.data.StructValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class EncodingsTest {
    private static final Modes MODES =
            new Modes(DecimalMode.PRECISE, TimeMode.ADAPTIVE, BinaryMode.BYTES, false, false, Placeholder.parse("?"));

    @Provide
    Arbitrary<List<String>> awkwardTexts() {
        return Arbitraries.strings()
                .withChars("\"'\\,=> Nnr0\n\0é()")
                .ofMaxLength(6)
                .list()
                .ofMinSize(1)
                .ofMaxSize(4);
    }

    @Property(seed = "11", tries = 300)
    void anHstoreKeepsItsKeysAndValues(@ForAll("awkwardTexts") List<String> texts) throws IOException {
        String printed = texts.stream()
                .map(text -> '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .map(quoted -> quoted + "=>" + (quoted.length() % 2 == 0 ? quoted : "NULL"))
                .collect(joining(", "));
        List<String> keys = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(Hstore.json(printed))) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                keys.add(key);
                assertThat(json.nextTextValue()).isEqualTo(json.hasToken(JsonToken.VALUE_NULL) ? null : key);
            }
        }
        assertThat(keys).isEqualTo(texts);
    }

    @Property(seed = "11", tries = 300)
    void anEnumKeepsItsLabels(@ForAll("awkwardTexts") List<String> labels) {
        String declaration = labels.stream()
                .map(label -> label.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\0", "\\0")
                        .replace("\n", "\\n"))
                .collect(joining("','", "enum('", "') CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"));
        ColumnType type = ColumnType.of(ColumnType.Kind.TEXT, "enum").withDeclaration(declaration);
        assertThat(Encodings.of("mysql", type, MODES).shape().parameters())
                .containsEntry(
                        "allowed",
                        labels.stream().map(label -> label.replace(",", "\\,")).collect(joining(",")));
    }

    @Property(seed = "11", tries = 300)
    void aDecimalOfAnyScaleKeepsItsValue(@ForAll BigInteger digits, @ForAll @IntRange(min = -20, max = 40) int scale) {
        BigDecimal decimal = new BigDecimal(digits, scale);
        List<?> parts = ((StructValue) Decimals.of(0, 0, MODES).encode(decimal)).values();
        assertThat(new BigDecimal(new BigInteger((byte[]) parts.get(1)), (Integer) parts.get(0)))
                .isEqualByComparingTo(decimal);
    }

    @Property(seed = "11", tries = 300)
    void aTimestampKeepsItsMicrosecondsOnEitherSideOf1970(
            @ForAll @LongRange(min = Long.MIN_VALUE / 2, max = Long.MAX_VALUE - 1) long micros) {
        LocalDateTime time = LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
        assertThat(LocalTimes.timestamp(6, TimeMode.ADAPTIVE).encode(time)).isEqualTo(micros);
    }
}
