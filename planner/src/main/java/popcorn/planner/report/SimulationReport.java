package popcorn.planner.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import popcorn.base.text.Table;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.core.schedule.Pace;
import popcorn.plan.Availability;
import popcorn.plan.Library;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.analysis.Study;
import popcorn.planner.report.Document.Part;
import popcorn.sim.Breakdowns;
import popcorn.sim.Scenario;
import popcorn.sim.Traffic;

/** What the simulator found, explained. */
public final class SimulationReport {
    private static final int BUSIEST_SHOWN = 8;

    private static final int OUTAGES_FOR_A_FIFTH = 100;

    private SimulationReport() {}

    /** What was simulated, with the names of its files; {@code scenarioName} is null for the load that was planned for. */
    public record Subject(
            String planName, Plan plan, @Nullable String scenarioName, Scenario scenario) {}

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
            part.say("It takes %s to show so small a share. Run 'planner simulate' for longer, or with more --seeds."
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
        Verdict.Percentiles whole = verdict.wholeObjectSeconds();
        Verdict.Waiting waiting = verdict.waiting();
        if (whole != null && waiting != null) {
            collection(plan, whole, waiting).forEach(part::say);
        }
        Optional.ofNullable(verdict.peers()).map(OneDomainReport::simulated).ifPresent(part::show);
        if (!verdict.smooth()) {
            verdict.causes()
                    .forEach(cause -> part.say(Formats.count(cause.viewers(), "viewer") + ": " + cause.explanation()));
            long others = verdict.troubledViewers()
                    - verdict.causes().stream()
                            .mapToLong(Verdict.Cause::viewers)
                            .sum();
            if (others > 0) {
                part.say(Formats.count(others, "viewer") + ": other causes, each of which troubled fewer.");
            }
        }
        return part;
    }

    private static List<String> collection(Plan plan, Verdict.Percentiles whole, Verdict.Waiting waiting) {
        var sentences = new ArrayList<String>();
        sentences.add("A whole object is in hand after: median %s, p99 %s."
                .formatted(Durations.format(whole.p50()), Durations.format(whole.p99())));
        Double spilled = waiting.spilledShare();
        Double writes = waiting.mostDiskWritesPerDay();
        sentences.add("A reply waits %s on average%s."
                .formatted(
                        Durations.format(waiting.meanSeconds()),
                        spilled == null || writes == null
                                ? ""
                                : spilled == 0
                                        ? ", and none goes to disk"
                                        : ". %s go to disk, which fills the busiest machine's disks %s times a day"
                                                .formatted(ReportText.share(spilled), Formats.rounded(writes))));
        if (plan.scheme().fastestPace() != Pace.PLANNED && plan.timetable(0).speed() < 1 + Verdict.Waiting.LEAD) {
            sentences.add(
                    "Viewers collect replies as soon as they are ready. That puts them as far ahead as a download_lead of %s would, at no cost, for %s of the time. Spares are sized without it."
                            .formatted(Formats.percent(Verdict.Waiting.LEAD), ReportText.share(waiting.leadCovered())));
        }
        return sentences;
    }

    /** Simulated years, beside what the plan states. */
    public static Document years(String planName, Plan plan, Breakdowns years) {
        Availability stated = plan.availability();
        Table table = Table.of("figure", "simulated", "the plan states");
        table.add(
                "up",
                Availability.percent(1 - years.unavailability()),
                stated == null ? "-" : Availability.percent(stated.expected()));
        table.add(
                "down a year",
                "%s \u00b1 %s"
                        .formatted(
                                AvailabilityReport.yearly(years.unavailability()),
                                AvailabilityReport.yearly(years.plusOrMinus())),
                stated == null ? "-" : AvailabilityReport.yearly(1 - stated.expected()));
        table.add(
                "machine failures a year",
                Formats.rounded(years.failuresPerYear()),
                stated == null ? "-" : Formats.rounded(stated.failuresPerYear()));
        var part = new Part("%s of random deaths, from seed %d"
                        .formatted(Formats.count(Math.round(years.years()), "year"), years.seed()))
                .show(table)
                .say("They had %s. The interval is of 95%% confidence."
                        .formatted(Formats.count(years.outages(), "outage")));
        if (years.outages() < OUTAGES_FOR_A_FIFTH) {
            part.say("It takes about %d to know the time down to within a fifth. Simulate more years."
                    .formatted(OUTAGES_FOR_A_FIFTH));
        }
        return new Document("Popcorn simulation of " + planName, List.of(part));
    }

    /** The study, with every machine or only the busiest. */
    public static Document of(Subject subject, Study study, boolean allMachines) {
        List<Scenario.Fault> faults = subject.scenario().faults();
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
        Verdict verdict = study.verdict();
        Part answer = verdict(subject.plan(), verdict);
        answer.blocks()
                .addFirst(new Document.Sentence("The plan is %s, under %s."
                        .formatted(
                                subject.planName(),
                                subject.scenarioName() == null
                                        ? "a steady load of %s at once%s"
                                                .formatted(
                                                        Formats.count(
                                                                Math.round(verdict.concurrentViewers()), "viewer"),
                                                        subject.plan()
                                                                                .workload()
                                                                                .burst()
                                                                        == null
                                                                ? ""
                                                                : " and its burst")
                                        : "the scenario " + subject.scenarioName())));
        if (subject.scenarioName() != null && subject.scenario().traffic() instanceof Traffic.Burst burst) {
            answer.blocks().add(1, new Document.Sentence(crowd(subject.plan(), burst)));
        }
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
                machines(study, faults, allMachines)));
        if (allMachines) {
            parts.addFirst(TimelineCharts.of(study.firstRun(), faults));
        }
        parts.add(allMachines ? 0 : parts.size(), answer);
        return new Document("Popcorn simulation of " + subject.planName(), parts);
    }

    private static String crowd(Plan plan, Traffic.Burst burst) {
        Library library = plan.library();
        String crowd = "A crowd of %s comes within %s"
                .formatted(Formats.rounded(burst.viewers()), Durations.format(burst.overSeconds()));
        if (library.lengthClasses() == 1) {
            return crowd + (burst.parts() > 1 ? ", for a title of %d parts.".formatted(burst.parts()) : ".");
        }
        int lengthClass = burst.lengthClasses().getFirst();
        return "%s, for a title of %s%s."
                .formatted(
                        crowd,
                        ReportText.lengthClass(library, lengthClass),
                        Optional.ofNullable(plan.workload().burst())
                                .map(planned -> planned.lengthClassesOf(library))
                                .filter(planned -> !planned.contains(lengthClass))
                                .map(planned -> ". The plan's burst is for "
                                        + ReportText.lengthClass(library, planned.getFirst()))
                                .orElse(""));
    }

    /** Those with a fault come first, so that the short list has them too. */
    private static Part machines(Study study, List<Scenario.Fault> faults, boolean all) {
        Map<String, String> states = faults.stream()
                .sorted(Comparator.comparingDouble(Scenario.Fault::atSeconds))
                .collect(Collectors.groupingBy(
                        Scenario.Fault::machine,
                        Collectors.mapping(
                                fault -> ReportText.fault(fault) + " from " + Durations.format(fault.atSeconds()),
                                Collectors.joining("; "))));
        Table table = Table.of("machine", "state", "busy", "cpu", "disk", "egress", "replies at pace 1");
        study.machines().stream()
                .sorted(Comparator.<Study.MachineIntervals, Boolean>comparing(
                                machine -> !states.containsKey(machine.id()))
                        .thenComparingDouble(machine -> -machine.busy().mean()))
                .limit(all ? Long.MAX_VALUE : Math.max(BUSIEST_SHOWN, states.size()))
                .forEach(machine -> table.add(
                        machine.id(),
                        states.getOrDefault(machine.id(), "sound"),
                        share(machine.busy()),
                        share(machine.cpu()),
                        share(machine.disk()),
                        share(machine.egress()),
                        ReportText.bytes(machine.replyPeakBytes().mean())));
        Part part = new Part(all ? "Machines" : "Busiest machines").show(table);
        return faults.stream().anyMatch(Scenario.Fault::dies)
                ? part.say("A dead machine's figures are of the time before it died.")
                : part;
    }

    private static String share(Study.@Nullable Interval interval) {
        if (interval == null) {
            return "-";
        }
        Double high = interval.high();
        return ReportText.share(interval.mean())
                + (high == null ? "" : String.format(Locale.ROOT, " \u00b1%.1f", 100 * (high - interval.mean())));
    }
}
