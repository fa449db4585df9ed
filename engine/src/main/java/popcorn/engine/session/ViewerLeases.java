package popcorn.engine.session;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import popcorn.core.protocol.Timeouts;
import popcorn.core.schedule.Admission;
import popcorn.server.auth.Subscriber;
import popcorn.server.http.Refusal;

/**
 * Who has a place on a machine: viewers, and leases that wait for their query. A parked viewer has given up its
 * subscriber's stream, and keeps the memory of its query. Guarded by the {@link Dispatcher}.
 */
final class ViewerLeases {
    private final Admission admission;

    /** Oldest first. */
    private final SequencedMap<String, Double> leasedAt = new LinkedHashMap<>();

    private final Map<String, Seat> seats = new HashMap<>();

    /** Oldest first. */
    private final SequencedMap<String, Seat> parked = new LinkedHashMap<>();

    private final Room room;

    private record Seat(Subscriber subscriber, long queryBytes, Presence presence) {}

    ViewerLeases(Admission admission, Room room) {
        this.room = room;
        this.admission = admission;
    }

    boolean has(String fingerprint) {
        return seats.containsKey(fingerprint);
    }

    boolean isParked(String fingerprint) {
        return parked.containsKey(fingerprint);
    }

    int parkedCount() {
        return parked.size();
    }

    boolean isEmpty() {
        return seats.isEmpty();
    }

    Optional<Presence> presenceOf(String fingerprint) {
        return Optional.ofNullable(seats.get(fingerprint)).map(Seat::presence);
    }

    /** Throws a {@link Refusal} if the machine, or the subscriber, has no room. */
    void lease(String fingerprint, Subscriber subscriber, long queryBytes, double now) {
        seat(fingerprint, subscriber, queryBytes, now);
        if (!admission.admit(now)) {
            release(fingerprint);
            throw Refusal.full(admission.nextOpening() - now);
        }
        leasedAt.put(fingerprint, now);
    }

    /** Gives a place past the limits on a batch, but not past the subscriber's or the machine's memory. */
    void seat(String fingerprint, Subscriber subscriber, long queryBytes, double now) {
        var seat = new Seat(subscriber, queryBytes, new Presence());
        takeStream(seat, now);
        try {
            room.queries().take(queryBytes);
        } catch (Refusal full) {
            room.streams().remove(subscriber, seat.presence());
            throw full;
        }
        seats.put(fingerprint, seat);
    }

    private void takeStream(Seat seat, double now) {
        seat.presence().heldUntil(now, now + Timeouts.LEASE_TIME.toSeconds());
        room.streams().add(seat.subscriber(), seat.presence(), now);
    }

    /** Makes a lease last. Returns false if there was none. */
    boolean confirm(String fingerprint) {
        return leasedAt.remove(fingerprint) != null;
    }

    /** Frees the viewer's stream. A subscriber may park as many as it may stream, so this returns the oldest beyond that. */
    List<String> park(String fingerprint) {
        Seat seat = seats.remove(fingerprint);
        if (seat == null) {
            return List.of();
        }
        room.streams().remove(seat.subscriber(), seat.presence());
        parked.put(fingerprint, seat);
        return parked.size() <= seat.subscriber().streams()
                ? List.of()
                : parked.reversed().entrySet().stream()
                        .filter(other -> other.getValue()
                                .subscriber()
                                .name()
                                .equals(seat.subscriber().name()))
                        .skip(seat.subscriber().streams())
                        .map(Map.Entry::getKey)
                        .toList();
    }

    /** Gives a parked viewer its stream back, or throws a {@link Refusal} if the subscriber has none free. */
    void unpark(String fingerprint, double now) {
        Seat seat = parked.get(fingerprint);
        if (seat != null) {
            takeStream(seat, now);
            parked.remove(fingerprint);
            seats.put(fingerprint, seat);
        }
    }

    void release(String fingerprint) {
        Double at = leasedAt.remove(fingerprint);
        if (at != null) {
            admission.release(at);
        }
        Seat seat = isParked(fingerprint) ? parked.remove(fingerprint) : seats.remove(fingerprint);
        if (seat != null) {
            room.streams().remove(seat.subscriber(), seat.presence());
            room.queries().giveBack(seat.queryBytes());
        }
    }

    void expire(double now) {
        while (!leasedAt.isEmpty() && leasedAt.firstEntry().getValue() + Timeouts.LEASE_TIME.toSeconds() <= now) {
            release(leasedAt.firstEntry().getKey());
        }
    }
}
