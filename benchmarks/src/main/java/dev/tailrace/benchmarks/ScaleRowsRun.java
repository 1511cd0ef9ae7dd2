package dev.tailrace.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Sink;

/** Delivers the large table in a JVM of its own, and answers with seconds, peak heap and peak resident memory. */
public final class ScaleRowsRun {
    private ScaleRowsRun() {}

    public static void main(String[] args) throws Exception {
        ScaleJob job = ScaleJob.of(args);
        boolean reads = job.sink().equals(ScaleJob.READER);
        ScaleRows rows = new ScaleRows();
        Sink reader = batch -> batch.rows().forEach(change -> rows.add(requireNonNull(change.after())));
        PeakMemory memory = PeakMemory.watch();
        double seconds = job.catchUp(job.pipeline().sink(reads ? reader : job.target()));
        job.finish(seconds, memory.heapMegabytes(), PeakMemory.residentMegabytes());
        if (reads) {
            rows.check(job.rows());
        }
    }
}
