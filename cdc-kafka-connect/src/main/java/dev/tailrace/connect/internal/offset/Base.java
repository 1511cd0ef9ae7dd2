package dev.tailrace.connect.internal.offset;

import dev.tailrace.internal.checkpoint.CheckpointDelta;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Names a whole checkpoint that is stored once, in pieces, so that each head need hold only what differs from it. */
record Base(String series, int pieces) {
    private static final int PIECE_LENGTH = 256 << 10;
    private static final int MOST_PIECES = 10_000;
    private static final Pattern LISTED = Pattern.compile("([\\w-]+)/(\\d{1,9})");

    static Base stored(String series, long pieces) {
        if (pieces < 1 || pieces > MOST_PIECES) {
            throw OffsetEntry.damaged("a checkpoint has " + pieces + " pieces");
        }
        return new Base(series, (int) pieces);
    }

    static String formatAll(List<Base> bases) {
        return bases.stream().map(base -> base.series + "/" + base.pieces).collect(Collectors.joining(" "));
    }

    static List<Base> parseAll(String text) {
        return LISTED.matcher(text)
                .results()
                .map(base -> stored(base.group(1), Long.parseLong(base.group(2))))
                .toList();
    }

    static List<OffsetEntry> cut(String series, String packed) {
        List<OffsetEntry> pieces = new ArrayList<>();
        for (int at = 0; at < packed.length(); at += PIECE_LENGTH) {
            String data = packed.substring(at, Math.min(packed.length(), at + PIECE_LENGTH));
            pieces.add(new OffsetEntry(
                    partition(series, pieces.size()), Map.of("version", OffsetEntry.VERSION, "data", data)));
        }
        return pieces;
    }

    private static Map<String, String> partition(String series, int piece) {
        return OffsetEntry.partition("piece/" + series + "/" + piece);
    }

    List<Map<String, String>> partitions() {
        return IntStream.range(0, pieces)
                .mapToObj(piece -> partition(series, piece))
                .toList();
    }

    boolean isWholeIn(Map<Map<String, String>, Map<String, Object>> stored) {
        return partitions().stream().allMatch(piece -> stored.get(piece) != null);
    }

    /** Empty if a piece is missing. */
    Optional<PipelineState> join(Map<Map<String, String>, Map<String, Object>> stored) {
        StringBuilder packed = new StringBuilder();
        for (Map<String, String> partition : partitions()) {
            Map<String, Object> piece = stored.get(partition);
            if (piece == null) {
                return Optional.empty();
            }
            packed.append(OffsetEntry.text(piece, "data"));
        }
        return Optional.of(CheckpointDelta.apply(Packing.unpack(packed.toString()), null));
    }
}
