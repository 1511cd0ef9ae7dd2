package dev.tailrace.merge.internal.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.Row;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Digests that targets store, so a change here needs a new bookkeeping format. */
public final class RowHash {
    private static final int BYTES = 16;

    private RowHash() {}

    /** The same exactly for rows with the same values. */
    public static String of(Row row) {
        MessageDigest digest = sha256();
        ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
        for (int i = 0; i < row.schema().columns().size(); i++) {
            Object value = row.get(i);
            if (value instanceof String text && Utf8.isLarge(text)) {
                digest.update(length.putInt(0, (int) Utf8.length(text)).array());
                Utf8.pieces(text).forEach(digest::update);
                continue;
            }
            byte[] bytes = value == null ? new byte[0] : bytes(value);
            digest.update(length.putInt(0, value == null ? -1 : bytes.length).array());
            digest.update(bytes);
        }
        return HexFormat.of().formatHex(digest.digest(), 0, BYTES);
    }

    public static String ofName(String name) {
        return HexFormat.of().formatHex(sha256().digest(name.getBytes(UTF_8)), 0, BYTES / 2);
    }

    private static byte[] bytes(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        }
        // The decimal text of a double differs between Java releases.
        String text = value instanceof Double || value instanceof Float
                ? Double.toHexString(((Number) value).doubleValue())
                : ValueText.of(value);
        return text.getBytes(UTF_8);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256.", e);
        }
    }
}
