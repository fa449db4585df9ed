package popcorn.engine.session;

/**
 * What the viewers of all a machine's collections and generations share.
 *
 * @param queries memory for expanded queries
 * @param replies room for every reply that is owed
 */
public record Room(StreamCounts streams, Budget queries, Budget replies) {
    public Room(long queryBytes, long replyBytes) {
        this(new StreamCounts(), new Budget(queryBytes), new Budget(replyBytes));
    }

    public static Room unlimited() {
        return new Room(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    boolean scarce() {
        return queries.scarce() || replies.scarce();
    }
}
