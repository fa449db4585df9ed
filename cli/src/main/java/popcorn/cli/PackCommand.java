package popcorn.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.core.BadInputException;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.Manifest;
import popcorn.core.library.SigningKey;
import popcorn.core.plan.Plan;
import popcorn.core.units.Bytes;
import popcorn.core.units.Figures;
import popcorn.packager.Packager;
import popcorn.terminal.Commands;
import popcorn.terminal.ProgressLine;
import popcorn.terminal.Subcommand;

@Command(name = "pack", description = "Encrypt and slice a folder of files as a plan says.")
final class PackCommand extends Subcommand {
    @Parameters(paramLabel = "PLAN", description = "A plan.json.")
    private Path planFile;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "LIBRARY",
            description = "A new folder, which gets public/ and secret/.")
    private Path output;

    @Option(
            names = "--files",
            paramLabel = "DIR",
            description = "The files (default: the folder that the plan was made from).")
    private @Nullable Path files;

    @Option(
            names = "--reuse",
            paramLabel = "OLD",
            description = "Take slices and keys from this library, and only sign a manifest for the new plan.")
    private @Nullable Path reuse;

    @Option(
            names = "--signing-key",
            paramLabel = "FILE",
            description = "A key from keygen or an earlier library (default: a new one, kept in secret/).")
    private @Nullable Path signingKey;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Plan plan = Plan.read(planFile);
        var packager = new Packager(plan, output, signingKey == null ? null : SigningKey.read(signingKey));
        Manifest manifest = reuse != null
                ? packager.reuse(new LibraryFolder(reuse))
                : packager.pack(folder(plan), new ProgressLine(err(), "Packing")::update);
        err().printf(
                        "Packed %s into %s: %s, %s.%n",
                        Figures.count(manifest.titles().size(), "title"),
                        output,
                        Figures.count(manifest.layout().slices(), "slice"),
                        new Bytes(manifest.stripeFormat().fileBytes()
                                * manifest.layout().slices()));
        return Commands.DONE;
    }

    private Path folder(Plan plan) {
        if (files != null) {
            return files;
        }
        String planned = plan.library().folder();
        if (planned == null) {
            throw new BadInputException(
                    "%s was not made from a folder. Say where the files are with --files.".formatted(planFile));
        }
        return Path.of(planned);
    }
}
