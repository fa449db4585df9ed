package popcorn.engine.session;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Durations;
import popcorn.core.layout.SliceShape;
import popcorn.core.protocol.MaskKey;
import popcorn.core.protocol.Query;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.Timeouts;
import popcorn.core.schedule.Admission;
import popcorn.core.schedule.Pass;
import popcorn.core.schedule.Timetable;
import popcorn.engine.storage.ReplyStore.Reply;
import popcorn.server.auth.Grant;
import popcorn.server.auth.WorkLimit;
import popcorn.server.http.Refusal;

/**
 * The viewers and the schedule of one collection of one generation, behind one lock. The event loop calls in with requests, and the workers for
 * stripes to run. No call computes or reads a slice.
 */
public final class Dispatcher {
    /** How long a viewer may leave a reply uncollected once it is both computed and due. */
    static final double GRACE_SECONDS = 60;

    /** How long its replies are then kept, while there is room. Without them it would wait out each slice's cycle again. */
    static final double KEEPING_SECONDS = 15 * 60;

    /** How late a request may be before its viewer is thought to have gone. */
    private static final double LATENESS_SECONDS = 1;

    /** How long after a start, or a failed pass, a viewer's word is taken that it is resuming. */
    static final double RECOVERY_SECONDS = 120;

    /** A holder may have a quarter of the blocks that wait, and one request of any size. */
    private static final int SHARES_OF_BLOCKS = 4;

    private final Timetable timetable;
    private BitSet held;
    private final BitSet standby;
    private final SliceShape shape;
    private final Room room;
    private final WorkLimit work;
    private final DoubleSupplier clock;
    private final ViewerLeases leases;
    private final PassQueue passes;
    private final Map<String, Viewer> viewers = new LinkedHashMap<>();

    /** The room that is taken for the replies that are owed. */
    private long promisedBytes;

    private Runnable onQuery = () -> {};
    private double troubleAt;
    private double occupiedAt;
    private boolean used;

    /** One stripe of a pass that answers these viewers. A slice's stripes are handed out in order. */
    public record Task(Pass pass, List<Viewer> viewers, int stripe) {}

    /** Of the slices that are held, {@code standby} are those served only when another machine is lost. */
    public Dispatcher(
            Timetable timetable,
            BitSet held,
            BitSet standby,
            SliceShape shape,
            Admission admission,
            Room room,
            DoubleSupplier clock) {
        this.timetable = timetable;
        this.held = held;
        this.standby = standby;
        this.shape = shape;
        this.room = room;
        this.clock = clock;
        troubleAt = clock.getAsDouble();
        occupiedAt = troubleAt;
        work = new WorkLimit(room.starts(), timetable.downloadSeconds(shape.layout()), 1);
        leases = new ViewerLeases(admission, room, work);
        passes = new PassQueue(timetable, held, shape);
    }

    /** Holds a place for a viewer until the query comes or the lease runs out, or throws a {@link Refusal}. */
    public synchronized void reserve(String fingerprint, Grant grant) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer != null) {
            // A lapsed one takes its stream back with its query.
            wake(viewer);
        } else if (!leases.has(fingerprint)) {
            leases.lease(fingerprint, grant, shape.layout().expandedQueryBytes(), clock.getAsDouble());
        }
    }

    /** It counts as a word from the viewer. */
    public synchronized boolean knows(String fingerprint) {
        Viewer viewer = viewers.get(fingerprint);
        return viewer == null ? leases.has(fingerprint) : hear(viewer);
    }

    /** The slices whose replies wait for a viewer, which it may collect in any order. */
    public synchronized BitSet ready(String fingerprint) {
        Viewer viewer = viewers.get(fingerprint);
        return viewer == null ? new BitSet() : viewer.owed.readySlices();
    }

    /** Gives a silent viewer its stream back, or throws a {@link Refusal}. */
    private void wake(Viewer viewer) {
        if (viewer.state instanceof ViewerState.Silent) {
            leases.unpark(viewer.fingerprint, clock.getAsDouble());
            viewer.state = new ViewerState.Collecting();
        }
    }

    /** Notes a request, and returns false if the viewer must send its query again. */
    private boolean hear(Viewer viewer) {
        try {
            wake(viewer);
        } catch (Refusal noStream) {
            return false;
        }
        expectNext(viewer);
        return !(viewer.state instanceof ViewerState.Lapsed);
    }

    /** Notes when a collector's next request and its last are due, from which its holder can be told when the stream will be free. */
    private void expectNext(Viewer viewer) {
        if (viewer.state instanceof ViewerState.Collecting) {
            double now = clock.getAsDouble();
            double start = viewer.claimedPlaybackAt - timetable.startupDelaySeconds();
            double next = viewer.polls.isEmpty()
                    ? Math.clamp(
                            start + timetable.requestedAt(viewer.owed.next()),
                            now,
                            now + Durations.seconds(Timeouts.heartbeat(timetable)))
                    : now + Timeouts.POLL.toSeconds();
            double last = Math.max(next, start + timetable.requestedAt(viewer.owed.last()));
            leases.presenceOf(viewer.fingerprint)
                    .ifPresent(presence -> presence.heard(now, next + LATENESS_SECONDS, last));
        }
    }

    /**
     * Queues a query; the same one again changes nothing. A viewer who resumes after a failure was admitted before it, and
     * keeps that place and its position. Anyone else counts as new, whatever the query claims.
     */
    public synchronized void commit(String fingerprint, Grant grant, Query query, @Nullable MaskKey mask) {
        if (!query.slices().stream().allMatch(held::get)) {
            throw new IllegalArgumentException("the query names a slice that this machine does not hold");
        }
        double now = clock.getAsDouble();
        double start = -timetable.startupDelaySeconds();
        double position = Math.clamp(
                query.positionMillis() / 1000.0,
                start,
                timetable.playsAt(query.slices().nextSetBit(0)));
        boolean leased = leases.confirm(fingerprint);
        boolean resumes = !leased
                && position > start
                && (now - troubleAt < RECOVERY_SECONDS || query.slices().intersects(standby));

        Viewer viewer = viewers.get(fingerprint);
        if (viewer == null) {
            if (!leased) {
                seat(fingerprint, grant, query.slices(), resumes);
            }
            double granted = resumes ? position : Math.min(position, start + Timeouts.LEASE_TIME.toSeconds());
            viewer = new Viewer(
                    fingerprint,
                    Selection.of(shape.layout(), query.share()),
                    mask,
                    now - granted,
                    new ViewerState.Collecting());
            viewer.claimedPlaybackAt = now - position;
        } else {
            takeBack(viewer, grant, query, now - position);
        }
        BitSet added = viewer.owed.lacking(query.slices());
        if (!added.isEmpty()) {
            promise(fingerprint, shape.replyBytes(added));
            queue(viewer, added, resumes);
        }
        // A viewer who was cut off may have replies that it never acknowledged.
        acknowledge(fingerprint, viewer.owed.sentBeyond(query.slices()));
        expectNext(viewer);
    }

    private double shareOf(BitSet slices) {
        return (double) slices.cardinality() / shape.layout().slices();
    }

    private void seat(String fingerprint, Grant grant, BitSet slices, boolean resumes) {
        long queryBytes = shape.layout().expandedQueryBytes();
        if (resumes) {
            leases.resume(fingerprint, grant, queryBytes, shareOf(slices), clock.getAsDouble());
        } else {
            leases.lease(fingerprint, grant, queryBytes, clock.getAsDouble());
            leases.confirm(fingerprint);
        }
    }

    /** A viewer who lapsed finds its replies again, and its timetable moves back by the time that it has lost. */
    private void takeBack(Viewer viewer, Grant grant, Query query, double playbackAt) {
        if (!viewer.selection.query().sameAs(query.share())) {
            throw new Refusal(409, "malformed", "this secret already has another share");
        }
        // Asking again for what has been sent is new work.
        BitSet added = viewer.owed.lacking(query.slices());
        if (viewer.owed.hasSentAny(added)) {
            work.take(grant, shareOf(added));
        }
        leases.unpark(viewer.fingerprint, clock.getAsDouble());
        if (viewer.state instanceof ViewerState.Lapsed) {
            viewer.returnedAt = clock.getAsDouble();
            viewer.claimedPlaybackAt = playbackAt;
            viewer.playbackAt = Math.max(viewer.playbackAt, playbackAt);
        }
        viewer.state = new ViewerState.Collecting();
    }

    /** Queues the replies of one request for blocks, all or none, and returns the name of each. The last has the request's seat. */
    public synchronized List<String> commitBatch(
            Grant grant, List<Selection> selections, long expandedBytes, int maxWaiting) {
        if (held.isEmpty()) {
            throw new IllegalArgumentException("this machine does not hold the blocks");
        }
        var state = new ViewerState.Connected(grant.holder());
        long own = grant.equals(Grant.ANYONE)
                ? 0
                : viewers.values().stream()
                        .filter(viewer -> viewer.state.equals(state))
                        .count();
        if (own > 0 && own + selections.size() > maxWaiting / SHARES_OF_BLOCKS) {
            throw Refusal.tooMany(Routes.WORK_REASON, "this subscriber has too many blocks under way", 1);
        }
        if (passes.waiting() + selections.size() > maxWaiting) {
            throw Refusal.full(timetable.startupDelaySeconds());
        }
        String batch = UUID.randomUUID() + "/";
        List<String> names =
                IntStream.range(0, selections.size()).mapToObj(i -> batch + i).toList();
        double now = clock.getAsDouble();
        double due = now + timetable.startupDelaySeconds();
        leases.connect(names.getLast(), grant, expandedBytes, now);
        leases.presenceOf(names.getLast()).ifPresent(presence -> presence.heldUntil(now, due));
        promise(names.getLast(), selections.size() * shape.replyBytes(held));
        for (int i = 0; i < selections.size(); i++) {
            queue(new Viewer(names.get(i), selections.get(i), null, due, state), held, false);
        }
        return names;
    }

    /** Makes room for replies. If there is none, a viewer who is owed nothing loses its place. */
    private void promise(String fingerprint, long bytes) {
        try {
            room.replies().take(bytes);
        } catch (Refusal full) {
            if (!viewers.containsKey(fingerprint)) {
                leases.release(fingerprint);
            }
            throw full;
        }
        promisedBytes += bytes;
    }

    /** From now on takes queries only for these of its slices. */
    public synchronized void hold(BitSet slices) {
        held = slices;
    }

    private void queue(Viewer viewer, BitSet slices, boolean atOnce) {
        used = true;
        occupiedAt = clock.getAsDouble();
        viewer.owed.add(slices, atOnce);
        viewers.put(viewer.fingerprint, viewer);
        passes.add(viewer, occupiedAt);
        onQuery.run();
    }

    /** Tells {@code poll} exactly once, now or later and under the lock, what became of the reply. */
    public synchronized void await(String fingerprint, int slice, Consumer<Outcome> poll) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer == null || !viewer.owed.has(slice) || !hear(viewer)) {
            poll.accept(Outcome.Missing.UNKNOWN);
            return;
        }
        viewer.tell(slice, Outcome.Missing.NOT_YET);
        viewer.polls.put(slice, poll);
        expectNext(viewer);
        answer(viewer, slice);
    }

    /** When a viewer asks for a slice if it keeps to the timetable, by its own word of where it stands. */
    public synchronized double askedAt(Viewer viewer, int slice) {
        return viewer.claimedPlaybackAt - timetable.startupDelaySeconds() + timetable.requestedAt(slice);
    }

    private void answer(Viewer viewer, int slice) {
        if (viewer.answer(slice, askedAt(viewer, slice))) {
            forget(viewer, slice);
        }
    }

    /** Takes back a reply that a poll was given, of which so many bytes were sent. */
    public synchronized void sent(String fingerprint, int slice, Reply reply, int bytes) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer != null && viewer.owed.settle(slice, reply, bytes)) {
            forget(viewer, slice);
        } else if (viewer != null) {
            expectNext(viewer);
        }
        reply.unpin();
        reply.release();
    }

    /** Ends a poll that is still waiting. */
    public synchronized void stopWaiting(String fingerprint, int slice, Consumer<Outcome> poll) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer != null && viewer.polls.remove(slice, poll)) {
            poll.accept(Outcome.Missing.NOT_YET);
        }
    }

    /** Frees the replies that a viewer has. */
    public synchronized void acknowledge(String fingerprint, int... slices) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer != null) {
            IntStream.of(slices).forEach(slice -> forget(viewer, slice));
        }
    }

    /** Frees the viewer's stream at once, and keeps its replies in case it comes back. */
    public synchronized void park(String fingerprint) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer == null) {
            leases.release(fingerprint);
        } else if (!(viewer.state instanceof ViewerState.Lapsed)) {
            park(viewer, new ViewerState.Lapsed(clock.getAsDouble()));
            List.copyOf(viewer.polls.keySet()).forEach(slice -> viewer.tell(slice, Outcome.Missing.UNKNOWN));
        }
    }

    private void park(Viewer viewer, ViewerState state) {
        viewer.state = state;
        viewer.owed.unpinCollected();
        leases.park(viewer.fingerprint).forEach(this::cancel);
    }

    public synchronized void cancel(String fingerprint) {
        Viewer viewer = viewers.get(fingerprint);
        if (viewer == null) {
            leases.release(fingerprint);
        } else {
            viewer.owed.slices().stream().forEach(slice -> forget(viewer, slice));
        }
    }

    /** Frees every reply, as when the generation is retired with viewers parked. */
    public synchronized void cancelAll() {
        List.copyOf(viewers.keySet()).forEach(this::cancel);
    }

    private void forget(Viewer viewer, int slice) {
        if (!viewer.owed.has(slice)) {
            return;
        }
        room.replies().giveBack(shape.replyBytes(slice));
        promisedBytes -= shape.replyBytes(slice);
        viewer.owed.forget(slice);
        viewer.tell(slice, Outcome.Missing.UNKNOWN);
        passes.removeIfServed(viewer);
        if (viewer.owed.isEmpty()) {
            viewers.remove(viewer.fingerprint);
            leases.release(viewer.fingerprint);
        }
    }

    /** Drops leases that have run out, parks viewers who are silent or have stopped collecting, and in time drops those too. */
    public synchronized void expire() {
        double now = clock.getAsDouble();
        leases.expire(now);
        if (occupied()) {
            occupiedAt = now;
        }
        for (Viewer viewer : List.copyOf(viewers.values())) {
            // Parking one viewer can drop another of the same holder.
            if (!viewer.owed.isEmpty()) {
                expire(viewer, now);
            }
        }
    }

    private void expire(Viewer viewer, double now) {
        switch (viewer.state) {
            case ViewerState.Connected connected -> {}
            case ViewerState.Lapsed lapsed -> {
                if (now >= lapsed.since() + KEEPING_SECONDS || room.scarce()) {
                    cancel(viewer.fingerprint);
                }
            }
            case ViewerState.Silent silent -> expireReplies(viewer, now);
            case ViewerState.Collecting collecting -> {
                if (leases.presenceOf(viewer.fingerprint).orElseThrow().silent(now)) {
                    park(viewer, new ViewerState.Silent());
                }
                expireReplies(viewer, now);
            }
        }
    }

    private void expireReplies(Viewer viewer, double now) {
        Optional<Map.Entry<Integer, OwedReplies.Held>> overdue = viewer.owed
                .firstHeld()
                .filter(first -> expiry(viewer, first.getKey(), first.getValue().readyAt) <= now);
        if (overdue.isEmpty()) {
            if (viewer.owed.firstFailed().stream().anyMatch(slice -> expiry(viewer, slice, viewer.arrivedAt) <= now)) {
                cancel(viewer.fingerprint);
            }
        } else if (overdue.get().getValue().sentWhole() && viewer.state instanceof ViewerState.Collecting) {
            // Only the acknowledgement is missing.
            forget(viewer, overdue.get().getKey());
        } else {
            park(viewer.fingerprint);
        }
    }

    private double expiry(Viewer viewer, int slice, double readyAt) {
        return Math.max(Math.max(readyAt, viewer.returnedAt), viewer.playbackAt + timetable.playsAt(slice))
                + GRACE_SECONDS;
    }

    /** Has the action run, under the lock, whenever a query is queued. */
    public synchronized void onQuery(Runnable action) {
        onQuery = action;
    }

    /** When the stripe that {@link #poll} would give is due; nothing if none may run now. */
    public synchronized OptionalDouble nextDeadline() {
        return passes.nextDeadline(clock.getAsDouble());
    }

    /** Says that the whole machine has nothing to run, which may let a slice start early. Returns how long to wait before looking again. */
    public synchronized double idle() {
        double now = clock.getAsDouble();
        return passes.spread(now) - now;
    }

    /** The most urgent stripe, or null if none may run now. */
    public synchronized @Nullable Task poll() {
        return passes.poll(clock.getAsDouble());
    }

    /** Takes over a finished reply; null says that the pass failed. */
    public synchronized void deliver(Viewer viewer, int slice, @Nullable Reply reply) {
        if (!viewer.owed.expects(slice)) {
            if (reply != null) {
                reply.release();
            }
            return;
        }
        if (reply == null) {
            troubleAt = clock.getAsDouble();
            viewer.owed.fail(slice);
        } else {
            viewer.owed.computed(slice, reply, clock.getAsDouble());
        }
        answer(viewer, slice);
    }

    public synchronized boolean occupied() {
        return !leases.isEmpty();
    }

    public synchronized boolean used() {
        return used;
    }

    public synchronized double idleSeconds() {
        return occupied() ? 0 : clock.getAsDouble() - occupiedAt;
    }

    /** Those who are parked are left out. */
    public synchronized int viewerCount() {
        return viewers.size() - leases.parkedCount();
    }

    /** Throws {@link IllegalStateException} if its parts disagree. It looks at every viewer, so it is for tests and simulations. */
    public synchronized void checkInvariants() {
        for (Viewer viewer : viewers.values()) {
            String name = viewer.fingerprint;
            require(
                    !viewer.owed.isEmpty() && viewer.owed.consistent(),
                    "a viewer is owed something, and each slice in one state");
            require(
                    passes.has(viewer) == viewer.owed.waits(),
                    "a viewer is queued exactly while a slice waits for a pass");
            require(viewer.polls.keySet().stream().allMatch(viewer.owed::has), "a request waits only for what is owed");
            require(
                    switch (viewer.state) {
                        case ViewerState.Collecting collecting -> leases.has(name);
                        case ViewerState.Silent silent -> leases.isParked(name);
                        case ViewerState.Lapsed lapsed -> leases.isParked(name) && viewer.polls.isEmpty();
                        case ViewerState.Connected connected -> !leases.isParked(name);
                    },
                    "a viewer has a stream exactly while it collects");
        }
        require(
                passes.waiting()
                        == viewers.values().stream().filter(passes::has).count(),
                "only viewers are queued");
        require(leases.consistentWith(viewers.keySet()), "every place is a lease's or a viewer's");
        require(
                promisedBytes
                        == viewers.values().stream()
                                .mapToLong(viewer -> shape.replyBytes(viewer.owed.slices()))
                                .sum(),
                "room is taken for exactly the replies that are owed");
    }

    private static void require(boolean holds, String invariant) {
        if (!holds) {
            throw new IllegalStateException("it does not hold that " + invariant);
        }
    }
}
