package popcorn.core.wire;

import java.time.Duration;
import popcorn.core.library.Generation;

/** The paths, headers and time limits of protocol version 1. */
public final class Routes {
    public static final String MANIFEST = "/v1/manifest";
    public static final String MANIFEST_DIGEST = "/v1/manifest/digest";
    public static final String SECRET_HEADER = "Popcorn-Secret";

    /** How long a reservation lasts without a query. */
    public static final Duration LEASE = Duration.ofSeconds(10);

    /** How long a server holds a request for a reply before it says to ask again. */
    public static final Duration POLL = Duration.ofSeconds(20);

    private Routes() {}

    public static String lease(Generation generation) {
        return under(generation, "lease");
    }

    public static String query(Generation generation) {
        return under(generation, "query");
    }

    /** To be followed by the number of the slice. */
    public static String replies(Generation generation) {
        return under(generation, "replies/");
    }

    public static String key(Generation generation) {
        return under(generation, "key");
    }

    private static String under(Generation generation, String leaf) {
        return "/v1/generations/" + generation.id() + "/" + leaf;
    }
}
