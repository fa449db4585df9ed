package popcorn.engine.session;

import java.util.function.LongSupplier;
import popcorn.server.auth.Allowances;

/**
 * What the viewers of all a machine's collections and generations share.
 *
 * @param queries memory for expanded queries
 * @param replies room for every reply that is owed
 * @param starts what each grant may still begin
 */
public record Room(StreamCounts streams, PromisedBytes queries, PromisedBytes replies, Allowances starts) {
    public Room(long queryBytes, long replyBytes, LongSupplier nanoTime) {
        this(
                new StreamCounts(),
                new PromisedBytes(queryBytes),
                new PromisedBytes(replyBytes),
                new Allowances(nanoTime));
    }

    public static Room unlimited(LongSupplier nanoTime) {
        return new Room(Long.MAX_VALUE, Long.MAX_VALUE, nanoTime);
    }

    boolean scarce() {
        return queries.scarce() || replies.scarce();
    }
}
