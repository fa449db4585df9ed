package popcorn.cli.pack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.VolumeId;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.Volume;
import popcorn.packager.PackJob;
import popcorn.packager.Packager;
import popcorn.packager.Signer;
import popcorn.packager.job.Originals;
import popcorn.packager.job.Shard;
import popcorn.plan.Library;
import popcorn.plan.Plan;
import popcorn.plan.Update;

@Command(
        name = "pack",
        description =
                "Encrypt and slice a folder of files or videos as a plan says. After a kill, run it again to resume.")
public final class PackCommand extends Subcommand {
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
            names = "--media",
            paramLabel = "DIR",
            description = "Videos to fit, each named after its title in the plan.")
    private @Nullable Path media;

    @Option(
            names = "--reuse",
            paramLabel = "OLD",
            description = "Take slices and keys from this library, and only sign a manifest for the new plan.")
    private @Nullable Path reuse;

    @Option(
            names = "--update",
            paramLabel = "OLD",
            description = "Seal only what the plan adds to this library; the plan is from 'planner plan --from'.")
    private @Nullable Path update;

    @Option(
            names = "--shard",
            paramLabel = "I/N",
            converter = Arguments.ShardOf.class,
            description = "Pack one of N shares, beside other processes that write to the same folder. 0/N is N/N.")
    private @Nullable Shard shard;

    @Option(names = "--finish", description = "Check all shards, merge them and sign.")
    private boolean finish;

    @Option(
            names = "--signing-key",
            paramLabel = "FILE",
            description =
                    "A key from keygen or an earlier library (default: that of OLD, or a new one; kept in secret/).")
    private @Nullable Path signingKey;

    @Option(
            names = "--new-signer",
            description =
                    "Take --signing-key though another signed OLD. Every viewer then needs a new client.json and token.")
    private boolean newSigner;

    @Option(
            names = "--fitted",
            paramLabel = "OLD",
            description = "Pack afresh, but take the videos that this library has instead of encoding them again.")
    private @Nullable Path fitted;

    @Option(names = "--skip-broken", description = "Leave out videos that are broken, and pack the rest.")
    private boolean skipBroken;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Plan plan = Plan.read(planFile);
        if (Stream.of(files, media, reuse).filter(Objects::nonNull).count() > 1) {
            throw new BadInputException("give at most one of --files, --media and --reuse.");
        }
        var packager =
                new Packager(plan, output, signer(), Optional.ofNullable(fitted).map(LibraryFolder::new));
        switch (packager.run(job(), originals(plan), new PackingReport(err(), this::warn))) {
            case PackJob.Packed packed -> report(plan, packed.manifest());
            case PackJob.ShardPacked packed ->
                tell("Shard %s %s. Once all are, add --finish in the place of --shard."
                        .formatted(packed.shard(), packed.already() ? "was packed already" : "is packed"));
            case PackJob.FinishedAlready already -> tell("%s is finished already.".formatted(output));
        }
        return Commands.DONE;
    }

    private Signer signer() {
        if (signingKey == null) {
            if (newSigner) {
                throw new BadInputException("--new-signer needs --signing-key.");
            }
            return new Signer.Inherited();
        }
        return newSigner
                ? new Signer.Replacing(SigningKeys.read(signingKey))
                : new Signer.Given(SigningKeys.read(signingKey));
    }

    private PackJob job() {
        if (fitted != null && (reuse != null || update != null)) {
            throw new BadInputException("--fitted is for a fresh pack, and goes with neither --reuse nor --update.");
        }
        if ((reuse != null && (update != null || shard != null || finish)) || (shard != null && finish)) {
            throw new BadInputException(
                    "--reuse goes with none of --update, --shard and --finish, and --finish comes after every --shard.");
        }
        if (reuse != null) {
            return new PackJob.Reuse(new LibraryFolder(reuse));
        }
        Optional<LibraryFolder> updated = Optional.ofNullable(update).map(LibraryFolder::new);
        if (shard != null) {
            return new PackJob.OneShard(shard, updated);
        }
        return finish ? new PackJob.Finish(updated) : new PackJob.Whole(updated);
    }

    private void report(Plan plan, Manifest manifest) {
        if (update == null && plan.library().kind() == Library.Kind.MEDIA) {
            err().printf("By bytes, padding is %d%% of a download.%n", Math.round(100 * paddingShare(manifest)));
        }
        List<Volume.File> all = manifest.files();
        err().printf(
                        "Packed %s into %s: %s, %s.%n",
                        Formats.count(manifest.titles().size(), "title"),
                        output,
                        Formats.count(
                                all.stream()
                                        .filter(Volume.Chunks.class::isInstance)
                                        .count(),
                                "slice"),
                        size(all.stream()));
        Update changes = plan.library().update();
        if (update != null && changes != null) {
            Set<String> listed = manifest.titles().stream().map(Listing::name).collect(Collectors.toSet());
            Set<VolumeId> earlier = new LibraryFolder(update)
                    .readManifest().manifest().volumes().stream()
                            .map(Volume::id)
                            .collect(Collectors.toSet());
            err().printf(
                            "Added %d, replaced %d%s and withdrew %d; %s was written.%n",
                            changes.added().stream().filter(listed::contains).count(),
                            changes.replaced().stream().filter(listed::contains).count(),
                            changes.visiblyRenamed().isEmpty()
                                    ? ""
                                    : ", renamed " + changes.visiblyRenamed().size(),
                            changes.withdrawn().size(),
                            size(all.stream()
                                    .filter(file ->
                                            !earlier.contains(file.volume().id()))));
        }
    }

    /** Over one download of each title at each bitrate. */
    private static double paddingShare(Manifest manifest) {
        double content = 0;
        double fetched = 0;
        for (PackedCollection collection : manifest.collections()) {
            for (Listing title : collection.titles()) {
                content += title.bytes();
                fetched += (double) title.parts() * collection.layout().objectBytes();
            }
        }
        return 1 - content / fetched;
    }

    private static Bytes size(Stream<Volume.File> slices) {
        return new Bytes(slices.mapToLong(Volume.File::bytes).sum());
    }

    private @Nullable Originals originals(Plan plan) {
        String planned = plan.library().folder();
        if (files != null || media != null || planned == null) {
            return files != null
                    ? new Originals.OfFiles(files)
                    : media != null ? new Originals.OfVideos(media, skipBroken) : null;
        }
        return plan.library().kind().byteForByte()
                ? new Originals.OfFiles(Path.of(planned))
                : new Originals.OfVideos(Path.of(planned), skipBroken);
    }
}
