package dev.tailrace.internal.source;

import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.checkpoint.TableState;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A consistent view of some tables. Core first delivers the log up to its position, then its rows, then the rest. */
public interface Snapshot extends AutoCloseable {
    /** Turns the bytes of one row into its values. Any one thread may call it, also after the view has ended. */
    @FunctionalInterface
    interface Decoder {
        /** It keeps no hold on those bytes, since their buffer is used again. */
        ArrayRow decode(byte[] wire, int from, int end);
    }

    /** Takes the rows of one table. It blocks while the sink is behind. */
    @FunctionalInterface
    interface Rows {
        /** {@code bytes} is the row's size on the wire. */
        void add(ArrayRow row, int bytes);

        /** Takes a row that may be decoded later, from a copy. All rows of one read have the same decoder. */
        default void addEncoded(byte[] wire, int from, int length, Decoder decoder) {
            add(decoder.decode(wire, from, from + length), length);
        }

        /**
         * Says, before a row of more than a megabyte is taken into memory, that it comes next. It blocks until there
         * is room, so that parallel readers do not each hold one.
         */
        default void expect(long bytes) {}
    }

    /**
     * The view shows every transaction below this position. If it shows later ones too, they are applied again over its
     * rows, which is sound only for keyed tables with whole row images and no change of shape.
     *
     * <p>The log reader is sure to reach it. No transaction may have the position whose last coordinate is one less:
     * the reads get that.
     */
    Position position();

    /** The table as of this view. */
    SourceTable table(TableId table);

    /** What the catalog shows to have been dropped or replaced since, where the table's shape may not. */
    default List<UnseenStep> replacedSince(TableState known) {
        return List.of();
    }

    /** Whether the table ends here, so that its sweep says so. Only a recording knows that of a table it still lists. */
    default boolean drops(TableId table) {
        return false;
    }

    /**
     * A reader of the table in chunks, which outlives this view; none if it must be {@link #read} in this one. Every
     * transaction below {@link #position} must show in its views.
     *
     * @param connections how many calls may be under way at once, over all tables
     */
    default Optional<ChunkedTable> chunked(TableId table, int connections) throws SQLException {
        return Optional.empty();
    }

    /** Whether core may open and read the log from inside {@link Rows#add} while this table is {@link #read}. */
    default boolean letsLogFlow(TableId table) {
        return false;
    }

    /** Reads every row, with the schema of {@link #table}. */
    void read(TableId table, Rows rows) throws SQLException;

    @Override
    void close();
}
