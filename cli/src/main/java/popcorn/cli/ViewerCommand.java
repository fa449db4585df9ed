package popcorn.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.core.BadInputException;
import popcorn.terminal.Subcommand;

/** A command that talks to a running service. */
abstract class ViewerCommand extends Subcommand {
    @Option(
            names = "--config",
            defaultValue = "client.json",
            paramLabel = "FILE",
            description = "Where the service is (default: ${DEFAULT-VALUE}).")
    private Path config;

    abstract int call(PopcornClient client) throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try (PopcornClient client = PopcornClient.connect(config)) {
            return call(client);
        } catch (PopcornException e) {
            if (e.reason() == PopcornException.Reason.SETUP) {
                throw new BadInputException(String.valueOf(e.getMessage()), e);
            }
            throw e;
        }
    }
}
