package popcorn.system.packing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.Staged;
import popcorn.base.io.TitleFolder;
import popcorn.cli.Cli;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.ObjectId;
import popcorn.core.crypto.Sha256;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.PackedCollection;
import popcorn.packager.PackJob;
import popcorn.packager.Packager;
import popcorn.packager.job.Originals;
import popcorn.packager.job.PackingListener;
import popcorn.plan.Plan;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** A folder is edited at random over many updates, and the library must follow it. */
@Timeout(500)
class WeekAfterWeekTest {
    private static final int WEEKS = 3 * Integer.getInteger("popcorn.depth");

    @TempDir
    Path folder;

    private Workbench bench;
    private Random random;
    private int names;

    /** Ends a pack where it stands, as a kill would. */
    private static final class Killed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private SortedMap<String, Path> files() {
        return TitleFolder.list(folder.resolve("films")).files();
    }

    private Path any() {
        return List.copyOf(files().values()).get(random.nextInt(files().size()));
    }

    private Path freshName() throws IOException {
        return Files.createDirectories(folder.resolve("films/" + random.nextInt(2)))
                .resolve("caf\u00e9-" + names++);
    }

    private void change() throws IOException {
        Path file = any();
        switch (random.nextInt(7)) {
            case 0 -> {
                // One byte, with the size and the time as they were.
                FileTime modified = Files.getLastModifiedTime(file);
                byte[] content = Files.readAllBytes(file);
                content[random.nextInt(content.length)] ^= (byte) (1 + random.nextInt(255));
                Files.setLastModifiedTime(Files.write(file, content), modified);
            }
            case 1 -> Files.move(file, freshName());
            case 2 ->
                Files.move(
                        file,
                        file.resolveSibling(
                                Normalizer.normalize(file.getFileName().toString(), Normalizer.Form.NFD)));
            case 3 -> {
                Path other = any();
                Path aside = Files.move(file, folder.resolve("aside"));
                if (!other.equals(file)) {
                    Files.move(other, file);
                }
                Files.move(aside, other);
            }
            case 4 -> Files.write(file, Files.readAllBytes(file));
            case 5 -> {
                byte[] content = new byte[1 + random.nextInt(99_000)];
                random.nextBytes(content);
                Files.write(freshName(), content);
            }
            default -> {
                if (files().size() > 2) {
                    Files.delete(file);
                }
            }
        }
    }

    private void killPack(Path plan, LibraryFolder old, Path output) throws Exception {
        double at = random.nextDouble();
        var listener = new PackingListener() {
            @Override
            public DoubleConsumer stage(String name) {
                return done -> {
                    if (done > at) {
                        throw new Killed();
                    }
                };
            }
        };
        try {
            new Packager(Plan.read(plan), output, null)
                    .run(new PackJob.Whole(Optional.of(old)), new Originals.OfFiles(folder.resolve("films")), listener);
            // It had nothing to seal.
            Staged.deleteTree(output);
        } catch (Killed e) {
            assertThat(output).doesNotExist();
        }
    }

    /** The lasting identity of each content's object, once every title has been fetched and compared. */
    private Map<String, ObjectId> fetchAll(LibraryFolder library) throws Exception {
        SortedMap<String, Path> files = files();
        try (var tap = new Wiretap(library);
                PopcornClient client = PopcornClient.connect(tap.config)) {
            assertThat(client.titles()).extracting(Title::name).containsExactlyInAnyOrderElementsOf(files.keySet());
            Tasks.limited(client.titles(), files.size(), done -> {}, title -> {
                client.download(title, folder.resolve("copy-" + title.id()));
                assertThat(folder.resolve("copy-" + title.id())).hasSameBinaryContentAs(files.get(title.name()));
            });
        }
        PackedCollection packed =
                library.readManifest().manifest().collections().getFirst();
        var objects = new HashMap<String, ObjectId>();
        for (Listing title : packed.titles()) {
            objects.put(Sha256.hex(files.get(title.name())), packed.objects().get(title.object()));
        }
        return objects;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyTitleFetchesAsTheFolderHasItAndNothingUnchangedIsSealedTwice(int seed) throws Exception {
        random = new Random(seed);
        bench = new Workbench(folder, 100_000, 99_000, 98_000, 97_000);
        LibraryFolder library = bench.pack();
        Map<String, ObjectId> sealed = fetchAll(library);
        for (int week = 0; week < WEEKS; week++) {
            for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
                change();
            }
            var next = new LibraryFolder(folder.resolve("week-" + week));
            Object[] planning = Stream.of(
                            "plan",
                            folder.resolve("spec.yaml"),
                            "--quick",
                            "--from",
                            bench.planOf(library),
                            "-o",
                            bench.planOf(next),
                            "--compact")
                    .limit(random.nextInt(3) == 0 ? 8 : 7)
                    .toArray();
            Cli.planner(planning).succeeded();
            if (random.nextInt(3) == 0) {
                killPack(bench.planOf(next), library, next.root());
                change();
                Cli.planner(planning).succeeded();
            }
            Cli.popcorn("pack", bench.planOf(next), "--update", library.root(), "-o", next.root())
                    .succeeded();
            library = next;
            if (random.nextInt(3) == 0) {
                library = new LibraryFolder(folder.resolve("reused-" + week));
                Cli.popcorn(
                                "pack",
                                Files.copy(bench.planOf(next), bench.planOf(library)),
                                "--reuse",
                                next.root(),
                                "-o",
                                library.root())
                        .succeeded();
            }
            Map<String, ObjectId> now = fetchAll(library);
            sealed.keySet().retainAll(now.keySet());
            assertThat(now).as("week %d", week).containsAllEntriesOf(sealed);
            sealed = now;
        }
    }

    @Test
    void anEditThatKeepsTheSizeIsSeenByDiffReuseAndUpdate() throws Exception {
        bench = new Workbench(folder, 200_000, 199_000);
        LibraryFolder library = bench.pack();
        Path before = Files.copy(bench.planOf(library), folder.resolve("before.json"));
        Path unaware = folder.resolve("unaware.json");
        Cli.planner("plan", folder.resolve("spec.yaml"), "--quick", "--from", before, "-o", unaware)
                .succeeded();
        byte[] content = Files.readAllBytes(bench.film(0));
        content[5000]++;
        Files.write(bench.film(0), content);
        Path afresh = bench.plan();

        assertThat(Cli.planner("diff", before, afresh).out()).contains("must be packed again", "film-0");
        assertThat(Cli.popcorn("pack", afresh, "--reuse", library.root(), "-o", folder.resolve("next"))
                        .err())
                .contains("cannot be reused", "film-0");
        assertThat(Cli.popcorn("pack", unaware, "--update", library.root(), "-o", folder.resolve("next"))
                        .err())
                .contains("changed since the plan was made", "film-0");
        assertThat(folder.resolve("next")).doesNotExist();
    }

    @Test
    void anotherPlansLibraryIsNotCalledFinishedAndAnotherSignerIsRefused() throws Exception {
        bench = new Workbench(folder, 20_000, 19_000);
        Path library = folder.resolve("library");
        Cli.popcorn("pack", bench.plan(), "-o", library, "--shard", "1/1").succeeded();
        Cli.popcorn("pack", bench.plan(), "-o", library, "--finish").succeeded();
        assertThat(Cli.popcorn("pack", bench.plan(), "-o", library, "--finish")
                        .succeeded()
                        .err())
                .contains("finished already");

        Path key = folder.resolve("other-key.json");
        Cli.popcorn("keygen", "-o", key).succeeded();
        Object[] reuse = {
            "pack", bench.plan(), "--reuse", library, "-o", folder.resolve("next"), "--signing-key", key, "--new-signer"
        };
        assertThat(Cli.popcorn(Arrays.copyOf(reuse, reuse.length - 1)).err()).contains("signed by another key");
        Cli.popcorn(reuse).succeeded();

        for (String change : List.of(
                "domains.+={name: c, provider: local}", "workload.startup_delay=9 s", "domains.a.spare_machines=1")) {
            Path other = bench.plan(change);
            assertThat(Stream.of("--shard=1/1", "--finish")
                            .map(step -> Cli.popcorn("pack", other, "-o", library, step)
                                    .err()))
                    .as(change)
                    .allMatch(said -> said.contains("packed from another plan"));
        }
    }
}
