package popcorn.plan;

/**
 * One core's time for HTTP and TLS.
 *
 * @param viewerSeconds for a handshake, a lease and a query, with their tokens
 * @param connectionSeconds for each further connection, which a viewer opens to wait for several replies at once
 * @param replySeconds for a request for a reply, and its acknowledgement
 * @param throughputBps at which it encrypts and sends a reply's bytes
 */
public record ServingCost(double viewerSeconds, double connectionSeconds, double replySeconds, double throughputBps) {
    /** What a plan that states none was made with. */
    static final ServingCost UNSTATED = new ServingCost(0, 0, 200e-6, 8e9);

    public double secondsFor(double replies, double bytes) {
        return replies * replySeconds + 8 * bytes / throughputBps;
    }
}
