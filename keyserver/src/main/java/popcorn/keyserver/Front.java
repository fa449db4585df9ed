package popcorn.keyserver;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import popcorn.core.crypto.TokenKeys;
import popcorn.keyserver.signin.ProviderSettings;
import popcorn.server.http.RouteTable;

/**
 * What a key server offers beside keys.
 *
 * @param page mounts the web page, if it is served from here
 */
public record Front(Optional<Issuing> issuing, Consumer<RouteTable> page) {
    public static final Front NONE = new Front(Optional.empty(), routes -> {});

    /** With the token keys it takes invitations, and with a provider it signs people in too. */
    public record Issuing(Supplier<TokenKeys> keys, Duration tokenLife, Optional<ProviderSettings> provider) {}
}
