package popcorn.planner.provision;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import popcorn.core.library.Layout;
import popcorn.core.plan.MachineType;
import popcorn.planner.market.Market;

/** Key servers: so many machines of one type. */
record KeyServers(MachineType type, int machines, double fetchSeconds) {
    // An estimate: twice what docs/performance.md measured, to allow for slower cores.
    private static final double SECONDS_PER_FETCH = 0.01;
    private static final double SECONDS_PER_OBJECT = 1.2e-5;

    /** Queues grow steeply past this load. */
    private static final double HIGHEST_LOAD = 0.7;

    /** What a query and its reply come to at 8,192 objects. */
    static final double BYTES_PER_FETCH = 700e3;

    static double secondsPerFetch(Layout layout) {
        return SECONDS_PER_FETCH + SECONDS_PER_OBJECT * layout.objects();
    }

    /** Mirrors have no admission limits, so the burst to clear is a second's blocks and the largest file. */
    static Optional<KeyServers> forBlocks(Design design, Market market, int largest) {
        int burst = (int) Math.ceil(design.arrivalsPerSecond + (double) largest / design.lanes);
        return cheapest(design, market, servers -> servers.carry(design, design.arrivalsPerSecond, burst));
    }

    static Optional<KeyServers> cheapest(Design design, Market market) {
        return cheapest(design, market, servers -> servers.carry(design));
    }

    private static Optional<KeyServers> cheapest(Design design, Market market, Predicate<KeyServers> enough) {
        double seconds = secondsPerFetch(design.layout);
        return market.types().stream()
                .flatMap(type ->
                        Search.firstPassing(
                                        1, 1 << 16, machines -> enough.test(new KeyServers(type, machines, seconds)))
                                .stream()
                                .mapToObj(machines -> new KeyServers(type, machines, seconds)))
                .min(Comparator.comparingDouble(KeyServers::weight));
    }

    /** Whether they keep up with the sustained rate, and clear the largest burst within the startup delay. */
    boolean carry(Design design) {
        return carry(design, design.sustainedArrivalsPerSecond(), design.batchMax(0));
    }

    private boolean carry(Design design, double perSecond, int burst) {
        double fetchesPerSecond = machines * type.cores() * design.usable / fetchSeconds / design.lanes;
        return perSecond <= HIGHEST_LOAD * fetchesPerSecond
                && burst / fetchesPerSecond + fetchSeconds <= design.allowance(0);
    }

    double weight() {
        return machines * Market.weight(type);
    }
}
