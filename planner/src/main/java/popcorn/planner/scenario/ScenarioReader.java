package popcorn.planner.scenario;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import popcorn.base.units.BitRate;
import popcorn.plan.Library;
import popcorn.plan.Machine;
import popcorn.plan.Plan;
import popcorn.plan.Workload;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;
import popcorn.planner.input.yaml.YamlFile;
import popcorn.planner.spec.SpecReader;
import popcorn.sim.Scenario;
import popcorn.sim.Traffic;

/** Reads a scenario; docs/reference/simulations.md describes each key. */
public final class ScenarioReader {
    private static final double LONGEST_SECONDS = 31 * 86_400;
    private static final Function<String, Double> MOMENT = Values.seconds(0, LONGEST_SECONDS);
    private static final Function<String, Double> STRETCH = Values.seconds(0.001, LONGEST_SECONDS);
    private static final List<String> SHAPES = List.of("duration", "curve", "burst", "trace", "metrics");

    /** A scenario, and the concurrent viewers that it asks for, if it does. */
    public record Loaded(Scenario scenario, Optional<Double> viewers) {}

    private ScenarioReader() {}

    /** {@code tell} hears how a trace was read. */
    public static Loaded read(Path file, Plan plan, Consumer<String> tell, Consumer<String> warn) {
        var top = new Section(
                YamlFile.read(file, warn), "", List.of("format_version", "arrivals", "faults", "links", "scheme"));
        top.requireVersion(1);
        Section arrivals = top.section(
                "arrivals",
                List.of(
                        "viewers",
                        "rate",
                        "duration",
                        "curve",
                        "burst",
                        "trace",
                        "metrics",
                        "column",
                        "unit",
                        "date_order"));
        if (arrivals.has("viewers") && arrivals.has("rate")) {
            throw arrivals.error("rate", "this says the same as 'viewers'. Keep one of the two.");
        }
        Optional<Double> viewers = arrivals.get("viewers", Values.number(0.01, SpecReader.MAX_VIEWERS))
                .or(() -> arrivals.get("rate", Values::perSecond)
                        .map(rate -> rate * plan.library().viewingSeconds()));
        boolean cohorts = top.get("scheme", Values.oneOf(List.of("popcorn", "cohort")))
                .filter("cohort"::equals)
                .isPresent();
        return new Loaded(
                new Scenario(traffic(file, plan, arrivals, tell, warn), faults(top, plan), links(top), cohorts),
                viewers);
    }

    private static Traffic traffic(
            Path file, Plan plan, Section arrivals, Consumer<String> tell, Consumer<String> warn) {
        List<String> shapes = SHAPES.stream().filter(arrivals::has).toList();
        if (shapes.size() > 1) {
            throw arrivals.error(
                    shapes.getLast(), "this cannot go with '%s'. Keep one of the two.".formatted(shapes.getFirst()));
        }
        if (arrivals.has("trace")) {
            Path table = arrivals.path("trace", file).orElseThrow();
            TraceReader.Trace trace = TraceReader.read(
                    table,
                    new TraceReader.Hints(
                            arrivals.get("column", text -> text).orElse(null),
                            arrivals.get("unit", TraceUnit::parse).orElse(null),
                            arrivals.get("date_order", TraceDates.Order::parse).orElse(null)),
                    warn);
            tell.accept(trace.summary(table));
            return new Traffic.Replay(trace.seconds());
        }
        if (arrivals.has("metrics")) {
            Path answer = arrivals.path("metrics", file).orElseThrow();
            TraceReader.Trace trace = MetricsReader.read(answer, warn);
            tell.accept(trace.summary(answer));
            return new Traffic.Replay(trace.seconds());
        }
        if (arrivals.has("burst")) {
            return burst(arrivals.section("burst", List.of("viewers", "at", "over", "title")), plan);
        }
        return arrivals.has("curve")
                ? curve(arrivals)
                : new Traffic.Steady(arrivals.get("duration", STRETCH).orElse(null));
    }

    private static Traffic burst(Section burst, Plan plan) {
        Library library = plan.library();
        List<String> names = library.entries().stream().map(Library.Entry::name).toList();
        Optional<Library.Entry> title = burst.get("title", name -> Workload.Burst.titleAmong(names, name))
                .flatMap(library::entry);
        Workload.Burst planned = plan.workload().burst();
        int untitled = planned == null
                ? library.lengthClasses() - 1
                : planned.lengthClassesOf(library).getLast();
        return new Traffic.Burst(
                burst.require("viewers", Values.number(1, SpecReader.MAX_VIEWERS), "5000"),
                burst.get("at", MOMENT).orElse(0.0),
                burst.require("over", STRETCH, "5 min"),
                List.of(title.map(Library.Entry::inClass).orElse(untitled)),
                title.map(Library.Entry::parts).orElse(planned == null ? 1 : planned.requestsEach()));
    }

    private static Traffic curve(Section arrivals) {
        var points = new ArrayList<Traffic.Curve.Point>();
        for (Section point : arrivals.sections("curve", List.of("at", "load"))) {
            double at = point.require("at", MOMENT, "20 h");
            if (!points.isEmpty() && at <= points.getLast().atSeconds()) {
                throw point.error("at", "this is no later than the point before. List the points in order of time.");
            }
            points.add(new Traffic.Curve.Point(at, point.require("load", Values.share(0, 1000), "80%")));
        }
        if (points.size() < 2 || points.stream().allMatch(point -> point.load() == 0)) {
            throw arrivals.error("curve", "give at least two points, and some load.");
        }
        return new Traffic.Curve(points);
    }

    private static List<Scenario.Fault> faults(Section top, Plan plan) {
        List<String> machines = Stream.concat(
                        plan.domains().stream().flatMap(domain -> domain.machines().stream()),
                        plan.keyserver().machines().stream())
                .map(Machine::id)
                .toList();
        Function<String, Double> speed = Values.share(0.001, 100);
        return top.sections("faults", List.of("machine", "at", "dies", "speed", "cpu_speed", "disk_speed")).stream()
                .map(fault -> {
                    String machine = fault.require("machine", Values.oneOf(machines), "east-1");
                    boolean dies = fault.get("dies", Values.flag()).orElse(false);
                    if (!dies && Stream.of("speed", "cpu_speed", "disk_speed").noneMatch(fault::has)) {
                        throw fault.error(
                                "machine",
                                "nothing happens to it. Add 'dies: true', or a speed, cpu_speed or disk_speed.");
                    }
                    double both = fault.get("speed", speed).orElse(1.0);
                    return new Scenario.Fault(
                            machine,
                            fault.get("at", MOMENT).orElse(Double.NEGATIVE_INFINITY),
                            dies,
                            fault.get("cpu_speed", speed).orElse(both),
                            fault.get("disk_speed", speed).orElse(both));
                })
                .toList();
    }

    private static List<Scenario.Link> links(Section top) {
        List<Scenario.Link> links = top.sections("links", List.of("share", "rate", "latency", "jitter")).stream()
                .map(link -> new Scenario.Link(
                        link.get("share", Values.share(0, 1)).orElse(1.0),
                        link.get("rate", Values.rate(1e3, 1e15))
                                .map(BitRate::bitsPerSecond)
                                .orElse(Double.POSITIVE_INFINITY),
                        link.get("latency", Values.seconds(0, 60)).orElse(0.0),
                        link.get("jitter", Values.seconds(0, 60)).orElse(0.0)))
                .toList();
        if (links.stream().mapToDouble(Scenario.Link::share).sum() > 1 + 1e-9) {
            throw top.error("links", "the shares add up to more than 100%. Lower them.");
        }
        return links;
    }
}
