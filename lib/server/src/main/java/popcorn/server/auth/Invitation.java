package popcorn.server.auth;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber's link holds, in an {@linkplain Envelopes envelope}. Times are in seconds since the epoch.
 *
 * @param issued a revocation from then on ends it, and every device that it has let in
 * @param acceptBy how long devices can be let in
 * @param until when the subscription ends; null for never
 */
public record Invitation(
        int formatVersion,
        String subscriber,
        int streams,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long quota,
        long issued,
        long acceptBy,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long until) {
    public static final Envelopes.Kind<Invitation> KIND = new Envelopes.Kind<>("invitation", Invitation.class);

    public static Invitation of(Grant grant, Instant now, Duration toAccept, Optional<Duration> lasting) {
        return new Invitation(
                Envelopes.FORMAT_VERSION,
                grant.holder(),
                grant.streams(),
                grant.hasQuota() ? grant.quota() : null,
                now.getEpochSecond(),
                now.plus(toAccept).getEpochSecond(),
                lasting.map(time -> now.plus(time).getEpochSecond()).orElse(null));
    }

    public Grant grant() {
        return new Grant(subscriber, streams, Objects.requireNonNullElse(quota, Long.MAX_VALUE));
    }
}
