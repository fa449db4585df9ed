package popcorn.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import popcorn.cli.terminal.Commands;

/** Runs the two programs within this process. */
public final class Cli {
    public static final Path ROOT = Path.of(System.getProperty("popcorn.root"));

    private Cli() {}

    public static CommandResult popcorn(Object... arguments) {
        return run(new PopcornCommand(), arguments);
    }

    public static CommandResult planner(Object... arguments) {
        return run(new PlannerCommand(), arguments);
    }

    public static Path example(String name) {
        return ROOT.resolve("examples").resolve(name);
    }

    private static CommandResult run(Object command, Object... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
        int status = Commands.run(command, new PrintWriter(out), new PrintWriter(err), words);
        return new CommandResult(status, out.toString(), err.toString());
    }
}
