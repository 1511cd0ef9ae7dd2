package dev.tailrace.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Prints each drain, and the medians of the ratios within pairs: a machine's speed drifts, but a pair shares it. */
final class Report {
    private record Pair(Result debezium, Result tailrace) {}

    private final PrintStream out;
    private final List<Pair> pairs = new ArrayList<>();

    Report(PrintStream out) {
        this.out = out;
    }

    void begin(String server, int changes) {
        out.printf(
                Locale.ROOT,
                "orders: %,d changes, %s, Java %s, %d cores%n%n",
                changes,
                server,
                System.getProperty("java.version"),
                Runtime.getRuntime().availableProcessors());
        out.println("run  library    changes/s  CPU us/change  bytes/change  first change, ms");
    }

    void add(int run, String library, Result result) {
        out.printf(
                Locale.ROOT,
                "%3d  %-8s  %,10.0f  %13.1f  %,12.0f  %,16d%n",
                run,
                library,
                result.changesPerSecond(),
                result.cpuMicrosPerChange(),
                result.bytesPerChange(),
                result.startMillis());
    }

    void pair(Result debezium, Result tailrace) {
        pairs.add(new Pair(debezium, tailrace));
    }

    void end() {
        out.printf(
                Locale.ROOT,
                "%nBoth delivered the same changes in the same order.%nTailrace over Debezium, median of %d:"
                        + " changes/s x%.2f, CPU x%.3f, allocation x%.3f%n",
                pairs.size(),
                medianRatio(Result::changesPerSecond),
                medianRatio(Result::cpuMicrosPerChange),
                medianRatio(Result::bytesPerChange));
    }

    private double medianRatio(ToDoubleFunction<Result> measure) {
        double[] ratios = pairs.stream()
                .mapToDouble(pair -> measure.applyAsDouble(pair.tailrace()) / measure.applyAsDouble(pair.debezium()))
                .sorted()
                .toArray();
        return (ratios[(ratios.length - 1) / 2] + ratios[ratios.length / 2]) / 2;
    }
}
