package popcorn.planner.report;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.MachineType;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;
import popcorn.plan.Segment;
import popcorn.planner.analysis.Comparison;
import popcorn.planner.analysis.Sweep;

/** Results for a spreadsheet: numbers in full, and text that can never be taken for a formula. */
public final class Csv {
    private final StringBuilder text = new StringBuilder();

    private Csv() {}

    private void row(@Nullable Object... cells) {
        text.append(CSVFormat.RFC4180.format(Arrays.stream(cells).map(Csv::cell).toArray()))
                .append('\n');
    }

    private static String cell(@Nullable Object value) {
        return switch (value) {
            case null -> "";
            case Double number ->
                BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
            case String words -> words.matches("(?s)\\s*[-=+@\t\r].*") ? "'" + words : words;
            default -> value.toString();
        };
    }

    /** One figure a row, so that a pivot table can take any view of it. */
    public static String of(Plan plan) {
        var csv = new Csv();
        Cost cost = plan.cost();
        csv.row("section", "name", "item", "figure", "value");
        cost.lines()
                .forEach(line -> csv.row(
                        "bill",
                        line.payer(),
                        line.item().label() + ", " + line.detail(),
                        "usd_per_month",
                        line.usdPerMonth()));
        csv.row("cost", "", "", "usd_per_month", cost.usdPerMonth());
        csv.row("cost", "", "", "usd_per_request", cost.usdPerRequest());
        csv.row("cost", "", "", "usd_per_hour_watched", cost.usdPerHourWatched());
        csv.row("cost", "", "", "non_private_usd_per_month", cost.nonPrivateUsdPerMonth());
        csv.row("cost", "", "", "setup_usd", cost.setupUsd());
        csv.row("cost", "", "", "ratio_to_non_private", cost.ratioToNonPrivate());
        csv.row("cost", "", "", "lower_bound_usd_per_month", cost.lowerBoundUsdPerMonth());
        csv.outlook(Objects.requireNonNullElse(plan.outlook(), Outlook.NONE));
        for (Domain domain : plan.domains()) {
            for (MachineType type : domain.machineTypes()) {
                csv.row(
                        "machines",
                        domain.name(),
                        type.name(),
                        "count",
                        Stream.concat(domain.machines().stream(), domain.fileServers().stream())
                                .filter(machine -> machine.type().equals(type.name()))
                                .count());
                csv.row("machines", domain.name(), type.name(), "xor_estimated", type.xorEstimated());
            }
        }
        plan.keyserver()
                .machineTypes()
                .forEach(type -> csv.row(
                        "machines",
                        "keyserver",
                        type.name(),
                        "count",
                        plan.keyserver().machines().size()));
        List<Double> usd = cost.collectionsUsdPerMonth();
        for (int i = 0; i < plan.library().collections().size(); i++) {
            PlannedCollection collection = plan.library().collections().get(i);
            csv.row("collection", i + 1, "", "titles", collection.titles());
            csv.row("collection", i + 1, "", "object_seconds", collection.objectSeconds());
            csv.row("collection", i + 1, "", "bitrate_bps", collection.bitrateBps());
            csv.row("collection", i + 1, "", "request_share", collection.requestShare());
            csv.row("collection", i + 1, "", "usd_per_month", usd == null ? cost.usdPerMonth() : usd.get(i));
        }
        for (int i = 0; i < plan.segments().size(); i++) {
            Segment segment = plan.segments().get(i);
            csv.row("segment", i + 1, "", "seconds", segment.seconds());
            csv.row("segment", i + 1, "", "cycle_seconds", segment.cycleSeconds());
            csv.row("segment", i + 1, "", "batch_mean", segment.batchMean());
            for (Segment.Service service : segment.domains()) {
                csv.row("segment", i + 1, service.name(), "bottleneck", service.bottleneck());
            }
        }
        if (plan.simulation() != null) {
            csv.row("simulation", "", "", "smooth", plan.simulation().smooth());
        }
        plan.library().skipped().forEach(skipped -> csv.row("skipped", "", skipped.reason(), "rows", skipped.rows()));
        plan.library()
                .entries()
                .forEach(entry -> csv.row(
                        "title",
                        entry.name(),
                        ReportText.treatment(entry, plan.library()),
                        "seconds",
                        entry.seconds()));
        return csv.text.toString();
    }

    private void outlook(Outlook outlook) {
        outlook.levers()
                .forEach(lever ->
                        row("lever", "", lever.description(), "usd_per_month_saved", lever.usdPerMonthSaved()));
        for (Outlook.Range range : outlook.ranges()) {
            row("range", "", range.estimate(), "low_usd_per_month", range.lowUsdPerMonth());
            row("range", "", range.estimate(), "high_usd_per_month", range.highUsdPerMonth());
        }
        outlook.regions().forEach(region -> row("region", region.name(), "", "usd_per_month", region.usdPerMonth()));
        outlook.years().forEach(year -> row("year", year.year(), "", "usd", year.usd()));
    }

    public static String of(Comparison comparison) {
        var csv = new Csv();
        csv.row("system", "vcpus", "read_gbps", "copies", "consumed_ratio", "planned_ratio", "planned_usd_per_request");
        comparison
                .systems()
                .forEach(row -> csv.row(
                        row.name(),
                        row.vcpus(),
                        row.readGbps(),
                        row.copies(),
                        row.consumedRatio(),
                        row.plannedRatio(),
                        row.plannedUsdPerRequest()));
        return csv.text.toString();
    }

    public static String of(Sweep sweep) {
        var csv = new Csv();
        csv.row(sweep.key(), "machines", "usd_per_month", "usd_per_request", "ratio_to_non_private", "verdict");
        for (Sweep.Point point : sweep.results()) {
            Cost cost = point.cost();
            csv.row(
                    point.value(),
                    point.machines(),
                    cost == null ? null : cost.usdPerMonth(),
                    cost == null ? null : cost.usdPerRequest(),
                    cost == null ? null : cost.ratioToNonPrivate(),
                    point.verdict());
        }
        return csv.text.toString();
    }
}
