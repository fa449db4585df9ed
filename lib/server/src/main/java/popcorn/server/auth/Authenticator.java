package popcorn.server.auth;

import java.time.Duration;
import popcorn.base.concurrent.Clock;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.TokenFault;
import popcorn.core.scheme.Access;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;

/** Checks a request's token and its holder's rate, before its body is read or any work is done. */
public final class Authenticator {
    /** Five a second, after a burst. */
    private static final Allowances.Rate REQUESTS = new Allowances.Rate(60, Duration.ofSeconds(12));

    /** A public library has no subscribers, so an address stands for one. Many people may share it. */
    private static final int STREAMS_PER_ADDRESS = 32;

    private final boolean requiresTokens;
    private final Revocations revocations;
    private final Clock clock;
    private final Allowances requests;

    public Authenticator(boolean requiresTokens, Revocations revocations, Clock clock) {
        this.revocations = revocations;
        this.requiresTokens = requiresTokens;
        this.clock = clock;
        requests = new Allowances(clock::nanoTime);
    }

    /** Throws a {@link Refusal} unless the request may go on. */
    public Grant admit(Exchange exchange, Manifest manifest, String operator) {
        return admit(exchange, manifest, operator, Duration.ZERO);
    }

    /** The same, but a token is taken for so long after it has expired, unless it is revoked. */
    public Grant admit(Exchange exchange, Manifest manifest, String operator, Duration grace) {
        if (!requiresTokens) {
            return Grant.ANYONE;
        }
        Grant grant = switch (manifest.access()) {
            case Access.Public open -> new Grant(exchange.remoteAddress(), STREAMS_PER_ADDRESS, Long.MAX_VALUE);
            case Access.Keyed keyed ->
                Grant.of(
                        bearer(exchange),
                        manifest.tokenKeysAt(clock.instant().minus(grace)),
                        operator,
                        clock.instant().minus(grace),
                        revocations.inForce().orElseThrow(Refusal::outOfService));
        };
        requests.take(grant.holder(), REQUESTS, 1, "rate", "too many requests from this subscriber");
        return grant;
    }

    /** Whether this library's viewers come with tokens, any of which may have been revoked. */
    public boolean takesTokens(Manifest manifest) {
        return requiresTokens && manifest.evaluationKey().isPresent();
    }

    public Revocations revocations() {
        return revocations;
    }

    private static String bearer(Exchange exchange) {
        String header = exchange.header("Authorization");
        if (header == null || !header.regionMatches(true, 0, "Bearer ", 0, 7)) {
            throw Refusal.of(TokenFault.MISSING);
        }
        return header.substring(7);
    }
}
