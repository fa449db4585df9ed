package popcorn.server.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;
import popcorn.core.config.RevocationList;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Routes;
import popcorn.core.scheme.Access;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;

/** Checks a request's token and its subscriber's rate, before its body is read or any work is done. */
public final class Authenticator {
    private static final int BURST = 60;
    private static final int REQUESTS_PER_SECOND = 5;
    private static final int MAX_REMEMBERED = 200_000;

    /** A public library has no subscribers, so an address stands for one. Many people may share it. */
    private static final int STREAMS_PER_ADDRESS = 32;

    private final boolean requiresTokens;
    private final Revocations revocations;
    private final InstantSource clock;
    private final Cache<String, Bucket> rates = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterAccess(Duration.ofSeconds(BURST / REQUESTS_PER_SECOND))
            .build();

    public Authenticator(boolean requiresTokens, Revocations revocations, InstantSource clock) {
        this.revocations = revocations;
        this.requiresTokens = requiresTokens;
        this.clock = clock;
    }

    /** Throws a {@link Refusal} unless the request may go on. */
    public Subscriber admit(Exchange exchange, Manifest manifest, String audience) {
        return admit(exchange, manifest, audience, Duration.ZERO);
    }

    /** The same, but a token is taken for so long after it has expired, unless it is revoked. */
    public Subscriber admit(Exchange exchange, Manifest manifest, String audience, Duration grace) {
        if (!requiresTokens) {
            return Subscriber.ANYONE;
        }
        Subscriber subscriber = switch (manifest.access()) {
            case Access.Public open -> new Subscriber(exchange.remoteAddress(), STREAMS_PER_ADDRESS, Long.MAX_VALUE);
            case Access.Keyed keyed ->
                Subscriber.of(
                        bearer(exchange),
                        new VerifyingKey(manifest.tokenKey()),
                        audience,
                        clock.instant().minus(grace),
                        revocations.list());
        };
        Bucket rate = rates.get(
                subscriber.name(),
                name -> Bucket.builder()
                        .addLimit(
                                limit -> limit.capacity(BURST).refillGreedy(REQUESTS_PER_SECOND, Duration.ofSeconds(1)))
                        .build());
        if (!rate.tryConsume(1)) {
            throw Refusal.tooMany("rate", "too many requests from this subscriber");
        }
        return subscriber;
    }

    /** Takes lists of revocations from anyone, since only the distributor can sign one. */
    public void mount(RouteTable routes, Supplier<Manifest> newest) {
        routes.add("PUT", Routes.REVOCATIONS, exchange -> {
            String digest = RevocationList.vouchedFor(
                            exchange.header(Routes.SIGNATURE_HEADER),
                            new VerifyingKey(newest.get().tokenKey()))
                    .orElseThrow(() -> Subscriber.refused("the list is not signed by this library's distributor"));
            exchange.readBody(RevocationList.MAX_BYTES, json -> {
                if (!Sha256.hex(json).equals(digest)) {
                    throw new IllegalArgumentException("the list is not the one that was signed");
                }
                exchange.loop()
                        .blocking(() -> revocations.add(RevocationList.parse(json, "the request")))
                        .onSuccess(all -> exchange.answer(204, ""))
                        .onFailure(exchange::fail);
            });
        });
    }

    private static String bearer(Exchange exchange) {
        String header = exchange.header("Authorization");
        if (header == null || !header.regionMatches(true, 0, "Bearer ", 0, 7)) {
            throw Subscriber.refused("a token is needed");
        }
        return header.substring(7);
    }
}
