package popcorn.planner.fleet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import popcorn.plan.Library;
import popcorn.plan.Workload;
import popcorn.planner.compute.Cores;
import popcorn.planner.demand.Load;
import popcorn.planner.demand.SegmentationRule;
import popcorn.planner.spec.Spec;

/**
 * Explores chunk sizes, segment cuts and lanes by their estimates, with no slice placed.
 *
 * <p>Cost changes smoothly with the cycles, so those are found by climbing. It jumps where a smaller chunk or a cap on batches
 * lets a cheaper model hold a batch in memory, so those are each tried in turn.
 */
final class ScheduleSearch {
    static final Comparator<Candidate> BY_SOFT =
            Comparator.comparingDouble(Candidate::soft).thenComparingInt(Candidate::order);

    private static final int MAX_LANES = 4096;

    /** Smaller chunks mean more requests and files than their cost shows. So they go no further than this, unless nothing else fits. */
    private static final int MOST_SLICES = 1 << 15;

    private static final double SHORTEST_CHUNK_SECONDS = 0.24;

    /** Once a cap has cost this much more than a looser one, tighter ones are not tried. */
    private static final double CAP_TOO_DEAR = 1.15;

    /** Another lane reads the library once more. That can pay only if batches had to be capped by so many steps. */
    private static final int CAP_WORTH_A_LANE = 5;

    /** A climb goes on only for a gain of this share. */
    private static final double LEAST_GAIN = 1e-4;

    private final Spec spec;
    private final List<Fleets> shapes;
    private final int leastLimit;
    private final Function<Point, Scores> score;
    private final Map<Point, Candidate> seen = new LinkedHashMap<>();

    /** A schedule; {@code shape} is how often the chunks are halved. */
    record Point(int shape, Load.Cuts cuts) {}

    /** Under each {@link Rounding}. */
    record Scores(double fractions, double soft, double whole) {
        Scores plus(FleetSearch.Estimate lane, int lanes) {
            return new Scores(
                    fractions + lanes * lane.fractions(), soft + lanes * lane.soft(), whole + lanes * lane.whole());
        }
    }

    /** A schedule's scores, and its place among those that have been seen. */
    record Candidate(Point point, int order, double fractions, double soft, double whole) {}

    ScheduleSearch(Spec spec, List<Fleets> shapes, int leastLimit, Function<Point, Scores> score) {
        this.spec = spec;
        this.shapes = shapes;
        this.leastLimit = leastLimit;
        this.score = score;
    }

    Collection<Candidate> seen() {
        return seen.values();
    }

    /** The best of a first look, or nothing if no schedule fits. */
    Optional<Candidate> seed() {
        Optional<Candidate> best = Optional.empty();
        if (spec.workload().startupDelaySeconds() <= spec.workload().playbackBufferSeconds()) {
            return best;
        }
        for (int lanes = 1; lanes <= mostLanes(); lanes *= 2) {
            Optional<Candidate> found = seed(lanes);
            if (best.isPresent() && (found.isEmpty() || found.get().soft >= best.get().soft)) {
                break;
            }
            best = found;
            if (best.isPresent() && best.get().point.cuts.rule().cap() < CAP_WORTH_A_LANE) {
                break;
            }
        }
        return best;
    }

    /** A cap shortens cycles too, but at any cost. So a rule that fits only under a cap does not excuse the next from a look. */
    private Optional<Candidate> seed(int lanes) {
        var found = new ArrayList<Candidate>();
        for (SegmentationRule rule : SegmentationRule.SEEDS) {
            found.addAll(jumps(rule, lanes));
            if (found.stream().anyMatch(each -> each.point.cuts.rule().cap() == 0)) {
                break;
            }
        }
        return found.stream().min(BY_SOFT);
    }

    Candidate climb(Candidate seed) {
        return climb(seed, 4);
    }

    /** Tries the jumps with the cycles that a climb has found, and climbs again from the best few. */
    void jumpFrom(Candidate climbed, int furtherClimbs) {
        Point top = climbed.point;
        jumps(top.cuts.rule(), top.cuts.lanes()).stream()
                .sorted(BY_SOFT)
                .limit(furtherClimbs)
                .forEachOrdered(start -> climb(start, 2));
    }

    /** Looks at cycles of every kind, with a schedule's chunks and cap. */
    void scan(Point point) {
        estimate(point.cuts.rule().grid().stream()
                .map(rule -> new Point(point.shape, point.cuts.with(rule)))
                .toList());
    }

    /** One rule at each chunk size and cap, less those that no fleet can serve. */
    private List<Candidate> jumps(SegmentationRule rule, int lanes) {
        var found = new ArrayList<Candidate>();
        for (int shape = 0; shape < shapes.size() && (found.isEmpty() || allowed(shape)); shape++) {
            double least = Double.POSITIVE_INFINITY;
            for (int cap : SegmentationRule.CAPS) {
                Candidate each = estimate(
                                List.of(new Point(shape, new Load.Cuts(rule.withCap(cap), lanes, leastLimit))))
                        .getFirst();
                if (Double.isFinite(each.soft)) {
                    found.add(each);
                }
                if (each.fractions > CAP_TOO_DEAR * least) {
                    break;
                }
                least = Math.min(least, each.fractions);
            }
        }
        return found;
    }

    private Candidate climb(Candidate start, int firstSteps) {
        Candidate top = start;
        for (int steps = firstSteps; steps >= 1; ) {
            Candidate next = Collections.min(around(top.point, steps), BY_SOFT);
            if (next.soft < top.soft * (1 - LEAST_GAIN)) {
                top = next;
            } else {
                steps /= 2;
            }
        }
        return top;
    }

    /** The schedules so many steps away. */
    List<Candidate> around(Point point, int steps) {
        var near = new ArrayList<Point>();
        for (SegmentationRule rule : point.cuts.rule().neighbours(steps)) {
            near.add(new Point(point.shape, point.cuts.with(rule)));
        }
        if (point.shape > 0) {
            near.add(new Point(point.shape - 1, point.cuts));
        }
        if (point.shape + 1 < shapes.size() && allowed(point.shape + 1)) {
            near.add(new Point(point.shape + 1, point.cuts));
        }
        return estimate(near);
    }

    private boolean allowed(int shape) {
        Library library = shapes.get(shape).load.library();
        return shape == 0
                || (library.extent().slices() <= MOST_SLICES
                        && library.collections().getLast().chunkSeconds() >= SHORTEST_CHUNK_SECONDS);
    }

    private List<Candidate> estimate(List<Point> points) {
        var fresh = new ArrayList<>(new LinkedHashSet<>(points));
        fresh.removeIf(seen::containsKey);
        List<Scores> scores = Cores.map(fresh, score);
        for (int i = 0; i < fresh.size(); i++) {
            Scores each = scores.get(i);
            seen.put(
                    fresh.get(i),
                    new Candidate(fresh.get(i), seen.size(), each.fractions(), each.soft(), each.whole()));
        }
        return points.stream().map(seen::get).toList();
    }

    private int mostLanes() {
        Workload.Burst burst = spec.workload().burst();
        return Integer.highestOneBit((int)
                Math.clamp(spec.workload().concurrentViewers() + (burst == null ? 0 : burst.viewers()), 1, MAX_LANES));
    }
}
