package popcorn.cli.local;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import popcorn.base.BadInputException;

/**
 * Keeps other services on this computer off a service's ports on loopback. A port looks free while its server starts or is
 * down, so the UDP port of the same number is held in its place. The system frees that however this process ends.
 */
final class PortReservations implements AutoCloseable {
    /** Above 10080, the last port that browsers refuse to call. */
    private static final int FIRST = 10_081;

    /** Below the ports that the system gives to outgoing connections, so that none is taken while its server is down. */
    private static final int END = 20_000;

    private final List<DatagramSocket> held = new ArrayList<>();

    /** False if another service has reserved the port, or any program listens on it. */
    boolean reserve(int port) {
        try {
            // First, so that the trial below is never in the way of another service's server.
            held.add(new DatagramSocket(port, InetAddress.getLoopbackAddress()));
        } catch (IOException reserved) {
            return false;
        }
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (IOException taken) {
            held.removeLast().close();
            return false;
        }
    }

    int reserveAnyBut(Collection<Integer> excluded) {
        for (int tries = 0; tries < END - FIRST; tries++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST, END);
            if (!excluded.contains(port) && reserve(port)) {
                return port;
            }
        }
        throw new BadInputException("no port on loopback is free.");
    }

    @Override
    public void close() {
        held.forEach(DatagramSocket::close);
    }
}
