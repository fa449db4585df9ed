package popcorn.planner.model.stream;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import popcorn.plan.MachineType;
import popcorn.planner.market.Market;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Search;

/**
 * Finds the cheapest machines for one lane of one domain: a single pool, or one for the early segments, which want disk
 * throughput, and one of another type for the rest. Options are tried in order of a cheap bound, so most never are.
 */
final class FleetSearch {
    private static final double MIN_CUT_SPACING = 1.8;

    private final CandidateSchedule schedule;
    private final int segments;
    private final List<Capacity> capacities;
    private final List<Option> options = new ArrayList<>();

    /** A run of segments on one type, and what is known so far of the machines that it takes. */
    private static final class Run {
        final Capacity capacity;
        final int from;
        final int to;
        final double monthlyBytes;
        int fewest;
        double bound;

        @Nullable
        Pool pool;

        Run(Capacity capacity, int from, int to) {
            this.capacity = capacity;
            this.from = from;
            this.to = to;
            monthlyBytes = capacity.schedule.monthlyBytes(from, to);
            fewest = capacity.fewestMachines(from, to);
            bound = weight(fewest);
        }

        double weight(int machines) {
            return Market.weight(capacity.type, machines, monthlyBytes);
        }

        /** The smallest pool that works, unless it would weigh more than the budget. */
        Optional<Pool> settle(double budget) {
            int slices = capacity.schedule.start(to) - capacity.schedule.start(from);
            int most = Search.firstPassing(fewest, slices, machines -> weight(machines) > budget * (1 + 1e-9))
                            .orElse(slices + 1)
                    - 1;
            // Most runs lose, and trying the largest affordable pool first shows that at once.
            if (pool == null && most >= fewest) {
                OptionalInt found = most == slices || works(most)
                        ? Search.firstPassing(fewest, most, this::works)
                        : OptionalInt.empty();
                fewest = found.orElse(most + 1);
                bound = weight(fewest);
                pool = found.isPresent() ? capacity.balanced(from, to, fewest) : null;
            }
            return Optional.ofNullable(pool).filter(settled -> settled.machines() <= most);
        }

        private boolean works(int machines) {
            return capacity.broken(capacity.balanced(from, to, machines)) == null;
        }
    }

    private record Option(@Nullable Run early, Run rest, double firstBound) {
        Option(@Nullable Run early, Run rest) {
            this(early, rest, rest.bound + (early == null ? 0 : early.bound));
        }

        /** It rises as runs are tried. */
        double bound() {
            return rest.bound + (early == null ? 0 : early.bound);
        }
    }

    /** Leaves out pairs of pools that are sure to weigh more than the budget. */
    FleetSearch(CandidateSchedule schedule, List<MachineType> types, double budget) {
        this.schedule = schedule;
        segments = schedule.segments();
        capacities = types.stream().map(type -> new Capacity(schedule, type)).toList();
        for (int cut : cuts(schedule)) {
            List<Run> early = cut == 0 ? List.of() : runs(0, cut);
            for (Run rest : runs(cut, segments)) {
                if (cut == 0) {
                    options.add(new Option(null, rest));
                }
                for (Run run : early) {
                    if (!run.capacity.equals(rest.capacity) && run.bound + rest.bound <= budget) {
                        options.add(new Option(run, rest));
                    }
                }
            }
        }
        options.sort(Comparator.comparingDouble(Option::firstBound));
    }

    /** Where the early pool may end. Among several collections, many segments are due at about the same time. */
    private static List<Integer> cuts(CandidateSchedule schedule) {
        var cuts = new ArrayList<Integer>();
        double last = 0;
        for (int segment = 0; segment < schedule.segments(); segment++) {
            double due = schedule.allowance(schedule.start(segment), segment);
            if (schedule.pyramids.size() == 1 || due >= MIN_CUT_SPACING * last) {
                cuts.add(segment);
                last = due;
            }
        }
        return cuts;
    }

    private List<Run> runs(int from, int to) {
        return capacities.stream()
                .map(capacity -> new Run(capacity, from, to))
                .filter(run -> run.fewest > 0)
                .toList();
    }

    /** A quicker and weaker {@link #bound}: each segment on the type that suits it best, in fractions of machines. */
    static double roughBound(CandidateSchedule schedule, List<MachineType> types) {
        double[] segments = new double[schedule.segments()];
        Arrays.fill(segments, Double.POSITIVE_INFINITY);
        double whole = Double.POSITIVE_INFINITY;
        double monthlyBytes = schedule.monthlyBytes(0, segments.length);
        for (MachineType type : types) {
            var capacity = new Capacity(schedule, type);
            double price = Market.weight(type);
            Arrays.setAll(segments, segment -> Math.min(segments[segment], price * capacity.leastMachines(segment)));
            whole = Math.min(whole, Market.weight(type, Math.max(1, capacity.machinesByEgress()), monthlyBytes));
        }
        return Math.max(whole, Arrays.stream(segments).sum());
    }

    /** No fleet within the budget weighs less. Infinite if there is none. */
    double bound() {
        return options.isEmpty() ? Double.POSITIVE_INFINITY : options.getFirst().firstBound();
    }

    /** The lightest fleet within the budget, among those whose last pool is of a wanted type. */
    Optional<List<Pool>> best(double budget, Predicate<MachineType> wanted) {
        Optional<List<Pool>> best = Optional.empty();
        double limit = budget;
        for (Option option : options) {
            if (option.bound() > limit || !wanted.test(option.rest.capacity.type)) {
                continue;
            }
            var pools = new ArrayList<Pool>();
            if (option.early != null) {
                option.early.settle(limit - option.rest.bound).ifPresent(pools::add);
                if (pools.isEmpty()) {
                    continue;
                }
            }
            if (option.rest
                    .settle(limit - Pool.weight(pools, schedule))
                    .map(pools::add)
                    .isPresent()) {
                best = Optional.of(pools);
                limit = Pool.weight(pools, schedule) * (1 - 1e-6);
            }
        }
        return best;
    }

    /** Why no fleet can be built on a type. */
    String obstacle(MachineType type) {
        Capacity capacity = capacities.stream()
                .filter(candidate -> candidate.type.equals(type))
                .findFirst()
                .orElseThrow();
        for (int segment = segments - 1; segment >= 0; segment--) {
            Limit limit = capacity.obstacle(segment);
            if (limit != null) {
                return limit.alone + " in segment " + (segment + 1);
            }
        }
        return "no type can serve the early segments";
    }
}
