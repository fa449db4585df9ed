package popcorn.engine.session;

import popcorn.server.http.Refusal;

/** Bytes that a machine promises to viewers, up to a limit. Safe for concurrent use. */
public final class PromisedBytes {
    /** When a viewer who is refused should try again; nothing says when another will finish. */
    private static final int RETRY_SECONDS = 30;

    private final long limit;
    private long taken;

    public PromisedBytes(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    /** Throws a {@link Refusal} if there are not so many left. */
    synchronized void take(long bytes) {
        if (bytes > limit) {
            throw new Refusal(413, "capacity", "the request is too large for this machine");
        }
        if (bytes > limit - taken) {
            throw Refusal.full(RETRY_SECONDS);
        }
        taken += bytes;
    }

    /** Whether under a quarter is left. */
    synchronized boolean scarce() {
        return limit - taken < limit / 4;
    }

    synchronized void giveBack(long bytes) {
        taken -= bytes;
    }
}
