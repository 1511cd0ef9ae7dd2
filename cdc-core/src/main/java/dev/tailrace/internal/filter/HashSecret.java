package dev.tailrace.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.internal.change.Values;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The key of hashed columns. Nothing that is printed or stored shows it. */
public final class HashSecret {
    private static final int FEWEST_CHARACTERS = 16;
    private static final int STRETCH_ROUNDS = 100_000;
    private static final int PIECE = 1 << 16;
    private static final String HMAC = "HmacSHA256";

    private final String secret;
    private final Map<String, String> fingerprints = new ConcurrentHashMap<>();

    public HashSecret(String secret) {
        if (secret.length() < FEWEST_CHARACTERS) {
            throw new IllegalArgumentException(
                    "The secret for hashing has fewer than " + FEWEST_CHARACTERS
                            + " characters, so it could be guessed from the hashes.\nFix: use a random one, as from `openssl rand -hex 32`.");
        }
        this.secret = secret;
    }

    /** For one thread. It hashes a value's exact text. */
    Function<Object, @Nullable Object> newHasher() {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), HMAC));
            return value -> {
                feed(mac, value);
                return HexFormat.of().formatHex(mac.doFinal());
            };
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM lacks " + HMAC + ".", e);
        }
    }

    /** Tells one secret from another. It is salted and slow, so that a checkpoint is of little use for guessing. */
    String fingerprint(String pipelineId) {
        return fingerprints.computeIfAbsent(pipelineId, salt -> {
            try {
                return HexFormat.of()
                        .formatHex(SecretKeyFactory.getInstance("PBKDF2With" + HMAC)
                                .generateSecret(
                                        new PBEKeySpec(secret.toCharArray(), salt.getBytes(UTF_8), STRETCH_ROUNDS, 256))
                                .getEncoded());
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("This JVM lacks PBKDF2.", e);
            }
        });
    }

    /** In pieces, so that a large value is not copied. */
    private static void feed(Mac mac, Object value) {
        if (value instanceof byte[] bytes) {
            mac.update("\\x".getBytes(UTF_8));
            for (int at = 0; at < bytes.length; at += PIECE) {
                mac.update(HexFormat.of()
                        .formatHex(bytes, at, Math.min(bytes.length, at + PIECE))
                        .getBytes(UTF_8));
            }
            return;
        }
        String text = Values.text(value);
        int at = 0;
        while (at < text.length()) {
            int end = Math.min(text.length(), at + PIECE);
            end += end < text.length() && Character.isLowSurrogate(text.charAt(end)) ? 1 : 0;
            mac.update(text.substring(at, end).getBytes(UTF_8));
            at = end;
        }
    }
}
