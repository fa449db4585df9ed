package popcorn.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;
import popcorn.core.library.SigningKey;
import popcorn.terminal.Commands;
import popcorn.terminal.Subcommand;

@Command(
        name = "keygen",
        description = "Make the distributor's lasting key for signing manifests, and print its public half.")
final class KeygenCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            defaultValue = "signing-key.json",
            paramLabel = "FILE",
            description = "Where to keep it (default: ${DEFAULT-VALUE}).")
    private Path output;

    @Override
    public Integer call() {
        SigningKey key = SigningKey.fresh();
        try {
            key.write(output);
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot write %s. Name a new file in a folder that exists.".formatted(InputFiles.describe(e)), e);
        }
        out().println(key.manifestKey().base64());
        return Commands.DONE;
    }
}
