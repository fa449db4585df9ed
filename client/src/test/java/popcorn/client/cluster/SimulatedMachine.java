package popcorn.client.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import popcorn.base.units.Durations;
import popcorn.core.layout.Layout;
import popcorn.core.peers.Announcement;
import popcorn.core.peers.PeerAssignment;
import popcorn.engine.Duty;
import popcorn.engine.ObjectService;
import popcorn.engine.ServedSlices;
import popcorn.engine.pass.HomomorphicProduct;
import popcorn.engine.pass.PassRunner;
import popcorn.engine.pass.Scratch;
import popcorn.engine.role.RelayLink;
import popcorn.engine.role.Role;
import popcorn.engine.session.Dispatcher;
import popcorn.engine.session.Room;
import popcorn.engine.session.Selection;
import popcorn.engine.storage.ReplyMemory;
import popcorn.engine.storage.ReplySink;
import popcorn.engine.storage.ReplyStore;
import popcorn.engine.storage.ReplyStores;
import popcorn.keyserver.KeyGeneration;
import popcorn.keyserver.KeyService;
import popcorn.peers.origin.OriginRoutes;
import popcorn.peers.origin.Roster;
import popcorn.pir.ring.Pages;
import popcorn.pir.xor.XorTable;
import popcorn.server.ServerContext;
import popcorn.server.auth.Grant;
import popcorn.server.auth.Revocations;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;

/** A real object service, peer's service or key service, whose tables are in memory and whose passes take virtual time. */
final class SimulatedMachine implements RouteTable {
    private static final Duration LINGER = Duration.ofSeconds(5);
    private static final Duration PASS = Duration.ofMillis(40);

    private static final Scratch SCRATCH = new Scratch();

    final String id;

    /** Whether it takes requests and never answers, as when its network is cut. */
    boolean silent;

    /** How many of its next passes fail. */
    int failingPasses;

    int passesRun;

    /** Applied to each generation, it gives what this machine would have viewers take for it. */
    UnaryOperator<SimulatedLibrary.Tables> forgery = UnaryOperator.identity();

    /** Null for a machine of the plan. */
    final SimulatedPeer peer;

    private Roster roster;
    private final SimulatedCluster cluster;
    private final VirtualClock clock;
    private final List<Mounted> routes = new ArrayList<>();
    private final List<Call> open = new ArrayList<>();
    private final List<MemoryPasses> passes = new ArrayList<>();
    private GenerationRegistry<?> registry;
    private ServerContext server;
    private Consumer<SimulatedLibrary> loader;
    private Runnable housekeeping;

    private record Mounted(String method, List<String> pattern, Consumer<Exchange> handler) {}

    SimulatedMachine(String id, SimulatedCluster cluster, SimulatedPeer peer) {
        this.peer = peer;
        this.id = id;
        this.cluster = cluster;
        clock = cluster.clock;
        start();
        tick();
    }

    private void tick() {
        if (registry != null) {
            housekeeping.run();
            try {
                registry.retireDrained(manifest -> {});
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        clock.after(Duration.ofSeconds(1), this::tick);
    }

    /** Starts it with no memory of any viewer, unless it is running. */
    void start() {
        if (registry != null) {
            return;
        }
        server = new ServerContext(
                clock,
                cluster.requiresTokens,
                Revocations.sent(cluster.folder.resolve(id + ".json")),
                Optional.of(() -> cluster.operatorOf(id)));
        if (id.startsWith("key")) {
            startKeyService();
        } else {
            startObjectService();
        }
        cluster.published.stream().skip(cluster.retired).forEach(this::load);
    }

    private void startKeyService() {
        var generations = new GenerationRegistry<KeyGeneration>(clock, LINGER, GenerationRegistry.Retirement.ON_TIME);
        new KeyService(server, generations, null, null, work -> clock.after(PASS, work)).mount(this);
        loader = library -> generations.add(new KeyGeneration(library.signed, library.keys, Optional.empty(), clock));
        housekeeping = () -> {};
        registry = generations;
    }

    private void startObjectService() {
        var generations =
                new GenerationRegistry<ServedSlices>(clock, LINGER, GenerationRegistry.Retirement.WHEN_DRAINED);
        var equipment = new Role.Equipment(
                new RelayLink(cluster.domains::getLast, cluster.network, 1 << 20),
                SimulatedLibrary.RECEIPT_KEY,
                cluster.portBps);
        Duty duty = peer == null ? new Duty.OfMachine(id, server.authenticator()) : peer.duty;
        var service = new ObjectService(
                server,
                generations,
                duty,
                equipment,
                Room.unlimited(clock::nanoTime),
                new ReplyMemory(1 << 22),
                cluster.folder);
        service.mount(this);
        roster = new Roster(id, clock, cluster.seededRandom(), fingerprint -> true, Duration.ofMinutes(5));
        new OriginRoutes(roster, generations, (exchange, manifest) -> Grant.ANYONE, null).mount(this);
        loader = library -> {
            if (peer == null ? library.manifest().domainOf(id).isPresent() : !peer.stale) {
                generations.add(service.open(library.signed, (collection, dispatcher, store) -> {
                    passes.add(new MemoryPasses(library.tables.get(collection), dispatcher, store));
                    return passes.getLast();
                }));
            }
        };
        housekeeping = () -> {
            service.expire();
            if (peer != null && !silent) {
                peer.announce();
            }
        };
        registry = generations;
    }

    void load(SimulatedLibrary library) {
        if (registry != null) {
            loader.accept(library);
        }
    }

    /** Nothing if it is down. */
    Optional<PeerAssignment> announce(Announcement said) {
        if (registry == null || silent) {
            return Optional.empty();
        }
        roster.dueChecks().forEach(check -> roster.checked(check, Roster.Verdict.RIGHT));
        return Optional.of(roster.announce(
                said,
                "127.0.0.1",
                registry.all().stream()
                        .map(served -> served.signed().manifest())
                        .toList(),
                SimulatedLibrary.DISTRIBUTOR.verifyingKey()));
    }

    void checkInvariants() {
        passes.forEach(runner -> runner.dispatcher.checkInvariants());
    }

    void drain() {
        server.health().startDraining();
    }

    List<String> generations() {
        return registry.ids();
    }

    int viewers() {
        return passes.stream()
                .mapToInt(runner -> runner.dispatcher.viewerCount())
                .sum();
    }

    void kill() {
        if (registry == null) {
            return;
        }
        List.copyOf(open).forEach(call -> call.cut("the connection was reset"));
        try {
            registry.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        registry = null;
        routes.clear();
    }

    @Override
    public void add(String method, String pattern, Consumer<Exchange> handler) {
        routes.add(new Mounted(method, List.of(pattern.split("/", -1)), handler));
    }

    void receive(Call call) {
        if (registry == null) {
            call.cut("nothing answers there");
        } else if (!silent) {
            open.add(call);
            call.onEnd(() -> open.remove(call));
            try {
                routes.stream()
                        .filter(route -> matches(route, call))
                        .findFirst()
                        .orElseThrow(() -> new Refusal(404, "malformed", "no such route"))
                        .handler()
                        .accept(call);
            } catch (RuntimeException e) {
                call.fail(e);
            }
            passes.forEach(MemoryPasses::run);
        }
    }

    private static boolean matches(Mounted route, Call call) {
        String[] path = call.request.path().split("/", -1);
        boolean alike = route.method().equals(call.request.method())
                && path.length == route.pattern().size();
        for (int i = 0; alike && i < path.length; i++) {
            String wanted = route.pattern().get(i);
            if (wanted.startsWith(":")) {
                call.parameters.put(wanted.substring(1), path[i]);
            } else {
                alike = wanted.equals(path[i]);
            }
        }
        return alike;
    }

    private final class MemoryPasses implements PassRunner {
        final SimulatedLibrary.Tables tables;
        final Dispatcher dispatcher;
        final ReplyStores store;
        Runnable callOff = () -> {};

        MemoryPasses(SimulatedLibrary.Tables tables, Dispatcher dispatcher, ReplyStores store) {
            this.tables = tables;
            this.dispatcher = dispatcher;
            this.store = store;
        }

        void run() {
            for (Dispatcher.Task task = dispatcher.poll(); task != null; task = dispatcher.poll()) {
                Dispatcher.Task pass = task;
                if (pass.stripe() > 0) {
                    continue;
                }
                passesRun++;
                boolean fails = failingPasses > 0;
                failingPasses -= fails ? 1 : 0;
                clock.after(
                        PASS,
                        () -> pass.viewers()
                                .forEach(viewer -> dispatcher.deliver(
                                        viewer,
                                        pass.pass().slice(),
                                        fails ? null : reply(pass.pass().slice(), viewer.selection))));
            }
            callOff.run();
            if (Double.isFinite(dispatcher.idle())) {
                callOff = clock.schedule(Durations.ofSeconds(dispatcher.idle()).plusNanos(1), this::run);
            }
        }

        private ReplyStore.Reply reply(int slice, Selection selection) {
            ReplyStore.Reply reply = store.allocate(slice);
            List<Layout> layouts = tables.shape().tablesOf(slice);
            SimulatedLibrary.Tables forged = forgery.apply(tables);
            try {
                for (int table = 0, offset = 0;
                        table < layouts.size();
                        offset += layouts.get(table++).replyBytes()) {
                    Layout layout = layouts.get(table);
                    multiply(
                            layout,
                            tables.rows(slice, table),
                            new ArrayList<>(forged.rows(slice, table)),
                            selection,
                            reply.part(offset, layout.replyBytes()));
                }
                reply.finish(0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return reply;
        }

        private void multiply(
                Layout layout, List<byte[]> honest, List<byte[]> rows, Selection selection, ReplySink reply)
                throws IOException {
            if (peer != null && peer.spoiledObject >= 0) {
                rows.set(peer.spoiledObject, new byte[layout.sealedBytes()]);
            }
            switch (selection) {
                case Selection.Share share -> {
                    byte[] sum = XorTable.of(layout.xor(), honest)
                            .answer(List.of(share.query()))
                            .getFirst();
                    // One domain of several cannot tell which row is wanted, so it adds its change whatever its share
                    // says.
                    for (int object = 0; object < rows.size(); object++) {
                        for (int at = 0;
                                at < sum.length && !Arrays.equals(rows.get(object), honest.get(object));
                                at++) {
                            sum[at] ^= (byte) (rows.get(object)[at] ^ honest.get(object)[at]);
                        }
                    }
                    reply.write(0, ByteBuffer.wrap(sum));
                }
                case Selection.Bucket bucket ->
                    new HomomorphicProduct(layout, List.of(bucket))
                            .multiply(
                                    0,
                                    (row, page, into) -> Pages.copy(rows.get(row), 0, layout.sealedBytes(), page, into),
                                    SCRATCH,
                                    List.of(reply));
            }
        }

        @Override
        public void close() {
            callOff.run();
            passes.remove(this);
        }
    }
}
