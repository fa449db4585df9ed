package popcorn.planner.command;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import popcorn.core.plan.Plan;
import popcorn.planner.analysis.PlanDiff;
import popcorn.planner.report.AnalysisReports;
import popcorn.terminal.Commands;
import popcorn.terminal.Subcommand;
import popcorn.terminal.TableOrJson;

@Command(name = "diff", description = "Show what changes between two plans.")
final class DiffCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "OLD", description = "The plan in use.")
    private Path before;

    @Parameters(index = "1", paramLabel = "NEW", description = "The plan to move to.")
    private Path after;

    @Mixin
    private TableOrJson format;

    @Override
    public Integer call() {
        PlanDiff diff = PlanDiff.between(Plan.read(before), Plan.read(after));
        out().print(format.render(diff, () -> AnalysisReports.diff(diff).text()));
        return Commands.DONE;
    }
}
