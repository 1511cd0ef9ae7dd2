package dev.tailrace.connect.cluster;

import java.io.IOException;
import java.io.OutputStream;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.connect.cli.ConnectDistributed;

/** Runs a broker or a worker from a properties file, for as long as the test that started it lives. */
public final class KafkaMain {
    private KafkaMain() {}

    public static void main(String[] args) {
        Thread orphanWatch = new Thread(KafkaMain::haltWithParent);
        orphanWatch.setDaemon(true);
        orphanWatch.start();
        if (args[0].equals("broker")) {
            StorageTool.execute(
                    new String[] {"format", "-c", args[1], "--cluster-id=" + Uuid.randomUuid()}, System.out);
            Kafka.main(new String[] {args[1]});
        } else {
            ConnectDistributed.main(new String[] {args[1]});
        }
    }

    private static void haltWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println(e);
        }
        Runtime.getRuntime().halt(1);
    }
}
