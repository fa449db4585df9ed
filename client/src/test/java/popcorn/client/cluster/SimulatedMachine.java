package popcorn.client.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import popcorn.core.units.Durations;
import popcorn.engine.ObjectService;
import popcorn.engine.ServedSlices;
import popcorn.engine.pass.PassRunner;
import popcorn.engine.role.RelayLink;
import popcorn.engine.role.Role;
import popcorn.engine.session.Dispatcher;
import popcorn.engine.storage.ReplyMemory;
import popcorn.engine.storage.ReplyStore;
import popcorn.keyserver.KeyGeneration;
import popcorn.keyserver.KeyService;
import popcorn.pir.PirQuery;
import popcorn.pir.xor.XorTable;
import popcorn.server.ServerContext;
import popcorn.server.auth.Revocations;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;

/** A real object service or key service, whose tables are in memory and whose passes take virtual time. */
final class SimulatedMachine implements RouteTable {
    private static final Duration LINGER = Duration.ofSeconds(5);
    private static final Duration PASS = Duration.ofMillis(40);

    final String id;

    /** Whether it takes requests and never answers, as when its network is cut. */
    boolean silent;

    /** How many of its next passes fail. */
    int failingPasses;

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

    SimulatedMachine(String id, SimulatedCluster cluster) {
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
        server = new ServerContext(clock, false, new Revocations(cluster.folder.resolve(id + ".json")));
        if (id.startsWith("key")) {
            startKeyService();
        } else {
            startObjectService();
        }
        cluster.published.forEach(this::load);
    }

    private void startKeyService() {
        var generations = new GenerationRegistry<KeyGeneration>(clock, LINGER, GenerationRegistry.Retirement.ON_TIME);
        new KeyService(server, generations, null, null, work -> clock.after(PASS, work)).mount(this);
        loader = library -> generations.add(new KeyGeneration(
                library.signed,
                library.keys.evaluationKey(),
                IntStream.range(0, library.keys.collections())
                        .mapToObj(library.keys::wrapped)
                        .map(cluster::keyTable)
                        .toList(),
                clock));
        housekeeping = () -> {};
        registry = generations;
    }

    private void startObjectService() {
        var generations =
                new GenerationRegistry<ServedSlices>(clock, LINGER, GenerationRegistry.Retirement.WHEN_DRAINED);
        var equipment = new Role.Equipment(
                new RelayLink(cluster.domains.getLast(), cluster.network, 1 << 20), SimulatedLibrary.RECEIPT_KEY);
        var service = new ObjectService(server, generations, id, equipment, new ReplyMemory(1 << 20), cluster.folder);
        service.mount(this);
        loader = library -> {
            if (library.manifest().domainOf(id).isPresent()) {
                generations.add(service.open(library.signed, (collection, dispatcher, store) -> {
                    passes.add(new MemoryPasses(library.tables.get(collection), dispatcher, store));
                    return passes.getLast();
                }));
            }
        };
        housekeeping = service::expire;
        registry = generations;
    }

    void load(SimulatedLibrary library) {
        if (registry != null) {
            loader.accept(library);
        }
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
        final List<XorTable> tables;
        final Dispatcher dispatcher;
        final ReplyStore store;
        Runnable callOff = () -> {};

        MemoryPasses(List<XorTable> tables, Dispatcher dispatcher, ReplyStore store) {
            this.tables = tables;
            this.dispatcher = dispatcher;
            this.store = store;
        }

        void run() {
            for (Dispatcher.Task task = dispatcher.poll(); task != null; task = dispatcher.poll()) {
                Dispatcher.Task pass = task;
                boolean fails = failingPasses > 0;
                failingPasses -= fails ? 1 : 0;
                clock.after(
                        PASS,
                        () -> pass.viewers()
                                .forEach(viewer -> dispatcher.deliver(
                                        viewer,
                                        pass.pass().slice(),
                                        fails ? null : reply(pass.pass().slice(), viewer.share))));
            }
            callOff.run();
            if (Double.isFinite(dispatcher.secondsToNextPass())) {
                callOff = clock.schedule(
                        Durations.ofSeconds(dispatcher.secondsToNextPass()).plusNanos(1), this::run);
            }
        }

        private ReplyStore.Reply reply(int slice, PirQuery share) {
            byte[] bytes = tables.get(slice).answer(List.of(share)).getFirst();
            ReplyStore.Reply reply = store.allocate();
            try {
                reply.write(0, bytes, bytes.length);
                reply.finish();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return reply;
        }

        @Override
        public void close() {
            callOff.run();
            passes.remove(this);
        }
    }
}
