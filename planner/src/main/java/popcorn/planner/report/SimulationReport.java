package popcorn.planner.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import popcorn.core.text.Table;
import popcorn.core.units.Durations;
import popcorn.core.units.Formats;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.analysis.Study;
import popcorn.planner.report.Document.Chart;
import popcorn.planner.report.Document.Part;
import popcorn.sim.Run;

/** What the simulator found, explained. */
public final class SimulationReport {
    private static final int BUSIEST_SHOWN = 8;

    private SimulationReport() {}

    static Part verdict(Plan plan, Verdict verdict) {
        var part = new Part("Simulation: " + (verdict.smooth() ? plan.workload().describe(verdict) : "NOT SMOOTH"))
                .say("Of %s, %s stalled, %s started late and %s were refused; %s may."
                        .formatted(
                                Formats.count(verdict.viewers(), "viewer"),
                                Formats.count(verdict.stalledViewers()),
                                Formats.count(verdict.lateViewers()),
                                Formats.count(verdict.refusedViewers()),
                                Formats.percent(plan.workload().stallProbability())));

        if (verdict.smooth() && !plan.workload().shownBy(verdict.viewers())) {
            part.say("It takes %s to show so small a share. Simulate for longer, or with more --seeds."
                    .formatted(Formats.count(plan.workload().viewersToShowSmooth(), "viewer")));
        }
        Verdict.Percentiles startup = verdict.startupSeconds();
        Verdict.Percentiles firstChunk = verdict.firstChunkSeconds();
        // An older plan has only the wait for the first chunk, under the name of the other.
        if (startup != null && firstChunk != null) {
            part.say("Playback starts after: %s, against a promise of %s."
                    .formatted(
                            startup.describe(), Durations.format(plan.workload().startupDelaySeconds())));
            part.say("Key and first chunk in hand: %s.".formatted(firstChunk.describe()));
        }
        if (!verdict.smooth()) {
            verdict.causes()
                    .forEach(cause -> part.say(Formats.count(cause.viewers(), "viewer") + ": " + cause.explanation()));
        }
        return part;
    }

    /** The study, with every machine or only the busiest. */
    public static Document of(Plan plan, Study study, boolean allMachines) {
        Table figures = Table.of("in one run", "mean", "95% interval");
        study.intervals().forEach((key, interval) -> {
            DoubleFunction<String> format = key.endsWith("_bytes")
                    ? ReportText::bytes
                    : key.endsWith("_seconds") ? Durations::format : Formats::rounded;
            Double low = interval.low();
            Double high = interval.high();
            figures.add(
                    key.replaceFirst("_(bytes|seconds)$", "").replace('_', ' ').replaceFirst("^stall$", "time stalled"),
                    format.apply(interval.mean()),
                    low == null || high == null ? "-" : format.apply(low) + " to " + format.apply(high));
        });
        Table machines = Table.of("machine", "busy", "cpu", "disk", "egress", "replies at peak");
        study.machines().stream()
                .sorted(Comparator.comparingDouble(machine -> -machine.busy().mean()))
                .limit(allMachines ? Long.MAX_VALUE : BUSIEST_SHOWN)
                .forEach(machine -> machines.add(
                        machine.id(),
                        share(machine.busy()),
                        share(machine.cpu()),
                        share(machine.disk()),
                        share(machine.egress()),
                        ReportText.bytes(machine.replyPeakBytes().mean())));

        Verdict verdict = study.verdict();
        Part answer = verdict(plan, verdict);
        if (study.capacityViewers() != null) {
            answer.say(
                    "Capacity: %s at once, to within 2%%.".formatted(Formats.count(study.capacityViewers(), "viewer")));
        }
        var parts = new ArrayList<>(List.of(
                new Part("%s from seed %d, each of %s"
                                .formatted(
                                        Formats.count(study.seeds(), "run"),
                                        verdict.seed(),
                                        Durations.format(verdict.simulatedSeconds() / study.seeds())))
                        .show(figures),
                new Part(allMachines ? "Machines" : "Busiest machines").show(machines)));
        if (allMachines) {
            parts.addFirst(overTime(study.firstRun().timeline()));
        }
        parts.add(allMachines ? 0 : parts.size(), answer);
        return new Document("Popcorn simulation", parts);
    }

    private static String share(Study.@Nullable Interval interval) {
        if (interval == null) {
            return "-";
        }
        Double high = interval.high();
        return ReportText.share(interval.mean())
                + (high == null ? "" : String.format(Locale.ROOT, " \u00b1%.1f", 100 * (high - interval.mean())));
    }

    private static Part overTime(List<Run.Moment> moments) {
        boolean hours = moments.getLast().seconds() > 4 * 3600;
        List<Double> times = moments.stream()
                .map(moment -> moment.seconds() / (hours ? 3600 : 60))
                .toList();
        String across = hours ? "hours" : "minutes";
        BiFunction<String, ToDoubleFunction<Run.Moment>, Document.Series> series =
                (label, figure) -> PlanCharts.series(label, moments.stream().mapToDouble(figure));
        var slack = new ArrayList<@Nullable Double>();
        moments.forEach(moment -> slack.add(moment.leastSlackSeconds()));
        return new Part("The first run over time")
                .add(new Chart(
                        "Load",
                        "line",
                        across,
                        "viewers",
                        times,
                        List.of(series.apply("downloading", Run.Moment::viewers))))
                .add(new Chart(
                        "The busiest machine",
                        "line",
                        across,
                        "%",
                        times,
                        List.of(series.apply("time in passes", moment -> 100 * moment.busiest()))))
                .add(new Chart(
                        "Batches of the first segment",
                        "line",
                        across,
                        "queries",
                        times,
                        List.of(series.apply("largest", Run.Moment::firstSegmentBatch))))
                .add(new Chart(
                        "Batches of any segment",
                        "line",
                        across,
                        "queries",
                        times,
                        List.of(series.apply("largest", Run.Moment::largestBatch))))
                .add(new Chart(
                        "Deadline slack; below zero, a pass ate into the playback buffer",
                        "line",
                        across,
                        "seconds",
                        times,
                        List.of(new Document.Series("least", slack))));
    }
}
