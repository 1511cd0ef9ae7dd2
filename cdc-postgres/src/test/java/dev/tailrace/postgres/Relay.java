package dev.tailrace.postgres;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A proxy on loopback in front of the test server. It can go silent, or make up a process id as a pooler does. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final int serverPort;

    Relay(int serverPort, boolean pooler) throws IOException {
        this.serverPort = serverPort;
        spawn(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                sockets.addAll(List.of(client, server));
                spawn(() -> pass(client, server));
                spawn(() -> {
                    if (pooler) {
                        forgeProcessId(server, client);
                    }
                    pass(server, client);
                });
            }
        });
    }

    String url(String direct) {
        return direct.replace(":" + serverPort, ":" + listener.getLocalPort()) + "&sslmode=disable";
    }

    /** Swallows all that the present connections carry from now on. */
    void silence() {
        silenced.addAll(sockets);
    }

    private void pass(Socket from, Socket to) throws IOException {
        byte[] buffer = new byte[8192];
        for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
            if (!silenced.contains(from)) {
                to.getOutputStream().write(buffer, 0, length);
            }
        }
        if (!silenced.contains(from)) {
            to.close();
        }
    }

    private static void forgeProcessId(Socket server, Socket client) throws IOException {
        DataInputStream in = new DataInputStream(server.getInputStream());
        for (byte type = 0; type != 'K'; ) {
            type = in.readByte();
            int length = in.readInt();
            byte[] body = in.readNBytes(length - 4);
            body[0] ^= (byte) (type == 'K' ? 1 : 0);
            client.getOutputStream()
                    .write(ByteBuffer.allocate(length + 1)
                            .put(type)
                            .putInt(length)
                            .put(body)
                            .array());
        }
    }

    private interface Pump {
        void run() throws IOException;
    }

    private static void spawn(Pump pump) {
        Thread thread = new Thread(() -> {
            try {
                pump.run();
            } catch (IOException closed) {
                // A closed socket is how each pump ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
