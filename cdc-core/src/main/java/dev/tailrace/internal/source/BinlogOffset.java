package dev.tailrace.internal.source;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.internal.json.JsonText;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Where Debezium stopped in a binary log. It goes as text from the module that reads offsets to the MySQL source.
 *
 * @param pos where an event begins, which may be inside a transaction
 * @param gtids the transactions that are behind; empty if not known
 * @param serverId of the last event that was read; 0 if not known
 * @param rowSeconds when the last row was written, if Debezium stopped at one; else 0
 */
public record BinlogOffset(String file, long pos, String gtids, long serverId, long rowSeconds) {
    private static final String MARK = "Debezium's MySQL offset ";

    /** Empty if the text is another kind of position. */
    public static Optional<BinlogOffset> parse(String position) {
        if (!position.startsWith(MARK)) {
            return Optional.empty();
        }
        try {
            JsonObject fields = JsonObject.parse(position.substring(MARK.length()));
            return Optional.of(new BinlogOffset(
                    fields.string("file"),
                    fields.number("pos"),
                    fields.string("gtids"),
                    fields.number("serverId"),
                    fields.number("rowSeconds")));
        } catch (IllegalArgumentException e) {
            throw new TailraceException(
                    "The position to start at is damaged: " + e.getMessage()
                            + ".\nFix: give Debezium's offset to DebeziumOffset.of(...) or --from-debezium.",
                    e);
        }
    }

    @Override
    public String toString() {
        return MARK
                + JsonText.of(new TreeMap<>(Map.of(
                        "file", file, "pos", pos, "gtids", gtids, "serverId", serverId, "rowSeconds", rowSeconds)));
    }
}
