package popcorn.planner.command;

import picocli.CommandLine.Command;
import popcorn.planner.input.Resources;
import popcorn.terminal.Commands;
import popcorn.terminal.Subcommand;

@Command(name = "schema", description = "Print the JSON Schema of a spec, for editors.")
final class SchemaCommand extends Subcommand {
    @Override
    public Integer call() {
        out().print(Resources.text(SchemaCommand.class, "spec.schema.json"));
        return Commands.DONE;
    }
}
