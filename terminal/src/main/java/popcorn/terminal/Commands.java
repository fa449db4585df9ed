package popcorn.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import popcorn.core.AnswerIsNoException;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;

/** Runs a command, and turns its failures into one line and an exit status. */
public final class Commands {
    public static final int DONE = 0;
    public static final int NO = 1;
    public static final int BAD_INPUT = 2;

    private Commands() {}

    /** Runs the command on this process's streams and exits with its status. */
    public static void runAndExit(Object command, String[] arguments) {
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        var err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        System.exit(run(command, out, err, arguments));
    }

    public static int run(Object command, PrintWriter out, PrintWriter err, String... arguments) {
        int status = new CommandLine(command)
                .setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                // A title may begin with @.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, all) -> usageError(e, err))
                .setExecutionExceptionHandler((e, line, parsed) -> failure(e, err))
                .execute(arguments);
        out.flush();
        err.flush();
        return status;
    }

    private static int usageError(CommandLine.ParameterException e, PrintWriter err) {
        err.println("error: " + Table.printable(String.valueOf(e.getMessage())));
        CommandLine.UnmatchedArgumentException.printSuggestions(e, err);
        err.printf("Try '%s --help'.%n", e.getCommandLine().getCommandSpec().qualifiedName());
        return BAD_INPUT;
    }

    private static int failure(Exception e, PrintWriter err) throws Exception {
        String message = switch (e) {
            case BadInputException bad -> bad.getMessage();
            case AnswerIsNoException no -> no.getMessage();
            case IOException io -> InputFiles.describe(io);
            default -> throw e;
        };
        err.println("error: " + Table.printable(String.valueOf(message)));
        return e instanceof BadInputException ? BAD_INPUT : NO;
    }

    /** Supplies {@code --version}. */
    public static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Popcorn "
                        + Objects.requireNonNullElse(
                                Commands.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
