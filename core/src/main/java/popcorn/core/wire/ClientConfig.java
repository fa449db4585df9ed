package popcorn.core.wire;

import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import popcorn.core.BadInputException;
import popcorn.core.io.Json;
import popcorn.core.library.ManifestKey;

/**
 * The content of client.json: the key to trust, and where each machine of the manifest listens.
 *
 * @param keyservers addresses by machine id
 */
public record ClientConfig(
        int formatVersion, String manifestKey, Map<String, URI> keyservers, List<Endpoints> domains) {
    public static final int FORMAT_VERSION = 1;

    /** One domain's addresses, by machine id. */
    public record Endpoints(String name, Map<String, URI> machines) {}

    public static ClientConfig read(Path file) {
        ClientConfig config = Json.read(file, ClientConfig.class, "client configuration", FORMAT_VERSION);
        try {
            config.check();
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "%s: %s. Get the file again from whoever runs the service.".formatted(file, e.getMessage()), e);
        }
        return config;
    }

    public ManifestKey trustedKey() {
        return new ManifestKey(manifestKey);
    }

    private void check() {
        ManifestKey unused = trustedKey();
        if (keyservers.isEmpty()) {
            throw new IllegalArgumentException("it names no key server");
        }
        keyservers.values().forEach(ClientConfig::listener);
        var owners = new HashMap<String, String>();
        var names = new HashSet<String>();
        for (Endpoints domain : domains) {
            if (!names.add(domain.name())) {
                throw new IllegalArgumentException("domain %s is listed twice".formatted(domain.name()));
            }
            for (URI address : domain.machines().values()) {
                String owner = owners.putIfAbsent(listener(address), domain.name());
                if (owner != null && !owner.equals(domain.name())) {
                    throw new IllegalArgumentException(
                            "%s is in both domain %s and domain %s, and would learn what you watch"
                                    .formatted(address, owner, domain.name()));
                }
            }
        }
    }

    private static String listener(URI address) {
        boolean tls = "https".equals(address.getScheme());
        if (address.getHost() == null || !(tls || "http".equals(address.getScheme()))) {
            throw new IllegalArgumentException("'%s' is not an http or https address".formatted(address));
        }
        return address.getHost().toLowerCase(Locale.ROOT) + ":"
                + (address.getPort() >= 0 ? address.getPort() : tls ? 443 : 80);
    }
}
