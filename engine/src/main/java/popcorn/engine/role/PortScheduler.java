package popcorn.engine.role;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.OptionalDouble;
import java.util.TreeSet;
import java.util.function.DoubleSupplier;
import popcorn.base.units.Durations;
import popcorn.core.protocol.Timeouts;
import popcorn.core.schedule.Pace;
import popcorn.server.http.EventLoop;

/**
 * A machine's way out. A reply that is due goes at once. One that is asked for early takes only what those leave of the
 * port's rate, the earliest due first, and is turned away if its turn does not come soon. Safe for concurrent use.
 */
public final class PortScheduler {

    /** A request that is early by less counts as due, since clocks and links differ. */
    private static final double GRACE_SECONDS = 0.25;

    /** So much may be handed over ahead, as timers are coarse. */
    private static final double AHEAD_SECONDS = 0.01;

    /** A rate that is set too low must not shut early replies out for good. */
    private static final double MAX_DEBT_SECONDS = 5;

    private final OptionalDouble statedBps;
    private final NavigableSet<Waiting> early =
            new TreeSet<>(Comparator.comparingDouble(Waiting::dueAt).thenComparingLong(Waiting::number));
    private final DoubleSupplier clock;
    private double bytesPerSecond = Double.POSITIVE_INFINITY;

    /** When all that has been handed over will have left. */
    private double freeAt = Double.NEGATIVE_INFINITY;

    private long requests;
    private boolean timerSet;

    private record Waiting(double dueAt, long number, int bytes, EventLoop loop, Runnable send) {}

    /** With no rate stated, it goes by {@link #carriesAtLeast}. */
    public PortScheduler(OptionalDouble statedBps, DoubleSupplier clock) {
        this.statedBps = statedBps;
        this.clock = clock;
    }

    /** Says what the viewers whom the machine admits can ask of it, which its plan has left room for. */
    public synchronized void carriesAtLeast(double admittedBytesPerSecond) {
        bytesPerSecond = statedBps.isPresent() ? Pace.PORT_SHARE * statedBps.getAsDouble() / 8 : admittedBytesPerSecond;
    }

    /** Runs one of the two actions on the loop, which is the caller's. */
    void send(int bytes, double dueAt, EventLoop loop, Runnable send, Runnable turnAway) {
        if (!goesAtOnce(bytes, dueAt)) {
            Waiting waiting = enqueue(bytes, dueAt, loop, send);
            Runnable unused = loop.schedule(
                    Durations.ofSeconds(Math.min(Durations.seconds(Timeouts.EARLY), dueAt - clock.getAsDouble())),
                    () -> {
                        if (withdraw(waiting)) {
                            (goesAtOnce(bytes, dueAt) ? send : turnAway).run();
                        }
                    });
            return;
        }
        send.run();
    }

    private synchronized boolean goesAtOnce(int bytes, double dueAt) {
        double now = clock.getAsDouble();
        boolean goes = dueAt <= now + GRACE_SECONDS || (early.isEmpty() && freeAt <= now + AHEAD_SECONDS);
        if (goes) {
            charge(bytes, now);
        }
        return goes;
    }

    private void charge(int bytes, double now) {
        freeAt = Math.min(Math.max(freeAt, now) + bytes / bytesPerSecond, now + MAX_DEBT_SECONDS);
    }

    private synchronized Waiting enqueue(int bytes, double dueAt, EventLoop loop, Runnable send) {
        var waiting = new Waiting(dueAt, requests++, bytes, loop, send);
        early.add(waiting);
        release();
        return waiting;
    }

    private synchronized boolean withdraw(Waiting waiting) {
        return early.remove(waiting);
    }

    private synchronized void release() {
        double now = clock.getAsDouble();
        while (!early.isEmpty() && freeAt <= now + AHEAD_SECONDS) {
            Waiting next = early.removeFirst();
            charge(next.bytes, now);
            next.loop.execute(next.send);
        }
        if (!early.isEmpty() && !timerSet) {
            timerSet = true;
            Runnable unused =
                    early.getFirst().loop.schedule(Durations.ofSeconds(freeAt - now - AHEAD_SECONDS / 2), this::wake);
        }
    }

    private synchronized void wake() {
        timerSet = false;
        release();
    }
}
