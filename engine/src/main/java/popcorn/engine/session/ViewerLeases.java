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

    private final Map<String, String> subscriberOf = new HashMap<>();
    private final StreamCounts streams;

    ViewerLeases(Admission admission, StreamCounts streams) {
        this.streams = streams;
        this.admission = admission;
    }

    boolean has(String fingerprint) {
        return subscriberOf.containsKey(fingerprint);
    }

    boolean isEmpty() {
        return subscriberOf.isEmpty();
    }

    /** Throws a {@link Refusal} if the machine, or the subscriber, has no room. */
    void lease(String fingerprint, Subscriber subscriber, double now) {
        seat(fingerprint, subscriber);
        if (!admission.admit(now)) {
            release(fingerprint);
            throw Refusal.full(admission.nextOpening() - now);
        }
        leasedAt.put(fingerprint, now);
    }

    /** Gives a place past the machine's limits, but not past the subscriber's. */
    void seat(String fingerprint, Subscriber subscriber) {
        streams.add(subscriber);
        subscriberOf.put(fingerprint, subscriber.name());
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
        String subscriber = subscriberOf.remove(fingerprint);
        if (subscriber != null) {
            streams.remove(subscriber);
        }
    }

    void expire(double now) {
        while (!leasedAt.isEmpty() && leasedAt.firstEntry().getValue() + Timeouts.LEASE_TIME.toSeconds() <= now) {
            release(leasedAt.firstEntry().getKey());
        }
    }
}
