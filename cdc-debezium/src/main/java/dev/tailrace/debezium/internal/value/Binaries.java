package dev.tailrace.debezium.internal.value;

import dev.tailrace.debezium.internal.data.Shape;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;

/** Bytes in each {@code binary.handling.mode}, and strings of bits. */
public final class Binaries {
    private Binaries() {}

    public static Encoding bytes(Modes modes) {
        return switch (modes.binaries()) {
            case BYTES -> of(Shape.Type.BYTES, bytes -> bytes, modes);
            case BASE64 -> of(Shape.Type.STRING, Base64.getEncoder()::encodeToString, modes);
            case BASE64_URL_SAFE -> of(Shape.Type.STRING, Base64.getUrlEncoder()::encodeToString, modes);
            case HEX -> of(Shape.Type.STRING, HexFormat.of()::formatHex, modes);
        };
    }

    private static Encoding of(Shape.Type type, Function<byte[], Object> converter, Modes modes) {
        return new Encoding(
                Shape.of(type),
                value -> converter.apply((byte[]) Encoding.ordinary(value)),
                type == Shape.Type.BYTES
                        ? modes.placeholder().bytes()
                        : modes.placeholder().text());
    }

    /** The bytes of such a value are little-endian. */
    static Shape bits(int length) {
        return Shape.logical(Shape.Type.BYTES, "io.debezium.data.Bits").with("length", length);
    }
}
