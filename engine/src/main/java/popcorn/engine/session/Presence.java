package popcorn.engine.session;

import popcorn.core.protocol.Timeouts;

/** What can be told of when one viewer's stream will be free. Its {@link Dispatcher} writes, and any other may read. */
final class Presence {
    /** How long a viewer keeps its stream without a word: twice the longest time between heartbeats. */
    static final double SILENCE_SECONDS = 2.0 * Timeouts.HEARTBEAT.toSeconds();

    private double heardAt;
    private double expectedBy;
    private double endsAt;
    private boolean leased;

    /** Its place is held only until then, unless a query comes. */
    synchronized void heldUntil(double now, double end) {
        heard(now, end, end);
        leased = true;
    }

    /** The viewer has just made a request. It should make the next by one time, and its last by the other. */
    synchronized void heard(double now, double nextBy, double lastBy) {
        heardAt = now;
        expectedBy = nextBy;
        endsAt = lastBy;
        leased = false;
    }

    synchronized boolean silent(double now) {
        return now - heardAt >= SILENCE_SECONDS;
    }

    /** When the stream is free if the viewer has gone. */
    synchronized double freeIfAbandoned() {
        return leased ? endsAt : heardAt + SILENCE_SECONDS;
    }

    /** One who has let a request's time pass is taken to have gone. */
    synchronized double freeAt(double now) {
        return now > expectedBy ? freeIfAbandoned() : endsAt;
    }
}
