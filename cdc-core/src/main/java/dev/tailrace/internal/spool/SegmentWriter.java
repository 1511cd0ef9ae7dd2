package dev.tailrace.internal.spool;

import dev.tailrace.Change;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.io.IOException;
import java.util.Map;

/** Writes one segment: the length of the one before, the checkpoint that it starts from, and then entries. */
final class SegmentWriter {
    private final BlockOutput out;
    private final ChangeEncoder changes;
    private PipelineState last;

    SegmentWriter(BlockOutput out, long previousLength, PipelineState base) throws IOException {
        this.out = out;
        this.changes = new ChangeEncoder(out);
        this.last = base;
        out.number(previousLength);
        out.text(base.format());
        out.endBlock();
    }

    void write(Entry entry) throws IOException {
        PipelineState checkpoint = entry.checkpoint();
        // The tables are most of a checkpoint, and seldom change.
        boolean sameTables = checkpoint.tableStates().equals(last.tableStates());
        out.flag(sameTables);
        out.text((sameTables ? checkpoint.withTables(Map.of(), checkpoint.requested()) : checkpoint).format());
        out.flag(entry.followsGap());
        out.flag(entry.isJoinable());
        out.number(entry.changes().size());
        for (Change change : entry.changes()) {
            changes.write(change);
        }
        out.endBlock();
        last = checkpoint;
    }

    long length() {
        return out.offset();
    }
}
