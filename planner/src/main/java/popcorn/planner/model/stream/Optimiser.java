package popcorn.planner.model.stream;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Library;
import popcorn.plan.MachineType;
import popcorn.plan.PlannedCollection;
import popcorn.plan.Workload;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.provision.Reserve;
import popcorn.planner.spec.Spec;

/** Chooses chunk size, segment cuts, lanes and machines, by branch and bound over a grid of schedules. */
public final class Optimiser {
    private static final int MAX_LANES = 4096;
    private static final int FEW_MACHINES = 8;

    // Between schedules that cost about the same, prefer fewer requests, fewer segments and more slack.
    private static final double PREFERENCE_PER_CHUNK_HALVING = 0.02;
    private static final double PREFERENCE_PER_SEGMENT = 0.0005;
    private static final double PREFERENCE_PER_CYCLE_SHARE = 0.01;
    private static final Comparator<Candidate> BY_BOUND = Comparator.comparingDouble(Candidate::bound);

    private final Spec spec;
    private final double usable;
    private final List<Library> libraries;
    private int leastLimit = 1;
    private @Nullable Provisioning best;
    private @Nullable Candidate bestCandidate;
    private double bestScore = Double.POSITIVE_INFINITY;

    /** The bound and the score are costs times the handicap, which carries the preferences. */
    private record Candidate(
            SegmentationRule rule,
            int halvings,
            CandidateSchedule schedule,
            KeyServers keyServers,
            double handicap,
            double bound) {}

    /** Counts on so much of the machines' speeds. {@code libraries} are the shapes to choose among, largest chunks first. */
    public Optimiser(Spec spec, List<Library> libraries, double usable) {
        this.spec = spec;
        this.libraries = libraries;
        this.usable = usable;
    }

    /** Sizes for no fewer viewers than these in any cycle. */
    Optimiser admitting(int viewers) {
        leastLimit = viewers;
        return this;
    }

    /** The cheapest deployment. */
    public Optional<Provisioning> solve() {
        search(SegmentationRule.CANDIDATES);
        refine();
        searchFinely(SegmentationRule.FINE);
        return Optional.ofNullable(best);
    }

    /** The cheapest among a few schedules, in a fraction of the time. It holds as well, and may cost more. */
    Optional<Provisioning> sketch() {
        search(SegmentationRule.FEW);
        searchFinely(SegmentationRule.FEW_FINE);
        return best == null ? solve() : Optional.of(best);
    }

    private void search(List<SegmentationRule> rules) {
        for (int lanes = 1; lanes <= mostLanes(); lanes *= 2) {
            List<Candidate> promising = grid(rules, lanes).stream()
                    .filter(candidate -> candidate.bound() < bestScore)
                    .toList();
            promising.forEach(this::tryOut);
            // Another lane means reading the library once more, which pays only while slices are too coarse to pack.
            if (best != null && (promising.isEmpty() || packsFinely(best))) {
                break;
            }
        }
    }
    /** Climbs from the grid's best cuts for as long as a neighbour is better. */
    private void refine() {
        var seen = new HashSet<List<List<Timetable.Cycle>>>();
        for (Candidate from = null; bestCandidate != null && !bestCandidate.equals(from); ) {
            from = bestCandidate;
            candidates(from.rule().neighbours(), from.halvings(), from.schedule().lanes, seen)
                    .sorted(BY_BOUND)
                    .forEachOrdered(this::tryOut);
        }
    }

    /** With few machines, neighbours all need as many, so climbing stops short; and one machine less is a large saving. */
    private void searchFinely(List<SegmentationRule> rules) {
        if (best == null || bestCandidate == null) {
            return;
        }
        int lanes = best.schedule().lanes;
        int machines = lanes
                * best.fleets().stream()
                        .mapToInt(fleet ->
                                fleet.pools().stream().mapToInt(Pool::machines).sum())
                        .max()
                        .orElseThrow();
        if (machines > 1 && machines <= FEW_MACHINES) {
            candidates(rules, bestCandidate.halvings(), 1, new HashSet<>())
                    .sorted(BY_BOUND)
                    .forEachOrdered(this::tryOut);
        }
    }

    private int mostLanes() {
        Workload.Burst burst = spec.workload().burst();
        return Integer.highestOneBit((int)
                Math.clamp(spec.workload().concurrentViewers() + (burst == null ? 0 : burst.viewers()), 1, MAX_LANES));
    }

    /** Whether there is a plan at all. There is if each slice can have a machine to itself, in as many lanes as help. */
    boolean feasible() {
        return !grid(SegmentationRule.CANDIDATES, mostLanes()).isEmpty();
    }

    /** The schedule that asks least of a machine, to explain why none will do. */
    CandidateSchedule easiest() {
        return Headroom.limit(schedule(libraries.getLast(), new SegmentationRule(2, 0.5, 0, 256), 1));
    }

    private static boolean packsFinely(Provisioning provisioning) {
        return provisioning.fleets().stream()
                .allMatch(fleet ->
                        16 * fleet.pools().stream().mapToInt(Pool::machines).sum()
                                <= provisioning.schedule().slices());
    }

    private CandidateSchedule schedule(Library library, SegmentationRule rule, int lanes) {
        Workload workload = spec.workloadOn(library);
        var segments = new ArrayList<List<Timetable.Cycle>>();
        for (PlannedCollection collection : library.collections()) {
            segments.add(rule.apply(
                    collection.slices(),
                    workload.timetable(collection.chunkSeconds(), List.of()).requestedAt(1),
                    workload.startupDelaySeconds() - workload.playbackBufferSeconds(),
                    library.arrivalsPerSecond(segments.size(), workload.concurrentViewers())
                            * spec.scheme().originShare()
                            / lanes));
        }
        return new CandidateSchedule(library, spec.scheme(), workload, segments, lanes, usable, Reserve.of(library));
    }

    private List<Candidate> grid(List<SegmentationRule> rules, int lanes) {
        return IntStream.range(0, libraries.size())
                .boxed()
                .flatMap(halvings -> candidates(rules, halvings, lanes, new HashSet<>()))
                .sorted(BY_BOUND)
                .toList();
    }

    /** The schedules that could work, less those whose segments have been seen. */
    private Stream<Candidate> candidates(
            List<SegmentationRule> rules, int halvings, int lanes, Set<List<List<Timetable.Cycle>>> seen) {
        Stream.Builder<Candidate> candidates = Stream.builder();
        for (SegmentationRule rule : rules) {
            if (spec.workload().startupDelaySeconds() <= spec.workload().playbackBufferSeconds()) {
                break;
            }
            CandidateSchedule open = schedule(libraries.get(halvings), rule, lanes);
            if (open.window(0, 0) <= 0 || !seen.add(open.cycles())) {
                continue;
            }
            CandidateSchedule schedule = Headroom.limit(open, Math.ceilDiv(leastLimit, lanes));
            double handicap = 1
                    + PREFERENCE_PER_CHUNK_HALVING * halvings
                    + PREFERENCE_PER_SEGMENT * schedule.segments() / schedule.pyramids.size()
                    + PREFERENCE_PER_CYCLE_SHARE * rule.cycleShare();
            double machines = lanes
                    * spec.domains().stream()
                            .mapToDouble(market -> FleetSearch.roughBound(schedule, market.types()))
                            .sum();
            KeyServers.cheapest(schedule, spec.keyserver())
                    .filter(keys -> Double.isFinite(machines))
                    .ifPresent(keys -> candidates.add(new Candidate(
                            rule, halvings, schedule, keys, handicap, handicap * (machines + keys.weight()))));
        }
        return candidates.build();
    }

    private void tryOut(Candidate candidate) {
        if (candidate.bound() >= bestScore) {
            return;
        }
        CandidateSchedule schedule = candidate.schedule();
        double budget =
                (bestScore / candidate.handicap() - candidate.keyServers().weight()) / schedule.lanes;
        double spare = (bestScore - candidate.bound()) / candidate.handicap() / schedule.lanes;
        var searchOf = new HashMap<List<MachineType>, FleetSearch>();
        List<FleetSearch> searches = spec.domains().stream()
                .map(market -> searchOf.computeIfAbsent(
                        market.types(),
                        types -> new FleetSearch(schedule, types, FleetSearch.roughBound(schedule, types) + spare)))
                .toList();

        var fleets = new ArrayList<Provisioning.Fleet>();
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
            budget -= Pool.weight(pools.get(), schedule);
            fleets.add(new Provisioning.Fleet(pools.get(), null));
        }
        var provisioning = new Provisioning(schedule, fleets, candidate.keyServers());
        if (provisioning.weight() * candidate.handicap() < bestScore) {
            best = provisioning;
            bestCandidate = candidate;
            bestScore = provisioning.weight() * candidate.handicap();
        }
    }
}
