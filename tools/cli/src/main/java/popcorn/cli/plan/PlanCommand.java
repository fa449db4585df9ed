package popcorn.cli.plan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.io.Json;
import popcorn.core.io.Staged;
import popcorn.core.units.Money;
import popcorn.plan.Plan;
import popcorn.planner.Planner;
import popcorn.planner.analysis.Appraisal;
import popcorn.planner.analysis.Budget;
import popcorn.planner.analysis.Sweep;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.report.Csv;
import popcorn.planner.report.PlanReport;
import popcorn.planner.spec.Spec;

@Command(name = "plan", description = "Find segments, machines and cost for a spec, and simulate the result.")
public final class PlanCommand extends Subcommand {
    @Mixin
    private SpecOptions specs;

    @Mixin
    private PlanningOptions planning;

    @Mixin
    private UpdateOptions update;

    @Mixin
    private FormatOption format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the plan here.")
    private @Nullable Path output;

    @Option(
            names = "--report",
            paramLabel = "FILE",
            description = "Write a report: an HTML page, or by its extension .md or .csv.")
    private @Nullable Path report;

    @Override
    public Integer call() throws IOException {
        Budget budget = planning.budget();
        Spec written = update.applyTo(specs.read());
        update.protect(output);
        update.protect(report);
        specs.protect(output);
        specs.protect(report);
        Plan plan;
        boolean affordable;
        // Both are staged first, so that a bad path for one leaves neither written.
        try (Staged planFile = output == null ? null : Staged.file(output);
                Staged reportFile = report == null ? null : Staged.file(report)) {
            Spec spec = Planner.settled(written);
            Plan found = Planner.plan(spec, planning.method);
            plan = planning.method == PlanningMethod.OPTIMAL ? Appraisal.of(spec, found) : found;
            affordable = budget == null || budget.covers(plan);
            if (reportFile != null) {
                reportFile.commit(report(plan, spec));
            }
            if (planFile != null) {
                planFile.commit(Json.write(plan));
            }
        }
        plan.warnings().forEach(specs::warn);
        out().print(format.render(
                plan,
                () -> format.format == FormatOption.Format.TABLE
                        ? PlanReport.brief(plan)
                        : PlanReport.full(plan, List.of()),
                () -> Csv.of(plan)));
        if (!affordable) {
            throw new InfeasibleException(
                    "the plan costs %s a month, over the budget of %s. 'planner sweep --budget' finds the viewers that it buys."
                            .formatted(
                                    new Money(Budget.usdPerMonth(plan)),
                                    requireNonNull(budget).monthly()));
        }
        return Commands.DONE;
    }

    private String report(Plan plan, Spec spec) {
        String name = String.valueOf(report).toLowerCase(Locale.ROOT);
        if (name.endsWith(".csv")) {
            return Csv.of(plan);
        }
        return name.endsWith(".md")
                ? PlanReport.full(plan, List.of()).markdown()
                : PlanReport.full(plan, Sweep.around(plan, spec, planning.method))
                        .html();
    }
}
