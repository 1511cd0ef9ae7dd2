package dev.tailrace.internal.spool;

import dev.tailrace.TailraceException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;

/**
 * Says which bytes of a queue were acknowledged. It is replaced whole, after the bytes that it names are on disk.
 *
 * @param salt random, and part of each block's place, so that a segment of another queue does not pass
 * @param last below {@code first} if the queue is empty
 * @param joined whether the sink is known to have nothing past the queue's start that the queue did not give it
 */
record Manifest(String pipelineId, long salt, long first, long last, long lastLength, boolean joined) {
    private static final String MAGIC = "tailrace-spool";
    private static final int VERSION = 1;

    static Manifest empty(String pipelineId, boolean joined) {
        return new Manifest(pipelineId, new SecureRandom().nextLong(), 1, 0, 0, joined);
    }

    static Manifest read(BlockInput in, Path file) throws IOException {
        if (!in.text().equals(MAGIC)) {
            throw new BlockInput.Damage("it is no manifest");
        }
        long version = in.number();
        if (version != VERSION) {
            throw new TailraceException(file + " has format version " + version + ", and this release reads version "
                    + VERSION + ".\nFix: upgrade Tailrace. Nothing is lost.");
        }
        return new Manifest(in.text(), in.number(), in.number(), in.number(), in.number(), in.flag());
    }

    void write(BlockOutput out) throws IOException {
        out.text(MAGIC);
        out.number(VERSION);
        out.text(pipelineId);
        out.number(salt);
        out.number(first);
        out.number(last);
        out.number(lastLength);
        out.flag(joined);
        out.endBlock();
    }

    boolean isEmpty() {
        return last < first;
    }

    long firstPlace(long segment) {
        return salt + (segment << 40);
    }

    Manifest startingAt(long segment) {
        return new Manifest(pipelineId, salt, segment, last, lastLength, joined);
    }

    Manifest endingAt(long segment, long length) {
        return new Manifest(pipelineId, salt, first, segment, length, joined);
    }

    Manifest asJoined() {
        return new Manifest(pipelineId, salt, first, last, lastLength, true);
    }
}
