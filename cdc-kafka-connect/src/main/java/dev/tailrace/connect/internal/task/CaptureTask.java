package dev.tailrace.connect.internal.task;

import static java.util.Objects.requireNonNull;

import dev.tailrace.TailraceException;
import dev.tailrace.connect.internal.config.Formats;
import dev.tailrace.connect.internal.config.Hints;
import dev.tailrace.connect.internal.config.Keys;
import dev.tailrace.connect.internal.config.Pipelines;
import dev.tailrace.connect.internal.config.Settings;
import dev.tailrace.connect.internal.offset.Plan;
import dev.tailrace.connect.internal.record.Heartbeats;
import dev.tailrace.connect.internal.record.LargestRecords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.TransactionContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs every n-th share of the connector's plan. Connect calls {@link #poll} and {@link #stop} on one thread, and
 * stores this class's name, which must therefore stay.
 */
public final class CaptureTask extends SourceTask {
    private static final Logger LOG = LoggerFactory.getLogger(CaptureTask.class);
    private static final String INDEX = "task.index";
    private static final String COUNT = "task.count";
    private static final Duration WAIT = Duration.ofMillis(100);

    /** A share's changes wait for this long while another of its task is asked. */
    private static final Duration WAIT_IN_TURNS = Duration.ofMillis(5);

    private final List<Share> shares = new ArrayList<>();
    private volatile @Nullable TaskSetup setup;
    private volatile boolean heartbeatDropped;
    private @Nullable Planning planning;
    private @Nullable KafkaTransactions transactions;
    private int index;
    private int count;
    private int turn;

    public static List<Map<String, String>> configs(Map<String, String> connector, int count) {
        return IntStream.range(0, count)
                .<Map<String, String>>mapToObj(index -> {
                    Map<String, String> config = new HashMap<>(connector);
                    config.put(INDEX, Integer.toString(index));
                    config.put(COUNT, Integer.toString(count));
                    return config;
                })
                .toList();
    }

    public static String pluginVersion() {
        return Objects.requireNonNullElse(CaptureTask.class.getPackage().getImplementationVersion(), "0");
    }

    @Override
    public String version() {
        return pluginVersion();
    }

    @Override
    public void start(Map<String, String> config) {
        Settings settings = new Settings(config);
        Pipelines pipelines = new Pipelines(settings);
        Formats formats = new Formats(settings);
        TaskSetup made = new TaskSetup(
                settings,
                pipelines,
                formats.records(pipelines.source()),
                formats.sizeLimit(),
                new LargestRecords(),
                formats.heartbeats(),
                new Offsets(context.offsetStorageReader(), settings.connectorName()));
        setup = made;
        index = Integer.parseInt(requireNonNull(config.get(INDEX)));
        count = Integer.parseInt(requireNonNull(config.get(COUNT)));
        planning = new Planning(made, index, count);
        TransactionContext own = context.transactionContext();
        transactions = own == null ? null : new KafkaTransactions(own, settings.millis(Keys.TRANSACTION_MAX));
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        if (heartbeatDropped) {
            throw new ConnectException("A transform has dropped a heartbeat, so offsets are not stored and the source"
                    + " keeps its log.\nFix: let the records of "
                    + requireNonNull(setup).heartbeats().topic()
                    + " pass, with a TopicNameMatches predicate.");
        }
        List<SourceRecord> out = new ArrayList<>();
        try {
            if (planning != null) {
                plan(planning, out);
            } else if (shares.isEmpty()) {
                Thread.sleep(WAIT.toMillis());
            } else {
                pollShare(out);
            }
        } catch (TailraceException stop) {
            throw new ConnectException(Hints.inConnectTerms(stop.getMessage()), stop.getCause());
        }
        return out.isEmpty() ? null : out;
    }

    private void plan(Planning step, List<SourceRecord> out) throws InterruptedException {
        Plan plan = step.advance(out).orElse(null);
        if (plan != null) {
            planning = null;
            for (int share = index; share < plan.shares(); share += count) {
                shares.add(new Share(requireNonNull(setup), plan, share));
            }
            if (shares.isEmpty()) {
                LOG.warn(
                        "This task has no work, since the first start split the tables into {} shares.", plan.shares());
            }
        } else if (out.isEmpty()) {
            Thread.sleep(WAIT.toMillis());
        } else if (transactions != null) {
            transactions.commit(out);
        }
    }

    private void pollShare(List<SourceRecord> out) throws InterruptedException {
        if (transactions == null || !transactions.isOpen()) {
            turn = (turn + 1) % shares.size();
        }
        Share share = shares.get(turn);
        share.poll(shares.size() == 1 ? WAIT : WAIT_IN_TURNS, out);
        if (transactions != null) {
            transactions.after(share, out);
        }
    }

    @Override
    public void commit() {
        TaskSetup started = setup;
        if (started != null) {
            started.offsets().committed();
        }
    }

    @Override
    public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
        if (metadata == null && Heartbeats.isOne(record)) {
            heartbeatDropped = true;
        }
        requireNonNull(setup).largest().confirmed(record);
    }

    @Override
    public void stop() {
        shares.forEach(Share::close);
        TaskSetup started = setup;
        if (started != null) {
            started.offsets().close();
            started.sizeLimit().close();
            started.largest().suspect(started.sizeLimit()).ifPresent(suspect -> LOG.warn("{}", suspect));
        }
    }
}
