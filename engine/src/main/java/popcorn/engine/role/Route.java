package popcorn.engine.role;

import popcorn.core.protocol.Routes;

/** The requests that an object server takes under a generation; docs/reference/protocol.md describes each. */
public enum Route {
    RESERVE("PUT", Routes.LEASE),
    HEARTBEAT("POST", Routes.LEASE),
    CANCEL("DELETE", Routes.LEASE),
    COMMIT("PUT", Routes.QUERY),
    REPLY("POST", Routes.REPLY),
    MASKED_REPLY("GET", Routes.MASKED),
    BATCH("POST", Routes.BATCH);

    public final String method;
    public final String pattern;

    Route(String method, String leaf) {
        this.method = method;
        pattern = Routes.pattern(leaf);
    }
}
