package popcorn.planner.model.blocks;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import popcorn.base.units.Bytes;
import popcorn.base.units.Money;
import popcorn.core.layout.Layout;
import popcorn.core.protocol.Routes;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.Access;
import popcorn.plan.Library;
import popcorn.plan.MachineType;
import popcorn.plan.Workload;
import popcorn.planner.market.Market;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.ProcessorTime;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.provision.Reserve;
import popcorn.planner.spec.Spec;

/**
 * Plans a release of files in blocks. A mirror holds the whole release as one slice and runs passes back to back, so a
 * batch is whatever came during the last pass; more requests take more mirrors, as lanes.
 */
public final class MirrorSearch {
    private static final int SMALLEST_BLOCK = 4 << 10;
    private static final int MAX_LANES = 4096;
    private static final double DEVIATIONS = 3;

    /** A mirror's network is sized for this share of its cap, since requests come in bursts. */
    private static final double NETWORK_LOAD = 0.7;

    private final Spec spec;
    private final double usable;
    private final Library library;
    private final Layout layout;

    /** {@code inBlocks} gives the release in blocks of so many bytes. */
    public MirrorSearch(Spec spec, double usable, IntFunction<Library> inBlocks) {
        this.spec = spec;
        this.usable = usable;
        Bytes stated = spec.chunk();
        Library decided = spec.library();
        library = decided != null
                ? decided
                : stated != null
                        ? spec.requireWithinLimits(inBlocks.apply((int) stated.count()))
                        : IntStream.iterate(
                                        SMALLEST_BLOCK, bytes -> bytes <= Layout.MAX_CHUNK_BYTES, bytes -> 2 * bytes)
                                .mapToObj(inBlocks)
                                .filter(candidate -> candidate.extent().objects()
                                        <= spec.scheme().pirKind().maxObjects())
                                .min(Comparator.comparingDouble(this::meanSeconds))
                                .orElseGet(() -> spec.requireWithinLimits(inBlocks.apply(Layout.MAX_CHUNK_BYTES)));
        layout = spec.scheme().layout(library.collections().getFirst());
    }

    /** The time of an average fetch on the viewer's link: shares up, a pass, and replies down. The least is the best goodput. */
    private double meanSeconds(Library candidate) {
        Layout shape = spec.scheme().layout(candidate.collections().getFirst());
        double blocks = candidate.fit().objectsPerRequest();
        double pass = spec.domains().getFirst().types().stream()
                .mapToDouble(type -> passSeconds(type, shape, blocks, 1))
                .min()
                .orElseThrow();
        double keys = switch (candidate.access()) {
            case Access.Public open -> 0;
            case Access.Keyed keyed ->
                KeyServers.secondsPerFetch(shape)
                        + KeyServers.shapeOf(shape).replyBytes()
                                / spec.bitrate().bytesPerSecond();
        };
        // A homomorphic request has one query, however many blocks it is for.
        double queries = switch (shape.pirKind()) {
            case XOR -> blocks;
            case HOMOMORPHIC -> 1;
        };
        return pass
                + blocks * keys
                + shape.domains()
                        * (queries * shape.queryBytes() + blocks * shape.replyBytes())
                        / spec.bitrate().bytesPerSecond();
    }

    private static double passSeconds(MachineType type, Layout shape, double blocks, double requests) {
        return Math.max(
                8.0 * shape.sliceBytes() / type.readBps(),
                ProcessorTime.withHeadroom(type).ofBlocks(blocks, requests, shape));
    }

    public Optional<Provisioning> solve() {
        double blocksPerSecond = spec.requestsPerSecond() * library.fit().objectsPerRequest();
        // A plan states its load in viewers, which here are the blocks in flight.
        Workload workload =
                spec.workload().withViewers(blocksPerSecond * library.extent().objectSeconds());
        int largest =
                library.entries().stream().mapToInt(Library.Entry::parts).max().orElseThrow();
        Provisioning best = null;
        for (int lanes = 1; lanes <= MAX_LANES; lanes += 1 + lanes / 8) {
            double rate = blocksPerSecond * spec.scheme().originShare() / lanes;
            double monthlyBytes = rate * layout.replyBytes() * workload.averageToPeak() * Money.SECONDS_PER_MONTH;
            List<Pool> pools = spec.domains().stream()
                    .flatMap(market -> market.types().stream()
                            .filter(type -> carries(type, rate, largest))
                            .min(Comparator.comparingDouble(type -> Market.weight(type, 1, monthlyBytes)))
                            .stream())
                    .map(type -> Pool.roundRobin(type, 1, 0, 1))
                    .toList();
            if (pools.size() < spec.domains().size()) {
                continue;
            }
            // No cycle is waited for: the shortest that a timetable allows.
            var schedule = new CandidateSchedule(
                    library,
                    spec.scheme(),
                    workload,
                    List.of(List.of(new Timetable.Cycle(0, 1, 1e-3, null))),
                    lanes,
                    usable,
                    Reserve.NONE);
            Optional<KeyServers> keys = switch (library.access()) {
                case Access.Public open ->
                    Optional.of(new KeyServers(
                            spec.keyserver().types().getFirst(), 0, KeyServers.secondsPerFetch(layout), 0));
                case Access.Keyed keyed -> KeyServers.forBlocks(schedule, spec.keyserver(), largest);
            };
            Provisioning found = keys.map(servers -> new Provisioning(
                            schedule,
                            pools.stream()
                                    .map(pool -> new Provisioning.Fleet(List.of(pool), null))
                                    .toList(),
                            servers))
                    .orElse(null);
            if (found != null && (best == null || found.weight() < best.weight())) {
                best = found;
            }
        }
        return Optional.ofNullable(best)
                .map(found -> found.sharingKeys(
                        spec.sourcing().keyHosts(), keys -> keys.carryBlocks(found.schedule(), largest)));
    }

    /** A request waits out the pass that is running and then its own, so each has half the allowance, with the largest file in it. */
    private boolean carries(MachineType type, double blocksPerSecond, int largest) {
        double half = (spec.workload().startupDelaySeconds() - spec.workload().playbackBufferSeconds()) / 2;
        double batch = blocksPerSecond * half + largest;
        double requests = blocksPerSecond * half / library.fit().objectsPerRequest();
        // Where each request is a scan of its own, the pass must hold when they bunch.
        requests += 1 + DEVIATIONS * Math.sqrt(requests);
        return passSeconds(type, layout, batch, requests) <= half * usable
                && 2 * requests * layout.expandedQueryBytes() <= type.queryMemoryBytes()
                && batch <= Routes.maxWaitingBlocks(largest) * usable
                && layout.sliceBytes() + batch * layout.replyBytes() <= type.storageBytes() * usable
                && 8 * blocksPerSecond * layout.replyBytes()
                        <= NETWORK_LOAD
                                * usable
                                * Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY);
    }
}
