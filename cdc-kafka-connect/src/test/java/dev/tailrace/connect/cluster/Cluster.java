package dev.tailrace.connect.cluster;

import static java.util.stream.Collectors.joining;

import dev.tailrace.testkit.internal.process.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;

/** One broker on the loopback interface, and the workers that tests start beside it. */
final class Cluster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path folder;
    private final Installation installation;
    private final List<KafkaJvm> jvms = new ArrayList<>();
    private final String broker = "127.0.0.1:" + Sandbox.freePort();

    Cluster(Path folder) throws IOException {
        this.folder = folder;
        this.installation = Installation.in(folder);
        String controller = "127.0.0.1:" + Sandbox.freePort();
        jvms.add(KafkaJvm.start(installation, "broker", folder.resolve("broker"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%2$s
                listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
                advertised.listeners=PLAINTEXT://%1$s
                controller.listener.names=CONTROLLER
                log.dirs=%3$s
                log.cleaner.dedupe.buffer.size=2097152
                broker.session.timeout.ms=120000
                group.initial.rebalance.delay.ms=0
                group.min.session.timeout.ms=1000
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                """.formatted(
                        broker, controller, folder.resolve("broker/data"))));
    }

    String broker() {
        return broker;
    }

    Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", broker));
    }

    /** Returns before the worker is ready. */
    Worker startWorker(String group, boolean exactlyOnce) throws IOException {
        int port = Sandbox.freePort();
        KafkaJvm jvm = KafkaJvm.start(installation, "worker", folder.resolve("worker-" + port), """
                bootstrap.servers=%1$s
                # A worker starts beside the broker, and ends if that has not answered by then.
                default.api.timeout.ms=180000
                group.id=%2$s
                listeners=http://127.0.0.1:%3$d
                rest.advertised.host.name=127.0.0.1
                plugin.path=%4$s
                plugin.discovery=service_load
                exactly.once.source.support=%5$s
                key.converter=org.apache.kafka.connect.json.JsonConverter
                value.converter=org.apache.kafka.connect.json.JsonConverter
                config.storage.topic=%2$s-configs
                offset.storage.topic=%2$s-offsets
                status.storage.topic=%2$s-status
                config.storage.replication.factor=1
                offset.storage.replication.factor=1
                status.storage.replication.factor=1
                offset.storage.partitions=1
                status.storage.partitions=1
                offset.flush.interval.ms=1000
                session.timeout.ms=6000
                heartbeat.interval.ms=500
                rebalance.timeout.ms=20000
                scheduled.rebalance.max.delay.ms=0
                """.formatted(
                        broker, group, port, installation.plugins(), exactlyOnce ? "enabled" : "disabled"));
        jvms.add(jvm);
        return new Worker("127.0.0.1:" + port, jvm);
    }

    /** An exception counts as not yet. */
    void await(String what, Callable<Boolean> condition) throws InterruptedException {
        long start = System.nanoTime();
        Exception last = null;
        while (System.nanoTime() - start < PATIENCE.toNanos()) {
            try {
                if (condition.call()) {
                    return;
                }
            } catch (InterruptedException e) {
                throw e;
            } catch (Exception e) {
                last = e;
            }
            Thread.sleep(200);
        }
        throw new AssertionError(
                "Waited in vain until " + what
                        + jvms.stream().map(KafkaJvm::lastWords).collect(joining()),
                last);
    }

    @Override
    public void close() {
        jvms.forEach(KafkaJvm::kill);
    }
}
