package popcorn.keyserver.signin;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import popcorn.base.concurrent.Clock;
import popcorn.core.config.RevocationList;
import popcorn.core.config.Session;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.TokenKeys;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.TokenFault;
import popcorn.server.auth.Envelopes;
import popcorn.server.auth.Grant;
import popcorn.server.auth.Revocations;
import popcorn.server.http.Refusal;

/** Issues short-lived tokens, under the token key of the generation that is in service. */
public record TokenIssuer(
        Supplier<TokenKeys> keys, Duration life, Supplier<Manifest> newest, Revocations revocations, Clock clock) {
    /** So that a renewal or two can fail unnoticed. */
    private static final int RENEWALS_PER_LIFE = 3;

    Envelopes envelopes() {
        Manifest manifest = newest.get();
        TokenKeys held = keys.get();
        SigningKey current = held.among(List.of(manifest.tokenKey())).stream()
                .findFirst()
                .orElseThrow(
                        () -> new Refusal(503, Routes.SIGN_IN_REASON, "this server lacks the library's token key"));
        return new Envelopes(current, held.among(manifest.tokenKeysAt(clock.instant())));
    }

    RevocationList revoked() {
        return revocations.inForce().orElseThrow(Refusal::outOfService);
    }

    long now() {
        return clock.instant().getEpochSecond();
    }

    /** Throws a {@link Refusal} if the subscriber has been revoked since that second. No token outlasts {@code until}. */
    Session issue(Grant grant, Credential credential, long since, long until) {
        if (revoked().ends(grant.holder(), Instant.ofEpochSecond(since))) {
            throw Refusal.of(TokenFault.REVOKED);
        }
        long now = now();
        long seconds = Math.min(life.toSeconds(), until - now);
        if (seconds <= 0) {
            throw Refusal.of(TokenFault.ENDED);
        }
        Envelopes envelopes = envelopes();
        Tokens tokens = grant.tokens(
                envelopes.current(),
                newest.get().domains().stream().map(Manifest.Domain::name).toList(),
                Instant.ofEpochSecond(now),
                Instant.ofEpochSecond(now + seconds));
        return new Session(
                Session.FORMAT_VERSION,
                credential.sealedIn(envelopes),
                tokens,
                Math.max(1, life.toSeconds() / RENEWALS_PER_LIFE),
                seconds);
    }
}
