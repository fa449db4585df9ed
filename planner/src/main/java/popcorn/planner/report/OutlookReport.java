package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import popcorn.base.text.Table;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.plan.Library;
import popcorn.plan.Outlook;
import popcorn.plan.Tradeoffs;
import popcorn.planner.analysis.Appraisal;
import popcorn.planner.analysis.Curves;
import popcorn.planner.model.Plans;
import popcorn.planner.report.Document.Part;

/** The extras of a plan, over all its regions: levers, later years, ranges, nights and other levels of anonymity. */
public record OutlookReport(Plans plans, Appraisal appraisal, Curves curves, boolean full) {
    private static final int BRIEF_LEVERS = 3;

    public Document document() {
        var parts = new ArrayList<Part>();
        double month = Objects.requireNonNullElse(plans.cost().usdPerMonth(), 0.0);
        if (month > 0) {
            parts.add(levers(month));
            years().ifPresent(parts::add);
            parts.add(otherwise());
        }
        appraisal.tradeoffs().flatMap(this::anonymity).ifPresent(parts::add);
        String scope = plans.regions().size() > 1 ? ", all regions" : "";
        return new Document("", parts.stream().map(part -> part.headed(scope)).toList());
    }

    private Part levers(double month) {
        var part = new Part("Levers");
        List<Outlook.Lever> levers = appraisal.levers();
        if (!levers.isEmpty()) {
            Table table = Table.of(full ? "lever" : "largest levers", "saves a month", "share");
            levers.stream()
                    .limit(full ? levers.size() : BRIEF_LEVERS)
                    .forEach(lever -> table.add(
                            lever.description(),
                            ReportText.money(lever.usdPerMonthSaved()),
                            ReportText.share(lever.usdPerMonthSaved() / month)));
            part.show(table).say("Each is planned in full for that change alone, and not simulated.");
        }
        if (plans.first().library().update() != null) {
            part.say(
                    "An update keeps the bitrate and the length classes, and without --rebalance the machines too, so few changes can save money. Plan without --from to see what a fresh pack would cost.");
        } else if (levers.size() < BRIEF_LEVERS) {
            part.say("The planner found no %schange that saves money.".formatted(levers.isEmpty() ? "" : "other "));
        }
        appraisal.night().ifPresent(night -> part.say(night.explanation()));
        return part;
    }

    private Optional<Part> years() {
        List<Outlook.Year> years = appraisal.years();
        Table table = Table.of("year", "viewers", "titles", "machines", "a month", "set-up fees", "total");
        years.forEach(year -> table.add(
                Formats.count(year.year()),
                Formats.rounded(year.concurrentViewers()),
                Formats.count(requireNonNull(year.titles())),
                Formats.count(year.machines()),
                ReportText.money(year.usdPerMonth()),
                ReportText.money(year.setupUsd()),
                ReportText.money(year.usd())));
        return years.isEmpty()
                ? Optional.empty()
                : Optional.of(new Part("Year by year")
                        .show(table)
                        .say(
                                "That is %s in %s, on the same providers at today's prices. Only the first year is simulated."
                                        .formatted(
                                                ReportText.money(years.stream()
                                                        .mapToDouble(Outlook.Year::usd)
                                                        .sum()),
                                                Formats.count(years.size(), "year"))));
    }

    private Part otherwise() {
        var part = new Part("How far the sum could move");
        Table table = Table.of("what is estimated", "a month, from", "to");
        appraisal
                .ranges()
                .forEach(range -> table.add(
                        range.estimate(),
                        ReportText.money(range.lowUsdPerMonth()),
                        range.highUsdPerMonth() == null ? "no plan" : ReportText.money(range.highUsdPerMonth())));
        if (table.rows().isEmpty()) {
            part.say("The plan rests on no estimated speed and no exchange rate.");
        } else {
            part.show(table);
        }
        PlanCharts.costAgainstViewers(curves.audiences()).ifPresent(part::add);
        return part;
    }

    private Optional<Part> anonymity(Tradeoffs tradeoffs) {
        var part = new Part("What anonymity costs");
        Library library = plans.first().library();
        List<Tradeoffs.Point> points = curves.anonymity().isEmpty() ? tradeoffs.anonymity() : curves.anonymity();
        if (library.fit().split() > 0) {
            points.stream()
                    .filter(point -> point.minAnonymity() == library.titles())
                    .forEach(whole -> part.say(
                            "This plan splits %s, and each of those hides among %s or more. To hide every title among all, set library.min_anonymity: %d, which %s, since every object must then hold the longest title."
                                    .formatted(
                                            Formats.count(library.fit().split(), "title"),
                                            Formats.count(library.fit().smallestAnonymitySet()),
                                            whole.minAnonymity(),
                                            whole.usdPerMonth() == null || whole.usdPerMonth() == 0
                                                    ? "fetches %s what is watched"
                                                            .formatted(ReportText.ratio(whole.downloadRatio()))
                                                    : "costs %s a month"
                                                            .formatted(ReportText.money(whole.usdPerMonth())))));
        }
        if (library.minAnonymity() == null) {
            tradeoffs.suggested(library.titles()).ifPresent(point -> part.say(advice(point, library)));
        }
        if (points.size() > 1 && (full || library.minAnonymity() != null)) {
            Table table = Table.of("min_anonymity", "classes", "fetched over watched", "a month");
            points.forEach(point -> table.add(
                    Formats.count(point.minAnonymity()),
                    Formats.count(point.lengthClasses()),
                    ReportText.ratio(point.downloadRatio()),
                    ReportText.money(point.usdPerMonth())));
            PlanCharts.costAgainstAnonymity(points).ifPresent(part::add);
            part.show(table);
            if (points.stream().anyMatch(point -> point.downloadRatio() < 1)) {
                part.say("Less is fetched than watched where the longer titles of a class are compressed.");
            }
        }
        if (!tradeoffs.outliers().isEmpty()) {
            Table table = Table.of("outlier", "running time", "downloads saved");
            tradeoffs
                    .outliers()
                    .forEach(outlier -> table.add(
                            outlier.name(),
                            Durations.format(outlier.seconds()),
                            Formats.percent(outlier.downloadShareSaved())));
            part.say(
                            "The longest titles add padding to others' downloads. Each row shows what is saved without it and those above it:")
                    .show(table);
            Optional.ofNullable(tradeoffs.outliers().getLast().usdPerMonthSaved())
                    .ifPresent(usd -> part.say(
                            usd < 1
                                    ? "That would not lower the bill, since machines are rented whole."
                                    : "Without all of them, the plan would cost %s a month less."
                                            .formatted(ReportText.money(usd))));
        }
        return Optional.of(part).filter(found -> !found.blocks().isEmpty());
    }

    private String advice(Tradeoffs.Point point, Library library) {
        Double month = plans.cost().usdPerMonth();
        Double other = point.usdPerMonth();
        double saved = month == null || other == null
                ? 1 - point.downloadRatio() / library.downloadRatio()
                : 1 - other / month;
        String opening = "With library.min_anonymity: %d, ".formatted(point.minAnonymity());
        if (point.lengthClasses() == 1 || !(saved >= 0.005)) {
            return opening
                    + (saved <= -0.005 && other != null
                            ? "it would cost more: %s a month.".formatted(ReportText.money(other))
                            : "nothing much would be saved.");
        }
        return opening
                + "%d collections would save %s. Servers would learn which of them a title is in."
                        .formatted(
                                point.lengthClasses() * library.rungs(),
                                month == null || other == null
                                        ? ReportText.share(saved) + " of the traffic"
                                        : "%s a month, or %s"
                                                .formatted(ReportText.money(month - other), ReportText.share(saved)));
    }
}
