package dev.tailrace.internal.spool;

import dev.tailrace.Change;
import dev.tailrace.OrderKey;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.Backlog;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.time.Instant;
import java.util.HashMap;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads a little of a pipeline's queue on disk and changes nothing, whether or not the pipeline is at work on it. */
public final class SpoolPeek {
    private static final int MOST_SEGMENTS = 3;
    /** A pipeline removes segments as it delivers them. */
    private static final int TRIES = 3;

    private final QueueFolder folder;

    @FunctionalInterface
    private interface Reading<T> {
        T of(Manifest manifest) throws IOException;
    }

    public SpoolPeek(SpoolSpace space, String pipeline) {
        this.folder = new QueueFolder(space, pipeline);
    }

    /** The first logged change in the queue that a sink with this checkpoint lacks. */
    public Backlog backlog(PipelineState sinkHas) {
        try {
            return read(sinkHas, manifest -> firstAfter(sinkHas, manifest)).orElseGet(Backlog.None::new);
        } catch (TailraceException e) {
            return new Backlog.Unknown(null, "the spool " + folder + " cannot be read");
        }
    }

    /** The checkpoint from which the source is read on: the queue's last, if there is a queue. */
    public PipelineState tailOr(PipelineState sinkHas) {
        return read(sinkHas, manifest -> scan(manifest, manifest.last(), change -> false))
                .filter(tail -> PipelineState.compareProgress(tail, sinkHas) > 0)
                .orElse(sinkHas);
    }

    private Backlog firstAfter(PipelineState sinkHas, Manifest manifest) throws IOException {
        OrderKey delivered = sinkHas.delivered();
        Instant[] found = new Instant[1];
        for (long number = manifest.first(); number <= manifest.last(); number++) {
            if (number - manifest.first() == MOST_SEGMENTS) {
                return new Backlog.Unknown(null, "the spool begins with a long run of a snapshot's rows");
            }
            scan(manifest, number, change -> {
                Instant time = change.commitTime();
                if (time != null && (delivered == null || change.order().compareTo(delivered) > 0)) {
                    found[0] = time;
                }
                return found[0] != null;
            });
            if (found[0] != null) {
                return new Backlog.Since(found[0]);
            }
        }
        return new Backlog.None();
    }

    /** Returns the checkpoint of the last entry that it began. */
    private PipelineState scan(Manifest manifest, long number, Predicate<Change> until) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(folder.segment(number).toFile(), "r")) {
            long length = number == manifest.last() ? manifest.lastLength() : file.length();
            SegmentReader reader = new SegmentReader(BlockInput.of(file, manifest.firstPlace(number)), new HashMap<>());
            while (reader.offset() < length) {
                for (int left = reader.head().changes(); left > 0; left--) {
                    if (until.test(reader.change())) {
                        return reader.last();
                    }
                }
            }
            return reader.last();
        }
    }

    private <T> Optional<T> read(PipelineState owner, Reading<T> reading) {
        for (int tries = 1; ; tries++) {
            try {
                Manifest manifest = folder.manifest().orElse(null);
                return manifest == null
                                || manifest.isEmpty()
                                || !manifest.pipelineId().equals(owner.pipelineId())
                        ? Optional.empty()
                        : Optional.of(reading.of(manifest));
            } catch (IOException e) {
                if (tries == TRIES) {
                    throw new TailraceException(
                            "Cannot read the spool " + folder + ": " + e.getMessage()
                                    + "\nFix: run this as the pipeline's user.",
                            e);
                }
            }
        }
    }
}
