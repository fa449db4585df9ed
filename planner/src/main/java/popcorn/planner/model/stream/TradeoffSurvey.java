package popcorn.planner.model.stream;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.units.Money;
import popcorn.plan.Cost;
import popcorn.plan.Plan;
import popcorn.plan.Tradeoffs;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.market.Market;
import popcorn.planner.spec.Spec;

/** Estimates what a plan would cost under other values of {@code min_anonymity}, and without its longest titles. */
final class TradeoffSurvey {
    private static final int POINTS = 6;
    private static final int MAX_OUTLIERS = 5;

    /** Outliers are worth naming if they cost this share of all that is downloaded. */
    private static final double MIN_SAVING = 0.002;

    /** Whole machines cost more than fractions, but a plan that is mostly idle says little of how much more. */
    private static final double MAX_MACHINE_FACTOR = 1.5;

    private final Spec spec;
    private final Plan plan;
    private final CostEstimate estimate;
    private final LengthClasses lengthClasses;
    private final List<ObjectSizer> chosen;
    private final CostEstimate.Sum planned;

    private TradeoffSurvey(Spec spec, Plan plan) {
        this.spec = spec;
        this.plan = plan;
        estimate = new CostEstimate(spec);
        lengthClasses = new LengthClasses(spec);
        chosen = lengthClasses.chosen();
        planned = estimate.of(chosen);
    }

    static Tradeoffs of(Spec spec, Plan plan) {
        var survey = new TradeoffSurvey(spec, plan);
        return new Tradeoffs(survey.anonymity(), survey.outliers());
    }

    static OptionalDouble usdPerMonth(Spec spec, Plan plan, Spec changed) {
        var survey = new TradeoffSurvey(spec, plan);
        return Stream.ofNullable(survey.usd(new CostEstimate(changed).of(survey.chosen)))
                .mapToDouble(usd -> usd)
                .findFirst();
    }

    private List<Tradeoffs.Point> anonymity() {
        int titles = plan.library().titles();
        List<Integer> round = IntStream.iterate(1, power -> power < titles, power -> 10 * power)
                .flatMap(power -> IntStream.of(2 * power, 5 * power, 10 * power))
                .filter(least -> 2 * least <= titles)
                .boxed()
                .toList();
        var points = new TreeMap<Integer, List<ObjectSizer>>();
        Stream.concat(round.reversed().stream().limit(POINTS), Stream.of(titles))
                .forEach(least -> points.put(least, lengthClasses.roughly(least)));
        Integer stated = spec.rules().minAnonymity();
        if (stated != null) {
            points.put(stated, chosen);
        }
        return points.entrySet().stream()
                .map(point -> {
                    CostEstimate.Sum sum = estimate.of(point.getValue());
                    return new Tradeoffs.Point(
                            point.getKey(),
                            point.getValue().size(),
                            plan.library().downloadRatio() * sum.fetchedSeconds() / planned.fetchedSeconds(),
                            usd(sum));
                })
                .toList();
    }

    /** Each is taken to be as long as the next, so that what is saved is what its length costs and not what its viewers do. */
    private List<Tradeoffs.Outlier> outliers() {
        ObjectSizer last = chosen.getLast();
        List<Catalog.Film> longest = last.catalog().films().stream()
                .sorted(Comparator.comparingDouble(Catalog.Film::seconds).reversed())
                .limit(MAX_OUTLIERS + 1)
                .toList();
        var outliers = new ArrayList<Tradeoffs.Outlier>();
        for (int i = 0; i + 1 < longest.size() && spec.catalog().named(); i++) {
            var without = new ArrayList<>(chosen);
            without.set(without.size() - 1, last.cappedAt(longest.get(i + 1).seconds()));
            CostEstimate.Sum sum = estimate.of(without);
            Double usd = usd(sum);
            outliers.add(new Tradeoffs.Outlier(
                    longest.get(i).name(),
                    longest.get(i).seconds(),
                    1 - sum.fetchedSeconds() / planned.fetchedSeconds(),
                    usd == null ? null : requireNonNull(plan.cost().usdPerMonth()) - usd));
        }
        while (!outliers.isEmpty()
                && outliers.getLast().downloadShareSaved()
                        <= (outliers.size() == 1
                                ? 0
                                : outliers.get(outliers.size() - 2).downloadShareSaved())) {
            outliers.removeLast();
        }
        return outliers.isEmpty() || outliers.getLast().downloadShareSaved() < MIN_SAVING ? List.of() : outliers;
    }

    /** The plan's own sum, moved by the difference between two estimates. No domain has less than one machine. */
    private @Nullable Double usd(CostEstimate.Sum other) {
        Double month = plan.cost().usdPerMonth();
        if (month == null) {
            return null;
        }
        double machines = plan.cost().lines().stream()
                .filter(line -> line.item() == Cost.Item.OBJECT_SERVERS || line.item() == Cost.Item.OVERAGE)
                .mapToDouble(line -> requireNonNull(line.usdPerMonth()))
                .sum();
        double floor = Money.HOURS_PER_MONTH
                * spec.domains().stream()
                        .mapToDouble(market -> market.types().stream()
                                .mapToDouble(Market::weight)
                                .min()
                                .orElseThrow())
                        .sum();
        double factor = Math.min(MAX_MACHINE_FACTOR, machines / planned.machines());
        // Differences first, so that equal estimates leave no rounding error to be shown as a saving.
        double moreTraffic = other.traffic() - planned.traffic();
        double moreMachines = Math.max(floor, factor * other.machines()) - Math.max(floor, factor * planned.machines());
        return month + moreTraffic + moreMachines;
    }
}
