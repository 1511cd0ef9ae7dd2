package dev.tailrace.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * One drain. Time, CPU and allocation run from the first change to the last.
 *
 * @param startMillis from the JVM's start to the first change
 */
record Result(Delivered delivered, long startMillis, long nanos, long cpuNanos, long allocatedBytes) {
    record Delivered(long inserts, long updates, long deletes, long checksum) {
        long total() {
            return inserts + updates + deletes;
        }

        boolean isMixOf(long changes) {
            return inserts * 10 == changes * 6 && updates * 10 == changes * 3 && deletes * 10 == changes;
        }
    }

    static Result parse(String text) {
        long[] n = Arrays.stream(text.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return new Result(new Delivered(n[0], n[1], n[2], n[3]), n[4], n[5], n[6], n[7]);
    }

    String format() {
        return LongStream.of(
                        delivered.inserts(),
                        delivered.updates(),
                        delivered.deletes(),
                        delivered.checksum(),
                        startMillis,
                        nanos,
                        cpuNanos,
                        allocatedBytes)
                .mapToObj(Long::toString)
                .collect(joining(" "));
    }

    double changesPerSecond() {
        return delivered.total() * 1e9 / nanos;
    }

    double cpuMicrosPerChange() {
        return cpuNanos / 1e3 / delivered.total();
    }

    double bytesPerChange() {
        return (double) allocatedBytes / delivered.total();
    }
}
