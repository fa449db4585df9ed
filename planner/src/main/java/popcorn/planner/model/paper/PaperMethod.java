package popcorn.planner.model.paper;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.units.Bytes;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Library;
import popcorn.plan.MachineType;
import popcorn.plan.Workload;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.market.Market;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.provision.Reserve;
import popcorn.planner.provision.Search;
import popcorn.planner.spec.Spec;

/**
 * Provisioning as in sections 4.3 and 6.1 of the Popcorn paper: each segment is as long as its cycle and has machines of
 * its own, replies go to a tier of file servers, and everything is sized for the mean batch.
 */
public final class PaperMethod {
    private static final int CHUNK_BYTES = 1_000_000;
    private static final int MAX_MACHINES = 1 << 20;

    /** Section 6.2 measured this much CPU time for a key among 8,192. */
    private static final double KEY_SECONDS_PER_OBJECT = 3.0 / 8192;

    private final Spec spec;
    private final Library library;
    private final double chunkSeconds;
    private final double arrivalsPerSecond;
    private final DoubleUnaryOperator sizedBatch;
    private final double usable;

    /** A deployment, with each segment's exact length and what bounds it in each domain. */
    public record Result(Provisioning provisioning, List<Double> seconds, List<List<Limit>> limits) {}

    private record Sizing(MachineType type, int machines, Limit limit) {
        double weight() {
            return machines * Market.weight(type);
        }
    }

    public PaperMethod(Spec spec) {
        this(spec, mean -> mean, 1);
    }

    /** With headroom: the batch to size for, given the mean, and the share of a machine to count on. */
    public PaperMethod(Spec spec, DoubleUnaryOperator sizedBatch, double usable) {
        this.spec = spec;
        this.sizedBatch = sizedBatch;
        this.usable = usable;
        ObjectSizer sizer = spec.sizer();
        Bytes chunk = spec.chunk();
        library = spec.requireWithinLimits(
                sizer.fit(sizer.objectSeconds(), chunk == null ? CHUNK_BYTES : (int) chunk.count()));
        arrivalsPerSecond = library.arrivalsPerSecond(0, spec.workload().concurrentViewers());
        chunkSeconds = library.collections().getFirst().chunkSeconds();
    }

    public Optional<Result> solve() {
        var cycles = new ArrayList<Timetable.Cycle>();
        var seconds = new ArrayList<Double>();
        var limits = new ArrayList<List<Limit>>();
        List<List<Pool>> pools = Stream.<List<Pool>>generate(ArrayList::new)
                .limit(spec.domains().size())
                .toList();
        for (double played = 0; played < library.extent().objectSeconds() - 1e-3; played += seconds.getLast()) {
            var sizings = new ArrayList<Sizing>();
            for (Market market : spec.domains()) {
                cheapest(market, played).ifPresent(sizings::add);
            }
            if (sizings.size() < spec.domains().size()) {
                return Optional.empty();
            }
            // Domains share their cuts, so the one with the most machines sets the cycle.
            double cycle = cycle(
                    played, sizings.stream().mapToInt(Sizing::machines).max().orElseThrow());
            int first = sliceAt(played);
            int slices = (played + cycle < library.extent().objectSeconds() - 1e-3
                            ? sliceAt(played + cycle)
                            : library.extent().slices())
                    - first;
            cycles.add(new Timetable.Cycle(first, slices, cycle, null));
            seconds.add(cycle);
            limits.add(sizings.stream().map(Sizing::limit).toList());
            for (int domain = 0; domain < sizings.size(); domain++) {
                pools.get(domain)
                        .add(Pool.roundRobin(
                                sizings.get(domain).type(), sizings.get(domain).machines(), first, slices));
            }
        }
        List<Provisioning.Fleet> fleets = IntStream.range(0, pools.size())
                .mapToObj(domain -> new Provisioning.Fleet(
                        pools.get(domain), fileServers(spec.domains().get(domain), seconds)))
                .toList();
        var schedule = new CandidateSchedule(
                library, spec.scheme(), spec.workload(), List.of(cycles), 1, usable, Reserve.NONE);
        return Optional.of(new Result(new Provisioning(schedule, fleets, keyServers()), seconds, limits));
    }

    private int sliceAt(double seconds) {
        return (int) Math.ceil(seconds / chunkSeconds - 1e-9);
    }

    /** T = d - (a chunk's time) k - (the buffer) + (what has played), and no longer than what is left of the film. */
    private double cycle(double played, int machines) {
        Workload workload = spec.workload();
        double allowed =
                workload.startupDelaySeconds() - chunkSeconds * machines - workload.playbackBufferSeconds() + played;
        return Math.min(allowed, library.extent().objectSeconds() - played);
    }

    /** The cycle depends on the machines and they on it; the fixed point is the fewest that suffice for their own cycle. */
    private Optional<Sizing> cheapest(Market market, double played) {
        var sizings = new ArrayList<Sizing>();
        for (MachineType type : market.types()) {
            Search.firstPassing(
                            1,
                            MAX_MACHINES,
                            machines -> cycle(played, machines) < 1e-3
                                    || Collections.max(needs(type, cycle(played, machines))
                                                    .values())
                                            <= machines)
                    .stream()
                    .filter(machines -> cycle(played, machines) >= 1e-3)
                    .forEach(machines -> sizings.add(new Sizing(
                            type,
                            machines,
                            Collections.max(
                                            needs(type, cycle(played, machines)).entrySet(),
                                            Map.Entry.comparingByValue())
                                    .getKey())));
        }
        return sizings.stream().min(Comparator.comparingDouble(Sizing::weight));
    }

    /** The machines that each resource calls for, to get through a segment within its own length. */
    private Map<Limit, Double> needs(MachineType type, double cycle) {
        double libraryBytesPerSecond =
                library.extent().objects() * spec.bitrate().bytesPerSecond();
        return new EnumMap<>(Map.of(
                Limit.DISK, 8 * libraryBytesPerSecond / type.readBps() / usable,
                Limit.CPU,
                        type.xorSeconds(sizedBatch.applyAsDouble(arrivalsPerSecond * cycle), libraryBytesPerSecond)
                                / usable,
                Limit.STORAGE, libraryBytesPerSecond * cycle / type.storageBytes() / usable));
    }

    /** They hold a segment for each query in a batch, and write and read every reply once. */
    private Pool fileServers(Market market, List<Double> seconds) {
        double bytesPerSecond = spec.bitrate().bytesPerSecond()
                / spec.scheme().layout(library.collections().getFirst()).pieces();
        double bits = 8
                * bytesPerSecond
                * seconds.stream()
                        .mapToDouble(cycle -> sizedBatch.applyAsDouble(arrivalsPerSecond * cycle))
                        .sum();
        double bytes = bytesPerSecond
                * seconds.stream()
                        .mapToDouble(cycle -> sizedBatch.applyAsDouble(arrivalsPerSecond * cycle) * cycle)
                        .sum();
        return market.types().stream()
                .map(type -> {
                    double network = bits / Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY);
                    double disk = Math.max(
                            bytes / type.storageBytes(), bits / type.replyWriteBps() + bits / type.replyReadBps());
                    return Pool.roundRobin(type, (int) Math.ceil(Math.max(network, disk) / usable), 0, 0);
                })
                .min(Comparator.comparingDouble(pool -> pool.machines() * Market.weight(pool.type())))
                .orElseThrow();
    }

    private KeyServers keyServers() {
        double seconds = KEY_SECONDS_PER_OBJECT * library.extent().objects();
        return spec.keyserver().types().stream()
                .map(type -> new KeyServers(
                        type, (int) Math.ceil(arrivalsPerSecond * seconds / type.cores() / usable), seconds, 0))
                .min(Comparator.comparingDouble(KeyServers::weight))
                .orElseThrow();
    }
}
