package popcorn.planner.provision;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.core.crypto.ContentKey;
import popcorn.core.layout.Layout;
import popcorn.pir.seal.TableShape;
import popcorn.plan.MachineType;
import popcorn.planner.market.Market;

/**
 * Key servers: so many machines of one type, of which {@code spares} may be lost.
 *
 * @param host the type of the object servers that they run on; null if they have machines of their own
 */
public record KeyServers(
        MachineType type,
        int machines,
        double fetchSeconds,
        int spares,
        @Nullable MachineType host) {
    // Estimates. They are well above what docs/reference/performance.md measures, to allow for the blind evaluation
    // and for slower cores.
    private static final double SECONDS_PER_FETCH = 0.015;
    private static final double SECONDS_PER_OBJECT = 5e-7;

    /** Queues grow steeply past this load. */
    private static final double HIGHEST_LOAD = 0.7;

    /** Of a host's processor, half of what plans leave unused; and of its memory, what the object server leaves. */
    private static final double HOST_CPU_SHARE = (1 - Headroom.USABLE) / 2;

    private static final double HOST_MEMORY_SHARE = 0.1;
    private static final long MIN_MEMORY_BYTES = Bytes.GB;

    public KeyServers(MachineType type, int machines, double fetchSeconds, int spares) {
        this(type, machines, fetchSeconds, spares, null);
    }

    public static double secondsPerFetch(Layout layout) {
        return SECONDS_PER_FETCH + SECONDS_PER_OBJECT * layout.objects();
    }

    /** How one key is retrieved from a collection's table. */
    public static TableShape shapeOf(Layout layout) {
        return TableShape.cheapest(List.of(layout.objects()), ContentKey.BYTES);
    }

    public static Optional<KeyServers> forBlocks(CandidateSchedule schedule, Market market, int largest) {
        return cheapest(schedule, market, 1, servers -> servers.carryBlocks(schedule, largest));
    }

    /** Mirrors have no admission limits, so the burst to clear is a second's blocks and the largest file. */
    public boolean carryBlocks(CandidateSchedule schedule, int largest) {
        double perSecond = schedule.pyramids.getFirst().arrivalsPerSecond();
        return carry(schedule, perSecond, Math.ceil(perSecond + (double) largest / schedule.lanes));
    }

    /** As many, each on one core of a machine of this type. */
    KeyServers on(MachineType hostType) {
        return new KeyServers(hostType.oneCore(memoryOn(hostType)), machines, fetchSeconds, spares, hostType);
    }

    private static long memoryOn(MachineType hostType) {
        return (long) (HOST_MEMORY_SHARE * hostType.memoryBytes());
    }

    /** Whatever their load. */
    boolean fitOn(Pool hosts, int lanes) {
        return !outnumber(hosts, lanes) && memoryOn(hosts.type()) >= MIN_MEMORY_BYTES;
    }

    private boolean outnumber(Pool hosts, int lanes) {
        return machines > hosts.machines() * lanes;
    }

    /** Why they cannot share these machines, and what would help. */
    String whyNotOn(Pool hosts, CandidateSchedule schedule) {
        if (fitOn(hosts, schedule.lanes)) {
            return on(hosts.type()).overload(schedule);
        }
        return outnumber(hosts, schedule.lanes)
                ? "it needs %s, and that domain has %d. Ask for no spare or less availability, or leave share_with out."
                        .formatted(Formats.count(machines, "machine"), hosts.machines() * schedule.lanes)
                : "a machine needs %s of memory to share, and %s has %s."
                        .formatted(
                                new Bytes(Math.round(MIN_MEMORY_BYTES / HOST_MEMORY_SHARE)),
                                hosts.type().name(),
                                new Bytes(hosts.type().memoryBytes()));
    }

    /** For those on another's machines that do not {@link #carry} the schedule. */
    private String overload(CandidateSchedule schedule) {
        double perSecond = schedule.sustainedArrivalsPerSecond();
        double most = highestLoad() * fetchesPerSecond(schedule);
        return perSecond > most
                ? "it may use %s of a shared machine, and one core at most. That is %s keys a second, and the plan must have room for %s, crowds included. Plan for more cores or fewer viewers. Each viewing takes a key, so short titles need more."
                        .formatted(
                                Formats.percent(HOST_CPU_SHARE),
                                Formats.rounded(most * schedule.lanes),
                                Formats.rounded(perSecond * schedule.lanes))
                : "it may use one core of a shared machine, which cannot give %s their keys within the startup delay. Plan for a longer startup_delay or fewer viewers."
                        .formatted(Formats.count(Math.round(largestBurst(schedule) * schedule.lanes), "viewer"));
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
        double seconds = 0;
        for (Pyramid pyramid : schedule.pyramids) {
            seconds = Math.max(seconds, secondsPerFetch(pyramid.layout()));
        }
        int spares = market.terms().spareMachine() ? 1 : 0;
        int fewest = Math.max(least, 1 + spares);
        KeyServers best = null;
        for (MachineType type : market.types()) {
            if (best == null || fewest * Market.weight(type) < best.weight()) {
                var some = new KeyServers(type, fewest, seconds, spares);
                OptionalInt machines =
                        Search.firstPassing(fewest, 1 << 16, count -> enough.test(some.withMachines(count)));
                if (machines.isPresent()
                        && (best == null || machines.getAsInt() * Market.weight(type) < best.weight())) {
                    best = some.withMachines(machines.getAsInt());
                }
            }
        }
        return Optional.ofNullable(best);
    }

    private KeyServers withMachines(int count) {
        return new KeyServers(type, count, fetchSeconds, spares, host);
    }

    private static double largestBurst(CandidateSchedule schedule) {
        double burst = 0;
        for (Pyramid pyramid : schedule.pyramids) {
            burst += requireNonNull(pyramid.timetable().segments().getFirst().batchMax());
        }
        return burst;
    }

    /** Whether they keep up with the sustained rate, and clear the largest burst within the startup delay. */
    public boolean carry(CandidateSchedule schedule) {
        return carry(schedule, schedule.sustainedArrivalsPerSecond(), largestBurst(schedule));
    }

    private boolean carry(CandidateSchedule schedule, double perSecond, double burst) {
        double fetchesPerSecond = fetchesPerSecond(schedule);
        return perSecond <= highestLoad() * fetchesPerSecond
                && burst / fetchesPerSecond + fetchSeconds <= schedule.allowance(0, 0);
    }

    /** For one lane's own viewers. Every viewer needs a key, whoever sends the film. */
    private double fetchesPerSecond(CandidateSchedule schedule) {
        return (machines - spares)
                * type.cores()
                * schedule.usable
                / fetchSeconds
                / schedule.lanes
                * schedule.scheme.originShare();
    }

    private double highestLoad() {
        return host == null ? HIGHEST_LOAD : Math.min(HIGHEST_LOAD, HOST_CPU_SHARE * host.cores());
    }

    public double weight() {
        return machines * Market.weight(type);
    }
}
