package dev.tailrace.internal.checkpoint;

import dev.tailrace.PipelineStatus;
import dev.tailrace.ResumePoint;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.internal.json.JsonText;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's latest failure, stored as one line of JSON beside its checkpoint. Nothing but a status reads it.
 *
 * @param lostAt if the failure is a lost log, the position of the checkpoint that has lost it
 */
public record LastError(
        Instant time, String message, @Nullable String lostAt) implements PipelineStatus.Failure {
    private static final int FORMAT = 1;
    private static final int MOST_CHARS = 2_000;

    public static LastError of(TailraceException failure, Instant time) {
        String headline = Failures.headline(failure);
        return new LastError(time, headline.substring(0, Math.min(headline.length(), MOST_CHARS)), null);
    }

    public LastError asLossAt(ResumePoint point) {
        return new LastError(time, message, point.position().toString());
    }

    public boolean isLossAt(ResumePoint point) {
        return point.position().toString().equals(lostAt);
    }

    String format() {
        Map<String, Object> json =
                new TreeMap<>(Map.of("format", FORMAT, "epochMillis", time.toEpochMilli(), "message", message));
        if (lostAt != null) {
            json.put("lostAt", lostAt);
        }
        return JsonText.of(json) + "\n";
    }

    static LastError parse(String text) {
        try {
            JsonObject json = JsonObject.parse(text);
            if (json.number("format") != FORMAT) {
                throw new TailraceException(
                        "It has format " + json.number("format") + ", and this release reads format " + FORMAT + ".");
            }
            return new LastError(
                    Instant.ofEpochMilli(json.number("epochMillis")),
                    json.string("message"),
                    json.has("lostAt") ? json.string("lostAt") : null);
        } catch (IllegalArgumentException e) {
            throw new TailraceException("It is damaged: " + e.getMessage() + ".", e);
        }
    }
}
