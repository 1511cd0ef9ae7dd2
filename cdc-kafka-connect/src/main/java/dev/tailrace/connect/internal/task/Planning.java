package dev.tailrace.connect.internal.task;

import dev.tailrace.PreflightException;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.connect.internal.offset.Plan;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.Inspection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's first step: it waits for the connector's stored plan, which the first task makes if there is none. */
final class Planning {
    private static final Logger LOG = LoggerFactory.getLogger(Planning.class);
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration USUAL_WAIT = Duration.ofMinutes(2);

    private final TaskSetup setup;
    private final boolean first;
    private final int tasks;
    private final Retries retries;
    private boolean sent;
    private boolean announced;
    private long sinceNanos = System.nanoTime();

    Planning(TaskSetup setup, int task, int tasks) {
        this.setup = setup;
        this.first = task == 0;
        this.tasks = tasks;
        this.retries = new Retries(setup.settings());
    }

    /** Empty until the plan is stored. Adds the records that are to store it. */
    Optional<Plan> advance(List<SourceRecord> out) {
        if (!retries.isDue()) {
            return Optional.empty();
        }
        try {
            Optional<Plan> stored = Plan.read(setup.offsets());
            if (stored.isPresent() && stored.get().isMarkedIn(setup.offsets())) {
                requireStillSplittable(stored.get());
                if (announced) {
                    LOG.info("Connect has stored the connector's id, so capturing begins.");
                }
                return stored;
            } else if (first && !sent) {
                stored.orElseGet(this::make)
                        .entries()
                        .forEach(entry -> out.add(setup.heartbeats().carrying(entry)));
                sent = true;
            }
            announceWait();
            retries.postpone(PAUSE);
        } catch (RetryableException passing) {
            retries.failed(passing);
        }
        return Optional.empty();
    }

    private Plan make() {
        Inspection found = Sessions.inspect(setup.pipelines().source(), PipelineState.unborn("plan"));
        if (!found.findings().isEmpty()) {
            throw new PreflightException(found.findings());
        }
        List<TableId> tables = found.tableIds();
        return Plan.create(setup.settings().connectorName(), tasks, tables);
    }

    private void requireStillSplittable(Plan plan) {
        Optional<String> obstacle = setup.pipelines().obstacleToSplitting();
        if (plan.shares() > 1 && obstacle.isPresent()) {
            throw new TailraceException("The connector's tables are split into " + plan.shares() + " shares, and "
                    + obstacle.get() + " allows only one.\nFix: undo that change, or stop the connector and DELETE its"
                    + " offsets, which starts it anew.");
        }
    }

    private void announceWait() {
        if (!announced) {
            announced = true;
            LOG.info(
                    "Nothing is captured yet, and nothing is made on the source: a new connector first waits until Connect has stored its id, {}.",
                    Offsets.WHEN_STORED);
        } else if (System.nanoTime() - sinceNanos > USUAL_WAIT.toNanos()) {
            sinceNanos = System.nanoTime();
            LOG.warn(
                    "Connect has not stored the connector's id yet. Check that task 0 runs, and that its records reach {}.",
                    setup.heartbeats().topic());
        }
    }
}
