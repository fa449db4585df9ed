package popcorn.planner.command;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import popcorn.terminal.Commands;

/** The entry point. */
@Command(
        name = "planner",
        description = "Sizes, prices and simulates a Popcorn deployment.",
        mixinStandardHelpOptions = true,
        versionProvider = Commands.Version.class,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            InitCommand.class,
            PlanCommand.class,
            SimulateCommand.class,
            ExportCommand.class,
            CompareCommand.class,
            SweepCommand.class,
            DiffCommand.class,
            SchemaCommand.class
        },
        footer = "%nExit status: 0 done, 1 the answer is no, 2 bad input.")
public final class PlannerCommand {
    public static void main(String[] arguments) {
        Commands.runAndExit(new PlannerCommand(), arguments);
    }
}
