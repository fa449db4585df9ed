package popcorn.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.core.AnswerIsNoException;
import popcorn.core.io.Json;
import popcorn.core.io.Staged;
import popcorn.core.library.LibraryFolder;
import popcorn.core.units.Figures;
import popcorn.terminal.Commands;
import popcorn.terminal.Subcommand;

@Command(
        name = "up",
        description =
                "Run a library's whole plan on this computer until Ctrl-C. One computer sees every share, so this is for trials.")
final class UpCommand extends Subcommand {
    @Parameters(paramLabel = "LIBRARY", description = "A packed library.")
    private Path library;

    @Option(
            names = "--client-config",
            defaultValue = "client.json",
            paramLabel = "FILE",
            description = "Written once all servers are ready, and removed when they stop (default: ${DEFAULT-VALUE}).")
    private Path config;

    @Option(names = "--require-tokens", description = "Want subscribers' tokens, and count in LIBRARY/ledger.db.")
    private boolean requireTokens;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Staged staged = Staged.file(config);
                var cluster = new LocalCluster(new LibraryFolder(library), requireTokens, err()::println)) {
            Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
            String addresses = Json.write(cluster.start());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> withdraw(addresses)));
            staged.commit(addresses);
            err().printf(
                            "%s are ready. Try: popcorn list --config %s%n",
                            Figures.count(cluster.processes().size(), "server"), config);
            if (cluster.awaitFailure().isPresent()) {
                // Ctrl-C reaches the whole process group, and a server may act on it before this process does.
                Thread.sleep(200);
            }
            Optional<String> failed = cluster.awaitFailure();
            if (failed.isPresent()) {
                throw new AnswerIsNoException("%s has stopped, so the others are stopped too.".formatted(failed.get()));
            }
        }
        return Commands.DONE;
    }

    /** The ports die with the servers, and a script that waits for the file must not find the last run's. */
    private void withdraw(String addresses) {
        try {
            if (Files.readString(config).equals(addresses)) {
                Files.delete(config);
            }
        } catch (IOException alreadyGone) {
            // Nothing to withdraw.
        }
    }
}
