package popcorn.system.packing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.core.ObjectId;
import popcorn.core.crypto.ContentKey;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.plan.Plan;
import popcorn.plan.Update;
import popcorn.system.rig.Workbench;

/** A library that follows another. */
@Timeout(300)
class UpdatingTest {
    @TempDir
    Path folder;

    /** The objects that some key of the key table opens. */
    private static Set<ObjectId> opened(LibraryFolder library, Map<ObjectId, ContentKey> truth) {
        return keysOf(library).entrySet().stream()
                .filter(key -> truth.containsKey(key.getKey())
                        && Arrays.equals(
                                key.getValue().reveal(), truth.get(key.getKey()).reveal()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private static Map<ObjectId, ContentKey> keysOf(LibraryFolder library) {
        Manifest manifest = library.readManifest().manifest();
        List<ContentKey> keys = library.readKeys(manifest).contentKeys(0);
        return IntStream.range(0, keys.size())
                .boxed()
                .collect(Collectors.toMap(manifest.collections().getFirst().objects()::get, keys::get));
    }

    @Test
    void titlesAreAddedReplacedAndWithdrawnAndACompactionDropsWhatIsUnused() throws Exception {
        var bench = new Workbench(folder, 200_000, 150_000, 100_000, 50_000);
        LibraryFolder first = bench.pack();
        Files.delete(bench.film(1));
        bench.write(2, 100_000, 22);
        bench.write(4, 199_999, 4);
        LibraryFolder second = bench.update(first, "second");
        Files.delete(bench.film(4));
        bench.write(5, 1, 5);
        LibraryFolder third = bench.update(second, "third", "--compact");

        assertThat(Plan.read(bench.planOf(second)).library().update())
                .extracting(Update::added, Update::replaced, Update::withdrawn, Update::compactionAdvised)
                .containsExactly(List.of("film-4"), List.of("film-2"), List.of("film-1"), true);
        assertThat(opened(second, keysOf(first)))
                .as("no key of a withdrawn or replaced title is served")
                .extracting(ObjectId::index)
                .containsExactlyInAnyOrder(0, 3);
        assertThat(Stream.of(first, second, third)
                        .map(library -> library.readManifest().manifest().volumes().stream()
                                .map(volume -> volume.layout().objects())
                                .toList()))
                .containsExactly(List.of(4), List.of(4, 2), List.of(3, 1));
        assertThat(third.readManifestKey()).isEqualTo(first.readManifestKey());
        Cli.popcorn("verify", second.root()).succeeded();
        Cli.popcorn("verify", third.root()).succeeded();
        bench.assertServes(second, 0, 2, 3);
        bench.assertServes(third, 0, 2, 3, 5);
    }

    @Test
    void aLibraryThatGrowsManyTimesOverGetsNarrowerStripes() throws Exception {
        var bench = new Workbench(folder, 9);
        LibraryFolder first = bench.pack("workload.concurrent_viewers=0.1");
        for (int film = 1; film < 1100; film++) {
            bench.write(film, 9, film);
        }
        LibraryFolder second = bench.update(first, "second", "--set", "workload.concurrent_viewers=0.1");

        assertThat(second.readManifest().manifest().volumes())
                .extracting(volume -> volume.layout().stripeTiles())
                .containsExactly(32, 32);
        bench.assertServes(second, 0, 1099);
    }

    @Test
    void anUpdateOfAnythingButItsOwnPredecessorIsRefusedAndLeavesNothing() throws Exception {
        var bench = new Workbench(folder, 100_000, 7);
        LibraryFolder first = bench.pack();
        bench.write(2, 8, 2);
        LibraryFolder second = bench.update(first, "second");
        LibraryFolder third = bench.update(second, "third");
        Path out = folder.resolve("out");

        assertThat(Cli.popcorn("pack", bench.planOf(second), "-o", out).err()).contains("this plan is an update");
        assertThat(Cli.popcorn("pack", bench.planOf(first), "--update", second.root(), "-o", out)
                        .err())
                .contains("this plan is not an update");
        for (LibraryFolder other : List.of(first, third)) {
            assertThat(Cli.popcorn("pack", bench.planOf(third), "--update", other.root(), "-o", out)
                            .err())
                    .contains("packed from another plan");
        }
        assertThat(folder.toFile().list()).noneMatch(name -> name.contains("out"));
    }

    @Test
    void anUpdateThatIsKilledLeavesTheOldLibraryWholeAndResumes() throws Exception {
        var bench = new Workbench(folder, 450_000, 7, 8);
        LibraryFolder first = bench.pack("library.chunk=3 kB", "workload.concurrent_viewers=1");
        Files.delete(bench.film(1));
        bench.write(3, 449_000, 3);
        Path plan = folder.resolve("second.json");
        Cli.planner(
                        "plan",
                        folder.resolve("spec.yaml"),
                        "--set",
                        "workload.concurrent_viewers=1",
                        "--quick",
                        "--from",
                        bench.planOf(first),
                        "--compact",
                        "-o",
                        plan)
                .succeeded();
        var second = new LibraryFolder(folder.resolve("second"));
        List<Object> pack = List.of("pack", plan, "--update", first.root(), "-o", second.root());

        Path begun = folder.resolve(".second.packing/sealing/compacted-0/attempt.json");
        bench.killOnce(folder.resolve(".second.packing/sealing/compacted-0/5.done"), pack);
        String compacted =
                new ObjectMapper().readTree(begun.toFile()).get("volume").asText();
        bench.killOnce(folder.resolve(".second.packing/sealing/new-0/5.done"), pack);
        assertThat(second.root()).doesNotExist();
        Cli.popcorn("verify", first.root()).succeeded();
        Cli.popcorn(pack.toArray()).succeeded();

        assertThat(second.readManifest().manifest().volumes().getFirst().id().id())
                .isEqualTo(compacted);
        assertThat(second.root().resolve("public/volumes").toFile().list()).hasSize(2);
        Cli.popcorn("verify", second.root()).succeeded();
        bench.assertServes(second, 0, 3);
    }
}
