package popcorn.client.internal.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.concurrent.Clock;
import popcorn.base.concurrent.Signal;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.Json;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.client.internal.transport.Credentials;
import popcorn.client.internal.transport.Directory;
import popcorn.client.internal.transport.Outages;
import popcorn.client.internal.transport.Replicas;
import popcorn.client.internal.transport.Request;
import popcorn.client.internal.transport.Retry;
import popcorn.client.internal.transport.ServerConnection;
import popcorn.client.internal.transport.ServerPool;
import popcorn.client.internal.transport.Transport;
import popcorn.core.config.ClientConfig;
import popcorn.core.details.Details;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.Routes;
import popcorn.core.scheme.Access;

/** A service as one subscriber reaches it: its servers, the tokens for them, and its current catalog. Safe for concurrent use. */
public final class Deployment {
    /** Enough for the largest file of details at 1 Mbps. */
    private static final Duration DETAILS_TIME = Duration.ofMinutes(10);

    /** How often to look at the time of day, which goes on while a computer sleeps as no timer does. */
    private static final Duration GLANCE = Duration.ofSeconds(1);

    private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);

    private final Directory directory;
    private final Credentials credentials;
    private final Transport transport;
    private final Clock clock;
    private final Random random;
    private final ManifestPolicy policy;

    /** So that many downloads that find a new generation fetch its manifest once. */
    private final AtomicBoolean refreshing = new AtomicBoolean();

    private final Signal refreshed;
    private volatile @Nullable SignedCatalog catalog;

    /** One that came from disk, and so has not been held against the policy as it is now. */
    private volatile @Nullable SignedCatalog remembered;

    /** {@code random} spreads viewers over a domain's machines. */
    public Deployment(Path configFile, Credentials credentials, Transport transport, Clock clock, Random random) {
        this.credentials = credentials;
        this.transport = transport;
        this.clock = clock;
        this.random = random;
        directory = new Directory(configFile, clock, random);
        policy = new ManifestPolicy(directory.current(), configFile, clock);
        refreshed = clock.newSignal();
    }

    public ClientConfig config() {
        return directory.current();
    }

    /** Connections of the caller's own. */
    public ServerPool openServers() {
        return new ServerPool(directory, credentials, transport, clock);
    }

    /** Fetches the manifest, and leaves no connection open: one that lived until a title was chosen could time the choice. */
    public void connect() throws IOException, InterruptedException {
        try (ServerPool servers = openServers()) {
            locate(servers);
            Replicas source = config().keyservers().isEmpty() ? mirrors(servers) : servers.keyServers();
            SignedManifest signed;
            try {
                signed = fetchManifest(source, new Retry(clock, Duration.ZERO));
            } catch (ClientFailure e) {
                if (e.kind() != Kind.UNAVAILABLE || answering(servers).isEmpty()) {
                    throw e;
                }
                // The rest of the service is up, so the key server is probably being restarted.
                signed = fetchManifest(source, new Retry(clock, Retry.PATIENCE));
            }
            adopt(signed, servers, new Retry(clock, Retry.PAUSE));
        }
    }

    /** The same, but it returns with no catalog if the service is down or takes longer than this. */
    public void connectWithin(Duration limit) throws IOException, InterruptedException {
        try (var tasks = new Tasks(clock)) {
            tasks.fork(this::connect);
            tasks.forkBackground(() -> {
                clock.sleep(limit);
                throw new ClientFailure(Kind.UNAVAILABLE, "the service is slow to answer.");
            });
            tasks.join();
        } catch (ClientFailure e) {
            if (e.kind() != Kind.UNAVAILABLE) {
                throw e;
            }
        }
    }

    /** Renews a signed-in device's tokens whenever they are due, on connections of their own, and returns what stops that. */
    public Runnable keepSignedIn() {
        return !credentials.renews()
                ? () -> {}
                : clock.fork(() -> {
                    try {
                        while (true) {
                            clock.sleep(renewOnce());
                        }
                    } catch (InterruptedException closing) {
                        // No more tokens are needed.
                    }
                });
    }

    /** Returns how long to wait. A failure shows when a title is next chosen. */
    private Duration renewOnce() throws InterruptedException {
        try {
            if (!credentials.isDue(clock.instant())) {
                return GLANCE;
            }
            try (ServerPool servers = openServers()) {
                credentials.renewIfDue(servers);
            }
            return credentials.isDue(clock.instant()) ? AFTER_FAILURE : GLANCE;
        } catch (IOException | BadInputException e) {
            return AFTER_FAILURE;
        }
    }

    /** Renews the lists of machines that have expired. */
    public void locate(ServerPool servers) throws InterruptedException {
        directory.renew(servers);
    }

    /** Some machines of each domain, from the first that answers. */
    private List<ServerConnection> answering(ServerPool servers) throws InterruptedException {
        List<ServerConnection> some = config().domains().stream()
                .flatMap(domain ->
                        domain.machines().keySet().stream().limit(2).map(id -> servers.machine(domain.name(), id)))
                .toList();
        for (int first = 0; first < some.size(); first++) {
            try {
                ServerConnection.Response unused = some.get(first).send(Request.of("GET", Routes.MANIFEST_DIGEST));
                return some.subList(first, some.size());
            } catch (ClientFailure down) {
                // On to the next.
            }
        }
        return List.of();
    }

    private Replicas mirrors(ServerPool servers) throws ClientFailure, InterruptedException {
        List<ServerConnection> mirrors = answering(servers);
        if (mirrors.isEmpty()) {
            throw new ClientFailure(Kind.UNAVAILABLE, "no mirror answers.");
        }
        return new Replicas(mirrors);
    }

    private SignedManifest fetchManifest(Replicas source, Retry retry) throws ClientFailure, InterruptedException {
        return source.insist(
                source.quick(Request.of("GET", Routes.MANIFEST)).expecting(Json.MAX_BYTES), retry, (wire, server) -> {
                    SignedManifest signed = SignedManifest.fromWire(wire, config().trustedKey(), server);
                    policy.check(signed, server);
                    return signed;
                });
    }

    /** Nothing is listed from a manifest until the domains have confirmed it. */
    private SignedCatalog adopt(SignedManifest signed, ServerPool servers, Retry retry)
            throws IOException, InterruptedException {
        try (retry) {
            while (true) {
                try {
                    ManifestPolicy.requireKnownMachines(signed.manifest(), config());
                    Confirmation.require(signed, servers, random);
                    break;
                } catch (ClientFailure e) {
                    retry.after(e);
                    directory.renewAll(servers);
                }
            }
        }
        policy.remember(signed);
        var fresh = new SignedCatalog(signed);
        catalog = fresh;
        return fresh;
    }

    /** Lists the titles of a manifest that was accepted earlier, while the service cannot be reached. Nothing is fetched by it. */
    public void fallBackOn(SignedCatalog earlier) {
        remembered = earlier;
        catalog = earlier;
    }

    /** Whether the catalog came from the service. */
    public boolean connected() {
        return known().filter(listed -> !listed.equals(remembered)).isPresent();
    }

    /** The catalog of a manifest that was accepted earlier, and stored. */
    public SignedCatalog reopen(byte[] wire, String source) {
        return new SignedCatalog(SignedManifest.fromWire(wire, config().trustedKey(), source));
    }

    /** A catalog's file of details, whole. */
    public byte[] fetchDetails(Manifest manifest, Details.Reference reference)
            throws IOException, InterruptedException {
        try (ServerPool servers = openServers()) {
            credentials.renewIfDue(servers);
            Replicas source = servers.keyServers(manifest.keyservers());
            Request request = Request.of("GET", Routes.under(manifest.generation(), Routes.DETAILS))
                    .expecting(reference.bytes())
                    .sentWithin(DETAILS_TIME);
            byte[] file = source.insist(source.authorised(source.quick(request)), new Retry(clock, Retry.PAUSE));
            if (!Details.Reference.to(file).equals(reference)) {
                throw new ClientFailure(Kind.VERIFICATION, "the library's details do not match its manifest.");
            }
            return file;
        }
    }

    /** Nothing for a player that has never reached the service. */
    public Optional<SignedCatalog> known() {
        return Optional.ofNullable(catalog);
    }

    /** That of the generation that was last seen. */
    public SignedCatalog catalog() {
        return requireNonNull(catalog);
    }

    /** Asks whether this subscriber may open a title, before any machine is troubled, and returns the current catalog. */
    public SignedCatalog askAllowance(ServerPool servers, Duration patience) throws IOException, InterruptedException {
        credentials.renewIfDue(servers);
        return current(servers, Routes.ALLOWANCE, () -> new Retry(clock, patience));
    }

    /** The current catalog, for a download that resumes. Its title has been counted, and its token may have expired. */
    public SignedCatalog latest(ServerPool servers, Outages outages) throws IOException, InterruptedException {
        locate(servers);
        return current(servers, Routes.MANIFEST_DIGEST, outages::retry);
    }

    private SignedCatalog current(ServerPool servers, String keyedPath, Supplier<Retry> retries)
            throws IOException, InterruptedException {
        Manifest known = catalog().manifest();
        return switch (known.access()) {
            case Access.Keyed keyed -> {
                Replicas source = servers.keyServers(known.keyservers());
                yield current(servers, source, source.authorised(Request.of("GET", keyedPath)), retries);
            }
            case Access.Public open ->
                current(servers, mirrors(servers), Request.of("GET", Routes.MANIFEST_DIGEST), retries);
        };
    }

    private SignedCatalog current(ServerPool servers, Replicas source, Request forDigest, Supplier<Retry> retries)
            throws IOException, InterruptedException {
        String digest = new String(source.insist(source.quick(forDigest), retries.get()), UTF_8);
        SignedCatalog known = catalog();
        if (isCurrent(known, digest)) {
            return known;
        }
        refreshed.await(() -> refreshing.compareAndSet(false, true));
        try {
            if (isCurrent(catalog(), digest)) {
                return catalog();
            }
            SignedManifest signed = fetchManifest(source, retries.get());
            // A new generation may be on new machines.
            directory.renewAll(servers);
            return adopt(signed, servers, retries.get());
        } finally {
            refreshing.set(false);
            refreshed.signal();
        }
    }

    private boolean isCurrent(SignedCatalog known, String digest) {
        return !known.equals(remembered) && known.signed().digest().equals(digest);
    }
}
