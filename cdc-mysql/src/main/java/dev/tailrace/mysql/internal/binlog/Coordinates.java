package dev.tailrace.mysql.internal.binlog;

import dev.tailrace.Position;

/** A place in one server's binary log. Files are ordered by their number, whose width can grow. */
public record Coordinates(String file, long offset) implements Comparable<Coordinates> {
    private static final int FIRST_EVENT = 4;

    public static Coordinates startOf(String file) {
        return new Coordinates(file, FIRST_EVENT);
    }

    public static Coordinates parse(String text) {
        int colon = text.lastIndexOf(':');
        return new Coordinates(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
    }

    public long fileNumber() {
        return Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10);
    }

    public Position position(int epoch) {
        return Position.of(epoch, fileNumber(), offset);
    }

    public boolean isBefore(Coordinates other) {
        return compareTo(other) < 0;
    }

    @Override
    public int compareTo(Coordinates other) {
        return file.equals(other.file)
                ? Long.compare(offset, other.offset)
                : Long.compare(fileNumber(), other.fileNumber());
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
