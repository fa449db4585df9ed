package popcorn.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.core.library.LibraryFolder;
import popcorn.core.units.Figures;
import popcorn.store.Bucket;
import popcorn.store.Publisher;
import popcorn.terminal.Commands;
import popcorn.terminal.ProgressLine;
import popcorn.terminal.Subcommand;

@Command(
        name = "publish",
        description = "Upload a library's public part to one domain's store, as its newest generation.")
final class PublishCommand extends Subcommand {
    @Parameters(paramLabel = "LIBRARY", description = "A folder that holds public/.")
    private Path library;

    @Mixin
    private StoreOptions store;

    @Option(names = "--prune", description = "Delete earlier generations from the store. Do it once they have drained.")
    private boolean prune;

    @Override
    public Integer call() throws IOException, InterruptedException {
        var folder = new LibraryFolder(library);
        try (Bucket bucket = store.open()) {
            err().printf(
                            "Sent %s to %s.%n",
                            Figures.count(
                                    Publisher.publish(
                                            folder, bucket, prune, new ProgressLine(err(), "Publishing")::update),
                                    "slice"),
                            bucket);
        }
        out().println(folder.readManifest().manifest().generation().id());
        return Commands.DONE;
    }
}
