package popcorn.engine.session;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import popcorn.core.protocol.Timeouts;
import popcorn.core.schedule.Admission;
import popcorn.server.auth.Subscriber;
import popcorn.server.http.Refusal;

/** Who has a place on a machine: viewers, and leases that wait for their query. Guarded by the {@link Dispatcher}. */
final class ViewerLeases {
    private final Admission admission;

    /** Oldest first. */
    private final SequencedMap<String, Double> leasedAt = new LinkedHashMap<>();

    private final Map<String, Seat> seats = new HashMap<>();
    private final Room room;

    private record Seat(String subscriber, long queryBytes) {}

    ViewerLeases(Admission admission, Room room) {
        this.room = room;
        this.admission = admission;
    }

    boolean has(String fingerprint) {
        return seats.containsKey(fingerprint);
    }

    boolean isEmpty() {
        return seats.isEmpty();
    }

    /** Throws a {@link Refusal} if the machine, or the subscriber, has no room. */
    void lease(String fingerprint, Subscriber subscriber, long queryBytes, double now) {
        seat(fingerprint, subscriber, queryBytes);
        if (!admission.admit(now)) {
            release(fingerprint);
            throw Refusal.full(admission.nextOpening() - now);
        }
        leasedAt.put(fingerprint, now);
    }

    /** Gives a place past the limits on a batch, but not past the subscriber's or the machine's memory. */
    void seat(String fingerprint, Subscriber subscriber, long queryBytes) {
        room.streams().add(subscriber);
        try {
            room.queries().take(queryBytes);
        } catch (Refusal full) {
            room.streams().remove(subscriber.name());
            throw full;
        }
        seats.put(fingerprint, new Seat(subscriber.name(), queryBytes));
    }

    /** Makes a lease last. Returns false if there was none. */
    boolean confirm(String fingerprint) {
        return leasedAt.remove(fingerprint) != null;
    }

    void release(String fingerprint) {
        Double at = leasedAt.remove(fingerprint);
        if (at != null) {
            admission.release(at);
        }
        Seat seat = seats.remove(fingerprint);
        if (seat != null) {
            room.streams().remove(seat.subscriber());
            room.queries().giveBack(seat.queryBytes());
        }
    }

    void expire(double now) {
        while (!leasedAt.isEmpty() && leasedAt.firstEntry().getValue() + Timeouts.LEASE_TIME.toSeconds() <= now) {
            release(leasedAt.firstEntry().getKey());
        }
    }
}
