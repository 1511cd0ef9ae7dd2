package dev.tailrace.debezium.internal.offset;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.TailraceException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Kafka Connect's offset file, which is a Java-serialised map of JSON keys to JSON values, or a file of JSON. */
public final class OffsetFile {
    private static final String FIX = "give the file that Debezium's offset.storage.file.filename names.";

    private OffsetFile() {}

    public static StoredOffsets read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in.readNBytes(OffsetText.LIMIT + 1));
        } catch (IOException e) {
            String why = e instanceof NoSuchFileException
                    ? "there is no such file"
                    : e instanceof AccessDeniedException ? "this user may not read it" : e.getMessage();
            throw new TailraceException(
                    "Cannot read Debezium's offset from " + file.toAbsolutePath() + ": " + why + ".\nFix: " + FIX, e);
        }
    }

    static StoredOffsets read(byte[] content) {
        OffsetText.requireWithinLimit(content.length);
        int mark = content.length < 2 ? 0 : (content[0] & 0xFF) << 8 | (content[1] & 0xFF);
        return switch (mark) {
            case 0xACED -> deserialise(content);
            case 0xFEFF, 0xFFFE -> text(new String(content, UTF_16)); // as PowerShell redirects
            default -> text(new String(content, UTF_8));
        };
    }

    private static StoredOffsets text(String text) {
        if (!text.isBlank() && !OffsetText.isJson(text)) {
            throw noOffsetFile("it is neither Java-serialised nor JSON", null);
        }
        return OffsetText.read(text);
    }

    @SuppressWarnings("BanSerializableRead") // StrictInput makes nothing but one map and its byte arrays
    private static StoredOffsets deserialise(byte[] content) {
        Object stored;
        try (ObjectInputStream in = new StrictInput(content)) {
            stored = in.readObject();
        } catch (InvalidClassException e) {
            throw noOffsetFile("it holds more than a map of byte arrays, or is damaged", e);
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            throw noOffsetFile("it is damaged or cut short", e);
        } catch (StackOverflowError e) { // no filter is shown what a reference leads to
            throw noOffsetFile("its map holds itself", null);
        }
        if (!(stored instanceof Map<?, ?> map)) {
            throw noOffsetFile("it holds no map", null);
        }
        long bytes = Stream.concat(map.keySet().stream(), map.values().stream())
                .mapToLong(part -> part instanceof byte[] array ? array.length : 0)
                .sum();
        if (bytes > content.length) { // parsing them would take far longer than the file's size suggests
            throw noOffsetFile("its entries share their bytes", null);
        }
        StoredOffsets offsets = new StoredOffsets();
        map.forEach((key, value) -> {
            if (key != null) { // Kafka Connect allows that key, which is no connector's
                offsets.put(json(key), value == null ? null : json(value));
            }
        });
        return offsets;
    }

    private static @Nullable Object json(Object stored) {
        if (stored instanceof byte[] bytes) {
            return JsonValues.one(new String(bytes, UTF_8));
        }
        throw noOffsetFile("its map holds something other than byte arrays", null);
    }

    private static TailraceException noOffsetFile(String why, @Nullable Exception cause) {
        return new TailraceException("That is no offset file of Debezium's: " + why + ".\nFix: " + FIX, cause);
    }

    /** Loads no class that the stream names, and allocates no array that the file is too short to fill. */
    private static final class StrictInput extends ObjectInputStream {
        private static final int DEEPEST = 2;
        private static final int MOST_REFERENCES = 1_000_000;
        private static final Set<Class<?>> ALLOWED = Set.of(HashMap.class, byte[].class, Map.Entry[].class);

        StrictInput(byte[] content) throws IOException {
            super(new ByteArrayInputStream(content));
            setObjectInputFilter(next -> next.depth() <= DEEPEST
                            && next.references() <= MOST_REFERENCES
                            && next.arrayLength() <= content.length
                            && (next.serialClass() == null || isInPlace(next.serialClass(), next.depth()))
                    ? ObjectInputFilter.Status.ALLOWED
                    : ObjectInputFilter.Status.REJECTED);
        }

        /** A second map is refused by its table, since its class is named only once. */
        private static boolean isInPlace(Class<?> type, long depth) {
            return type == byte[].class || (depth == 1 && ALLOWED.contains(type));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass named) throws InvalidClassException {
            return ALLOWED.stream()
                    .filter(type -> type.getName().equals(named.getName()))
                    .findFirst()
                    .orElseThrow(() -> new InvalidClassException("a class is not allowed"));
        }

        @Override
        protected Class<?> resolveProxyClass(String[] interfaces) throws InvalidClassException {
            throw new InvalidClassException("a proxy is not allowed");
        }
    }
}
