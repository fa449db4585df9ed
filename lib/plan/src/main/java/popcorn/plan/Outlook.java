package popcorn.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a plan's cost could be, and what it comes to. None of it has been simulated.
 *
 * @param levers the largest saving first
 * @param regions empty unless the spec lists them
 * @param years over all regions; empty unless the spec gives growth or years
 */
public record Outlook(List<Lever> levers, List<Range> ranges, List<Region> regions, List<Year> years) {
    public static final Outlook NONE = new Outlook(List.of(), List.of(), List.of(), List.of());

    /** A change to the spec, as arguments of {@code --set}, and what it saves by itself. */
    public record Lever(String description, List<String> set, double usdPerMonthSaved) {}

    /** The monthly sum at either end of an estimate; {@code highUsdPerMonth} is null if no plan then fits. */
    public record Range(
            String estimate,
            double lowUsdPerMonth,
            @Nullable Double highUsdPerMonth) {}

    /** One region's own deployment in the first year; {@code planned} marks the one that this plan is of. */
    public record Region(
            String name,
            boolean planned,
            double concurrentViewers,
            List<String> places,
            double usdPerMonth,
            double setupUsd,
            double nonPrivateUsdPerMonth,
            double requestsPerMonth) {
        /** From a plan that has a total. */
        public static Region of(String name, boolean planned, Plan plan) {
            Cost cost = plan.cost();
            return new Region(
                    name,
                    planned,
                    plan.workload().concurrentViewers(),
                    plan.domains().stream().map(domain -> domain.site().place()).toList(),
                    requireNonNull(cost.usdPerMonth()),
                    requireNonNull(cost.setupUsd()),
                    requireNonNull(cost.nonPrivateUsdPerMonth()),
                    cost.requestsPerMonth());
        }
    }

    /** {@code usd} is twelve months and the set-up fees of the machines that the year adds. */
    public record Year(
            int year, double concurrentViewers, int machines, double usdPerMonth, double setupUsd, double usd) {}
}
