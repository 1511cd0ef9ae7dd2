package dev.tailrace.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.tailrace.Pipeline;
import dev.tailrace.Sink;
import dev.tailrace.Sinks;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs a pipeline of one-row tables. It answers with the seconds to start and to restart, and a batch's wall and CPU milliseconds. */
public final class ScaleTablesRun {
    private static final int WARM_UP_BATCHES = 50;
    private static final int BATCHES = 100;

    private ScaleTablesRun() {}

    public static void main(String[] args) throws Exception {
        ScaleJob job = ScaleJob.of(args);
        Semaphore rows = new Semaphore(0);
        Sink counting = Sinks.filter(
                change -> {
                    rows.release();
                    return true;
                },
                job.target());
        double start = job.catchUp(job.pipeline().sink(counting));
        if (rows.drainPermits() != job.rows()) {
            throw new IllegalStateException("The snapshots did not give one row of each table.");
        }
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long restarted = System.nanoTime();
        try (Pipeline pipeline = job.pipeline().sink(counting).start()) {
            ScaleJob.awaitCaughtUp(pipeline);
            double restart = (System.nanoTime() - restarted) / 1e9;
            try (Connection connection =
                            DriverManager.getConnection(job.url().replace("jdbc:mysql:", "jdbc:mariadb:"));
                    Statement writer = connection.createStatement()) {
                commit(writer, WARM_UP_BATCHES, rows);
                long cpu = system.getProcessCpuTime();
                long wall = System.nanoTime();
                commit(writer, BATCHES, rows);
                job.finish(
                        start,
                        restart,
                        (System.nanoTime() - wall) / 1e6 / BATCHES,
                        (system.getProcessCpuTime() - cpu) / 1e6 / BATCHES);
            }
        }
    }

    /** Each commit waits until the one before has reached the sink, so that it is a batch by itself. */
    private static void commit(Statement writer, int times, Semaphore rows) throws SQLException, InterruptedException {
        for (int i = 0; i < times; i++) {
            writer.execute("UPDATE t1 SET n = n + 1");
            if (!rows.tryAcquire(1, TimeUnit.MINUTES)) {
                throw new IllegalStateException("An update did not arrive.");
            }
        }
    }
}
