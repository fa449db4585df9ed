package popcorn.cli.plan;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.io.Installation;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.cli.web.PageFiles;
import popcorn.plan.PageHost;
import popcorn.plan.Plan;
import popcorn.planner.export.Exporter;
import popcorn.planner.export.PageBundle;

@Command(
        name = "export",
        description = "Write a bundle with its own ./deploy for each domain, and one for the key server.")
public final class ExportCommand extends Subcommand {
    @Parameters(paramLabel = "PLAN", description = "A plan.json.")
    private Path file;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "DIR",
            description = "Where the bundles go. Operators' state, keys and settings there are kept.")
    private Path output;

    @Override
    public Integer call() throws IOException {
        Plan plan = Plan.read(file);
        if (plan.simulation() == null) {
            warn("%s is an estimate, and has not been simulated. Plan without --quick before anyone orders."
                    .formatted(file));
        }
        Optional<PageBundle> page = plan.web() instanceof PageHost.Elsewhere(URI address)
                ? Optional.of(new PageBundle(address, PageFiles.files(), PageFiles.policies()))
                : Optional.empty();
        out().print(new Exporter(plan, Installation.root())
                .export(output, page, this::warn)
                .text());
        return Commands.DONE;
    }
}
