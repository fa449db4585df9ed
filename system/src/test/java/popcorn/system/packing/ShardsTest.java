package popcorn.system.packing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.concurrent.Tasks;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.system.rig.Workbench;

/** A library that is packed by several processes. */
@Timeout(300)
class ShardsTest {
    @TempDir
    Path folder;

    private CommandResult pack(Path plan, Object... options) {
        return Cli.popcorn(Stream.concat(Stream.of("pack", plan, "-o", folder.resolve("library")), Stream.of(options))
                .toArray());
    }

    private Set<String> keysIn(Path attempt) throws IOException {
        return new ObjectMapper()
                .readTree(attempt.toFile())
                .get("keys")
                .valueStream()
                .map(JsonNode::asText)
                .collect(Collectors.toSet());
    }

    @Test
    void aShardThatIsKilledAndRunAgainOnAnAlteredSourceDrawsNewKeys() throws Exception {
        var bench = new Workbench(
                folder, IntStream.range(0, 8).map(film -> 200_000 - film).toArray());
        Path plan = bench.plan("library.chunk=1 kB", "workload.concurrent_viewers=1", "library.spare_objects=1");
        var library = new LibraryFolder(folder.resolve("library"));
        Path attempt = folder.resolve(".library.packing/shard-2/sealing/0/attempt.json");
        List<Object> second = List.of("pack", plan, "-o", library.root(), "--shard", "2/4");

        bench.killOnce(attempt.resolveSibling("5.done"), second);
        Set<String> used = keysIn(attempt);
        bench.killOnce(attempt.resolveSibling("30.done"), second);
        assertThat(keysIn(attempt))
                .as("the same source goes on under the same keys")
                .isEqualTo(used)
                .hasSize(2);

        // As a tool that keeps dates would alter it.
        FileTime modified = Files.getLastModifiedTime(bench.film(2));
        bench.write(2, 199_998, 99);
        Files.setLastModifiedTime(bench.film(2), modified);
        Tasks.limited(
                List.of("0/4", "1/4", "3/4"),
                3,
                done -> {},
                shard -> bench.exec(Map.of(), Workbench.POPCORN, "pack", plan, "-o", library.root(), "--shard", shard)
                        .succeeded());
        assertThat(pack(plan, "--finish").err()).contains("not packed for this plan: 2/4.");
        assertThat(pack(plan, "--shard", "2/4").succeeded().err()).contains("is packed");
        assertThat(pack(plan, "--shard", "2/4").succeeded().err()).contains("was packed already");
        pack(plan, "--finish").succeeded();

        Manifest manifest = library.readManifest().manifest();
        assertThat(library.readKeys(manifest).contentKeys(0).stream()
                        .map(key -> Base64.getEncoder().encodeToString(key.reveal())))
                .hasSize(9)
                .doesNotHaveDuplicates()
                .doesNotContainAnyElementsOf(used);
        assertThat(pack(plan, "--shard", "1/4").succeeded().err()).contains("finished already");
        assertThat(folder.resolve(".library.packing")).doesNotExist();
        Cli.popcorn("verify", library.root()).succeeded();
        bench.assertServes(library, 0, 2, 7);
    }

    @Test
    void shardsOfSeveralClassesAreCheckedAndOneThatIsDamagedIsPackedAgain() throws Exception {
        var bench = new Workbench(folder, 200_000, 20_000, 199_000, 19_000);
        Path plan = bench.plan("library.min_anonymity=2", "workload.concurrent_viewers=2");
        assertThat(pack(plan, "--finish").err()).contains("no shard of");
        // More shards than titles.
        IntStream.range(0, 6)
                .forEach(shard -> pack(plan, "--shard", shard + "/6").succeeded());

        assertThat(pack(plan, "--shard", "1/5").err()).contains("being packed in 6 shards");
        assertThat(pack(plan, "--shard", "7/6").err()).contains("I is at most N");
        assertThat(pack(plan).err()).contains("being packed in shards");
        try (Stream<Path> tree = Files.walk(folder.resolve(".library.packing/shard-1"))) {
            Files.write(
                    tree.filter(path -> path.endsWith("000000.slice"))
                            .findFirst()
                            .orElseThrow(),
                    new byte[9],
                    StandardOpenOption.WRITE);
        }
        assertThat(pack(plan, "--finish").err()).contains("shard-1", "Pack that shard again");
        assertThat(pack(plan, "--shard", "1/6").err()).contains("is packed");
        pack(plan, "--finish").succeeded();

        var library = new LibraryFolder(folder.resolve("library"));
        assertThat(library.readManifest().manifest().volumes()).hasSize(2);
        bench.assertServes(library, 0, 1, 2, 3);
    }
}
