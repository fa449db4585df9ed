package popcorn.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;
import popcorn.core.library.LastingKeys;
import popcorn.terminal.Commands;
import popcorn.terminal.Subcommand;

@Command(
        name = "keygen",
        description = "Make lasting keys, a distributor's or a mirror's, and print the public half to pin.")
final class KeygenCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            defaultValue = "signing-key.json",
            paramLabel = "FILE",
            description = "Where to keep it (default: ${DEFAULT-VALUE}).")
    private Path output;

    @Override
    public Integer call() {
        LastingKeys key = LastingKeys.fresh();
        try {
            key.write(output);
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot write %s. Name a new file in a folder that exists.".formatted(InputFiles.describe(e)), e);
        }
        out().println(key.main().publicHalf().base64());
        return Commands.DONE;
    }
}
