package dev.tailrace.connect.internal.offset;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A checkpoint's text as an offset holds it: readable while it is short, and else as gzip in Base64. */
final class Packing {
    static final int LONGEST_PLAIN = 8 << 10;

    private Packing() {}

    static String pack(String text) {
        if (text.length() <= LONGEST_PLAIN) {
            return text;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    static String unpack(String packed) {
        if (packed.startsWith("tailrace-")) {
            return packed;
        }
        try (InputStream gzip =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
            return new String(gzip.readAllBytes(), UTF_8);
        } catch (IOException | IllegalArgumentException e) {
            throw OffsetEntry.damaged("a checkpoint cannot be unpacked");
        }
    }
}
