package popcorn.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.units.Bytes;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.Routes;
import popcorn.core.schedule.Admission;
import popcorn.core.schedule.Timetable;
import popcorn.engine.pass.PassRunner;
import popcorn.engine.role.PortScheduler;
import popcorn.engine.role.Role;
import popcorn.engine.role.RoleContext;
import popcorn.engine.role.Route;
import popcorn.engine.session.Dispatcher;
import popcorn.engine.session.Room;
import popcorn.engine.storage.ReplyMemory;
import popcorn.engine.storage.ReplyStores;
import popcorn.server.ServerContext;
import popcorn.server.auth.Grant;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;

/** One machine of one domain, or one peer, apart from its listener and its disks: the generations that it serves, and their routes. */
public final class ObjectService {
    /** A spool with less room than this is about to fail passes. */
    private static final long MIN_FREE_BYTES = 16 << 20;

    private final ServerContext server;
    private final GenerationRegistry<ServedSlices> registry;
    private final Duty duty;
    private final Role.Equipment equipment;
    private final ReplyMemory replyMemory;
    private final Path spool;
    private final long startNanos;

    /** By collection, those of the newest generation. */
    private final Map<Integer, Admission> admissions = new ConcurrentHashMap<>();

    private final Room room;
    private final PortScheduler port;
    private volatile @Nullable String expiryFailure;

    /** Replies that do not fit in {@code replyMemory} wait in the folder {@code spool}. */
    public ObjectService(
            ServerContext server,
            GenerationRegistry<ServedSlices> registry,
            Duty duty,
            Role.Equipment equipment,
            Room room,
            ReplyMemory replyMemory,
            Path spool) {
        this.server = server;
        this.registry = registry;
        this.duty = duty;
        this.room = room;
        this.equipment = equipment;
        this.replyMemory = replyMemory;
        this.spool = spool;
        startNanos = server.clock().nanoTime();
        port = new PortScheduler(equipment.portBps(), this::now);
    }

    /** The time by which passes are scheduled, in seconds. */
    public double now() {
        return server.clock().secondsSince(startNanos);
    }

    /** Makes a generation ready for the registry. */
    public ServedSlices open(SignedManifest signed, PassRunner.Factory passes) {
        Manifest manifest = signed.manifest();
        Manifest.Domain domain = duty.domain(manifest);
        var collections = new ArrayList<ServedSlices.Served>();
        for (int collection = 0; collection < manifest.collections().size(); collection++) {
            collections.add(open(signed, domain, collection, passes));
        }
        port.carriesAtLeast(manifest.collections().stream()
                .mapToDouble(this::admittedBytesPerSecond)
                .sum());
        return new ServedSlices(signed, domain.name(), collections);
    }

    /** Infinite if the timetable admits everyone. */
    private double admittedBytesPerSecond(PackedCollection collection) {
        BitSet own = duty.ownSlices(collection);
        return own.isEmpty()
                ? 0
                : duty.timetable(collection).admittedPerSecond()
                        * collection.shape().replyBytes(own);
    }

    private ServedSlices.Served open(
            SignedManifest signed, Manifest.Domain domain, int number, PassRunner.Factory passes) {
        PackedCollection collection = signed.manifest().collections().get(number);
        Timetable timetable = duty.timetable(collection);
        long queryBytes = collection.layout().expandedQueryBytes();
        if (queryBytes > room.queries().limit()) {
            throw new BadInputException("one viewer's query takes %s here, and there is room for %s. Allow more memory."
                    .formatted(new Bytes(queryBytes), new Bytes(room.queries().limit())));
        }
        var dispatcher = new Dispatcher(
                timetable,
                duty.slices(collection),
                duty.standingBy(signed.manifest(), collection),
                collection.shape(),
                admissions.compute(
                        number,
                        (key, before) -> before == null ? new Admission(timetable) : before.succeededBy(timetable)),
                room,
                this::now);
        Role role = Role.of(
                new RoleContext(
                        server,
                        signed,
                        domain,
                        number,
                        dispatcher,
                        port,
                        exchange -> duty.admit(exchange, signed.manifest(), collection, domain.name())),
                equipment);
        try {
            var store = new ReplyStores(collection.shape(), replyMemory, spool);
            return new ServedSlices.Served(dispatcher, store, passes.start(number, dispatcher, store), role.routes());
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot keep replies in %s: %s. Choose another folder with --spool."
                            .formatted(spool, InputFiles.reason(e)),
                    e);
        }
    }

    public void mount(RouteTable routes) {
        registry.mount(routes);
        server.mount(routes);
        routes.add("GET", Routes.PROBE, this::probe);
        mountQueries(routes);
    }

    /** Only the routes that answer queries. */
    public void mountQueries(RouteTable routes) {
        for (Route route : Route.values()) {
            routes.add(route.method, route.pattern, exchange -> {
                Consumer<Exchange> handler = Routes.ofCollection(
                                exchange.header(Routes.COLLECTION_HEADER),
                                registry.of(exchange).collections())
                        .routes()
                        .get(route);
                if (handler == null) {
                    throw new Refusal(404, "malformed", "this machine has no such route for this library");
                }
                handler.accept(exchange);
            });
        }
    }

    /** Sends zeros, by which a viewer times its link before it picks a rung. */
    private void probe(Exchange exchange) {
        ServedSlices newest = registry.newest();
        if (newest.signed().manifest().rungs() == 1) {
            throw new Refusal(404, "malformed", "this library has one bitrate");
        }
        Grant unused = server.authenticator().admit(exchange, newest.signed().manifest(), newest.domain());
        exchange.answer(new byte[Routes.PROBE_BYTES]);
    }

    /** Drops leases and replies that have run out. Call it every second. A failure in one collection holds up no other, and no later call. */
    public void expire() {
        String failure = null;
        for (ServedSlices.Served served : collections().toList()) {
            try {
                served.dispatcher().expire();
            } catch (RuntimeException e) {
                if (expiryFailure == null) {
                    System.getLogger(ObjectService.class.getName()).log(System.Logger.Level.ERROR, "expiry failed", e);
                }
                failure = "viewers cannot be expired: " + e;
            }
        }
        expiryFailure = failure;
    }

    /** Those of every generation. */
    Stream<ServedSlices.Served> collections() {
        return registry.all().stream().flatMap(generation -> generation.collections().stream());
    }

    Stream<String> problems() {
        long free = spool.toFile().getUsableSpace();
        boolean full = collections()
                .anyMatch(
                        served -> free < Math.max(MIN_FREE_BYTES, served.store().longestBytes()));
        return Stream.concat(
                Stream.ofNullable(full ? "the disk of %s is full".formatted(spool) : null),
                Stream.ofNullable(expiryFailure));
    }
}
