package popcorn.planner.report;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import popcorn.core.text.Table;
import popcorn.core.units.Formats;
import popcorn.plan.Cost;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.report.Document.Part;

/** A plan's money: in a few figures, by region and year, and line by line. */
record CostReport(Plan plan) {
    private static final int LEVERS_SHOWN = 3;

    /** Nothing, for a plan with no total. */
    List<Part> summary() {
        Outlook outlook = Objects.requireNonNullElse(plan.outlook(), Outlook.NONE);
        Cost cost = plan.cost();
        Double month = cost.usdPerMonth();
        if (month == null || month == 0) {
            return List.of();
        }
        List<Outlook.Region> regions = outlook.regions();
        Part summary = new Part(regions.size() > 1 ? "Summary, of all regions" : "Summary")
                .show(figures(regions.size() > 1 ? regions : List.of(Outlook.Region.of("", true, plan))));
        if (regions.size() > 1) {
            summary.show(regions(regions))
                    .say("Each region has its own deployment. %s is of %s; --region selects another."
                            .formatted(
                                    outlook.years().isEmpty()
                                            ? "All that follows"
                                            : "Apart from the years, all that follows",
                                    regions.stream()
                                            .filter(Outlook.Region::planned)
                                            .findFirst()
                                            .orElseThrow()
                                            .name()));
        }
        Verdict verdict = plan.simulation();
        summary.say("It runs on %s at %s%s."
                .formatted(
                        Formats.count(plan.machineCount(), "machine"),
                        plan.domains().stream()
                                .map(domain -> domain.site().place())
                                .collect(Collectors.joining(" and ")),
                        verdict == null
                                ? ""
                                : ". Simulation: " + plan.workload().describe(verdict)));
        if (plan.outlook() != null) {
            levers(summary, outlook.levers(), month);
        }
        return outlook.years().isEmpty() ? List.of(summary) : List.of(summary, years(outlook.years()));
    }

    private Table figures(List<Outlook.Region> regions) {
        ToDoubleFunction<ToDoubleFunction<Outlook.Region>> sum =
                figure -> regions.stream().mapToDouble(figure).sum();
        double month = sum.applyAsDouble(Outlook.Region::usdPerMonth);
        double plain = sum.applyAsDouble(Outlook.Region::nonPrivateUsdPerMonth);
        double requests = sum.applyAsDouble(Outlook.Region::requestsPerMonth);
        double setup = sum.applyAsDouble(Outlook.Region::setupUsd);
        boolean watched = plan.cost().usdPerHourWatched() != null;
        Table table = Table.of("cost", "dollars");
        table.add("a month", ReportText.money(month));
        table.add(watched ? "a viewing" : "a request", ReportText.money(month / requests));
        if (watched) {
            table.add(
                    "an hour watched",
                    ReportText.money(month / requests / plan.library().viewingSeconds() * 3600));
        }
        table.add("a month, without privacy", ReportText.money(plain));
        table.add("a month, the difference", ReportText.moneyChange(month - plain));
        if (setup > 0) {
            table.add("once, set-up fees", ReportText.money(setup));
        }
        return table;
    }

    private static Table regions(List<Outlook.Region> regions) {
        Table table = Table.of("region", "viewers", "a month", "providers");
        regions.forEach(region -> table.add(
                region.name(),
                Formats.rounded(region.concurrentViewers()),
                ReportText.money(region.usdPerMonth()),
                String.join(", ", region.places())));
        return table;
    }

    private static void levers(Part summary, List<Outlook.Lever> levers, double month) {
        if (!levers.isEmpty()) {
            Table table = Table.of("largest levers", "saves a month", "share");
            levers.stream()
                    .limit(LEVERS_SHOWN)
                    .forEach(lever -> table.add(
                            lever.description(),
                            ReportText.money(lever.usdPerMonthSaved()),
                            ReportText.share(lever.usdPerMonthSaved() / month)));
            summary.show(table).say("Each saving is an estimate, for that change alone.");
        }
        if (levers.size() < LEVERS_SHOWN) {
            summary.say("The planner found no %schange that saves money.".formatted(levers.isEmpty() ? "" : "other "));
        }
    }

    private static Part years(List<Outlook.Year> years) {
        Table table = Table.of("year", "viewers", "machines", "a month", "set-up fees", "total");
        years.forEach(year -> table.add(
                Formats.count(year.year()),
                Formats.rounded(year.concurrentViewers()),
                Formats.count(year.machines()),
                ReportText.money(year.usdPerMonth()),
                ReportText.money(year.setupUsd()),
                ReportText.money(year.usd())));
        return new Part("Year by year")
                .show(table)
                .say("That is %s in %s, at today's prices and for today's library. Only the first year is simulated."
                        .formatted(
                                ReportText.money(years.stream()
                                        .mapToDouble(Outlook.Year::usd)
                                        .sum()),
                                Formats.count(years.size(), "year")));
    }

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
        Double month = cost.usdPerMonth();
        Double bound = cost.lowerBoundUsdPerMonth();
        if (month == null) {
            return part.say(
                    "There is no total, since some lines have no price. Give machines a 'price' and the spec an 'egress_price'.");
        }
        part.say("%s a request (machines %s, network %s), for %s requests a month."
                .formatted(
                        ReportText.money(cost.usdPerRequest()),
                        ReportText.money(cost.machineUsdPerRequest()),
                        ReportText.money(cost.networkUsdPerRequest()),
                        Formats.rounded(cost.requestsPerMonth())));
        if (cost.ratioToNonPrivate() != null) {
            part.say("That is %s the non-private cost of %s a request."
                    .formatted(
                            ReportText.ratio(cost.ratioToNonPrivate()),
                            ReportText.money(cost.nonPrivateUsdPerRequest())));
        }
        double machines = cost.machinesUsdPerMonth();
        double leastMachines = bound == null ? 0 : bound - (month - machines);
        return bound == null || leastMachines <= 0
                ? part
                : part.say(
                        "The lower bound is %s a month: the same traffic and storage, and machines that are rented in fractions and never idle, for %s. This plan's machines cost %s, %s that."
                                .formatted(
                                        ReportText.money(bound),
                                        ReportText.money(leastMachines),
                                        ReportText.money(machines),
                                        ReportText.ratio(machines / leastMachines)));
    }
}
