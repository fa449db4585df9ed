package popcorn.engine;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.units.Bytes;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.RevocationList;
import popcorn.core.crypto.SealFinder;
import popcorn.core.crypto.SigningKey;
import popcorn.core.layout.PirKind;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.Routes;
import popcorn.engine.role.RelayLink;
import popcorn.engine.role.Role;
import popcorn.engine.session.Room;
import popcorn.engine.storage.ReplyMemory;
import popcorn.server.Server;
import popcorn.server.ServerContext;
import popcorn.server.auth.Authenticator;
import popcorn.server.auth.RevocationPuller;
import popcorn.server.auth.RevocationSource;
import popcorn.server.auth.Revocations;
import popcorn.server.generations.GenerationLoader;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.health.Health;
import popcorn.server.vertx.HttpService;
import popcorn.server.vertx.ListenerConfig;

/** An {@link ObjectService} that listens, over libraries on disk. It needs only the public part of each generation. */
public final class ObjectServer implements Server {
    private final ListenerConfig listener;
    private final Authenticator authenticator;
    private final Optional<RevocationPuller> revocations;

    private final GenerationRegistry<ServedSlices> registry;
    private final GenerationLoader<ServedSlices> loader;

    private final SliceEngine engine;

    private final HttpService http;
    private final List<Extension> extensions;
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("expiry").daemon().factory());

    /**
     * How much of the computer to use, and what some kinds of library need besides.
     *
     * @param queryMemory for homomorphic queries, once expanded
     * @param spool the folder for replies that do not fit in {@code replyMemory}
     * @param portBps what its port carries of replies, if that is known
     * @param maskers the masking domain, for a machine that relays
     * @param receiptKey what a mirror signs its replies with
     * @param revocations where a server that takes tokens learns which have ended
     */
    public record Settings(
            int threads,
            Bytes replyMemory,
            Bytes queryMemory,
            Path spool,
            OptionalDouble portBps,
            @Nullable Supplier<ClientConfig.Endpoints> maskers,
            @Nullable SigningKey receiptKey,
            @Nullable RevocationSource revocations,
            List<Extension.Factory> extensions) {
        /** For a machine that is being measured, whose tokens nobody revokes. */
        public Settings(int threads, Bytes replyMemory, Path spool) {
            this(
                    threads,
                    replyMemory,
                    new Bytes(Runtime.getRuntime().maxMemory() / 4),
                    spool,
                    OptionalDouble.empty(),
                    null,
                    null,
                    domain -> RevocationList.EMPTY,
                    List.of());
        }
    }

    /** What has been read since the start, and what is held now. */
    public record Stats(long bytesRead, int viewers, long replyMemoryBytes, long replyDiskBytes) {}

    public ObjectServer(GenerationLoader.Source source, String machine, ListenerConfig listener, Settings settings) {
        this.listener = listener;
        var server = new ServerContext(listener, Revocations.pulled(source.revocations()));
        authenticator = server.authenticator();
        Health health = server.health();
        registry =
                new GenerationRegistry<>(server.clock(), source.linger(), GenerationRegistry.Retirement.WHEN_DRAINED);
        http = new HttpService(listener, settings.threads(), health, registry::ids);

        Supplier<ClientConfig.Endpoints> maskers = settings.maskers();
        RelayLink link = maskers == null
                ? null
                : new RelayLink(
                        maskers,
                        http.maskerClient(maskers.get().ca()),
                        settings.replyMemory().count() / 4);
        var duty = new Duty.OfMachine(machine, server.authenticator());
        extensions = settings.extensions().stream()
                .map(factory -> factory.over(registry))
                .toList();
        engine = new SliceEngine(
                server,
                registry,
                duty,
                new Role.Equipment(link, settings.receiptKey(), settings.portBps()),
                new Room(settings.queryMemory().count(), Long.MAX_VALUE, server.clock()::nanoTime),
                new SliceEngine.Limits(settings.threads(), settings.replyMemory(), settings.spool()));
        ObjectService service = engine.service();
        revocations = Optional.ofNullable(settings.revocations())
                .map(from -> new RevocationPuller(
                        authenticator.revocations(),
                        from,
                        () -> registry.all().reversed().stream()
                                .filter(served -> authenticator.takesTokens(
                                        served.signed().manifest()))
                                .findFirst()
                                .map(ServedSlices::domain)));

        try {
            loader = new GenerationLoader<>(
                    source, registry, server.clock(), (library, signed) -> open(library, signed, machine));
        } catch (RuntimeException e) {
            http.close();
            engine.close();
            extensions.forEach(Extension::close);
            throw e;
        }
        service.mount(http);
        extensions.forEach(extension -> extension.mount(
                http,
                health,
                (exchange, manifest) -> duty.admit(
                        exchange,
                        manifest,
                        Routes.ofCollection(exchange.header(Routes.COLLECTION_HEADER), manifest.collections()),
                        manifest.collections().getFirst().domains().getFirst().name())));
        revocations.ifPresent(puller -> {
            health.check(puller::problems);
            puller.start();
        });
        health.check(loader::problems);
        health.check(service::problems);
        health.check(engine.passes()::problems);
        Gauge.builder("popcorn.viewers", () -> stats().viewers()).register(health.meters());
        Gauge.builder("popcorn.reply.buffer.bytes", () -> stats().replyMemoryBytes())
                .tag("in", "memory")
                .register(health.meters());
        Gauge.builder("popcorn.reply.buffer.bytes", () -> stats().replyDiskBytes())
                .tag("in", "disk")
                .register(health.meters());
        FunctionCounter.builder("popcorn.reply.spilled.bytes", engine.replyMemory(), ReplyMemory::spilledBytes)
                .register(health.meters());
        http.listen();
        Future<?> unused = sweeper.scheduleWithFixedDelay(service::expire, 1, 1, TimeUnit.SECONDS);
    }

    private ServedSlices open(LibraryFolder library, SignedManifest signed, String machine) {
        Manifest manifest = signed.manifest();
        if (authenticator.takesTokens(manifest) && revocations.isEmpty()) {
            throw new BadInputException(
                    "a server that takes tokens must learn which are revoked. Name the key server's endpoint file with --keyserver.");
        }
        if (manifest.guarantee().pir() == PirKind.HOMOMORPHIC) {
            listener.requireSafe(SealFinder.get().version());
        }
        manifest.filesOf(machine).forEach(file -> requireWhole(library.path(file), file.bytes()));
        extensions.forEach(extension -> extension.add(manifest.generation(), library));
        return engine.open(library, signed);
    }

    private static void requireWhole(Path file, long bytes) {
        try {
            if (Files.size(file) != bytes) {
                throw new BadInputException(
                        "%s has %d bytes, not %d. Copy it again.".formatted(file, Files.size(file), bytes));
            }
        } catch (IOException e) {
            throw new BadInputException("cannot read %s. Copy it again.".formatted(InputFiles.describe(e)), e);
        }
    }

    public Stats stats() {
        List<ServedSlices.Served> all = engine.service().collections().toList();
        return new Stats(
                engine.passes().bytesRead(),
                all.stream()
                        .mapToInt(served -> served.dispatcher().viewerCount())
                        .sum(),
                engine.replyMemory().usedBytes(),
                all.stream().mapToLong(served -> served.store().diskBytes()).sum());
    }

    /** Whether any generation is loaded. */
    public boolean serving() {
        return !registry.all().isEmpty();
    }

    /** The files that the last pass over them could not read. */
    public Set<Path> unreadableSlices() {
        return engine.passes().unreadableSlices();
    }

    /** Says that such a file has been replaced. */
    public void repaired(Path slice) {
        engine.passes().repaired(slice);
    }

    @Override
    public HttpService http() {
        return http;
    }

    @Override
    public boolean busy() {
        return engine.service()
                .collections()
                .anyMatch(served -> served.dispatcher().occupied());
    }

    @Override
    public void close() throws IOException {
        sweeper.shutdownNow();
        revocations.ifPresent(RevocationPuller::close);
        extensions.forEach(Extension::close);
        http.close();
        loader.close();
        engine.close();
        registry.close();
    }
}
