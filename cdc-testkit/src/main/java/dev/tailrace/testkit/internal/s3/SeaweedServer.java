package dev.tailrace.testkit.internal.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.internal.json.JsonText;
import dev.tailrace.testkit.internal.process.Sandbox;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A throwaway S3 server on the loopback interface, from the {@code weed} program in {@code SEAWEEDFS_BIN}. */
public final class SeaweedServer implements AutoCloseable {
    public static final String ACCESS_KEY = "tailrace";
    public static final String SECRET_KEY = "tailrace-secret";
    public static final String BUCKET = "landing";

    private final Sandbox sandbox = new Sandbox("tailrace-s3", "KILL");
    private int port;

    private SeaweedServer() {}

    public static SeaweedServer start() {
        String folder = System.getenv("SEAWEEDFS_BIN");
        if (folder == null) {
            throw new IllegalStateException(
                    "SEAWEEDFS_BIN is not set.\nFix: run scripts/test, or name the folder of weed there.");
        }
        SeaweedServer server = new SeaweedServer();
        try {
            server.sandbox.onFreePort("address already in use", port -> server.serve(Path.of(folder, "weed"), port));
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private void serve(Path weed, int s3Port) {
        port = s3Port;
        Path users = sandbox.folder().resolve("s3.json");
        sandbox.write(
                users,
                JsonText.of(Map.of(
                                "identities",
                                List.of(Map.of(
                                        "name", "tests",
                                        "actions", List.of("Admin", "Read", "Write", "List"),
                                        "credentials",
                                                List.of(Map.of("accessKey", ACCESS_KEY, "secretKey", SECRET_KEY))))))
                        .getBytes(UTF_8));
        int filer = sandbox.reservePort();
        List<String> command = new ArrayList<>(List.of(
                weed.toString(),
                "server",
                "-dir=" + sandbox.folder(),
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=256",
                "-volume.max=32",
                "-s3",
                "-s3.config=" + users,
                "-s3.port=" + s3Port,
                "-s3.port.iceberg=0",
                "-filer.port=" + filer,
                "-s3.localSocket=" + sandbox.folder().resolve("s3.sock"),
                "-filer.localSocket=" + sandbox.folder().resolve("filer.sock")));
        Stream.of(
                        "master.port",
                        "master.port.grpc",
                        "volume.port",
                        "volume.port.grpc",
                        "filer.port.grpc",
                        "s3.port.grpc")
                .forEach(option -> command.add("-" + option + "=" + sandbox.reservePort()));
        // The filer makes a bucket with no signature to compute.
        sandbox.serve(
                command,
                () -> status("GET", s3Port, "/status") == 200
                        && status("POST", filer, "/buckets/" + BUCKET + "/") / 100 == 2);
    }

    private static int status(String method, int port, String path) {
        try {
            HttpURLConnection request = (HttpURLConnection)
                    URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
            request.setRequestMethod(method);
            request.setReadTimeout(5_000);
            return request.getResponseCode();
        } catch (IOException notYet) {
            return 0;
        }
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + port);
    }

    @Override
    public void close() {
        sandbox.close();
    }
}
