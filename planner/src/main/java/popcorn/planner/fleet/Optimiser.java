package popcorn.planner.fleet;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import popcorn.base.units.Money;
import popcorn.planner.compute.Cores;
import popcorn.planner.cost.Replies;
import popcorn.planner.fleet.ScheduleSearch.Candidate;
import popcorn.planner.fleet.ScheduleSearch.Point;
import popcorn.planner.market.Market;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.spec.Spec;

/**
 * Chooses a schedule and machines for a spec's markets. It places slices for the schedules whose estimates promise most. When
 * none promises a saving, it looks around those that came nearest to one, until its effort is spent.
 */
public final class Optimiser {
    // Between schedules that cost about the same, prefer fewer requests, fewer segments and more slack. Together these
    // stay under half a percent, so that an easier spec does not come out dearer for them.
    private static final double PREFERENCE_PER_CHUNK_HALVING = 0.001;
    private static final double PREFERENCE_PER_SEGMENT = 0.00002;
    private static final double PREFERENCE_PER_CYCLE_SHARE = 0.0005;
    private static final double MOST_PREFERENCE = 0.005;

    /** A schedule is worth a look around if its soft estimate is within this of the best fleet. */
    private static final double NEAR = 1.01;

    /** The rest of a search seldom takes more than these shares off its best seed, and off its first climb. */
    private static final double MOST_CLIMB = 0.2;

    private static final double MOST_AFTER_CLIMB = 0.05;

    private static final Comparator<Candidate> BY_WHOLE =
            Comparator.comparingDouble(Candidate::whole).thenComparing(ScheduleSearch.BY_SOFT);

    private final Spec spec;
    private final List<Fleets> shapes;
    private final List<Supply> supplies;
    private final Supply keyServers;
    private final ScheduleSearch search;

    /** By shape, what an hour of its traffic and storage costs beyond the cheapest shape's, with its preference. */
    private final double[] surcharges;

    private final double leastTraffic;

    /** A score is the hourly cost of machines, with the shape's surcharge and the preferences. */
    private record Scored(Point point, Provisioning provisioning, double score) {}

    /**
     * @param shapes to choose among, largest chunks first
     * @param leastLimit the fewest viewers to admit within any cycle
     */
    public Optimiser(Spec spec, List<Fleets> shapes, int leastLimit) {
        this.spec = spec;
        this.shapes = shapes;
        supplies = spec.domains().stream().map(Supply::new).toList();
        keyServers = new Supply(spec.keyserver());
        search = new ScheduleSearch(spec, shapes, leastLimit, this::estimate);
        // Machines with no price are counted, and a count cannot be weighed against dollars.
        boolean priced = spec.domains().stream()
                .flatMap(market -> market.types().stream())
                .allMatch(type -> Market.usdPerMonth(type) > 0);
        double[] usd = new double[shapes.size()];
        for (int shape = 0; priced && shape < usd.length; shape++) {
            Replies replies = Replies.of(spec, shapes.get(shape).load.library());
            for (int domain = 0; domain < supplies.size(); domain++) {
                usd[shape] += replies.usdPerMonth(spec, domain, spec.domains().get(domain))
                        * (1 + PREFERENCE_PER_CHUNK_HALVING * shape);
            }
        }
        double least = Arrays.stream(usd).min().orElseThrow();
        leastTraffic = least / Money.HOURS_PER_MONTH;
        surcharges = Arrays.stream(usd)
                .map(each -> (each - least) / Money.HOURS_PER_MONTH)
                .toArray();
    }

    /** About the least that an hour of one domain's machines could cost in a market, under any schedule. Infinite if none fits. */
    public static double quote(Spec spec, Market market, List<Fleets> shapes) {
        var supply = new Supply(market);
        var alone = new ScheduleSearch(
                spec,
                shapes,
                1,
                point -> new ScheduleSearch.Scores(0, 0, 0)
                        .plus(
                                shapes.get(point.shape()).estimate(point.cuts(), supply),
                                point.cuts().lanes()));
        alone.seed();
        return (1 - MOST_CLIMB)
                * alone.seen().stream().mapToDouble(Candidate::fractions).min().orElse(Double.POSITIVE_INFINITY);
    }

    /** Likewise for all of the spec's markets together, key servers included. It takes longer, and is closer. */
    public double quote() {
        search.seed().map(search::climb).ifPresent(top -> search.jumpFrom(top, 0));
        return (1 - MOST_AFTER_CLIMB)
                * search.seen().stream()
                        .mapToDouble(each ->
                                each.fractions() - surcharges[each.point().shape()])
                        .min()
                        .orElse(Double.POSITIVE_INFINITY);
    }

    /** Whether there is a plan at all. */
    public boolean feasible() {
        return search.seed().isPresent();
    }

    /** The cheapest deployment that it finds. */
    public Optional<Provisioning> solve() {
        return search(Double.POSITIVE_INFINITY);
    }

    /** Likewise for a library of one shape, but it gives up on schedules whose machines would weigh more than this. */
    public Optional<Provisioning> solveWithin(double weight) {
        return search(weight * (1 + MOST_PREFERENCE));
    }

    private Optional<Provisioning> search(double mostScore) {
        Optional<Candidate> top = search.seed().map(search::climb);
        if (top.isEmpty()) {
            return Optional.empty();
        }
        Effort effort = effortAt(top.get());
        search.jumpFrom(top.get(), effort.furtherClimbs());
        Optional<Scored> best = Optional.empty();
        var placed = new HashSet<Point>();
        var explored = new HashSet<Point>();
        boolean scanned = !effort.scans();
        long slices = 0;
        long segments = 0;
        while (slices < effort.slicesToPlace() || (best.isEmpty() && Double.isInfinite(mostScore))) {
            double limit = best.map(Scored::score).orElse(mostScore);
            Optional<Point> promising = first(BY_WHOLE, each -> each.whole() < limit && !placed.contains(each.point()));
            if (promising.isPresent()) {
                Point point = promising.get();
                placed.add(point);
                slices += fleets(point).load.library().extent().slices();
                Optional<Scored> before = best;
                best = place(point).filter(found -> found.score < limit).or(() -> before);
                continue;
            }
            if (best.filter(found -> found.provisioning.weight() <= floor(found.provisioning))
                    .isPresent()) {
                break;
            }
            if (!scanned) {
                scanned = true;
                search.scan(best.map(Scored::point).orElse(top.get().point()));
                continue;
            }
            Optional<Point> near = first(
                    ScheduleSearch.BY_SOFT,
                    each -> each.fractions() < limit && each.soft() < NEAR * limit && !explored.contains(each.point()));
            if (near.isEmpty() || segments >= effort.segmentsToExplore()) {
                break;
            }
            explored.add(near.get());
            int known = search.seen().size();
            search.around(near.get(), 1);
            segments += (long) (search.seen().size() - known)
                    * fleets(near.get()).segments(near.get().cuts());
        }
        return best.map(Scored::provisioning);
    }

    /** One of the cheapest machines in each domain, with any spare. Nothing can cost less. */
    private double floor(Provisioning found) {
        return found.keyServers().weight()
                + (1 + 1e-9)
                        * supplies.stream()
                                .mapToDouble(supply -> (1 + supply.spares) * supply.leastWeight)
                                .sum();
    }

    private Effort effortAt(Candidate top) {
        double machine = supplies.stream()
                .mapToDouble(supply ->
                        fleets(top.point()).estimate(top.point().cuts(), supply).dearestMachine())
                .max()
                .orElseThrow();
        return Effort.where(top.point().cuts().lanes() * machine / (top.whole() + leastTraffic));
    }

    private Optional<Point> first(Comparator<Candidate> order, Predicate<Candidate> wanted) {
        return search.seen().stream().filter(wanted).min(order).map(Candidate::point);
    }

    private Fleets fleets(Point point) {
        return shapes.get(point.shape());
    }

    private ScheduleSearch.Scores estimate(Point point) {
        double keys = fleets(point)
                .keyServers(point.cuts(), keyServers, spec.keyserver())
                .map(servers -> spec.sourcing().keyHosts().isPresent() ? 0 : servers.weight())
                .orElse(Double.POSITIVE_INFINITY);
        var sum = new ScheduleSearch.Scores(keys, keys, keys);
        for (Supply supply : supplies) {
            sum = sum.plus(
                    fleets(point).estimate(point.cuts(), supply), point.cuts().lanes());
        }
        return new ScheduleSearch.Scores(
                score(point, sum.fractions()), score(point, sum.soft()), score(point, sum.whole()));
    }

    private double score(Point point, double machines) {
        double preference = PREFERENCE_PER_CHUNK_HALVING * point.shape()
                + PREFERENCE_PER_SEGMENT
                        * fleets(point).segments(point.cuts())
                        / fleets(point).load.library().collections().size()
                + PREFERENCE_PER_CYCLE_SHARE * point.cuts().rule().cycleShare();
        return machines * (1 + preference) + surcharges[point.shape()];
    }

    private Optional<Scored> place(Point point) {
        CandidateSchedule schedule = fleets(point).demand(point.cuts()).schedule();
        List<Provisioning.Fleet> found =
                Cores.map(supplies, supply -> fleets(point).pools(point.cuts(), supply)).stream()
                        .flatMap(Optional::stream)
                        .map(pools -> new Provisioning.Fleet(pools, null))
                        .toList();
        return fleets(point)
                .keyServers(point.cuts(), keyServers, spec.keyserver())
                .filter(keys -> found.size() == supplies.size())
                .map(keys -> new Provisioning(schedule, found, keys)
                        .sharingKeys(spec.sourcing().keyHosts(), shared -> shared.carry(schedule)))
                .map(provisioning -> new Scored(point, provisioning, score(point, provisioning.weight())));
    }
}
