package popcorn.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import popcorn.base.io.OutputFiles;
import popcorn.base.io.Staged;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.calibrate.Crowd;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.Volume;
import popcorn.packager.PackJob;
import popcorn.packager.Packager;
import popcorn.packager.job.Originals;
import popcorn.packager.job.PackingListener;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;
import popcorn.planner.Planner;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.spec.SpecReader;
import popcorn.planner.spec.UpdateRequest;
import popcorn.server.store.Bucket;
import popcorn.server.store.Publisher;
import popcorn.server.store.StoreIdentity;

/** A library of 200 titles that gains two and loses one, fifty times, and is compacted whenever the planner advises it. */
final class WeeklySuite {
    private static final int TITLES = 200;
    private static final int WEEKS = 50;
    private static final int CHUNK_BYTES = 250_000;
    private static final int TITLE_BYTES = 10 * CHUNK_BYTES;

    /** Passes over the first slices begin while queries are still coming, so their batches are not full. */
    private static final int FIRST_FULL_SLICE = 3;

    private static final int ROUNDS = 21;

    /** For the cost of a volume, it is timed again after so many more updates without a compaction. */
    private static final List<Integer> NEGLECTED_WEEKS = List.of(2, 20);

    private static final String SPEC = """
            library: {files: films, bitrate: 1 Mbps, chunk: %d B, growth: 50%%}
            workload: {concurrent_viewers: 20, startup_delay: 15 s, stall_probability: 1%%}
            domains:
              - {name: a, machines: &one [{name: box, vcpus: 2, memory: 8 GB, storage: 1 TB, sequential_read: 20 Gbps,
                                           sequential_write: 2 Gbps, xor: {1: 100 Gbps, 256: 3000 Gbps}}]}
              - {name: b, machines: *one}
            """.formatted(CHUNK_BYTES);

    private final Path scratch;
    private final URI store;
    private final Path films;
    private final Table passes = Table.of(
            "after",
            "volumes",
            "unused objects",
            "batch",
            "a pass",
            "on a fresh pack",
            "ratio",
            "the planner's estimate");
    private Plan plan;
    private LibraryFolder library;
    private int week;
    private long uploaded;
    private long uploadedWithPruning;

    WeeklySuite(Path scratch, URI store) throws IOException {
        this.scratch = scratch;
        this.store = store;
        films = Libraries.films(scratch, TITLES, TITLE_BYTES);
        plan = Libraries.plan(scratch, SPEC);
        library = new LibraryFolder(scratch.resolve("week-0"));
    }

    void run() throws Exception {
        new Packager(plan, library.root(), null).pack(new Originals.OfFiles(films), PackingListener.SILENT);
        int compactions = 0;
        try (var kept = bucket("kept");
                var pruned = bucket("pruned")) {
            Publisher.publish(library, kept, false, done -> {});
            Publisher.publish(library, pruned, false, done -> {});
            while (week < WEEKS) {
                update(true, false);
                publish(kept, pruned);
                if (requireNonNull(plan.library().update()).compactionAdvised()) {
                    compactions++;
                    update(false, true);
                    publish(kept, pruned);
                }
            }
        }
        long added = 2L * WEEKS * TITLE_BYTES;
        comparePasses("%d updates".formatted(WEEKS));
        for (int more : NEGLECTED_WEEKS) {
            while (week < WEEKS + more) {
                update(true, false);
            }
            comparePasses("%d more, not compacted".formatted(more));
        }
        Suites.print(
                "%d updates and %s uploaded %s for %s added, and %s if each was pruned"
                        .formatted(
                                WEEKS,
                                Formats.count(compactions, "compaction"),
                                new Bytes(uploaded),
                                new Bytes(added),
                                new Bytes(uploadedWithPruning)),
                passes);
    }

    private Bucket bucket(String prefix) throws IOException {
        return new Bucket("s3://films/" + prefix, store, "us-east-1", StoreIdentity.keys(), null);
    }

    private void publish(Bucket kept, Bucket pruned) throws IOException, InterruptedException {
        uploaded += Publisher.publish(library, kept, false, done -> {}).bytes();
        uploadedWithPruning +=
                Publisher.publish(library, pruned, true, done -> {}).bytes();
    }

    private void update(boolean changes, boolean compact) throws IOException, InterruptedException {
        if (changes) {
            for (String suffix : List.of("a", "b")) {
                Files.createLink(films.resolve("new-" + week + suffix), films.resolve("film-" + (TITLES - 1)));
            }
            Files.delete(films.resolve("film-" + week++));
        }
        plan = Planner.plan(
                SpecReader.read(scratch.resolve("spec.yaml"), List.of())
                        .following(new UpdateRequest(plan, Set.of(), compact, false)),
                PlanningMethod.OPTIMAL);
        LibraryFolder old = library;
        library = new LibraryFolder(scratch.resolve("week-" + week + (compact ? "-compacted" : "")));
        new Packager(plan, library.root(), null)
                .run(new PackJob.Whole(Optional.of(old)), new Originals.OfFiles(films), PackingListener.SILENT);
        Staged.deleteTree(old.root());
    }

    private void comparePasses(String label) throws Exception {
        var updated = new LibraryFolder(scratch.resolve("updated"));
        var fresh = new LibraryFolder(scratch.resolve("fresh"));
        List<Manifest> manifests = List.of(
                ((PackJob.Packed) new Packager(Libraries.admittingAll(plan, cycle -> 0.001), updated.root(), null)
                                .run(new PackJob.Reuse(library), null, PackingListener.SILENT))
                        .manifest(),
                new Packager(Libraries.admittingAll(Libraries.plan(scratch, SPEC), cycle -> 0.001), fresh.root(), null)
                        .pack(new Originals.OfFiles(films), PackingListener.SILENT));
        rewriteAlike(List.of(updated, fresh), manifests);
        PlannedCollection collection = plan.library().collections().getFirst();
        try (var first = new TlsServer(updated, "0", scratch);
                var second = new TlsServer(fresh, "0", scratch);
                Crowd onFirst = first.crowd();
                Crowd onSecond = second.crowd()) {
            for (int batch : List.of(1, 64)) {
                List<List<Double>> seconds = List.of(new ArrayList<>(), new ArrayList<>());
                for (int turn = 0; turn < 2 * ROUNDS; turn++) {
                    seconds.get(turn % 2).add(secondsPerPass(turn % 2 == 0 ? onFirst : onSecond, batch));
                }
                double[] medians = seconds.stream().mapToDouble(Suites::median).toArray();
                passes.add(
                        label,
                        Formats.count(collection.volumes().size()),
                        Formats.count(collection.unusedObjects()),
                        Integer.toString(batch),
                        Formats.rounded(1000 * medians[0]) + " ms",
                        Formats.rounded(1000 * medians[1]) + " ms",
                        Suites.ratio(medians[0], medians[1]),
                        Suites.ratio(1 + collection.passOverhead(plan.layout(0)), 1));
            }
        }
        Staged.deleteTree(updated.root());
        Staged.deleteTree(fresh.root());
    }

    /** Sends a batch of viewers at once, and returns the time from one slice's replies to the next's. */
    private static double secondsPerPass(Crowd crowd, int batch) throws IOException, InterruptedException {
        long[] received = new long[TITLE_BYTES / CHUNK_BYTES];
        crowd.viewTogether(batch, received.length, (slice, seconds) -> received[slice] = System.nanoTime());
        return (received[received.length - 1] - received[FIRST_FULL_SLICE])
                / 1e9
                / (received.length - 1 - FIRST_FULL_SLICE);
    }

    /** A virtual disk reads what was written lately from its host's cache. So both are copied anew, a slice of each in turn. */
    private static void rewriteAlike(List<LibraryFolder> folders, List<Manifest> manifests) throws IOException {
        for (int slice = 0; slice < TITLE_BYTES / CHUNK_BYTES; slice++) {
            for (int i = 0; i < folders.size(); i++) {
                for (Volume.File file :
                        manifests.get(i).collections().getFirst().filesOf(slice)) {
                    Path path = folders.get(i).path(file);
                    byte[] bytes = Files.readAllBytes(path);
                    Files.delete(path);
                    OutputFiles.writeNew(path, bytes);
                }
            }
        }
    }
}
