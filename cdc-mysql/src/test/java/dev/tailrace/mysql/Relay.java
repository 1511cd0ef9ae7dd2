package dev.tailrace.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tailrace.internal.jdbc.Failures;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Stands before a test server, and runs an action just before each statement with certain words reaches it. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final int serverPort;
    private final String words;
    private final Runnable action;

    Relay(int serverPort, String words, Runnable action) throws IOException {
        this.serverPort = serverPort;
        this.words = words;
        this.action = action;
        new Thread(this::accept).start();
    }

    /** Without TLS, which would hide the statements. */
    String inPlaceOfServer(String url) {
        return url.replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/")
                + "&sslMode=DISABLED&allowPublicKeyRetrieval=true";
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(listener.getInetAddress(), serverPort);
                new Thread(() -> copy(client, server, action)).start();
                new Thread(() -> copy(server, client, () -> {})).start();
            }
        } catch (IOException e) {
            close();
        }
    }

    private void copy(Socket from, Socket to, Runnable onWords) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                if (new String(buffer, 0, count, ISO_8859_1).contains(words)) {
                    onWords.run();
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException expected) {
            // the other side hung up
        }
    }

    @Override
    public void close() {
        Failures.closeQuietly(listener);
    }
}
