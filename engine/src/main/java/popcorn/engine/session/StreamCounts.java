package popcorn.engine.session;

import java.util.HashMap;
import java.util.Map;
import popcorn.server.auth.Subscriber;
import popcorn.server.http.Refusal;

/** How many places each subscriber holds on a machine, over all its collections and generations. Safe for concurrent use. */
public final class StreamCounts {
    private final Map<String, Integer> streams = new HashMap<>();

    /** Throws a {@link Refusal} if the subscriber may have no more. */
    synchronized void add(Subscriber subscriber) {
        if (streams.getOrDefault(subscriber.name(), 0) >= subscriber.streams()) {
            throw Refusal.tooMany("streams", "this subscriber has as many streams as the token allows");
        }
        streams.merge(subscriber.name(), 1, Integer::sum);
    }

    synchronized void remove(String subscriber) {
        streams.computeIfPresent(subscriber, (name, count) -> count == 1 ? null : count - 1);
    }
}
