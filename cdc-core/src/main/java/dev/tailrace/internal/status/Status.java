package dev.tailrace.internal.status;

import dev.tailrace.Alert;
import dev.tailrace.Finding;
import dev.tailrace.PipelineStatus;
import dev.tailrace.SnapshotProgress;
import dev.tailrace.internal.source.SourceReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link PipelineStatus}. */
record Status(
        String pipelineName,
        Optional<String> owner,
        Activity activity,
        Optional<Duration> lag,
        Optional<Duration> lagAtMost,
        OptionalLong retainedBytes,
        OptionalLong growthBytesPerHour,
        Optional<Duration> timeLeft,
        List<SnapshotProgress> snapshots,
        Map<String, Object> sourceFacts,
        List<Finding> warnings,
        List<Alert> alerts,
        Optional<Failure> lastError)
        implements PipelineStatus {

    /** What is known without the source. */
    record Own(
            String name,
            Limits limits,
            Activity activity,
            List<SnapshotProgress> snapshots,
            List<Finding> warnings,
            Optional<Failure> lastError) {}

    /** {@code look} is null if there is no recent one. */
    static Status of(Own own, Lag lag, @Nullable Look look, List<Alert> alerts) {
        SourceReport report = look == null ? new SourceReport() : look.report();
        List<Finding> warnings = new ArrayList<>(own.warnings());
        if (lag.doubt() != null) {
            warnings.add(Finding.of(
                    "The lag cannot be told: " + lag.doubt() + ".",
                    "ask again once the source can be read and the pipeline is running and has caught up."));
        }
        warnings.addAll(report.warnings);
        Optional<Duration> atMost = Optional.ofNullable(lag.atMost());
        return new Status(
                own.name(),
                Optional.ofNullable(own.limits().owner()),
                own.activity(),
                lag.doubt() == null ? atMost : Optional.empty(),
                atMost,
                optional(report.retainedBytes),
                optional(look == null ? null : look.bytesPerHour()),
                look == null ? Optional.empty() : look.timeLeft(own.limits().diskBudget()),
                own.snapshots(),
                Collections.unmodifiableMap(new LinkedHashMap<>(report.facts)),
                List.copyOf(warnings),
                List.copyOf(alerts),
                own.lastError());
    }

    private static OptionalLong optional(@Nullable Long value) {
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }
}
