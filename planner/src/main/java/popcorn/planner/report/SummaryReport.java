package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.stream.Collectors;
import popcorn.base.text.Table;
import popcorn.base.units.BitRate;
import popcorn.base.units.Formats;
import popcorn.plan.Availability;
import popcorn.plan.Cost;
import popcorn.plan.Library;
import popcorn.plan.PageHost;
import popcorn.plan.Plan;
import popcorn.planner.model.Plans;
import popcorn.planner.report.Document.Part;

/** A service in a few figures, over all its regions. */
record SummaryReport(Plans plans) {
    /** Nothing, for plans with no total. */
    Optional<Part> part() {
        Cost cost = plans.cost();
        Double month = cost.usdPerMonth();
        if (month == null || month == 0) {
            return Optional.empty();
        }
        boolean several = plans.regions().size() > 1;
        Optional<String> verdict = plans.verdict();
        var part = new Part((verdict.isPresent() ? "Summary" : "Estimate") + (several ? ", of all regions" : ""))
                .show(figures(cost, month));
        if (several) {
            part.show(regions());
        }
        part.say("It runs on %s%s. %s."
                        .formatted(
                                Formats.count(plans.machineCount(), "machine"),
                                several
                                        ? ", with a deployment for each region"
                                        : " at " + places(plans.first(), " and "),
                                verdict.map(words -> "Simulation: " + words).orElse("It has not been simulated")))
                .say("It is expected to be up %s of the time, with %s machine failures a year."
                        .formatted(
                                Availability.percent(plans.availability()), Formats.rounded(plans.failuresPerYear())))
                .say(hiding(plans.first().library()));
        if (cost.usdPerHourWatched() != null) {
            part.say(quality(plans.first().library()));
        }
        CollectionsReport.bestGuess(plans.first().library()).ifPresent(part::say);
        Optional.ofNullable(plans.first().web()).map(PageHost::sentence).ifPresent(part::say);
        return Optional.of(part);
    }

    private static String quality(Library library) {
        int compressed = library.fit().compressed();
        return "Titles stream at %s.%s"
                .formatted(
                        ReportText.bitrates(library, " or "),
                        compressed == 0
                                ? ""
                                : " Compression to fit lowers that for %s, to %s at worst."
                                        .formatted(
                                                Formats.count(compressed, "title"),
                                                new BitRate(library.fit().worstBitrateBps())));
    }

    private static String hiding(Library library) {
        int least = library.fit().smallestAnonymitySet();
        long whole =
                library.entries().stream().filter(entry -> entry.parts() == 1).count();
        String among;
        if (least == library.titles()) {
            among = "all " + Formats.count(least, "title");
        } else if (whole > least && whole < library.titles()) {
            among = "%s, or among at least %s for the %s that come in parts"
                    .formatted(
                            Formats.count(whole, "title"),
                            Formats.count(least),
                            Formats.count(library.titles() - whole));
        } else {
            among = "at least %s of the %s".formatted(Formats.count(least), Formats.count(library.titles(), "title"));
        }
        return "A viewer's choice is hidden among %s.".formatted(among);
    }

    private Table figures(Cost cost, double month) {
        double plain = requireNonNull(cost.nonPrivateUsdPerMonth());
        Table table = Table.of("cost", "dollars");
        table.add("a month", ReportText.money(month));
        table.add(cost.usdPerHourWatched() != null ? "a viewing" : "a request", ReportText.money(cost.usdPerRequest()));
        if (cost.usdPerHourWatched() != null) {
            table.add("an hour watched", ReportText.money(cost.usdPerHourWatched()));
        }
        table.add("a month, without privacy", ReportText.money(plain));
        table.add("a month, the difference", ReportText.moneyChange(month - plain));
        if (requireNonNull(cost.setupUsd()) > 0) {
            table.add(
                    plans.first().library().update() == null
                            ? "once, set-up fees"
                            : "set-up fees, with those paid before",
                    ReportText.money(cost.setupUsd()));
        }
        return table;
    }

    private Table regions() {
        Table table = Table.of("region", "viewers", "machines", "a month", "up", "providers");
        plans.regions()
                .forEach((name, plan) -> table.add(
                        name,
                        Formats.rounded(plan.workload().concurrentViewers()),
                        Formats.count(plan.machineCount()),
                        ReportText.money(plan.cost().usdPerMonth()),
                        Availability.percent(requireNonNull(plan.availability()).expected()),
                        places(plan, ", ")));
        return table;
    }

    private static String places(Plan plan, String between) {
        return plan.domains().stream().map(domain -> domain.site().place()).collect(Collectors.joining(between));
    }
}
