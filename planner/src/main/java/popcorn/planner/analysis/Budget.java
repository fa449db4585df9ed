package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import popcorn.core.BadInputException;
import popcorn.core.units.Money;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.planner.Planner;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;

/** A monthly sum, and what it buys. */
public record Budget(Money monthly) {

    public boolean covers(Plan plan) {
        if (plan.cost().usdPerMonth() == null) {
            throw new BadInputException(
                    "a budget cannot be checked, since some machines or traffic have no price. Give 'price' and 'egress_price'.");
        }
        return usdPerMonth(plan) <= monthly.usd();
    }

    /** Of all regions, if the plan tells of several. It must have a total. */
    public static double usdPerMonth(Plan plan) {
        List<Outlook.Region> regions =
                Objects.requireNonNullElse(plan.outlook(), Outlook.NONE).regions();
        return regions.isEmpty()
                ? Variations.usd(plan)
                : regions.stream().mapToDouble(Outlook.Region::usdPerMonth).sum();
    }

    /** The plan for the most viewers that fit, to within 1%. */
    public Plan mostViewers(Spec spec, PlanningMethod method) {
        Plan smallest = Planner.plan(spec.withViewers(1), method);
        if (!covers(smallest)) {
            throw new InfeasibleException(
                    "even one viewer costs %s a month, since the whole library must be held and read. Raise the budget."
                            .formatted(new Money(requireNonNull(smallest.cost().usdPerMonth()))));
        }
        double fits = 1;
        double fails = SpecReader.MAX_VIEWERS + 1;
        while (fails > Math.max(fits + 1, 1.01 * fits)) {
            double viewers = Math.max(fits + 1, Math.floor(Math.sqrt(fits * fails)));
            if (Planner.draft(spec.withViewers(viewers), method)
                    .filter(this::covers)
                    .isPresent()) {
                fits = viewers;
            } else {
                fails = viewers;
            }
        }
        // The search skipped the simulator, and a repair can add machines.
        for (; fits > 1; fits = Math.floor(0.98 * fits)) {
            Plan plan = Planner.plan(spec.withViewers(fits), method);
            if (covers(plan)) {
                return plan;
            }
        }
        return smallest;
    }
}
