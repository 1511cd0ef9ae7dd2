package dev.tailrace.internal.spool;

import dev.tailrace.Change;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.CheckpointFormat;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.io.IOException;
import java.util.Map;

/** Reads what a {@link SegmentWriter} wrote: for each entry its head, and then as many changes as that says. */
final class SegmentReader {
    /** What an {@link Entry} says besides its changes. */
    record Head(PipelineState checkpoint, boolean followsGap, boolean isJoinable, int changes) {}

    private final BlockInput in;
    private final ChangeDecoder changes;
    private PipelineState last;

    SegmentReader(BlockInput in, Map<TableSchema, TableSchema> shared) throws IOException {
        this.in = in;
        this.changes = new ChangeDecoder(in, shared);
        previousLength(in);
        this.last = CheckpointFormat.parse(in.text());
    }

    static long previousLength(BlockInput in) throws IOException {
        return in.number();
    }

    /** The checkpoint of the last head read, or before the first, the one that the segment starts from. */
    PipelineState last() {
        return last;
    }

    Head head() throws IOException {
        boolean sameTables = in.flag();
        PipelineState read = CheckpointFormat.parse(in.text());
        last = sameTables ? read.withTables(last.tableStates(), read.requested()) : read;
        return new Head(last, in.flag(), in.flag(), in.integer());
    }

    Change change() throws IOException {
        return changes.read();
    }

    long offset() {
        return in.offset();
    }
}
