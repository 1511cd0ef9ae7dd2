package dev.tailrace.debezium.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** What stands for an unchanged value that the log does not carry. */
public final class Placeholder {
    private static final String HEX = "hex:";

    private final byte[] bytes;

    private Placeholder(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Placeholder parse(String setting) {
        if (!setting.matches("(?s)hex:(\\p{XDigit}{2})++|(?!hex:).+")) {
            throw new IllegalArgumentException("unavailable.value.placeholder cannot be '" + setting + "'."
                    + "\nFix: give text that no column holds, or hex: and pairs of hexadecimal digits.");
        }
        return new Placeholder(
                setting.startsWith(HEX)
                        ? HexFormat.of().parseHex(setting.substring(HEX.length()))
                        : setting.getBytes(UTF_8));
    }

    byte[] bytes() {
        return bytes.clone();
    }

    String text() {
        return new String(bytes, UTF_8);
    }
}
