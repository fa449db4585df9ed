package popcorn.system.packing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.core.library.LibraryFolder;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** Packing files, and packing again over the same slices. */
@Timeout(300)
class PackingTest {
    @TempDir
    Path folder;

    @Test
    void packingRefusesWhatDoesNotFitAndLeavesNothing() throws IOException {
        var bench = new Workbench(folder, 100_000, 7);
        Path key = folder.resolve("key.json");
        String publicKey = Cli.popcorn("keygen", "-o", key).succeeded().out().strip();
        assertThat(Cli.popcorn("keygen", "-o", key).status()).isEqualTo(2);
        Path plan = bench.plan();
        Cli.popcorn("pack", plan, "--signing-key", key, "-o", folder.resolve("first"))
                .succeeded();
        assertThat(new LibraryFolder(folder.resolve("first")).readManifestKey().base64())
                .isEqualTo(publicKey);
        assertThat(Cli.popcorn("pack", plan, "-o", folder.resolve("first")).err())
                .contains("exists already");

        Files.write(bench.film(1), new byte[200_000]);
        assertThat(Cli.popcorn("pack", plan, "-o", folder.resolve("second")).err())
                .contains("film-1 has 200000 bytes");
        Files.delete(bench.film(1));
        assertThat(Cli.popcorn("pack", plan, "-o", folder.resolve("second")).err())
                .contains("'film-1' is in the plan but not in");
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("films", "spec.yaml", "plan.json", "key.json", "first");
    }

    @Test
    void aReusedLibraryServesANewPlanUnderTheSameKey() throws Exception {
        var bench = new Workbench(folder, 100_000, 7);
        LibraryFolder old = bench.pack("library.chunk=25 kB");
        var moved = new LibraryFolder(folder.resolve("moved"));
        Cli.popcorn(
                        "pack",
                        bench.plan("library.chunk=25 kB", "domains.a.name=c"),
                        "--reuse",
                        old.root(),
                        "-o",
                        moved.root())
                .succeeded();
        assertThat(moved.readManifestKey()).isEqualTo(old.readManifestKey());
        try (var tap = new Wiretap(moved)) {
            Cli.popcorn("get", "film-0", "--config", tap.config, "-o", folder.resolve("copy"))
                    .succeeded();
            assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(0));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "workload.concurrent_viewers=40||",
                "workload.playback_buffer=0 s||",
                "delivery=relay||",
                "library.chunk=20 kB||bytes in a chunk",
                "library.spare_objects=3||objects go from",
                "domains=[{name: a, provider: local}, {name: b, provider: local}, {name: c, provider: local}]||domains go from",
                "library.spare_objects=2|remove|drops film-1",
                "library.spare_objects=0|add|adds extra",
                "library.spare_objects=1|shorten|film-1 has another length"
            })
    void diffSaysToPackAgainExactlyWhenReuseRefuses(String override, String change, String reason) throws IOException {
        var bench = new Workbench(folder, 100_000, 700);
        LibraryFolder old = bench.pack("library.chunk=25 kB", "library.spare_objects=1");
        Path before = Files.move(folder.resolve("plan.json"), folder.resolve("before.json"));
        switch (String.valueOf(change)) {
            case "remove" -> Files.delete(bench.film(1));
            case "add" -> Files.write(folder.resolve("films/extra"), new byte[5]);
            case "shorten" -> Files.write(bench.film(1), new byte[699]);
            default -> {}
        }
        Path after = bench.plan("library.chunk=25 kB", "library.spare_objects=1", override);
        JsonNode diff = Cli.planner("diff", before, after, "--format", "json").json();
        CommandResult reuse = Cli.popcorn("pack", after, "--reuse", old.root(), "-o", folder.resolve("new"));
        assertThat(diff.get("repack").asBoolean())
                .isEqualTo(reason != null)
                .isNotEqualTo(Files.exists(folder.resolve("new")));
        assertThat(List.of(diff.get("repack_reasons").toString(), reuse.err()))
                .allMatch(text -> reason == null || text.contains(reason));
    }
}
