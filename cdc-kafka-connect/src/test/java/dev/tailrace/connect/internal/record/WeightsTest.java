package dev.tailrace.connect.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WeightsTest {
    @Test
    void textIsCountedAsUtf8WouldEncodeIt() {
        for (int code : new int[] {0, 0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff}) {
            String text = "a" + Character.toString(code);
            assertThat(Weights.utf8Length(text)).as("U+%X", code).isEqualTo(text.getBytes(UTF_8).length);
        }
    }
}
