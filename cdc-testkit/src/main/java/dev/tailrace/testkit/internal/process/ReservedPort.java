package dev.tailrace.testkit.internal.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A loopback TCP port that stays free while its server starts, or is down for a restart. It lies below the ports that
 * operating systems hand out, and a UDP socket of the same number keeps other JVMs from reserving it.
 */
final class ReservedPort implements AutoCloseable {
    private static final int LOWEST = 20_000;
    private static final int COUNT = 10_000;

    private final DatagramSocket claim;

    private ReservedPort(DatagramSocket claim) {
        this.claim = claim;
    }

    static ReservedPort any() {
        return from(LOWEST + ThreadLocalRandom.current().nextInt(COUNT));
    }

    /** The first that is neither reserved nor in use. */
    static ReservedPort from(int first) {
        for (int step = 0; step < COUNT; step++) {
            InetSocketAddress address =
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), LOWEST + (first - LOWEST + step) % COUNT);
            try {
                return reserve(address);
            } catch (BindException taken) {
                // On to the next.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        throw new IllegalStateException("No loopback port from " + LOWEST + " to " + (LOWEST + COUNT - 1)
                + " is free.\nFix: let this process listen on the loopback interface, with TCP and UDP.");
    }

    /** The claim comes first, or the probe could be in the way of the server that has the port. */
    private static ReservedPort reserve(InetSocketAddress address) throws IOException {
        DatagramSocket claim = new DatagramSocket(address);
        try (ServerSocket probe = new ServerSocket()) {
            probe.setReuseAddress(false);
            probe.bind(address);
            return new ReservedPort(claim);
        } catch (IOException e) {
            claim.close();
            throw e;
        }
    }

    int number() {
        return claim.getLocalPort();
    }

    @Override
    public void close() {
        claim.close();
    }
}
