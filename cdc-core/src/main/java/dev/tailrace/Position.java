package dev.tailrace;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place in a source's log: an epoch, then that source's coordinates as unsigned numbers. PostgreSQL has one (the
 * LSN) and a binlog two (file number and offset). The epoch goes up when the source's coordinates start anew.
 *
 * <p>Positions of one source print at one width, and their text sorts as they do.
 */
public final class Position implements Comparable<Position> {
    private static final int MAX_COORDINATES = 8;
    private static final Pattern TEXT = Pattern.compile("[0-7][0-9a-fA-F]{7}(-[0-9a-fA-F]{16}){1,8}");
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final int epoch;
    private final long[] coordinates;
    private @Nullable String text;

    private Position(int epoch, long[] coordinates) {
        this.epoch = epoch;
        this.coordinates = coordinates;
    }

    /** A position with one to eight coordinates, the most significant first. */
    public static Position of(int epoch, long... coordinates) {
        if (epoch < 0 || coordinates.length == 0 || coordinates.length > MAX_COORDINATES) {
            throw new IllegalArgumentException("A position has an epoch of 0 or more, and one to eight coordinates.");
        }
        return new Position(epoch, coordinates.clone());
    }

    /** Reads what {@link #toString()} printed. */
    public static Position parse(String text) {
        String stripped = text.strip();
        if (!TEXT.matcher(stripped).matches()) {
            throw new IllegalArgumentException(
                    "Not a position: '" + text + "'. A position reads like 00000001-00000000016B3748.");
        }
        long[] coordinates = new long[(stripped.length() - 8) / 17];
        Arrays.setAll(coordinates, i -> HexFormat.fromHexDigitsToLong(stripped, 9 + 17 * i, 25 + 17 * i));
        return new Position(HexFormat.fromHexDigits(stripped, 0, 8), coordinates);
    }

    /** 0 or more. It counts before the coordinates in every comparison. */
    public int epoch() {
        return epoch;
    }

    /** From one to eight, and the same for all positions of one source. */
    public int coordinateCount() {
        return coordinates.length;
    }

    /** One coordinate, to be read as unsigned. Index 0 is the most significant. */
    public long coordinate(int index) {
        return coordinates[index];
    }

    @Override
    public int compareTo(Position other) {
        if (epoch != other.epoch) {
            return Integer.compare(epoch, other.epoch);
        }
        return Arrays.compareUnsigned(coordinates, other.coordinates);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Position position && compareTo(position) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * epoch + Arrays.hashCode(coordinates);
    }

    @Override
    public String toString() {
        String printed = text;
        if (printed == null) {
            StringBuilder digits = new StringBuilder(HEX.toHexDigits(epoch));
            for (long coordinate : coordinates) {
                digits.append('-').append(HEX.toHexDigits(coordinate));
            }
            printed = digits.toString();
            text = printed;
        }
        return printed;
    }
}
