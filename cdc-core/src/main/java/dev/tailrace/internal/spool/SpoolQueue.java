package dev.tailrace.internal.spool;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Batches with their checkpoints, on disk and in order. One thread uses it. */
final class SpoolQueue implements AutoCloseable {
    private static final long LARGEST_SEGMENT = 16 << 20;
    private static final int FEWEST_SEGMENTS_AT_THE_CAP = 8;
    /** A write that fails with less than this free has met a full disk. */
    private static final long FULL_DISK = 1 << 20;

    /** The end of an entry. */
    record Place(long segment, long offset) {}

    private static final class NoRoom extends IOException {
        private static final long serialVersionUID = 1;
    }

    private final SpoolSpace space;
    private final QueueFolder folder;
    private final TreeMap<Long, Long> lengths = new TreeMap<>();
    private @Nullable Manifest manifest;
    private @Nullable PipelineState tail;
    private @Nullable RandomAccessFile file;
    private @Nullable SegmentWriter writer;
    private long bytes;
    private boolean capped;
    /** The least that the last append needs. */
    private long wanted;

    /** Takes up what an earlier run left, less what that never acknowledged. */
    SpoolQueue(SpoolSpace space, String pipeline, @Nullable String pipelineId) {
        this.space = space;
        this.folder = new QueueFolder(space, pipeline);
        try {
            Manifest found = folder.manifest().orElse(null);
            if (found == null || found.isEmpty()) {
                folder.delete();
            } else if (pipelineId != null && !pipelineId.equals(found.pipelineId())) {
                throw new TailraceException(
                        "The spool " + folder + " belongs to another pipeline named " + pipeline
                                + " (id " + found.pipelineId() + ") than this one (id " + pipelineId
                                + ").\nFix: give each its"
                                + " own --spool-dir (spoolFolder in the API). If the other is gone for good, delete that folder.");
            } else {
                recover(found);
            }
        } catch (IOException e) {
            throw space.unusable(e);
        }
    }

    private void recover(Manifest found) throws IOException {
        long length = found.lastLength();
        for (long number = found.last(); number >= found.first(); number--) {
            Path path = folder.segment(number);
            if (!Files.exists(path)) {
                throw folder.damage(path, "it is missing");
            }
            try (RandomAccessFile segment = new RandomAccessFile(path.toFile(), "rw")) {
                if (segment.length() < length) {
                    throw folder.damage(path, "it has " + segment.length() + " of its " + length + " bytes");
                }
                long before = SegmentReader.previousLength(BlockInput.of(segment, found.firstPlace(number)));
                if (segment.length() > length) {
                    segment.setLength(length);
                }
                lengths.put(number, length);
                length = before;
            } catch (BlockInput.Damage e) {
                throw folder.damage(path, e.getMessage());
            }
        }
        for (long number : folder.segments()) {
            if (!lengths.containsKey(number)) {
                Files.delete(folder.segment(number));
            }
        }
        manifest = found;
        try (Cursor cursor = new Cursor(found.last())) {
            while (cursor.peek() != null) {
                tail = requireNonNull(cursor.peek()).checkpoint();
                cursor.take(change -> {});
            }
        }
        account(lengths.values().stream().mapToLong(Long::longValue).sum());
    }

    boolean isEmpty() {
        return lengths.isEmpty();
    }

    /** The checkpoint of the last entry. */
    PipelineState tail() {
        return requireNonNull(tail);
    }

    Place end() {
        return new Place(lengths.lastKey(), lengths.lastEntry().getValue());
    }

    long bytes() {
        return bytes;
    }

    QueueFolder folder() {
        return folder;
    }

    boolean isJoined() {
        return requireNonNull(manifest).joined();
    }

    void markJoined() {
        save(requireNonNull(manifest).asJoined());
    }

    /**
     * Returns true once the batch is durable, or false if it does not fit under the cap or on the disk.
     *
     * @param base the checkpoint before this batch, should it be the first
     * @param joined likewise, as for {@link Manifest#joined}
     * @param capped false for a checkpoint alone that the pipeline cannot go on without
     */
    boolean append(Entry entry, PipelineState base, boolean joined, boolean capped) {
        this.capped = capped;
        wanted = 0;
        long bytesBefore = bytes;
        try {
            long number;
            try {
                number = write(entry, base, joined);
            } catch (IOException e) {
                if (!(e instanceof NoRoom) && space.usable() >= FULL_DISK) {
                    throw e;
                }
                account(bytesBefore - bytes);
                undoWrite();
                return false;
            }
            long length = requireNonNull(writer).length();
            save(requireNonNull(manifest).endingAt(number, length));
            lengths.put(number, length);
            tail = entry.checkpoint();
            return true;
        } catch (IOException e) {
            throw space.unusable(e);
        }
    }

    /** Whether there is room now for as much as was tried of the entry that did not fit. */
    boolean isWorthAnotherTry() {
        try {
            return space.hasRoomInQueue(wanted);
        } catch (IOException e) {
            throw space.unusable(e);
        }
    }

    private long write(Entry entry, PipelineState base, boolean joined) throws IOException {
        if (manifest == null) {
            Manifest empty = Manifest.empty(base.pipelineId(), joined);
            folder.create(empty);
            manifest = empty;
        }
        long number = manifest.last();
        if (writer == null || writer.length() >= Math.min(LARGEST_SEGMENT, space.cap() / FEWEST_SEGMENTS_AT_THE_CAP)) {
            closeSegment();
            RandomAccessFile segment = folder.createSegment(++number);
            file = segment;
            BlockOutput out = new BlockOutput(
                    (block, length) -> {
                        wanted += length;
                        if (capped && !space.hasRoomInQueue(length)) {
                            throw new NoRoom();
                        }
                        account(length);
                        segment.write(block, 0, length);
                    },
                    manifest.firstPlace(number));
            writer = new SegmentWriter(out, manifest.lastLength(), isEmpty() ? base : tail());
        }
        writer.write(entry);
        requireNonNull(file).getFD().sync();
        return number;
    }

    private void undoWrite() throws IOException {
        closeSegment();
        if (isEmpty()) {
            folder.delete();
            manifest = null;
            return;
        }
        Files.deleteIfExists(folder.segment(end().segment() + 1));
        try (RandomAccessFile last =
                new RandomAccessFile(folder.segment(end().segment()).toFile(), "rw")) {
            last.setLength(end().offset());
        }
    }

    /** Whether {@link #removeUpTo} would remove anything. */
    boolean canRemoveUpTo(Place place) {
        return !isEmpty() && firstNeededAfter(place) > lengths.firstKey();
    }

    /** Removes the segments that hold nothing after the place, and with the last of them the folder. */
    void removeUpTo(Place place) {
        long first = firstNeededAfter(place);
        save(requireNonNull(manifest).startingAt(first));
        try {
            if (first > lengths.lastKey()) {
                closeSegment();
            }
            while (!isEmpty() && lengths.firstKey() < first) {
                Files.delete(folder.segment(lengths.firstKey()));
                account(-lengths.pollFirstEntry().getValue());
            }
            if (isEmpty()) {
                folder.delete();
                manifest = null;
            }
        } catch (IOException e) {
            throw space.unusable(e);
        }
    }

    private long firstNeededAfter(Place place) {
        return place.segment() + (place.offset() >= lengths.getOrDefault(place.segment(), 0L) ? 1 : 0);
    }

    /** The checkpoint before the first entry. */
    PipelineState base() {
        try (Cursor cursor = read()) {
            return cursor.base();
        }
    }

    Cursor read() {
        return new Cursor(lengths.firstKey());
    }

    private void save(Manifest next) {
        try {
            folder.save(next);
            manifest = next;
        } catch (IOException e) {
            throw space.unusable(e);
        }
    }

    private void account(long more) {
        bytes += more;
        space.queueGrew(more);
    }

    private void closeSegment() {
        Failures.closeQuietly(file);
        file = null;
        writer = null;
    }

    /** The files stay. */
    @Override
    public void close() {
        closeSegment();
        account(-bytes);
    }

    /** Reads the entries in order, also those that are appended meanwhile. */
    final class Cursor implements AutoCloseable {
        private final Map<TableSchema, TableSchema> schemas = new HashMap<>();
        private final PipelineState base;
        private long number;
        private @Nullable RandomAccessFile segment;
        private @Nullable SegmentReader reader;
        private SegmentReader.@Nullable Head head;
        private long entryStart;
        private long bytesTaken;

        private Cursor(long first) {
            number = first;
            try {
                base = reader().last();
            } catch (IOException e) {
                throw failure(e);
            }
        }

        /** The checkpoint before the first entry. */
        PipelineState base() {
            return base;
        }

        /** The next entry's head, or null at the end. */
        SegmentReader.@Nullable Head peek() {
            try {
                if (head == null && !isEmpty() && (number < end().segment() || reader().offset() < end().offset())) {
                    if (!lengths.containsKey(number) || reader().offset() >= lengths.get(number)) {
                        close();
                        number++;
                    }
                    entryStart = reader().offset();
                    head = reader().head();
                }
                return head;
            } catch (IOException e) {
                throw failure(e);
            }
        }

        /** Reads the changes of the entry that {@link #peek} showed, and returns its end. */
        Place take(Consumer<Change> into) {
            try {
                for (int left = requireNonNull(head).changes(); left > 0; left--) {
                    into.accept(reader().change());
                }
                head = null;
                bytesTaken += reader().offset() - entryStart;
                return new Place(number, reader().offset());
            } catch (IOException e) {
                throw failure(e);
            }
        }

        long bytesTaken() {
            return bytesTaken;
        }

        private SegmentReader reader() throws IOException {
            if (reader == null) {
                segment = new RandomAccessFile(folder.segment(number).toFile(), "r");
                reader = new SegmentReader(
                        BlockInput.of(segment, requireNonNull(manifest).firstPlace(number)), schemas);
            }
            return reader;
        }

        private TailraceException failure(IOException cause) {
            close();
            Path path = folder.segment(number);
            return cause instanceof BlockInput.Damage
                    ? folder.damage(path, cause.getMessage())
                    : Files.notExists(path) ? folder.damage(path, "it is missing") : space.unusable(cause);
        }

        @Override
        public void close() {
            Failures.closeQuietly(segment);
            segment = null;
            reader = null;
        }
    }
}
