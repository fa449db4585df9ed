package popcorn.cli.plan;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.base.io.Staged;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.ProgressLine;
import popcorn.cli.terminal.Subcommand;
import popcorn.cli.terminal.TableOrJson;
import popcorn.plan.Plan;
import popcorn.planner.analysis.Study;
import popcorn.planner.input.SourceLocation;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Node;
import popcorn.planner.input.yaml.Section;
import popcorn.planner.report.SimulationReport;
import popcorn.planner.scenario.ScenarioReader;
import popcorn.planner.spec.SpecReader;
import popcorn.sim.Breakdowns;
import popcorn.sim.Scenario;
import popcorn.sim.Traffic;

@Command(name = "simulate", description = "Find out whether a plan's viewers play smoothly; exit with 1 if not.")
public final class SimulateCommand extends Subcommand {
    @Parameters(paramLabel = "PLAN", description = "A plan.json.")
    private Path file;

    @Option(
            names = "--viewers",
            paramLabel = "N",
            description = "Mean concurrent viewers (default: the scenario's, or the plan's).")
    private @Nullable String viewers;

    @Option(names = "--seed", defaultValue = "1", paramLabel = "N", description = "The first run's seed (default: 1).")
    private long seed;

    @Option(
            names = "--seeds",
            defaultValue = "3",
            paramLabel = "N",
            description = "How many runs, on consecutive seeds (default: 3).")
    private String seeds;

    @Option(
            names = "--scenario",
            paramLabel = "FILE",
            description = "Arrivals, faults and links (default: the plan's steady load, and its burst).")
    private @Nullable Path scenarioFile;

    @Option(names = "--find-capacity", description = "Search for the most viewers that the plan carries.")
    private boolean findCapacity;

    @Option(names = "--report", paramLabel = "FILE", description = "Write an HTML page with charts.")
    private @Nullable Path report;

    @Option(
            names = "--years",
            paramLabel = "N",
            description = "Instead, let machines die at random for so many years, and check the plan's availability.")
    private @Nullable String years;

    @Mixin
    private TableOrJson format;

    @Override
    public Integer call() {
        Plan plan = Plan.read(file);
        if (years != null) {
            return breakdowns(plan, option("--years", years, Values.number(1, 1e9)));
        }
        ScenarioReader.Loaded loaded = scenarioFile == null
                ? new ScenarioReader.Loaded(Scenario.plannedFor(plan), Optional.empty())
                : ScenarioReader.read(scenarioFile, plan, this::tell, this::warn);
        if (loaded.scenario().traffic() instanceof Traffic.Replay
                && (findCapacity || viewers != null || loaded.viewers().isPresent())) {
            throw new BadInputException(
                    "a trace fixes the arrivals, so the number of viewers cannot be set or searched. Leave out one or the other.");
        }
        double load = viewers == null
                ? loaded.viewers().orElse(plan.workload().concurrentViewers())
                : option("--viewers", viewers, Values.number(0.01, SpecReader.MAX_VIEWERS));
        int runs = option("--seeds", seeds, Values.whole(1, 1000));
        DoubleFunction<Study> at = count -> Study.of(
                plan,
                loaded.scenario(),
                count,
                seed,
                runs,
                new ProgressLine(err(), "Simulating " + Formats.rounded(count) + " viewers")::update);
        var subject = new SimulationReport.Subject(
                String.valueOf(file.getFileName()),
                plan,
                scenarioFile == null ? null : String.valueOf(scenarioFile.getFileName()),
                loaded.scenario());
        Study study;
        try (Staged page = report == null ? null : Staged.file(report)) {
            study = findCapacity ? Study.atCapacity(load, at) : at.apply(load);
            if (page != null) {
                page.commit(SimulationReport.of(subject, study, true).html());
            }
        }
        out().print(format.render(
                study, () -> SimulationReport.of(subject, study, false).text()));
        return study.verdict().smooth() ? Commands.DONE : Commands.FAILED;
    }

    /** It fails only if the years clearly fall short of what the spec required. */
    private int breakdowns(Plan plan, double count) {
        if (scenarioFile != null || viewers != null || findCapacity || report != null) {
            throw new BadInputException(
                    "--years follows machines and not viewers. Leave out --scenario, --viewers, --find-capacity and --report.");
        }
        Breakdowns found = Breakdowns.over(plan, count, seed, new ProgressLine(err(), "Simulating years")::update);
        out().print(format.render(
                found,
                () -> SimulationReport.years(String.valueOf(file.getFileName()), plan, found)
                        .text()));
        return found.fallsShortOf(plan) ? Commands.FAILED : Commands.DONE;
    }

    private static <T> T option(String name, String text, Function<String, T> parser) {
        return Section.parse(new Node.Scalar(text, new SourceLocation("planner simulate", 0)), name, parser);
    }
}
