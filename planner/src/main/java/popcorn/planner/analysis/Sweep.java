package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Cost;
import popcorn.plan.Plan;
import popcorn.planner.Planner;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;

/**
 * Plans for several values of one key.
 *
 * @param mostViewers what a budget buys, if that was the question
 */
public record Sweep(
        String key,
        List<Point> results,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long mostViewers) {

    /** One value's plan; machines and cost are null if there is none, and the verdict then says why. */
    public record Point(
            String value,
            boolean acceptable,
            String verdict,
            @Nullable Integer machines,
            @Nullable Cost cost) {
        static Point of(String value, Plan plan, @Nullable Budget budget) {
            boolean affordable = budget == null || budget.covers(plan);
            String verdict = plan.workload().describe(requireNonNull(plan.simulation()));
            return new Point(
                    value,
                    affordable,
                    affordable ? verdict : verdict + ", over budget",
                    plan.machineCount(),
                    plan.cost());
        }
    }

    /** Every value is read before any is planned, so a mistake in the last costs no wait. */
    public static Sweep over(
            String key,
            List<String> values,
            Function<String, Spec> specWith,
            PlanningMethod method,
            @Nullable Budget budget) {
        List<Spec> specs =
                values.stream().map(value -> specWith.apply(key + "=" + value)).toList();
        return new Sweep(
                key,
                IntStream.range(0, values.size())
                        .mapToObj(i -> {
                            try {
                                return Point.of(values.get(i), Planner.plan(specs.get(i), method), budget);
                            } catch (InfeasibleException e) {
                                return new Point(values.get(i), false, String.valueOf(e.getMessage()), null, null);
                            }
                        })
                        .toList(),
                null);
    }

    public static Sweep within(Budget budget, Spec spec, PlanningMethod method) {
        Plan plan = budget.mostViewers(spec, method);
        long viewers = Math.round(plan.workload().concurrentViewers());
        return new Sweep(
                "workload.concurrent_viewers", List.of(Point.of(Long.toString(viewers), plan, budget)), viewers);
    }

    /** The plan, among unsimulated ones for fewer and more viewers. */
    public static List<Plan> around(Plan plan, Spec spec, PlanningMethod method) {
        double viewers = spec.workload().concurrentViewers();
        return DoubleStream.of(0.01, 0.03, 0.1, 0.3, 1, 3, 10)
                .parallel()
                .filter(factor -> factor == 1 || (factor * viewers >= 1 && factor * viewers <= SpecReader.MAX_VIEWERS))
                .mapToObj(factor ->
                        factor == 1 ? Optional.of(plan) : Planner.draft(spec.withViewers(factor * viewers), method))
                .flatMap(Optional::stream)
                .toList();
    }
}
