package dev.tailrace.parquet.internal.landing;

import dev.tailrace.internal.checkpoint.OtherPipelineException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.parquet.internal.manifest.Checkpoints;
import dev.tailrace.parquet.internal.manifest.Entry;
import dev.tailrace.parquet.internal.manifest.Manifest;
import dev.tailrace.parquet.internal.storage.Storage;
import java.io.IOException;
import java.util.Optional;

/** A landing's last entry, and the checkpoint that it names. */
public record Standing(Entry entry, PipelineState checkpoint) {
    /** Empty if nothing was landed there. */
    public static Optional<Standing> read(Storage storage, String pipeline) throws IOException {
        while (true) {
            Entry last = new Manifest(storage).last().orElse(null);
            if (last == null) {
                return Optional.empty();
            } else if (!last.head().pipeline().equals(pipeline)) {
                throw new OtherPipelineException("The landing at " + storage.locate("") + " belongs to pipeline "
                        + last.head().pipeline() + ", not to " + pipeline + "."
                        + "\nFix: check the name (--name), or give each pipeline a place of its own.");
            }
            Optional<PipelineState> checkpoint = Checkpoints.read(storage, last.head());
            if (checkpoint.isPresent()) {
                return Optional.of(new Standing(last, checkpoint.get()));
            }
        }
    }
}
