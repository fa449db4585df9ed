package popcorn.engine.server;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import popcorn.core.schedule.Admission;
import popcorn.core.schedule.CycleScheduler;
import popcorn.core.schedule.Pass;
import popcorn.core.schedule.Timetable;
import popcorn.core.wire.Query;
import popcorn.core.wire.Routes;
import popcorn.engine.store.ReplyStore.Reply;

/**
 * A machine's leases, viewers and schedule, behind one lock. The event loop calls in with requests, and the workers for
 * stripes to run. No call computes or reads a slice.
 */
final class Dispatcher {
    /** How long a reply is kept once it is both computed and due. */
    static final double GRACE_SECONDS = 60;

    private final Timetable timetable;
    private final BitSet held;
    private final int stripes;
    private final DoubleSupplier clock;
    private final Admission admission;
    private final QueryLog log = new QueryLog();
    private final CycleScheduler scheduler;

    /** When each reservation was made, oldest first. */
    private final SequencedMap<String, Double> leases = new LinkedHashMap<>();

    private final Map<String, Viewer> viewers = new HashMap<>();
    private final Map<Integer, Progress> running = new HashMap<>();

    enum Answer {
        ACCEPTED,
        FULL,
        CONFLICT
    }

    /** One stripe of a pass, for a worker to run. */
    record Task(PassWork work, int stripe) {}

    private static final class Progress {
        final PassWork work;
        int nextStripe;

        Progress(PassWork work) {
            this.work = work;
        }
    }

    Dispatcher(Timetable timetable, BitSet held, int stripes, DoubleSupplier clock) {
        this.timetable = timetable;
        this.held = held;
        this.stripes = stripes;
        this.clock = clock;
        admission = new Admission(timetable);
        scheduler = new CycleScheduler(timetable, held, log);
    }

    /** Holds a place for a viewer until the query comes or the lease runs out. Returns false if there is none. */
    synchronized boolean reserve(String fingerprint) {
        if (leases.containsKey(fingerprint) || viewers.containsKey(fingerprint)) {
            return true;
        }
        double now = clock.getAsDouble();
        if (!admission.admit(now)) {
            return false;
        }
        leases.put(fingerprint, now);
        return true;
    }

    synchronized double secondsUntilOpening() {
        return admission.nextOpening() - clock.getAsDouble();
    }

    /** Queues a query. The same one again changes nothing; one without a lease must find a free place. */
    synchronized Answer commit(String fingerprint, Query query) {
        if (!query.slices().stream().allMatch(held::get)) {
            throw new IllegalArgumentException("the query names a slice that this machine does not hold");
        }
        Viewer known = viewers.get(fingerprint);
        if (known != null) {
            return known.share.sameAs(query.share()) ? Answer.ACCEPTED : Answer.CONFLICT;
        }
        if (!reserve(fingerprint)) {
            return Answer.FULL;
        }
        leases.remove(fingerprint);
        double now = clock.getAsDouble();
        double position = Math.clamp(
                query.positionMillis() / 1000.0,
                -timetable.startupDelaySeconds(),
                timetable.playsAt(query.slices().nextSetBit(0)));
        var viewer = new Viewer(fingerprint, query, log.nextNumber(), now, now - position);
        viewers.put(fingerprint, viewer);
        log.add(viewer);
        scheduler.arrived(viewer.number);
        notifyAll();
        return Answer.ACCEPTED;
    }

    /** Tells {@code poll} exactly once, now or later and under the lock, what became of the reply. */
    synchronized void await(String fingerprint, int slice, Consumer<Outcome> poll) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer == null || !viewer.owed.get(slice)) {
            poll.accept(Outcome.Missing.UNKNOWN);
            return;
        }
        Viewer.Held ready = viewer.replies.get(slice);
        if (ready != null) {
            poll.accept(new Outcome.Ready(ready.reply().retain()));
        } else if (viewer.failed.get(slice)) {
            poll.accept(Outcome.Missing.FAILED);
        } else {
            viewer.tell(slice, Outcome.Missing.NOT_YET);
            viewer.polls.put(slice, poll);
        }
    }

    /** Ends a poll that is still waiting. */
    synchronized void stopWaiting(String fingerprint, int slice, Consumer<Outcome> poll) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer != null && viewer.polls.remove(slice, poll)) {
            poll.accept(Outcome.Missing.NOT_YET);
        }
    }

    synchronized void acknowledge(String fingerprint, int slice) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer != null) {
            forget(viewer, slice);
        }
    }

    synchronized void cancel(String fingerprint) {
        Double reservedAt = leases.remove(fingerprint);
        if (reservedAt != null) {
            admission.release(reservedAt);
        }
        Viewer viewer = viewers.get(fingerprint);
        if (viewer != null) {
            Arrays.stream(viewer.owed.stream().toArray()).forEach(slice -> forget(viewer, slice));
        }
    }

    private void forget(Viewer viewer, int slice) {
        viewer.forget(slice);
        log.removeIfServed(viewer);
        if (viewer.owed.isEmpty()) {
            viewers.remove(viewer.fingerprint);
        }
    }

    /** Drops leases that have run out, and viewers who have stopped collecting. Either may send its query again. */
    synchronized void expire() {
        double now = clock.getAsDouble();
        while (!leases.isEmpty() && leases.firstEntry().getValue() + Routes.LEASE.toSeconds() <= now) {
            cancel(leases.firstEntry().getKey());
        }
        viewers.values().stream()
                .filter(viewer -> overdue(viewer, now))
                .toList()
                .forEach(viewer -> cancel(viewer.fingerprint));
    }

    private boolean overdue(Viewer viewer, double now) {
        Map.Entry<Integer, Viewer.Held> first = viewer.replies.firstEntry();
        return (first != null && first.getValue().expiresAt() <= now)
                || (!viewer.failed.isEmpty() && expiry(viewer, viewer.failed.nextSetBit(0), viewer.arrivedAt) <= now);
    }

    private double expiry(Viewer viewer, int slice, double readyAt) {
        return Math.max(readyAt, viewer.playbackAt + timetable.playsAt(slice)) + GRACE_SECONDS;
    }

    /** Waits for the most urgent stripe. */
    synchronized Task take() throws InterruptedException {
        while (true) {
            Task task = poll();
            if (task != null) {
                return task;
            }
            // Infinity comes out as the longest wait there is.
            wait(Math.max(1, (long) Math.ceil(1000 * (scheduler.nextRelease() - clock.getAsDouble()))));
        }
    }

    /** The most urgent stripe, or null if none may run now. */
    synchronized @Nullable Task poll() {
        Pass pass = scheduler.next(clock.getAsDouble());
        if (pass == null) {
            return null;
        }
        Progress progress = running.computeIfAbsent(
                pass.slice(), slice -> new Progress(new PassWork(pass, log.take(pass), stripes)));
        var task = new Task(progress.work, progress.nextStripe++);
        if (progress.nextStripe == stripes) {
            running.remove(pass.slice());
            scheduler.finish(pass);
        }

        return task;
    }

    /** Takes over a finished reply; null says that the pass failed. */
    synchronized void deliver(Viewer viewer, int slice, @Nullable Reply reply) {
        if (!viewer.owed.get(slice)) {
            if (reply != null) {
                reply.release();
            }
        } else if (reply == null) {
            viewer.failed.set(slice);
            viewer.tell(slice, Outcome.Missing.FAILED);
        } else {
            viewer.replies.put(slice, new Viewer.Held(reply, expiry(viewer, slice, clock.getAsDouble())));
            if (viewer.polls.containsKey(slice)) {
                viewer.tell(slice, new Outcome.Ready(reply.retain()));
            }
        }
    }

    synchronized int viewerCount() {
        return viewers.size();
    }
}
