package dev.tailrace.metrics;

import dev.tailrace.Alert;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineStatus;
import dev.tailrace.SnapshotProgress;
import dev.tailrace.internal.pipeline.RunningPipeline;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's {@linkplain Pipeline#status status} as meters named {@code tailrace.*}, with the tags {@code pipeline} and
 * {@code owner}. A figure that cannot be told is NaN. Reading a meter never waits for the source or the sink.
 */
public final class PipelineMetrics implements MeterBinder, AutoCloseable {
    /** So that the meters of one scrape share a status. */
    private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private record Sample(PipelineStatus status, long nanos) {}

    private final Pipeline pipeline;
    private final List<Binding> bindings = new CopyOnWriteArrayList<>();
    private volatile @Nullable Sample sample;

    /** Registers nothing until it is {@linkplain #bindTo bound} to a registry, or to several. */
    public PipelineMetrics(Pipeline pipeline) {
        this.pipeline = Objects.requireNonNull(pipeline, "pipeline");
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        PipelineStatus status = status();
        Binding binding = new Binding(
                registry,
                Tags.of(
                        "pipeline",
                        status.pipelineName(),
                        "owner",
                        status.owner().orElse("")));
        binding.addPipelineMeters();
        binding.addSnapshotMeters();
        binding.addNewFacts(status);
        bindings.add(binding);
    }

    /** Removes the meters, so that a later pipeline of the same name can have its own. */
    @Override
    public void close() {
        List<Binding> bound = List.copyOf(bindings);
        bindings.removeAll(bound);
        bound.forEach(binding -> binding.meters.forEach(binding.registry::remove));
    }

    private PipelineStatus status() {
        Sample last = sample;
        if (last != null && System.nanoTime() - last.nanos() < FRESH_NANOS) {
            return last.status();
        }
        PipelineStatus status = pipeline.status();
        sample = new Sample(status, System.nanoTime());
        bindings.forEach(binding -> binding.addNewFacts(status));
        return status;
    }

    private static double seconds(Optional<Duration> time) {
        return time.map(known -> known.toMillis() / 1000.0).orElse(Double.NaN);
    }

    private static double orNaN(OptionalLong value) {
        return value.isPresent() ? (double) value.getAsLong() : Double.NaN;
    }

    private static double flag(boolean holds) {
        return holds ? 1 : 0;
    }

    private static double fact(@Nullable Object value) {
        return value instanceof Number number
                ? number.doubleValue()
                : value instanceof Boolean holds ? flag(holds) : Double.NaN;
    }

    private static double sum(PipelineStatus status, ToLongFunction<SnapshotProgress> figure) {
        return (double) status.snapshots().stream().mapToLong(figure).sum();
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** The meters in one registry. */
    private final class Binding {
        private final MeterRegistry registry;
        private final Tags tags;
        private final List<Meter> meters = new CopyOnWriteArrayList<>();
        private final Set<String> facts = ConcurrentHashMap.newKeySet();

        Binding(MeterRegistry registry, Tags tags) {
            this.registry = registry;
            this.tags = tags;
        }

        void addPipelineMeters() {
            gauge("healthy", null, "1 while the pipeline is healthy", unused -> flag(pipeline.isHealthy()));
            for (Pipeline.State state : Pipeline.State.values()) {
                add(builder(
                                "state",
                                "1 for the state that the pipeline is in",
                                unused -> flag(pipeline.state() == state))
                        .tag("state", word(state)));
            }
            for (Alert.Kind kind : EnumSet.complementOf(EnumSet.of(Alert.Kind.STATE_UNREACHABLE))) {
                add(builder(
                                "alert",
                                "1 while an alert of this kind is up",
                                status -> flag(status.alerts().stream().anyMatch(alert -> alert.kind() == kind)))
                        .tag("kind", word(kind)));
            }
            gauge("lag", "seconds", "The age of the oldest undelivered change", status -> seconds(status.lag()));
            gauge(
                    "lag.at.most",
                    "seconds",
                    "The lag, or the most that it can be",
                    status -> seconds(status.lagAtMost()));
            gauge("retained", "bytes", "The log that the source must keep", status -> orNaN(status.retainedBytes()));
            gauge(
                    "growth.bytes.per.second",
                    null,
                    "How fast the source writes log",
                    status -> orNaN(status.growthBytesPerHour()) / 3600);
            gauge(
                    "time.left",
                    "seconds",
                    "How long the pipeline can release no log before the disk budget or the retention runs out",
                    status -> seconds(status.timeLeft()));
            gauge(
                    "warnings",
                    null,
                    "How many warnings the status has",
                    status -> status.warnings().size());
            gauge(
                    "last.error.time",
                    "seconds",
                    "When the latest failure was, since 1970",
                    status -> status.lastError()
                            .map(error -> error.time().toEpochMilli() / 1000.0)
                            .orElse(Double.NaN));
            if (pipeline instanceof RunningPipeline running) {
                counter("changes", "Changes given to the sink, repeats too", running, RunningPipeline::changes);
                counter("failures", "Failures, passing or final", running, RunningPipeline::failures);
            }
        }

        void addSnapshotMeters() {
            gauge(
                    "snapshot.tables",
                    null,
                    "Tables being read or waiting",
                    status -> status.snapshots().size());
            gauge("snapshot.rows", null, "Rows read of those tables", status -> sum(status, SnapshotProgress::rows));
            gauge(
                    "snapshot.estimated.rows",
                    null,
                    "The source's estimate for those tables",
                    status -> sum(status, SnapshotProgress::estimatedRows));
            gauge(
                    "snapshot.paused",
                    null,
                    "1 while those tables wait for a resume",
                    status -> flag(status.snapshots().stream().anyMatch(SnapshotProgress::isPaused)));
        }

        /** A source names its facts only once it has answered. */
        void addNewFacts(PipelineStatus latest) {
            latest.sourceFacts().forEach((name, value) -> {
                if (!(value instanceof String) && facts.add(name)) {
                    gauge(
                            "source." + name.replace('_', '.'),
                            null,
                            "The source's " + name,
                            status -> fact(status.sourceFacts().get(name)));
                }
            });
        }

        private void gauge(String name, @Nullable String unit, String help, ToDoubleFunction<PipelineStatus> figure) {
            add(builder(name, help, figure).baseUnit(unit));
        }

        private Gauge.Builder<Binding> builder(String name, String help, ToDoubleFunction<PipelineStatus> figure) {
            return Gauge.builder("tailrace." + name, this, unused -> figure.applyAsDouble(status()))
                    .description(help)
                    .tags(tags)
                    .strongReference(true);
        }

        private void add(Gauge.Builder<Binding> gauge) {
            meters.add(gauge.register(registry));
        }

        private void counter(String name, String help, RunningPipeline running, ToLongFunction<RunningPipeline> count) {
            meters.add(FunctionCounter.builder("tailrace." + name, running, it -> (double) count.applyAsLong(it))
                    .description(help)
                    .tags(tags)
                    .register(registry));
        }
    }
}
