package popcorn.planner.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import popcorn.core.text.Table;
import popcorn.core.units.Formats;
import popcorn.plan.Cost;
import popcorn.plan.Evidence;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.planner.report.Document.Part;

/** What a plan's price takes for granted, what it leaves out, and how old and how sure its figures are. */
record AssumptionsReport(Plan plan, boolean full) {
    Optional<Part> part() {
        Cost cost = plan.cost();
        if (Objects.requireNonNullElse(cost.usdPerMonth(), 0.0) == 0) {
            return Optional.empty();
        }
        var part = new Part("Assumptions")
                .say(
                        "A month has 730 hours, at a mean of %s of the peak, and everything that is asked for is downloaded whole."
                                .formatted(Formats.percent(plan.workload().averageToPeak())))
                .say(
                        "Without privacy, one provider sends one unpadded copy from its cheapest servers, or at a flat price from none.")
                .say(
                        "Left out: tax, staff, support plans, encoding and packing, requests to the object store, the manifest's downloads, and packets that are sent again.");
        List<Outlook.Range> ranges =
                Objects.requireNonNullElse(plan.outlook(), Outlook.NONE).ranges();
        if (!ranges.isEmpty()) {
            Table table = Table.of("what is estimated", "a month, from", "to");
            ranges.forEach(range -> table.add(
                    range.estimate(),
                    ReportText.money(range.lowUsdPerMonth()),
                    range.highUsdPerMonth() == null ? "no plan" : ReportText.money(range.highUsdPerMonth())));
            part.show(table);
        }
        List<Evidence> evidence = Objects.requireNonNullElse(cost.evidence(), List.of());
        if (!evidence.isEmpty()) {
            part.show(sources(evidence));
        }
        return Optional.of(part);
    }

    /** A row for each source. A terminal has no room for the citations. */
    private Table sources(List<Evidence> evidence) {
        Table table = full
                ? Table.of("provider", "figures", "dated", "strength", "source")
                : Table.of("provider", "figures", "dated", "strength");
        evidence.stream()
                .collect(Collectors.groupingBy(
                        each -> List.of(each.provider(), each.date(), each.strength(), full ? each.source() : ""),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(alike -> {
                    Evidence first = alike.getFirst();
                    String figures = alike.stream()
                            .map(each -> each.figure().label())
                            .distinct()
                            .collect(Collectors.joining(", "));
                    table.rows()
                            .add(List.of(
                                            first.provider(),
                                            figures,
                                            first.date(),
                                            first.strength().key(),
                                            first.source())
                                    .subList(0, table.header().size()));
                });
        return table;
    }
}
