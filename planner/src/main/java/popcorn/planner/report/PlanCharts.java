package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Durations;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.Library;
import popcorn.plan.Machine;
import popcorn.plan.Plan;
import popcorn.plan.Segment;
import popcorn.plan.Tradeoffs;
import popcorn.planner.analysis.Curves;
import popcorn.planner.report.Document.Bar;
import popcorn.planner.report.Document.Bars;
import popcorn.planner.report.Document.Chart;
import popcorn.planner.report.Document.Series;

/** The pictures of a plan's report. */
final class PlanCharts {
    private static final int BINS = 48;

    private PlanCharts() {}

    static Bars bill(Cost cost) {
        ToDoubleFunction<Cost.Line> usd = line -> Objects.requireNonNullElse(line.usdPerMonth(), 0.0);
        double largest = Math.max(
                Double.MIN_NORMAL, cost.lines().stream().mapToDouble(usd).max().orElseThrow());
        return new Bars(
                "Where a month's money goes",
                cost.lines().stream()
                        .filter(line -> usd.applyAsDouble(line) > 0)
                        .sorted(Comparator.comparingDouble(usd).reversed())
                        .map(line -> new Bar(
                                line.payer() + ": "
                                        + (line.item() == Cost.Item.OBJECT_SERVERS
                                                ? line.detail()
                                                : line.item().label()),
                                ReportText.money(line.usdPerMonth()),
                                0,
                                usd.applyAsDouble(line) / largest))
                        .toList());
    }

    /** Those of one collection. */
    static Bars segments(List<Segment> segments, double objectSeconds) {
        var bars = new ArrayList<Bar>();
        double start = 0;
        for (Segment segment : segments) {
            double end = start + segment.seconds() / objectSeconds;
            bars.add(new Bar(
                    "segment " + (bars.size() + 1), "every " + Durations.format(segment.cycleSeconds()), start, end));
            start = end;
        }
        return new Bars("The part of an object that each segment covers, and how often it is read", bars);
    }

    static Optional<Chart> costAgainstAnonymity(List<Tradeoffs.Point> points) {
        boolean priced = points.stream().allMatch(point -> point.usdPerMonth() != null && point.usdPerMonth() > 0);
        String figure = priced ? "$ a month" : "fetched over watched";
        return points.size() < 2
                ? Optional.empty()
                : Optional.of(new Chart(
                        (priced ? "Cost" : "Download") + " against anonymity (planned, not simulated)",
                        "log",
                        "titles that each hides among, at least",
                        figure,
                        points.stream()
                                .map(point -> (double) point.minAnonymity())
                                .toList(),
                        List.of(series(
                                figure,
                                points.stream()
                                        .mapToDouble(point -> priced
                                                ? requireNonNull(point.usdPerMonth())
                                                : point.downloadRatio())))));
    }

    static List<Chart> utilisation(Plan plan) {
        var charts = new ArrayList<Chart>();
        for (Domain domain : plan.domains()) {
            List<Machine.Load> loads = domain.machines().stream()
                    .flatMap(machine -> Stream.ofNullable(machine.load()))
                    .toList();
            BiFunction<String, ToDoubleFunction<Machine.Load>, Series> series = (label, figure) ->
                    series(label, loads.stream().mapToDouble(figure).map(share -> 100 * share));
            if (!loads.isEmpty()) {
                charts.add(new Chart(
                        "Utilisation in domain " + domain.name(),
                        "line",
                        "machine",
                        "%",
                        IntStream.rangeClosed(1, loads.size())
                                .asDoubleStream()
                                .boxed()
                                .toList(),
                        List.of(
                                series.apply("in passes", Machine.Load::busy),
                                series.apply("cpu", Machine.Load::cpu),
                                series.apply("disk", Machine.Load::disk),
                                series.apply("storage", Machine.Load::storage),
                                series.apply("egress", load -> Objects.requireNonNullElse(load.egress(), 0.0)))));
            }
        }
        return charts;
    }

    static Chart runningTimes(Library library) {
        double longest = Math.max(
                library.extent().objectSeconds(),
                library.entries().stream()
                        .mapToDouble(Library.Entry::seconds)
                        .max()
                        .orElseThrow());
        double unit = longest < 600 ? 1 : 60;
        double width = Math.ceil(longest / unit / BINS) * unit;
        var counts = new LinkedHashMap<String, double[]>();
        Stream.of("padded", "compressed", "split")
                .forEach(treatment -> counts.put(treatment, new double[(int) (longest / width) + 1]));
        Function<Library.Entry, String> treatmentOf = ReportText.treatments(library);
        library.entries()
                .forEach(entry ->
                        requireNonNull(counts.get(treatmentOf.apply(entry)))[(int) (entry.seconds() / width)]++);
        return new Chart(
                library.lengthClasses() > 1
                        ? "Running times"
                        : "Running times, against an object of "
                                + Durations.format(library.extent().objectSeconds()),
                "bars",
                unit == 1 ? "seconds" : "minutes",
                "titles",
                IntStream.rangeClosed(0, (int) (longest / width))
                        .mapToObj(bin -> (bin + 0.5) * width / unit)
                        .toList(),
                counts.entrySet().stream()
                        .map(entry -> series(entry.getKey(), Arrays.stream(entry.getValue())))
                        .toList());
    }

    static Optional<Chart> costAgainstViewers(List<Curves.Crowd> crowds) {
        return crowds.size() < 2
                ? Optional.empty()
                : Optional.of(new Chart(
                        "Cost against viewers (other points are planned, not simulated)",
                        "log",
                        "concurrent viewers",
                        "$ a request",
                        crowds.stream().map(Curves.Crowd::viewers).toList(),
                        List.of(
                                series("Popcorn", crowds.stream().mapToDouble(Curves.Crowd::usdPerRequest)),
                                series(
                                        "non-private",
                                        crowds.stream().mapToDouble(Curves.Crowd::nonPrivateUsdPerRequest)))));
    }

    static Series series(String label, DoubleStream values) {
        return new Series(label, values.boxed().collect(Collectors.toCollection(ArrayList<@Nullable Double>::new)));
    }
}
