package popcorn.planner.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import popcorn.base.text.Table;
import popcorn.base.units.Formats;
import popcorn.plan.Cost;
import popcorn.planner.analysis.Comparison;
import popcorn.planner.analysis.Options;
import popcorn.planner.analysis.PlanDiff;
import popcorn.planner.analysis.Sweep;
import popcorn.planner.report.Document.Part;

/** The answers of compare, sweep and diff, for people. */
public final class AnalysisReports {
    private AnalysisReports() {}

    public static Document comparison(Comparison comparison) {
        Table table = Table.of("system", "vCPUs", "disk Gbps", "copies", "consumed", "planned", "a request");
        comparison
                .systems()
                .forEach(row -> table.add(
                        row.name(),
                        Formats.rounded(row.vcpus()),
                        Formats.rounded(row.readGbps()),
                        Formats.rounded(row.copies()),
                        ReportText.ratio(row.consumedRatio()),
                        ReportText.ratio(row.plannedRatio()),
                        ReportText.money(row.plannedUsdPerRequest())));
        Table choices = Table.of("choice", "copies downloaded", "a month", "to non-private", "guarantee");
        comparison
                .choices()
                .forEach(choice -> choices.add(
                        choice.name(),
                        Formats.rounded(choice.copiesDownloaded()),
                        ReportText.money(choice.usdPerMonth()),
                        ReportText.ratio(choice.ratioToNonPrivate()),
                        choice.guarantee()));
        List<Part> parts = options(comparison.options());
        parts.add(new Part("Ways to share a query").show(choices));
        if (!comparison.systems().isEmpty()) {
            parts.add(new Part("The paper's baselines: one request, against the non-private cost")
                    .show(table)
                    .say(
                            "Consumed: only the resources used, at the paper's unit prices. Planned: whole machines, at the spec's prices.")
                    .say("Resources are estimates from a model; docs/design/planning.md gives it."));
        }
        return new Document("Popcorn", parts);
    }

    private static List<Part> options(Options options) {
        var parts = new ArrayList<Part>();
        if (options.changes().isEmpty()) {
            return parts;
        }
        double specified = options.changes().getFirst().usdPerMonth();
        options.pairs().stream()
                .collect(Collectors.groupingBy(
                        pair -> pair.region() == null ? "" : ", in " + pair.region(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((region, found) -> {
                    Table pairs = Table.of(
                            "providers", "a month", "set-up fees", "a request", "against this spec", "traffic");
                    found.forEach(pair -> pairs.add(
                            String.join(" + ", pair.places()),
                            ReportText.money(pair.usdPerMonth()),
                            ReportText.money(pair.setupUsd()),
                            ReportText.money(pair.usdPerRequest()),
                            ReportText.moneyChange(pair.usdPerMonthMore()),
                            pair.metered() ? "metered" : "\"unlimited\""));
                    parts.add(new Part("Pairs of providers, at list prices" + region)
                            .show(pairs)
                            .say("They are in the order of their first year's cost, and within the spec's limits."));
                });
        Table changes = Table.of("choice", "a month", "a request", "against this spec", "privacy");
        options.changes()
                .forEach(change -> changes.add(
                        change.name(),
                        ReportText.money(change.usdPerMonth()),
                        ReportText.money(change.usdPerRequest()),
                        ReportText.moneyChange(change.usdPerMonth() - specified),
                        change.privacy()));
        parts.add(
                new Part("A third domain, a relay, anonymity")
                        .show(changes)
                        .say(
                                "Each figure is what 'planner plan' gives for that choice, unless its simulation then calls for more machines."));
        return parts;
    }

    public static Document sweep(Sweep sweep) {
        Table table = Table.of(sweep.key(), "machines", "a month", "a request", "to non-private", "verdict");
        sweep.results().forEach(point -> {
            Cost cost = point.cost();
            table.add(
                    point.value(),
                    point.machines() == null ? "-" : Formats.count(point.machines()),
                    ReportText.money(cost == null ? null : cost.usdPerMonth()),
                    ReportText.money(cost == null ? null : cost.usdPerRequest()),
                    ReportText.ratio(cost == null ? null : cost.ratioToNonPrivate()),
                    point.verdict());
        });
        var part = new Part("Sweep").show(table);
        if (sweep.mostViewers() != null) {
            part.say("The budget buys %s at once, to within 1%%."
                    .formatted(Formats.count(sweep.mostViewers(), "viewer")));
        }
        return single(part);
    }

    public static Document diff(PlanDiff diff) {
        Table machines = Table.of("domain", "type", "before", "after", "change");
        diff.machines()
                .forEach(row -> machines.add(
                        row.domain(),
                        row.type(),
                        Formats.count(row.before()),
                        Formats.count(row.after()),
                        row.before() == row.after()
                                ? ""
                                : String.format(Locale.ROOT, "%+,d", row.after() - row.before())));
        Table cost = Table.of("figure", "before", "after", "change");
        for (PlanDiff.Figure figure : diff.cost()) {
            Double before = figure.before();
            Double after = figure.after();
            boolean usd = figure.name().startsWith("usd");
            cost.add(
                    figure.name().replace("usd_", "").replace('_', ' '),
                    usd ? ReportText.money(before) : ReportText.ratio(before),
                    usd ? ReportText.money(after) : ReportText.ratio(after),
                    before == null || after == null || before == 0
                            ? "-"
                            : String.format(Locale.ROOT, "%+.1f%%", 100 * (after / before - 1)));
        }
        Table moved = Table.of("what moves", "bytes");
        moved.add("sealed by the packer", ReportText.bytes((double) diff.moved().sealedBytes()));
        moved.add("compacted, in each copy", ReportText.bytes((double)
                diff.moved().compactedBytes()));
        moved.add("uploaded, to all stores", ReportText.bytes((double)
                diff.moved().uploadedBytes()));
        moved.add("pulled, by all machines", ReportText.bytes((double)
                diff.moved().pulledBytes()));
        String library = diff.repack()
                ? "It must be packed again: " + String.join("; ", diff.repackReasons()) + "."
                : diff.update()
                        ? "'popcorn pack --update' seals what is new, and keeps the rest."
                        : diff.newManifest()
                                ? "It need not be packed again. 'popcorn pack --reuse' signs a manifest for the new plan over the same slices."
                                : "It need not be packed again.";
        return new Document(
                "Plan changes",
                List.of(
                        new Part("Machines").show(machines),
                        new Part("Cost").show(cost),
                        new Part("Library").say(library).show(moved)));
    }

    private static Document single(Part part) {
        return new Document("Popcorn", List.of(part));
    }
}
