package popcorn.cli.pack;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.ProgressLine;
import popcorn.cli.terminal.StoreOptions;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.library.LibraryFolder;
import popcorn.server.store.Bucket;
import popcorn.server.store.Publisher;

@Command(
        name = "publish",
        description = "Upload a library's public part to one domain's store, as its newest generation.")
public final class PublishCommand extends Subcommand {
    @Parameters(paramLabel = "LIBRARY", description = "A folder that holds public/.")
    private Path library;

    @Mixin
    private StoreOptions store;

    @Option(
            names = "--prune",
            description =
                    "Delete earlier generations from the store. Do it once they have drained. If a compaction has dropped a title, this uploads the merged volume.")
    private boolean prune;

    @Option(
            names = "--verify",
            description =
                    "First read every stored slice back, and send again any that is damaged. A cloud may bill that as traffic.")
    private boolean verify;

    @Override
    public Integer call() throws IOException, InterruptedException {
        var folder = new LibraryFolder(library);
        try (Bucket bucket = store.open()) {
            if (verify) {
                int damaged = Publisher.discardDamaged(bucket, new ProgressLine(err(), "Verifying")::update);
                err().printf("Found %s in the store.%n", Formats.count(damaged, "damaged slice"));
            }
            Publisher.Sent sent =
                    Publisher.publish(folder, bucket, prune, new ProgressLine(err(), "Publishing")::update);
            err().printf(
                            "Sent %s (%s) to %s.%n",
                            Formats.count(sent.slices(), "slice"), new Bytes(sent.bytes()), bucket);
        }
        out().println(folder.readManifest().manifest().generation().id());
        return Commands.DONE;
    }
}
