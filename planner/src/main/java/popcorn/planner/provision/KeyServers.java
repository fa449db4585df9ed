package popcorn.planner.provision;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import popcorn.core.layout.Layout;
import popcorn.plan.MachineType;
import popcorn.planner.market.Market;

/** Key servers: so many machines of one type, of which {@code spares} may be lost. */
public record KeyServers(MachineType type, int machines, double fetchSeconds, int spares) {
    // An estimate: twice what docs/performance.md measured, to allow for slower cores.
    private static final double SECONDS_PER_FETCH = 0.01;
    private static final double SECONDS_PER_OBJECT = 1.2e-5;

    /** Queues grow steeply past this load. */
    private static final double HIGHEST_LOAD = 0.7;

    /** What a query and its reply come to at 8,192 objects. */
    public static final double BYTES_PER_FETCH = 700e3;

    public static double secondsPerFetch(Layout layout) {
        return SECONDS_PER_FETCH + SECONDS_PER_OBJECT * layout.objects();
    }

    /** Mirrors have no admission limits, so the burst to clear is a second's blocks and the largest file. */
    public static Optional<KeyServers> forBlocks(CandidateSchedule schedule, Market market, int largest) {
        double perSecond = schedule.pyramids.getFirst().arrivalsPerSecond();
        int burst = (int) Math.ceil(perSecond + (double) largest / schedule.lanes);
        return cheapest(schedule, market, 1, servers -> servers.carry(schedule, perSecond, burst));
    }

    public static Optional<KeyServers> cheapest(CandidateSchedule schedule, Market market) {
        return atLeast(schedule, market, 1);
    }

    /** The cheapest of no fewer than so many machines. */
    public static Optional<KeyServers> atLeast(CandidateSchedule schedule, Market market, int least) {
        double perSecond = schedule.sustainedArrivalsPerSecond();
        double burst = largestBurst(schedule);
        return cheapest(schedule, market, least, servers -> servers.carry(schedule, perSecond, burst));
    }

    /** Every fetch is charged as one from the largest collection's table. */
    private static Optional<KeyServers> cheapest(
            CandidateSchedule schedule, Market market, int least, Predicate<KeyServers> enough) {
        double seconds = schedule.pyramids.stream()
                .mapToDouble(pyramid -> secondsPerFetch(pyramid.layout()))
                .max()
                .orElseThrow();
        int spares = market.terms().spareMachine() ? 1 : 0;
        return market.types().stream()
                .flatMap(type -> Search.firstPassing(
                                Math.max(least, 1 + spares),
                                1 << 16,
                                machines -> enough.test(new KeyServers(type, machines, seconds, spares)))
                        .stream()
                        .mapToObj(machines -> new KeyServers(type, machines, seconds, spares)))
                .min(Comparator.comparingDouble(KeyServers::weight));
    }

    private static double largestBurst(CandidateSchedule schedule) {
        return schedule.cycles().stream()
                .mapToDouble(segments -> requireNonNull(segments.getFirst().batchMax()))
                .sum();
    }

    /** Whether they keep up with the sustained rate, and clear the largest burst within the startup delay. */
    public boolean carry(CandidateSchedule schedule) {
        return carry(schedule, schedule.sustainedArrivalsPerSecond(), largestBurst(schedule));
    }

    private boolean carry(CandidateSchedule schedule, double perSecond, double burst) {
        double fetchesPerSecond = (machines - spares) * type.cores() * schedule.usable / fetchSeconds / schedule.lanes;
        return perSecond <= HIGHEST_LOAD * fetchesPerSecond
                && burst / fetchesPerSecond + fetchSeconds <= schedule.allowance(0, 0);
    }

    public double weight() {
        return machines * Market.weight(type);
    }
}
