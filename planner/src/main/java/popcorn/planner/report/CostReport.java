package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import popcorn.base.text.Table;
import popcorn.base.units.Formats;
import popcorn.plan.Cost;
import popcorn.plan.Plan;
import popcorn.planner.report.Document.Part;

/** One region's bill, line by line, and why it is above the lower bound. */
record CostReport(Plan plan) {
    private static final Map<String, String> CAUSES = Map.of(
            "deadlines", "slices are read early and in small batches, and their replies wait",
            "ports", "faster ports, more machines for their ports, and traffic beyond allowances",
            "headroom", "machines are sized for the largest batch, at 95% of their speed",
            "growth", "room for library.growth, and for a compaction",
            "spares", "second copies of slices, and machines to take over",
            "whole machines", "rounding up, uneven placement, and key servers");

    Part bill() {
        Cost cost = plan.cost();
        var part = new Part("Cost");
        if (cost.lines().stream().allMatch(line -> line.usdPerMonth() == null)) {
            return part.say("Nothing here has a price.");
        }
        Table table = Table.of("payer", "item", "amount", "a month");
        cost.lines()
                .forEach(line -> table.add(
                        line.payer(), line.item().label(), line.detail(), ReportText.money(line.usdPerMonth())));
        table.add("total", "", "", ReportText.money(cost.usdPerMonth()));
        part.add(PlanCharts.bill(cost)).show(table);
        Optional.ofNullable(cost.relayAdvice()).ifPresent(part::say);
        if (cost.usdPerMonth() == null) {
            return part.say(
                    "There is no total, since some lines have no price. Give machines a 'price' and the spec an 'egress_price'.");
        }
        part.say(
                "Machines come to %s, object stores to %s and traffic to %s. That is %s a request, for %s requests a month."
                        .formatted(
                                ReportText.money(
                                        cost.usdPerMonthOf(line -> line.item().machines())),
                                ReportText.money(cost.usdPerMonthOf(line -> line.item() == Cost.Item.OBJECT_STORE)),
                                ReportText.money(
                                        cost.usdPerMonthOf(line -> line.item().traffic())),
                                ReportText.money(cost.usdPerRequest()),
                                Formats.rounded(cost.requestsPerMonth())));
        if (cost.ratioToNonPrivate() != null) {
            part.say("That is %s the non-private cost of %s a request."
                    .formatted(
                            ReportText.ratio(cost.ratioToNonPrivate()),
                            ReportText.money(cost.nonPrivateUsdPerRequest())));
        }
        return part;
    }

    Optional<Part> lowerBound() {
        Cost cost = plan.cost();
        Cost.Excess excess = cost.aboveLowerBound();
        if (excess == null || Objects.equals(cost.usdPerMonth(), cost.lowerBoundUsdPerMonth())) {
            return Optional.empty();
        }
        Table table = Table.of("cause", "a month", "what it pays for");
        table.add(
                "lower bound",
                ReportText.money(cost.lowerBoundUsdPerMonth()),
                "the accounts' traffic and stores, and fractions of machines that are never idle");
        excess.byCause()
                .forEach((cause, usd) ->
                        table.add(cause, ReportText.moneyChange(usd), requireNonNull(CAUSES.get(cause))));
        table.add("this plan", ReportText.money(cost.usdPerMonth()), "");
        Part part = new Part("Why it is above its lower bound")
                .show(table)
                .say(
                        "Each cause is priced on top of those above it, so another order would divide the sum differently.");
        if (plan.library().update() != null && plan.library().growth() != null) {
            part.say(
                    "Where an update keeps its machines, the room that they still have for growth counts under whole machines.");
        }
        return Optional.of(part);
    }
}
