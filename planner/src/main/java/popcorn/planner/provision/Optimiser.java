package popcorn.planner.provision;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.library.Layout;
import popcorn.core.plan.Library;
import popcorn.core.plan.MachineType;
import popcorn.core.plan.Workload;
import popcorn.core.schedule.Timetable;
import popcorn.core.units.Bytes;
import popcorn.planner.catalog.Fitter;
import popcorn.planner.spec.Spec;

/** Chooses chunk size, segment cuts, lanes and machines, by branch and bound over a grid of designs. */
final class Optimiser {
    private static final double LONGEST_CHUNK_SECONDS = 2;
    private static final double SHORTEST_CHUNK_SECONDS = 1.0 / 16;
    private static final int MOST_LANES = 4096;
    private static final int MOST_ADMISSION_FACTOR = 64;

    // Between designs that cost about the same, prefer fewer requests, fewer segments and more slack.
    private static final double PREFERENCE_PER_CHUNK_HALVING = 0.02;
    private static final double PREFERENCE_PER_SEGMENT = 0.0005;
    private static final double PREFERENCE_PER_CYCLE_SHARE = 0.01;

    private static final Comparator<Candidate> BY_BOUND = Comparator.comparingDouble(Candidate::bound);

    private final Spec spec;
    private final double usable;
    private final List<Library> libraries = new ArrayList<>();
    private @Nullable Deployment best;
    private @Nullable Candidate bestCandidate;
    private double bestScore = Double.POSITIVE_INFINITY;

    /** The bound and the score are costs times the handicap, which carries the preferences. */
    private record Candidate(
            Cuts cuts, int halvings, Design design, KeyServers keyServers, double handicap, double bound) {}

    /** Counts on so much of the machines' speeds. */
    Optimiser(Spec spec, double usable) {
        this.spec = spec;
        this.usable = usable;
        Fitter fitter = spec.fitter();
        double objectSeconds = fitter.objectSeconds();
        for (int chunkBytes : chunkSizes(objectSeconds)) {
            if (libraries.isEmpty()
                    || objectSeconds * spec.bitrate().bytesPerSecond() / chunkBytes < Layout.MAX_SLICES) {
                libraries.add(spec.requireWithinLimits(fitter.fit(objectSeconds, chunkBytes)));
            }
        }
    }

    /** Largest first. A chunk must download within the playback buffer, and not pad a short object by much. */
    private List<Integer> chunkSizes(double objectSeconds) {
        Bytes stated = spec.chunk();
        if (stated != null) {
            return List.of((int) stated.count());
        }
        double buffer = spec.workload().playbackBufferSeconds();
        double longest = Math.min(
                objectSeconds / 8, buffer > 0 ? buffer : spec.workload().startupDelaySeconds() / 4);
        longest = Math.max(longest, Math.max(SHORTEST_CHUNK_SECONDS, 2 * objectSeconds / Layout.MAX_SLICES));
        var sizes = new LinkedHashSet<Integer>();
        for (double seconds = LONGEST_CHUNK_SECONDS; seconds >= SHORTEST_CHUNK_SECONDS; seconds /= 2) {
            if (seconds <= longest) {
                sizes.add(Math.clamp(
                        Math.round(seconds * spec.bitrate().bytesPerSecond()), 1000, Layout.MAX_CHUNK_BYTES));
            }
        }
        return List.copyOf(sizes);
    }

    /** The cheapest deployment, admitting as many viewers as its machines can carry. */
    Optional<Deployment> solve() {
        for (int lanes = 1; lanes <= mostLanes(); lanes *= 2) {
            List<Candidate> promising = grid(lanes).stream()
                    .filter(candidate -> candidate.bound() < bestScore)
                    .toList();
            promising.forEach(this::tryOut);
            // Another lane means reading the library once more, which pays only while slices are too coarse to pack.
            if (best != null && (promising.isEmpty() || packsFinely(best))) {
                break;
            }
        }
        refine();
        return Optional.ofNullable(best).map(Optimiser::admitMore);
    }

    /** Climbs from the grid's best cuts for as long as a neighbour is better. */
    private void refine() {
        var seen = new HashSet<List<Timetable.Cycle>>();
        for (Candidate from = null; bestCandidate != null && !bestCandidate.equals(from); ) {
            from = bestCandidate;
            candidates(from.cuts().neighbours(), from.halvings(), from.design().lanes, seen)
                    .sorted(BY_BOUND)
                    .forEachOrdered(this::tryOut);
        }
    }

    private int mostLanes() {
        return Integer.highestOneBit((int) Math.clamp(spec.workload().concurrentViewers(), 1, MOST_LANES));
    }

    /** Whether there is a plan at all. There is if each slice can have a machine to itself, in as many lanes as help. */
    boolean feasible() {
        return !grid(mostLanes()).isEmpty();
    }

    /** The design that asks least of a machine, to explain why none will do. */
    Design easiest() {
        return Headroom.limit(design(libraries.getLast(), new Cuts(2, 0.5, 0, 256), 1), spec.workload());
    }

    private static boolean packsFinely(Deployment deployment) {
        return deployment.fleets().stream()
                .allMatch(fleet ->
                        16 * fleet.pools().stream().mapToInt(Pool::machines).sum()
                                <= deployment.design().layout.slices());
    }

    private Design design(Library library, Cuts cuts, int lanes) {
        Workload workload = spec.workload();
        List<Timetable.Cycle> segments = cuts.apply(
                library.slices(),
                library.chunkSeconds(),
                workload.startupDelaySeconds() - workload.playbackBufferSeconds(),
                workload.concurrentViewers() / library.objectSeconds() / lanes);
        return new Design(library, spec.scheme(), workload, segments, lanes, usable);
    }

    private List<Candidate> grid(int lanes) {
        return IntStream.range(0, libraries.size())
                .boxed()
                .flatMap(halvings -> candidates(Cuts.CANDIDATES, halvings, lanes, new HashSet<>()))
                .sorted(BY_BOUND)
                .toList();
    }

    /** The designs that could work, less those whose segments have been seen. */
    private Stream<Candidate> candidates(List<Cuts> rules, int halvings, int lanes, Set<List<Timetable.Cycle>> seen) {
        Stream.Builder<Candidate> candidates = Stream.builder();
        for (Cuts cuts : rules) {
            if (spec.workload().startupDelaySeconds() <= spec.workload().playbackBufferSeconds()) {
                break;
            }
            Design open = design(libraries.get(halvings), cuts, lanes);
            if (open.allowance(0) <= open.cycleSeconds(0) || !seen.add(open.segments())) {
                continue;
            }
            Design design = Headroom.limit(open, spec.workload());
            double handicap = 1
                    + PREFERENCE_PER_CHUNK_HALVING * halvings
                    + PREFERENCE_PER_SEGMENT * design.segments().size()
                    + PREFERENCE_PER_CYCLE_SHARE * cuts.cycleShare();
            double machines = lanes
                    * spec.domains().stream()
                            .mapToDouble(market -> FleetSearch.roughBound(design, market.types()))
                            .sum();
            KeyServers.cheapest(design, spec.keyserver())
                    .filter(keys -> Double.isFinite(machines))
                    .ifPresent(keys -> candidates.add(new Candidate(
                            cuts, halvings, design, keys, handicap, handicap * (machines + keys.weight()))));
        }
        return candidates.build();
    }

    private void tryOut(Candidate candidate) {
        if (candidate.bound() >= bestScore) {
            return;
        }
        Design design = candidate.design();
        double budget =
                (bestScore / candidate.handicap() - candidate.keyServers().weight()) / design.lanes;
        double spare = (bestScore - candidate.bound()) / candidate.handicap() / design.lanes;
        var searchOf = new HashMap<List<MachineType>, FleetSearch>();
        List<FleetSearch> searches = spec.domains().stream()
                .map(market -> searchOf.computeIfAbsent(
                        market.types(),
                        types -> new FleetSearch(design, types, FleetSearch.roughBound(design, types) + spare)))
                .toList();

        var fleets = new ArrayList<Deployment.Fleet>();
        for (int domain = 0; domain < searches.size(); domain++) {
            double others = searches.stream()
                    .skip(domain + 1L)
                    .mapToDouble(FleetSearch::bound)
                    .sum();
            Optional<List<Pool>> pools = Double.isFinite(others)
                    ? searches.get(domain).best(budget - others, type -> true)
                    : Optional.empty();
            if (pools.isEmpty()) {
                return;
            }
            budget -= FleetSearch.weight(pools.get());
            fleets.add(new Deployment.Fleet(pools.get(), null));
        }
        var deployment = new Deployment(design, fleets, candidate.keyServers());
        if (deployment.weight() * candidate.handicap() < bestScore) {
            best = deployment;
            bestCandidate = candidate;
            bestScore = deployment.weight() * candidate.handicap();
        }
    }

    /** Machines come whole, so there is often room to spare; nobody should be refused while there is. */
    private static Deployment admitMore(Deployment deployment) {
        IntFunction<Deployment> raised = percent -> new Deployment(
                deployment.design().withLimits(segment ->
                        (int) Math.min(1 << 30, (long) requireNonNull(segment.batchMax()) * percent / 100)),
                deployment.fleets(),
                deployment.keyServers());
        int most = 100 * MOST_ADMISSION_FACTOR;
        return raised.apply(Search.firstPassing(101, most, percent -> !holds(raised.apply(percent)))
                        .orElse(most)
                - 1);
    }

    static boolean holds(Deployment deployment) {
        Design design = deployment.design();
        return deployment.keyServers().carry(design)
                && deployment.fleets().stream()
                        .flatMap(fleet -> fleet.pools().stream())
                        .allMatch(pool -> {
                            var capacity = new Capacity(design, pool.type());
                            return capacity.broken(pool) == null
                                    && IntStream.rangeClosed(
                                                    design.segmentOf(pool.firstSlice()),
                                                    design.segmentOf(pool.endSlice() - 1))
                                            .allMatch(segment -> capacity.obstacle(segment) == null);
                        });
    }
}
