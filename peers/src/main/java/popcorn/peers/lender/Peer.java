package popcorn.peers.lender;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.concurrent.Clock;
import popcorn.base.concurrent.Tasks;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.core.crypto.SealFinder;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Peering;
import popcorn.core.peers.Announcement;
import popcorn.core.peers.PeerAssignment;
import popcorn.engine.ObjectService;
import popcorn.engine.ServedSlices;
import popcorn.engine.SliceEngine;
import popcorn.engine.role.Role;
import popcorn.engine.session.Room;
import popcorn.server.Server;
import popcorn.server.ServerContext;
import popcorn.server.auth.Revocations;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.health.Health;
import popcorn.server.tls.SelfSignedCertificate;
import popcorn.server.vertx.HttpService;
import popcorn.server.vertx.ListenerConfig;

/** A running peer: it announces itself to its origin, holds the slices that it is given, and answers viewers who have a ticket. */
public final class Peer implements Server {
    private static final System.Logger LOG = System.getLogger(Peer.class.getName());

    /** How often it announces itself while it waits for its check, or has news. */
    private static final Duration EAGER = Duration.ofSeconds(1);

    private final Settings settings;
    private final PeerFolder folder;
    private final OriginClient origin;

    private final PeerDuty duty = new PeerDuty(Clock.system());
    private final GenerationRegistry<ServedSlices> registry;
    private final SliceEngine engine;
    private final HttpService http;
    private final PeerSlices holdings;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(
            3, Thread.ofPlatform().name("peer-", 0).daemon().factory());
    private final Map<String, String> lastSaid = new ConcurrentHashMap<>();

    private volatile @Nullable PeerAssignment assignment;
    private volatile @Nullable PeerAssignment followed;
    private volatile @Nullable VerifyingKey distributor;
    private volatile boolean hasNews;
    private long announcedNanos;

    /**
     * The owner's choices.
     *
     * @param ca the origin's authority, in PEM; null for the system's
     * @param manifestKey null to pin the one that the origin first names
     * @param disk for slices and waiting replies together
     * @param memory for queries and replies, half each
     * @param allowOldSeal see {@link ListenerConfig}
     */
    public record Settings(
            URI origin,
            @Nullable String ca,
            @Nullable VerifyingKey manifestKey,
            Path folder,
            String host,
            int port,
            Bytes disk,
            Bytes memory,
            int cores,
            boolean allowOldSeal) {
        long sliceBytes() {
            return (long) (disk.count() * Peering.SLICE_SHARE_OF_DISK);
        }
    }

    /** Throws a {@link BadInputException} if the origin can be reached and will never take it. */
    public Peer(Settings settings) throws IOException {
        this.settings = settings;
        var listener = new ListenerConfig(
                settings.host(),
                settings.port(),
                SelfSignedCertificate.filesIn(settings.folder()),
                "127.0.0.1",
                null,
                false,
                null,
                ListenerConfig.Pages.NONE,
                settings.allowOldSeal());
        listener.requireSafe(SealFinder.get().version());
        folder = new PeerFolder(settings.folder());
        origin = new OriginClient(settings.origin(), settings.ca());
        var server = new ServerContext(
                Clock.system(),
                false,
                Revocations.pulled(folder.root.resolve(Revocations.FILE_NAME)),
                Optional.empty());
        Health health = server.health();
        registry = new GenerationRegistry<>(server.clock(), Duration.ZERO, GenerationRegistry.Retirement.WHEN_DRAINED);
        long half = settings.memory().count() / 2;
        // Viewers check a peer's replies by their hashes, and have no use for its signature.
        engine = new SliceEngine(
                server,
                registry,
                duty,
                new Role.Equipment(null, SigningKey.fresh(), OptionalDouble.empty()),
                new Room(
                        half,
                        settings.disk().count() - settings.sliceBytes() + (long) (half * Layout.WAITING_REPLY_SHARE),
                        server.clock()::nanoTime),
                new SliceEngine.Limits(settings.cores(), new Bytes(half), folder.root));
        ObjectService service = engine.service();
        holdings = new PeerSlices(folder, origin, registry, engine::open, settings.sliceBytes());
        http = new HttpService(listener, 1, health, registry::ids);
        service.mountQueries(http);
        try {
            http.listen();
            holdings.load();
            announce();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
        repeat("expiry", EAGER, service::expire);
        repeat("announcing to " + settings.origin(), EAGER, this::announceIfDue);
        repeat("fetching from " + settings.origin(), EAGER.dividedBy(4), this::follow);
    }

    /** What the origin's operator approves it by. */
    public String fingerprint() {
        return folder.fingerprint();
    }

    private void repeat(String what, Duration period, Tasks.Task step) {
        Future<?> unused = threads.scheduleWithFixedDelay(
                () -> {
                    try {
                        step.run();
                    } catch (IOException | RuntimeException e) {
                        sayOnce(
                                what,
                                System.Logger.Level.WARNING,
                                "%s failed, and will be tried again: %s".formatted(what, e.getMessage()));
                    } catch (InterruptedException closing) {
                        Thread.currentThread().interrupt();
                    }
                },
                0,
                period.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private void sayOnce(String topic, System.Logger.Level level, String message) {
        if (!message.equals(lastSaid.put(topic, message))) {
            LOG.log(level, message);
        }
    }

    private void announceIfDue() throws IOException {
        PeerAssignment last = assignment;
        boolean eager = hasNews || (last != null && last.standing() == PeerAssignment.Standing.UNCHECKED);
        if (eager
                || System.nanoTime() - announcedNanos
                        >= PeerAssignment.PERIOD.minus(EAGER).toNanos()) {
            announce();
        }
    }

    private void announce() throws IOException {
        PeerAssignment last = assignment;
        hasNews = false;
        announcedNanos = System.nanoTime();
        Optional<PeerAssignment> answer = origin.announce(
                new Announcement(
                        Announcement.FORMAT_VERSION,
                        last == null ? null : last.membership(),
                        folder.certificate,
                        http.address().getPort(),
                        settings.sliceBytes(),
                        holdings.all()),
                folder.key);
        if (answer.isEmpty()) {
            assignment = null;
            sayOnce(
                    "standing",
                    System.Logger.Level.INFO,
                    "not listed: the origin's operator must approve the fingerprint " + fingerprint());
            return;
        }
        PeerAssignment next = answer.get();
        // An origin names its distributor's first key, and a configuration may pin a later one.
        distributor =
                folder.pin(Objects.requireNonNullElse(settings.manifestKey(), new VerifyingKey(next.manifestKey())));
        duty.accept(next);
        assignment = next;
        sayOnce("standing", System.Logger.Level.INFO, describe(next));
    }

    private String describe(PeerAssignment given) {
        String seen = "port %d of %s".formatted(http.address().getPort(), given.address());
        return switch (given.standing()) {
            case UNCHECKED ->
                given.wanted().slices().stream()
                                .allMatch(slices -> slices.bits().isEmpty())
                        ? "not listed: no slice fits in --disk"
                        : "waiting for the origin's check";
            case UNREACHABLE ->
                "not listed: the origin got no answer at %s. Open or forward that port.".formatted(seen);
            case LISTED -> "listed at " + seen;
            case BARRED -> "not listed: the origin got a wrong answer from this computer";
        };
    }

    private static boolean asksTheSame(@Nullable PeerAssignment one, PeerAssignment other) {
        return one != null
                && one.wanted().equals(other.wanted())
                && one.live().equals(other.live())
                && one.membership().equals(other.membership());
    }

    private void follow() throws IOException {
        PeerAssignment wanted = assignment;
        Set<Path> damaged = engine.passes().unreadableSlices();
        if (wanted == null || (asksTheSame(followed, wanted) && damaged.isEmpty())) {
            return;
        }
        followed = null;
        damaged.forEach(engine.passes()::repaired);
        holdings.follow(wanted, requireNonNull(distributor), damaged, () -> asksTheSame(assignment, wanted));
        hasNews = true;
        if (asksTheSame(assignment, wanted)) {
            followed = wanted;
            sayOnce(
                    "holding",
                    System.Logger.Level.INFO,
                    "holding %s of generation %s; %s fetched since the start"
                            .formatted(
                                    Formats.count(
                                            wanted.wanted().slices().stream()
                                                    .mapToInt(slices ->
                                                            slices.bits().cardinality())
                                                    .sum(),
                                            "slice"),
                                    wanted.wanted().generation().id(),
                                    new Bytes(holdings.fetchedBytes())));
        }
    }

    @Override
    public HttpService http() {
        return http;
    }

    /** Viewers turn to other peers or the origin, so a peer need not wait for them. */
    @Override
    public boolean busy() {
        return false;
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        origin.close();
        http.close();
        engine.close();
        registry.close();
        folder.close();
    }
}
