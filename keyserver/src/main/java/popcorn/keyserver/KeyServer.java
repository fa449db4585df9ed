package popcorn.keyserver;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.units.Formats;
import popcorn.core.config.ClientConfig;
import popcorn.core.crypto.KeyRing;
import popcorn.core.manifest.Manifest;
import popcorn.core.scheme.Access;
import popcorn.keyserver.signin.SignInRoutes;
import popcorn.keyserver.signin.TokenIssuer;
import popcorn.pir.ring.Fourier;
import popcorn.pir.seal.SealContext;
import popcorn.pir.seal.SealTable;
import popcorn.server.Server;
import popcorn.server.ServerContext;
import popcorn.server.auth.Revocations;
import popcorn.server.generations.GenerationLoader;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.health.Health;
import popcorn.server.vertx.HttpService;
import popcorn.server.vertx.ListenerConfig;

/** A {@link KeyService} that listens, over libraries on disk. It computes on one thread a core, behind a bounded queue. */
public final class KeyServer implements Server {
    private static final System.Logger LOG = System.getLogger(KeyServer.class.getName());
    private static final int WAITING_PER_CORE = 64;

    private final GenerationRegistry<KeyGeneration> registry;
    private final GenerationLoader<KeyGeneration> loader;
    private final @Nullable Ledger ledger;
    private final ThreadPoolExecutor workers;
    private final KeyService service;
    private final HttpService http;
    private final Optional<SignInRoutes> signIn;

    /**
     * Starts to serve.
     *
     * @param machine which of the manifest's key servers this is; needed only if there are several and tokens are wanted
     * @param ledgerFile where to count, if tokens are wanted
     */
    public KeyServer(
            SealContext seal,
            GenerationLoader.Source source,
            ListenerConfig listener,
            @Nullable String machine,
            Path ledgerFile,
            Front front) {
        listener.requireSafe(seal.version());
        var server = new ServerContext(listener, Revocations.sent(source.revocations()));
        Health health = server.health();
        SealTable.selfTest(seal);
        LOG.log(
                System.Logger.Level.INFO,
                "SEAL %s; kernel: %s".formatted(seal.version(), Fourier.best().description()));
        registry = new GenerationRegistry<>(server.clock(), source.linger(), GenerationRegistry.Retirement.ON_TIME);
        loader = new GenerationLoader<>(source, registry, server.clock(), (library, signed) -> {
            KeyRing keys = switch (signed.manifest().access()) {
                case Access.Keyed keyed -> library.readKeys(signed.manifest());
                case Access.Public open ->
                    throw new BadInputException(
                            "%s is public content, and needs no key server.".formatted(library.root()));
            };
            List<String> ids = signed.manifest().keyservers();
            if (machine == null ? ids.size() > 1 && listener.requiresTokens() : !ids.contains(machine)) {
                throw new BadInputException(
                        "say with --machine which key server this is: %s.".formatted(Formats.some(ids)));
            }
            return new KeyGeneration(
                    signed, keys, signed.manifest().details().map(library::readDetails), server.clock());
        });
        health.check(loader::problems);
        ledger = listener.requiresTokens() ? new Ledger(ledgerFile) : null;
        int cores = Runtime.getRuntime().availableProcessors();
        workers = new ThreadPoolExecutor(
                cores,
                cores,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(cores * WAITING_PER_CORE),
                Thread.ofPlatform().name("key-", 0).daemon().factory());
        Gauge.builder("popcorn.key.queue", workers.getQueue(), Collection::size).register(health.meters());
        http = new HttpService(listener, cores, health, registry::ids);
        service = new KeyService(server, registry, machine, ledger, workers);
        service.mount(http);
        signIn = front.issuing().map(issuing -> signInRoutes(issuing, server, listener, machine));
        signIn.ifPresentOrElse(routes -> routes.mount(http), () -> SignInRoutes.mountRefusals(http));
        front.page().accept(http);
        if (ledger != null) {
            Ledger counted = ledger;
            health.check(counted::problems);
            http.addReport("/counts", () -> Map.of("objects_opened", counted.counts()));
        }
        http.listen();
    }

    private SignInRoutes signInRoutes(
            Front.Issuing issuing, ServerContext server, ListenerConfig listener, @Nullable String machine) {
        Optional<Supplier<ClientConfig.EndpointFile>> own =
                Optional.ofNullable(listener.endpoints()).map(ClientConfig.EndpointFile::watch);
        if (issuing.provider().isPresent() && own.isEmpty()) {
            throw new BadInputException(
                    "a provider sends browsers back to this server's address. Name its endpoint file with --endpoints.");
        }
        Supplier<Manifest> newest = () -> registry.newest().signed().manifest();
        return new SignInRoutes(
                new TokenIssuer(
                        issuing.keys(),
                        issuing.tokenLife(),
                        newest,
                        server.authenticator().revocations(),
                        server.clock()),
                issuing.provider(),
                () -> requireNonNull(own.orElseThrow()
                        .get()
                        .endpoints()
                        .forBrowsers()
                        .get(machine == null ? newest.get().keyservers().getFirst() : machine)),
                () -> own.map(file -> file.get().page()),
                server.health().meters());
    }

    @Override
    public HttpService http() {
        return http;
    }

    @Override
    public boolean busy() {
        return service.busy();
    }

    @Override
    public void close() throws IOException {
        http.close();
        signIn.ifPresent(SignInRoutes::close);
        workers.getQueue().clear();
        workers.close();
        loader.close();
        registry.close();
        if (ledger != null) {
            ledger.close();
        }
    }
}
