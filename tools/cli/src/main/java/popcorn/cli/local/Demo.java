package popcorn.cli.local;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.pack.PackingReport;
import popcorn.cli.plan.VideoCatalog;
import popcorn.core.library.LibraryFolder;
import popcorn.packager.Packager;
import popcorn.packager.job.Originals;
import popcorn.packager.job.PackingListener;
import popcorn.packager.video.Ffmpeg;
import popcorn.packager.video.SampleClips;
import popcorn.plan.Languages;
import popcorn.plan.Plan;
import popcorn.planner.Planner;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.spec.SpecReader;

/** A folder of videos, planned, packed and served from a scratch folder that lasts as long as this does. */
final class Demo implements AutoCloseable {
    private static final int LOG_LINES_KEPT = 20;

    private final PackingListener listener;
    private final Staged scratch = Staged.scratch(Staged.diskForScratch());

    /** Planning and packing both read the folder, and would say the same of it. */
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    /** The servers' last messages, which are shown only if one of them does not start. */
    private final Deque<String> log = new ConcurrentLinkedDeque<>();

    private @Nullable LocalCluster cluster;

    Demo(PackingReport report) {
        listener = new PackingReport(report.err(), warning -> {
            if (warned.add(warning)) {
                report.warn(warning);
            }
        });
    }

    /** Returns the viewers' configuration, once the servers are ready. With no folder, it makes some clips. */
    Path start(@Nullable Path folder, BitRate bitrate, Optional<URI> page) throws IOException, InterruptedException {
        Path videos = folder == null
                ? scratch.path().resolve("clips")
                : folder.toAbsolutePath().normalize();
        if (folder == null) {
            listener.tell("Making a few clips.");
            SampleClips.write(Ffmpeg.locate(), videos);
        }
        Plan plan = plan(videos, bitrate);
        listener.tell("Packing %s: %s of video, and about %s in %s until this stops."
                .formatted(
                        Formats.count(plan.library().titles(), "title"),
                        Durations.format(plan.library().titleSecondsTotal()),
                        new Bytes(plan.storedBytes()),
                        scratch.path().getParent()));
        var library = new LibraryFolder(scratch.path().resolve("library"));
        new Packager(plan, library.root(), null).pack(new Originals.OfVideos(videos, true), listener);

        listener.tell("Starting %s.".formatted(Formats.count(plan.machineCount(), "server")));
        cluster = new LocalCluster(
                new ServiceState(scratch.path().resolve("state"), library.readManifestKey(), listener::warn),
                false,
                page,
                LocalCluster.Issuing.USUAL,
                this::keep);
        Path config = scratch.path().resolve("client.json");
        try {
            Staged.write(config, Json.write(cluster.serve(library)));
        } catch (IOException e) {
            log.forEach(listener::tell);
            throw e;
        }
        return config;
    }

    private Plan plan(Path videos, BitRate bitrate) throws IOException, InterruptedException {
        Catalog catalog = new VideoCatalog(videos, Languages.ALL, true, listener).read();
        if (catalog.films().isEmpty()) {
            throw new BadInputException("%s holds no videos. Name a folder that does, or none.".formatted(videos));
        }
        catalog.warnings().forEach(listener::warn);
        return Planner.plan(SpecReader.forThisComputer(catalog, bitrate), PlanningMethod.OPTIMAL);
    }

    private void keep(String line) {
        log.add(line);
        if (log.size() > LOG_LINES_KEPT) {
            log.poll();
        }
    }

    @Override
    public void close() {
        if (cluster != null) {
            cluster.close();
        }
        scratch.close();
    }
}
