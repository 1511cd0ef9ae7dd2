package dev.tailrace;

import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.internal.json.JsonText;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where reading goes on: every transaction below the position is behind, and every other one is ahead.
 *
 * @param data what else the source needs and has no order, such as a GTID set or the oldest open transaction's SCN
 */
public record ResumePoint(Position position, Map<String, String> data) implements Comparable<ResumePoint> {
    /** Keeps an immutable copy of the data. */
    public ResumePoint {
        data = Map.copyOf(data);
    }

    /** Reads what {@link #toString()} printed. */
    public static ResumePoint parse(String text) {
        String stripped = text.strip();
        int space = stripped.indexOf(' ');
        return space < 0
                ? new ResumePoint(Position.parse(stripped), Map.of())
                : new ResumePoint(
                        Position.parse(stripped.substring(0, space)),
                        JsonObject.parse(stripped.substring(space)).strings());
    }

    /** Compares the positions alone, so unequal points can tie. */
    @Override
    public int compareTo(ResumePoint other) {
        return position.compareTo(other.position);
    }

    @Override
    public String toString() {
        return data.isEmpty() ? position.toString() : position + " " + JsonText.of(new TreeMap<>(data));
    }
}
