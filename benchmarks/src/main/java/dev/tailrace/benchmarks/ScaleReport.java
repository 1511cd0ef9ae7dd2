package dev.tailrace.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints the scale benchmark's figures as ratios to the smallest run, and judges them. */
final class ScaleReport {
    private static final double MOST_GROWTH = 1.5;
    /** About a batch in flight, which a short run's few samples can miss. */
    private static final double HEAP_SLACK_MEGABYTES = 16;

    private record Run(int rows, double seconds, double heap, double resident) {
        double secondsPerMillion() {
            return seconds * 1e6 / rows;
        }
    }

    private final PrintStream out;
    private final Map<List<String>, List<Run>> series = new LinkedHashMap<>();
    private final List<String> tableLines = new ArrayList<>();
    private boolean holds = true;

    ScaleReport(PrintStream out) {
        this.out = out;
    }

    /** Takes the figures of {@link ScaleRowsRun}. */
    void addRows(String source, String kind, String sink, int rows, double[] figures) {
        System.err.printf(Locale.ROOT, "  %s into %s: %.1f s%n", kind, sink, figures[0]);
        series.computeIfAbsent(List.of(source, kind, sink), unused -> new ArrayList<>())
                .add(new Run(rows, figures[0], figures[1], figures[2]));
    }

    /** Takes the figures of {@link ScaleTablesRun}. */
    void addTables(String source, String sink, int tables, double[] one, double[] all) {
        StringBuilder line = new StringBuilder(String.format(Locale.ROOT, "| %s | %s | %,d |", source, sink, tables));
        for (int i = 0; i < all.length; i++) {
            line.append(String.format(Locale.ROOT, " %.1f (%.1f) |", all[i], all[i] / one[i]));
        }
        tableLines.add(line.toString());
    }

    /** Prints what was added since the last call. */
    void print() {
        if (!series.isEmpty()) {
            out.println("\nIn brackets, the ratio to the smallest run.\n");
            out.println(
                    "| Source | Case | Sink | Rows | Seconds a million rows | Peak heap after GC, MB | Peak RSS, MB |");
            out.println("|---|---|---|---|---|---|---|");
            series.forEach(this::printRuns);
            out.println();
            series.forEach(this::judge);
        }
        if (!tableLines.isEmpty()) {
            out.println("\nIn brackets, the ratio to a pipeline of one table.\n");
            out.println("| Source | Sink | Tables | Start, s | Restart, s | A batch, ms | Its CPU, ms |");
            out.println("|---|---|---|---|---|---|---|");
            tableLines.forEach(out::println);
        }
        series.clear();
        tableLines.clear();
    }

    private void printRuns(List<String> name, List<Run> runs) {
        Run first = runs.get(0);
        for (Run run : runs) {
            out.printf(
                    Locale.ROOT,
                    "| %s | %,d | %.1f (%.2f) | %.0f (%.2f) | %.0f (%.2f) |%n",
                    String.join(" | ", name),
                    run.rows(),
                    run.secondsPerMillion(),
                    run.secondsPerMillion() / first.secondsPerMillion(),
                    run.heap(),
                    run.heap() / first.heap(),
                    run.resident(),
                    run.resident() / first.resident());
        }
    }

    private void judge(List<String> name, List<Run> runs) {
        if (runs.size() < 2) {
            return;
        }
        Run first = runs.get(0);
        // Against the best smaller run, since the first one's cold JVM could hide a slowing down.
        boolean linear = true;
        double best = first.secondsPerMillion();
        for (Run run : runs) {
            linear &= run.secondsPerMillion() <= MOST_GROWTH * best;
            best = Math.min(best, run.secondsPerMillion());
        }
        double mostHeap = Math.max(MOST_GROWTH * first.heap(), first.heap() + HEAP_SLACK_MEGABYTES);
        boolean flat = runs.stream().allMatch(run -> run.heap() <= mostHeap);
        boolean residentGrows = runs.stream().anyMatch(run -> run.resident() > MOST_GROWTH * first.resident());
        holds &= linear && flat;
        out.println(String.join(", ", name) + ": time is " + (linear ? "linear" : "NOT linear") + ", the heap is "
                + (flat ? "flat" : "NOT flat")
                + (Double.isNaN(first.resident()) ? "." : residentGrows ? ", and RSS grows." : ", and RSS is flat."));
    }

    /** Whether time was linear and the heap flat in all that was printed. */
    boolean holds() {
        return holds;
    }
}
