package popcorn.planner.provision;

import java.util.Comparator;
import java.util.Optional;
import popcorn.core.plan.MachineType;
import popcorn.planner.market.Market;

/** Key servers: so many machines of one type. */
record KeyServers(MachineType type, int machines, double fetchSeconds) {
    // An estimate: twice what docs/performance.md measured, to allow for slower cores.
    private static final double SECONDS_PER_FETCH = 0.01;
    private static final double SECONDS_PER_OBJECT = 1.2e-5;

    /** Queues grow steeply past this load. */
    private static final double HIGHEST_LOAD = 0.7;

    static Optional<KeyServers> cheapest(Design design, Market market) {
        double seconds = SECONDS_PER_FETCH + SECONDS_PER_OBJECT * design.layout.objects();
        return market.types().stream()
                .flatMap(type ->
                        Search.firstPassing(
                                        1, 1 << 16, machines -> new KeyServers(type, machines, seconds).carry(design))
                                .stream()
                                .mapToObj(machines -> new KeyServers(type, machines, seconds)))
                .min(Comparator.comparingDouble(KeyServers::weight));
    }

    /** Whether they keep up with the sustained rate, and clear the largest burst within the startup delay. */
    boolean carry(Design design) {
        double fetchesPerSecond = machines * type.cores() * design.usable / fetchSeconds / design.lanes;
        return design.sustainedArrivalsPerSecond() <= HIGHEST_LOAD * fetchesPerSecond
                && design.batchMax(0) / fetchesPerSecond + fetchSeconds <= design.allowance(0);
    }

    double weight() {
        return machines * Market.weight(type);
    }
}
