package popcorn.server.vertx;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.core.address.AddressScope;
import popcorn.core.protocol.ShareKey;
import popcorn.pir.seal.SealVersion;

/**
 * Where a server listens, and for whom.
 *
 * @param port 0 for any free one
 * @param adminPort for health and metrics; null for none
 * @param askForTokens whether to want tokens on loopback too; beyond it they are always wanted
 * @param endpoints its operator's endpoint file, from which it tells viewers of the other machines; null for none
 * @param pages what it has for viewers in a web page
 * @param allowOldSeal whether to face a network with a release of SEAL that lacks the fixes of 4.4
 */
public record ListenerConfig(
        String host,
        int port,
        @Nullable Tls tls,
        String adminHost,
        @Nullable Integer adminPort,
        boolean askForTokens,
        @Nullable Path endpoints,
        Pages pages,
        boolean allowOldSeal) {
    public static final ListenerConfig LOOPBACK = new ListenerConfig("127.0.0.1", 0, null, "127.0.0.1", null, false);

    public ListenerConfig(
            String host,
            int port,
            @Nullable Tls tls,
            String adminHost,
            @Nullable Integer adminPort,
            boolean askForTokens) {
        this(host, port, tls, adminHost, adminPort, askForTokens, null, Pages.NONE, false);
    }

    /**
     * What a server has for viewers in a web page.
     *
     * @param origins those whose pages may call it. With none, any may if it wants tokens, since those are all that admit anyone.
     * @param shareKey its domain's
     */
    public record Pages(List<String> origins, Optional<ShareKey> shareKey, Optional<WebPort> port) {
        public static final Pages NONE = new Pages(List.of(), Optional.empty(), Optional.empty());
    }

    /** A second port with the same routes, under a certificate that browsers accept. The program keeps to the first, and its pinned authority. */
    public record WebPort(int port, Tls tls) {}

    /** A certificate chain and its key, in PEM. */
    public record Tls(Path certificate, Path key) {}

    public ListenerConfig {
        if (tls == null && !AddressScope.isLoopback(host)) {
            throw new BadInputException(
                    "listening on %s would put shares on a network in the clear. Give --tls-cert and --tls-key."
                            .formatted(host));
        }
    }

    public boolean requiresTokens() {
        return askForTokens || !AddressScope.isLoopback(host);
    }

    /** Throws a {@link BadInputException} if strangers' queries would reach a release with known faults. */
    public void requireSafe(SealVersion seal) {
        if (!seal.hasSecurityFixes() && !allowOldSeal && !AddressScope.isLoopback(host)) {
            throw new BadInputException(
                    ("SEAL %s lacks the security fixes of 4.4.0, and this server would listen on %s. Put the source of 4.4 or later in"
                                    + " POPCORN_SEAL_SOURCE, or its library in POPCORN_SEAL_LIB (docs/reference/seal.md). --allow-old-seal takes the risk.")
                            .formatted(seal, host));
        }
    }
}
