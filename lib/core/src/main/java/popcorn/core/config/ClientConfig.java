package popcorn.core.config;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.io.Json;
import popcorn.base.io.WatchedFile;
import popcorn.core.address.AddressScope;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.layout.PirKind;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.ShareKey;
import popcorn.core.scheme.Guarantee;

/**
 * The content of client.json: the key to trust, and where each machine of the manifest listens.
 *
 * @param keyservers addresses by machine id
 * @param keyserverCa the one authority to trust for them, in PEM
 * @param domains a manifest must use them all
 * @param pir the kind of PIR that a manifest must have; if null, that of the first one seen
 * @param collusionTolerance the least that a manifest may have; if null, the highest seen
 * @param minAnonymity the fewest titles that a title must hide among to be fetched
 * @param peers whether a viewer may show its address to the peers that a manifest has
 * @param keyserversWeb as {@link Endpoints#web}
 * @param page where the web page is hosted
 */
public record ClientConfig(
        int formatVersion,
        String manifestKey,
        Map<String, URI> keyservers,
        @Nullable String keyserverCa,
        List<Endpoints> domains,
        @Nullable String pir,
        @Nullable Integer collusionTolerance,
        @Nullable Integer minAnonymity,
        @JsonSetter(nulls = Nulls.AS_EMPTY) Boolean peers,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, URI> keyserversWeb,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable URI page) {
    public static final int FORMAT_VERSION = 1;

    /** A configuration that pins nothing but the key and the domains. */
    public ClientConfig(
            int formatVersion,
            String manifestKey,
            Map<String, URI> keyservers,
            @Nullable String keyserverCa,
            List<Endpoints> domains) {
        this(formatVersion, manifestKey, keyservers, keyserverCa, domains, null, null, null, false, null, null);
    }

    /**
     * One operator's addresses, by machine id.
     *
     * @param ca the one authority to trust for them, in PEM
     * @param receiptKey what a mirror signs its replies with
     * @param shareKey the public half of a domain's {@link ShareKey}
     * @param web where the machines have a certificate that browsers accept, if that is elsewhere
     */
    public record Endpoints(
            String name,
            Map<String, URI> machines,
            @Nullable String ca,
            @Nullable String receiptKey,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String shareKey,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Map<String, URI> web) {

        public Endpoints(String name, Map<String, URI> machines, @Nullable String ca, @Nullable String receiptKey) {
            this(name, machines, ca, receiptKey, null, null);
        }

        /** The same operator, at other addresses. */
        public Endpoints at(Map<String, URI> others) {
            return new Endpoints(name, others, ca, receiptKey, shareKey, web);
        }

        public Endpoints under(String authority) {
            return new Endpoints(name, machines, authority, receiptKey, shareKey, web);
        }

        public Map<String, URI> forBrowsers() {
            return Objects.requireNonNullElse(web, machines);
        }

        /** Throws {@link IllegalArgumentException} unless every link is on loopback or under the pinned authority. */
        public void check() {
            if (ca != null) {
                SSLContext unused = PinnedCa.context(ca);
            }
            if (receiptKey != null) {
                VerifyingKey unused = new VerifyingKey(receiptKey);
            }
            if (shareKey != null) {
                ShareKey.checkPublicKey(shareKey);
            }
            if (web != null && !web.values().stream().allMatch(AddressScope::isSecure)) {
                throw new IllegalArgumentException("an address under %s's 'web' needs https".formatted(name));
            }
            for (URI address : machines.values()) {
                boolean tls = "https".equals(address.getScheme());
                if (address.getHost() == null
                        || address.getPort() > 65_535
                        || !(tls || "http".equals(address.getScheme()))) {
                    throw new IllegalArgumentException("'%s' is not an http or https address".formatted(address));
                }
                if (tls ? ca == null : !AddressScope.isLoopback(address.getHost())) {
                    throw new IllegalArgumentException(
                            "%s needs https, and the certificate of %s's authority".formatted(address, name));
                }
            }
        }
    }

    /** What an operator publishes, for {@code popcorn join}. The key servers' has the name {@link Routes#KEY_OPERATOR}. */
    public record EndpointFile(
            int formatVersion,
            String manifestKey,
            Endpoints endpoints,
            @Nullable Integer collusionTolerance,
            @Nullable Integer minAnonymity,
            @JsonSetter(nulls = Nulls.AS_EMPTY) Boolean peers,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            URI page) {
        public EndpointFile(int formatVersion, String manifestKey, Endpoints endpoints) {
            this(formatVersion, manifestKey, endpoints, null, null, false, null);
        }

        /** One that its operator may replace while a server runs. */
        public static Supplier<EndpointFile> watch(Path file) {
            return new WatchedFile<>(file, EndpointFile::read);
        }

        public static Supplier<Endpoints> watchAddresses(Path file) {
            Supplier<EndpointFile> watched = watch(file);
            return () -> watched.get().endpoints();
        }

        public static EndpointFile read(Path file) {
            EndpointFile read = Json.read(file, EndpointFile.class, "endpoint file", FORMAT_VERSION);
            try {
                read.endpoints.check();
            } catch (IllegalArgumentException e) {
                throw new BadInputException(
                        "%s: %s. Get the file again from its operator.".formatted(file, e.getMessage()), e);
            }
            return read;
        }
    }

    public static ClientConfig read(Path file) {
        if (Files.notExists(file)) {
            throw new BadInputException(
                    "there is no %s. 'popcorn login' writes it for a viewer, and 'popcorn up' or a deploy once the servers are ready. Check the path, or wait for that."
                            .formatted(file));
        }
        return parse(InputFiles.read(file, Json.MAX_BYTES), file.toString());
    }

    public static ClientConfig parse(byte[] json, String source) {
        ClientConfig config = Json.read(json, source, ClientConfig.class, "client configuration", FORMAT_VERSION);
        try {
            config.check();
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "%s: %s. Get the file again from whoever runs the service.".formatted(source, e.getMessage()), e);
        }
        return config;
    }

    /**
     * Merges the operators' files, which must all trust one distributor. It pins the highest collusion tolerance and least anonymity
     * that any of them states, so that no one operator can lower either, and allows peers only if all do.
     */
    public static ClientConfig join(
            List<EndpointFile> files, @Nullable Integer collusionTolerance, @Nullable Integer minAnonymity) {
        if (files.stream().map(EndpointFile::manifestKey).distinct().count() != 1) {
            throw new BadInputException("these files name different manifest keys. Join those of one deployment.");
        }
        Map<Boolean, List<Endpoints>> byRole = files.stream()
                .map(EndpointFile::endpoints)
                .collect(Collectors.partitioningBy(endpoints -> endpoints.name().equals(Routes.KEY_OPERATOR)));
        List<Endpoints> keys = byRole.getOrDefault(true, List.of());
        if (keys.size() > 1) {
            throw new BadInputException("two of these files are the key server's. Name one.");
        }
        List<Endpoints> domains = byRole.getOrDefault(false, List.of());
        var config = new ClientConfig(
                FORMAT_VERSION,
                files.getFirst().manifestKey(),
                keys.isEmpty() ? Map.of() : keys.getFirst().machines(),
                keys.isEmpty() ? null : keys.getFirst().ca(),
                domains,
                PirKind.of(domains.size()).key(),
                collusionTolerance != null
                        ? collusionTolerance
                        : highest(files, EndpointFile::collusionTolerance).orElse(domains.size() <= 2 ? 1 : null),
                minAnonymity != null
                        ? minAnonymity
                        : highest(files, EndpointFile::minAnonymity).orElse(null),
                files.stream().allMatch(EndpointFile::peers),
                keys.isEmpty() ? null : keys.getFirst().web(),
                files.stream()
                        .filter(file -> keys.contains(file.endpoints()))
                        .flatMap(file -> Stream.ofNullable(file.page()))
                        .findFirst()
                        .orElse(null));
        try {
            config.check();
        } catch (IllegalArgumentException e) {
            throw new BadInputException("these files cannot be joined: %s.".formatted(e.getMessage()), e);
        }
        return config;
    }

    private static Optional<Integer> highest(
            List<EndpointFile> files, Function<EndpointFile, @Nullable Integer> stated) {
        return files.stream().map(stated).filter(Objects::nonNull).max(Integer::compare);
    }

    public VerifyingKey trustedKey() {
        return new VerifyingKey(manifestKey);
    }

    public Endpoints keyEndpoints() {
        return new Endpoints(Routes.KEY_OPERATOR, keyservers, keyserverCa, null, null, keyserversWeb);
    }

    public ClientConfig pinning(Guarantee guarantee, boolean withPeers) {
        return new ClientConfig(
                formatVersion,
                manifestKey,
                keyservers,
                keyserverCa,
                domains,
                guarantee.pir().key(),
                guarantee.collusionTolerance(),
                minAnonymity,
                withPeers,
                keyserversWeb,
                page);
    }

    public ClientConfig withPage(@Nullable URI address) {
        return new ClientConfig(
                formatVersion,
                manifestKey,
                keyservers,
                keyserverCa,
                domains,
                pir,
                collusionTolerance,
                minAnonymity,
                peers,
                keyserversWeb,
                address);
    }

    /** Whether it is for the same service as an earlier one, under the same authorities, and promises no less. */
    public boolean keepsPinsOf(ClientConfig earlier) {
        Function<ClientConfig, Set<List<String>>> authorities = config -> config.operators().stream()
                .map(operator -> List.of(operator.name(), operator.ca() == null ? "" : PinnedCa.digest(operator.ca())))
                .collect(Collectors.toSet());
        return manifestKey.equals(earlier.manifestKey)
                && authorities.apply(this).equals(authorities.apply(earlier))
                && Objects.requireNonNullElse(collusionTolerance, 0)
                        >= Objects.requireNonNullElse(earlier.collusionTolerance, 0)
                && Objects.requireNonNullElse(minAnonymity, 0) >= Objects.requireNonNullElse(earlier.minAnonymity, 0)
                && (earlier.peers || !peers);
    }

    /** The key server, if there is one, and then the domains. */
    public List<Endpoints> operators() {
        return Stream.concat(
                        Stream.of(keyEndpoints())
                                .filter(keys -> !keys.machines().isEmpty()),
                        domains.stream())
                .toList();
    }

    /** The same with one operator at other addresses. Throws {@link IllegalArgumentException} if any is another domain's. */
    public ClientConfig with(Endpoints moved) {
        var changed = new ClientConfig(
                formatVersion,
                manifestKey,
                moved.name().equals(Routes.KEY_OPERATOR) ? moved.machines() : keyservers,
                keyserverCa,
                domains.stream()
                        .map(domain -> domain.name().equals(moved.name()) ? moved : domain)
                        .toList(),
                pir,
                collusionTolerance,
                minAnonymity,
                peers,
                keyserversWeb,
                page);
        changed.check();
        return changed;
    }

    /** By domain, for those that have one. */
    public Map<String, VerifyingKey> receiptKeys() {
        var keys = new HashMap<String, VerifyingKey>();
        for (Endpoints domain : domains) {
            if (domain.receiptKey() != null) {
                keys.put(domain.name(), new VerifyingKey(domain.receiptKey()));
            }
        }
        return keys;
    }

    public Optional<Endpoints> domain(String name) {
        return domains.stream().filter(domain -> domain.name().equals(name)).findFirst();
    }

    private void check() {
        VerifyingKey unused = trustedKey();
        keyEndpoints().check();
        if (domains.isEmpty()
                || domains.stream().anyMatch(domain -> domain.machines().isEmpty())) {
            throw new IllegalArgumentException("it takes a domain, and each domain a machine");
        }
        int highest = Math.max(1, domains.size() - 1);
        if (collusionTolerance != null && (collusionTolerance < 1 || collusionTolerance > highest)) {
            throw new IllegalArgumentException("with %d domains the collusion tolerance is from 1 to %d, not %d"
                    .formatted(domains.size(), highest, collusionTolerance));
        }
        if (minAnonymity != null && minAnonymity < 1) {
            throw new IllegalArgumentException("min_anonymity must be at least 1");
        }
        var owners = new HashMap<String, String>();
        var names = new HashSet<>(Set.of(Routes.KEY_OPERATOR));
        for (Endpoints domain : domains) {
            domain.check();
            if (!names.add(domain.name())) {
                throw new IllegalArgumentException("domain %s is listed twice".formatted(domain.name()));
            }
            if (domain.ca() != null) {
                claim(owners, domain.ca().strip(), "one authority", domain);
            }
            if (domain.shareKey() != null) {
                claim(owners, domain.shareKey(), "one share key", domain);
            }
            domain.machines().values().forEach(address -> claim(owners, listener(address), address.toString(), domain));
        }
    }

    private static void claim(Map<String, String> owners, String key, String what, Endpoints domain) {
        String owner = owners.putIfAbsent(key, domain.name());
        if (owner != null && !owner.equals(domain.name())) {
            throw new IllegalArgumentException("%s is in both domain %s and domain %s, and would learn what you watch"
                    .formatted(what, owner, domain.name()));
        }
    }

    private static String listener(URI address) {
        return address.getHost().toLowerCase(Locale.ROOT) + ":"
                + (address.getPort() >= 0 ? address.getPort() : "https".equals(address.getScheme()) ? 443 : 80);
    }
}
