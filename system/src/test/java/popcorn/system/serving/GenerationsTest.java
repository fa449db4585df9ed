package popcorn.system.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.GenerationsFolder;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.manifest.Volume;
import popcorn.server.store.Bucket;
import popcorn.server.store.Puller;
import popcorn.server.store.StoreIdentity;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.LocalStore;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** Libraries travel through a real S3 server to real processes. */
@Timeout(400)
class GenerationsTest {
    @TempDir
    static Path folder;

    private static final String LOAD = "workload.concurrent_viewers=20";

    private static Workbench bench;
    private static LocalStore store;

    @BeforeAll
    static void startStore() throws Exception {
        bench = new Workbench(
                folder,
                IntStream.range(0, 200)
                        .map(film -> film == 1 ? 77 : 300_000 - 700 * film)
                        .toArray());
        store = new LocalStore(bench);
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    private static long bytesOf(Stream<Volume.File> files) {
        return files.mapToLong(Volume.File::bytes).sum();
    }

    /** The files of a library that are not links to another's. */
    private static long bytesNewIn(Path folder, Path earlier) throws IOException {
        var library = new LibraryFolder(folder);
        var old = new LibraryFolder(earlier);
        Manifest manifest = library.readManifest().manifest();
        Manifest before = old.readManifest().manifest();
        var shared = new HashSet<Volume.File>();
        for (Volume.File file : before.files()) {
            if (Files.isSameFile(old.path(file), library.path(file))) {
                shared.add(file);
            }
        }
        return bytesOf(manifest.files().stream().filter(file -> !shared.contains(file)));
    }

    @Test
    @Tag("viewer")
    void anUpdateCostsWhatChangedAndIsSwappedUnderLoadAndTheOldGenerationNeverComesBack() throws Exception {
        LibraryFolder first = bench.pack(LOAD);
        Files.delete(bench.film(5));
        bench.write(200, 250_000, 200);
        bench.write(201, 9, 201);
        LibraryFolder second = bench.update(first, "second", "--set", LOAD);
        String oldId = store.publish(first, "a").succeeded().out().strip();
        store.publish(first, "b").succeeded();
        long whole = store.bytesIn("a/");
        Path keys = Files.createDirectory(folder.resolve("keys"));
        Files.createSymbolicLink(keys.resolve("first"), first.root());
        var swapped = new AtomicBoolean();
        try (var fleet = new Fleet(
                        bench,
                        first,
                        id -> id.startsWith("key")
                                ? List.of(keys, "--linger=5s")
                                : List.of(
                                        id,
                                        "--linger=5s",
                                        "--poll=200ms",
                                        "--store=s3://films/" + id.charAt(0),
                                        "--endpoint=" + store.endpoint,
                                        "--manifest-key="
                                                + first.readManifestKey().base64()));
                ExecutorService threads = Executors.newCachedThreadPool();
                AutoCloseable emptySeats = () -> swapped.set(true)) {
            fleet.environment.putAll(LocalStore.CREDENTIALS);
            fleet.start();
            String tokens = fleet.tokenFile("patient");
            PopcornClient longLived = PopcornClient.connect(fleet.config, () -> tokens);
            Title listedEarly = longLived.find("film-2").orElseThrow();
            double pulledAtFirst = fleet.metric("a-1", "popcorn_pulled_bytes");

            // Each of two seats is filled again as soon as it is left, so the load follows the computer's speed.
            var watched = new AtomicInteger();
            Callable<Integer> seat = () -> {
                for (boolean last = false; !last; ) {
                    last = swapped.get();
                    int viewer = watched.getAndIncrement();
                    fleet.admit(viewer, viewer % 3).finish();
                }
                return 0;
            };
            List<Future<Integer>> seats =
                    Stream.of(seat, seat).map(threads::submit).toList();
            String newId = store.publish(second, "a").succeeded().out().strip();
            store.publish(second, "b").succeeded();
            Workbench.until(() -> fleet.admin("a-1", "/ready").contains(newId)
                    && fleet.admin("b-1", "/ready").contains(newId));
            assertThat(List.of(
                            bytesNewIn(second.root(), first.root()),
                            store.bytesIn("a/") - whole,
                            (long) (fleet.metric("a-1", "popcorn_pulled_bytes") - pulledAtFirst),
                            bytesNewIn(
                                    folder.resolve("a-1").resolve(newId),
                                    folder.resolve("a-1").resolve(oldId)),
                            Cli.planner("diff", bench.planOf(first), bench.planOf(second), "--format", "json")
                                    .json()
                                    .at("/moved/sealed_bytes")
                                    .asLong()))
                    .as("written, uploaded, pulled, stored and foretold")
                    .allMatch(bytes -> bytes >= 600_000 && bytes <= 0.05 * whole);
            Files.createSymbolicLink(keys.resolve("second"), second.root());
            Workbench.until(() -> seats.stream().anyMatch(Future::isDone)
                    || (!Files.exists(folder.resolve("a-1").resolve(oldId))
                            && !fleet.admin("keyserver-1", "/ready").contains(oldId)));
            swapped.set(true);
            for (Future<Integer> taken : seats) {
                taken.get();
            }

            fleet.admit(1000, 200).finish();
            assertThat(Cli.popcorn("list", "--config", fleet.config).out().lines())
                    .hasSize(1 + 201)
                    .noneMatch(line -> line.endsWith(" film-5"));

            // A slice goes bad on disk: the pass fails, the slice is pulled again, and the viewer gets the right bytes.
            Path slice = Workbench.slice(new LibraryFolder(folder.resolve("a-1").resolve(newId)), 1);
            Files.write(slice, new byte[9], StandardOpenOption.WRITE);
            assertThat(Cli.popcorn("verify", folder.resolve("a-1").resolve(newId), "--machine", "a-1")
                            .err())
                    .contains("000001.slice does not match");
            longLived.download(listedEarly, folder.resolve("copy"));
            longLived.close();
            assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(2));
            assertThat(fleet.log("a-1")).contains("fails its checksum", "again");

            assertThat(store.publish(first, "a").err()).contains("refuse to go back");
            try (S3Client s3 = store.client()) {
                s3.deleteObject(request -> request.bucket("films").key("a/index.json"));
            }
            store.publish(first, "a").succeeded();
            fleet.kill("a-1");
            fleet.start("a-1");
            assertThat(fleet.admin("a-1", "/ready")).contains(newId).doesNotContain(oldId);
            try (var stale = new Wiretap(first, fleet.config)) {
                assertThat(Cli.popcorn("list", "--config", stale.config).err())
                        .contains("older library than was seen before");
            }
        }
    }

    @Test
    void aMachinePullsOnlyItsOwnSlicesAndGoesOnFromWhereItStopped() throws Exception {
        var own = new Workbench(
                folder.resolve("own"),
                IntStream.generate(() -> 4_000_000).limit(3).toArray());
        LibraryFolder library = own.pack(
                "library.chunk=2 MB",
                "library.bitrate=20 Mbps",
                "domains.a={name: a, machines: [{name: small, vcpus: 2, memory: 4 GB, storage: 8 MB, sequential_read: 8 Gbps, sequential_write: 8 Gbps, xor: {1: 900 Gbps}}]}");
        Manifest manifest = library.readManifest().manifest();
        // In parts of the least size that S3 allows.
        var environment = new HashMap<>(LocalStore.CREDENTIALS);
        environment.put("POPCORN_JAVA_OPTS", Workbench.QUICK_JVM + " -Dpopcorn.store.part.bytes=5242880");
        own.exec(
                        environment,
                        Workbench.POPCORN,
                        "publish",
                        library.root(),
                        "--store=s3://films/own",
                        "--endpoint=" + store.endpoint)
                .succeeded();
        assertThat(store.publish(library, "own", "--prune").succeeded().err()).contains("Sent 0 slices");

        Volume.File held = manifest.filesOf("a-1").getFirst();
        try (S3Client s3 = store.client()) {
            s3.putObject(
                    request -> request.bucket("films").key("own/slices/" + held.sha256()),
                    RequestBody.fromBytes(new byte[(int) held.bytes()]));
        }
        assertThat(store.publish(library, "own", "--verify").succeeded().err())
                .contains("1 damaged slice", "Sent 1 slice");
        Path disk = own.folder.resolve("disk");
        Path part = Path.of(new LibraryFolder(
                                disk.resolve(".pulling-" + manifest.generation().id()))
                        .path(held) + ".part");
        Files.createDirectories(part.getParent());
        try (var bucket = new Bucket("s3://films/own", store.endpoint, "us-east-1", StoreIdentity.keys(), null)) {
            var puller = new Puller(bucket, new GenerationsFolder(disk), library.readManifestKey(), "a-1");
            assertThatThrownBy(new Puller(
                            bucket,
                            new GenerationsFolder(disk),
                            SigningKey.fresh().verifyingKey(),
                            "a-1")::sync)
                    .hasMessageContaining("not signed by the expected key");
            Files.write(part, new byte[1000]);
            assertThatThrownBy(puller::sync)
                    .as("the stale bytes were kept, and caught")
                    .hasMessageContaining("does not match the manifest");
            Files.write(part, Arrays.copyOf(Files.readAllBytes(library.path(held)), 1_000_001));
            puller.sync();
        }
        Path pulled = disk.resolve(manifest.generation().id());
        assertThat(new LibraryFolder(pulled)
                        .folderOf(manifest.volumes().getFirst().id())
                        .toFile()
                        .list())
                .filteredOn(name -> !name.equals("hashes.slice"))
                .hasSize(1);
        assertThat(pulled.resolve("secret")).doesNotExist();
        Cli.popcorn("verify", pulled, "--machine", "a-1").succeeded();
        assertThat(Cli.popcorn("verify", pulled).status()).isEqualTo(1);
        assertThat(Cli.popcorn("verify", library.root()).succeeded().out()).contains("2 slices and its keys");
    }

    @Test
    void aLibraryFromAFastClockIsNotPublishedAndReuseMendsIt() throws Exception {
        var own = new Workbench(folder.resolve("postdated"), 10);
        LibraryFolder library = own.pack();
        var tree =
                (ObjectNode) new ObjectMapper().readTree(library.readManifest().json());
        byte[] json = tree.put(
                        "packed_at_epoch_millis",
                        Instant.now().plus(Duration.ofDays(400)).toEpochMilli())
                .toString()
                .getBytes(UTF_8);
        SigningKey key = SigningKeys.read(library.signingKey()).main();
        library.writeManifest(SignedManifest.verify(key.sign(json), json, key.verifyingKey(), "x"));
        assertThat(store.publish(library, "postdated").err()).contains("which is in the future", "--reuse");

        var mended = new LibraryFolder(own.folder.resolve("mended"));
        Cli.popcorn("pack", own.folder.resolve("plan.json"), "--reuse", library.root(), "-o", mended.root())
                .succeeded();
        store.publish(mended, "postdated").succeeded();
    }

    @Test
    void aCompactionUploadsNothingAndMachinesBuildItFromWhatTheyHoldOrFromTheStore() throws Exception {
        var own = new Workbench(folder.resolve("compacted"), 90_000, 80_000, 70_000, 60_000);
        LibraryFolder first = own.pack();
        Files.delete(own.film(1));
        own.write(4, 85_000, 4);
        LibraryFolder second = own.update(first, "second");
        LibraryFolder third = own.update(second, "third", "--compact");
        String id = third.readManifest().manifest().generation().id();

        store.publish(first, "compacted").succeeded();
        store.publish(second, "compacted").succeeded();
        try (var bucket = new Bucket("s3://films/compacted", store.endpoint, "us-east-1", StoreIdentity.keys(), null)) {
            var holder = new Puller(
                    bucket,
                    new GenerationsFolder(Files.createDirectory(own.folder.resolve("holder"))),
                    first.readManifestKey(),
                    "a-1");
            holder.sync();
            long pulled = holder.pulledBytes();
            assertThat(store.publish(third, "compacted").succeeded().err())
                    .as("only its hash lists")
                    .contains("Sent 1 slice ");
            holder.sync();
            new Puller(
                            bucket,
                            new GenerationsFolder(Files.createDirectory(own.folder.resolve("newcomer"))),
                            first.readManifestKey(),
                            "a-1")
                    .sync();

            Volume compacted = third.readManifest().manifest().volumes().getFirst();
            assertThat(holder.pulledBytes() - pulled)
                    .isEqualTo(compacted.hashLists().orElseThrow().bytes());

            // The sources hold the withdrawn film, so pruning puts the volume itself in their place.
            assertThat(store.publish(third, "compacted", "--prune").succeeded().err())
                    .contains("Sent %d slices".formatted(compacted.chunkFiles().size()));
            new Puller(
                            bucket,
                            new GenerationsFolder(Files.createDirectory(own.folder.resolve("latecomer"))),
                            first.readManifestKey(),
                            "a-1")
                    .sync();
        }
        for (String machine : List.of("holder", "newcomer", "latecomer")) {
            Cli.popcorn("verify", own.folder.resolve(machine).resolve(id), "--machine", "a-1")
                    .succeeded();
        }
    }
}
