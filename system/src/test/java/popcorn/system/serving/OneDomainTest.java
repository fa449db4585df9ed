package popcorn.system.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static popcorn.cli.Cli.popcorn;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.cli.CommandResult;
import popcorn.core.layout.PirKind;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** Homomorphic PIR from packed files, through real servers. */
@Timeout(300)
class OneDomainTest {
    private static final String ONE_DOMAIN = "domains=[{name: only, provider: local}]";

    @TempDir
    Path folder;

    /** Chunks of several stripes, of which the last ends within a page; and then rows from two volumes. */
    @Test
    void aStreamIsServedBeforeAndAfterAnUpdate() throws Exception {
        var bench = new Workbench(folder, 0, 1, 150_001, 420_000, 300_000);
        LibraryFolder first = bench.pack(ONE_DOMAIN, "library.chunk=140 kB");
        Manifest manifest = first.readManifest().manifest();
        assertThat(manifest.guarantee().pir()).isEqualTo(PirKind.HOMOMORPHIC);
        assertThat(manifest.collections().getFirst().layout().stripes()).isEqualTo(3);
        bench.assertServes(first, 0, 1, 2, 3);

        bench.write(5, 333_333, 5);
        LibraryFolder second = bench.update(first, "second", "--set=" + ONE_DOMAIN, "--set=library.chunk=140 kB");
        assertThat(second.readManifest().manifest().volumes()).hasSize(2);
        bench.assertServes(second, 4, 5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyFileOfAReleaseComesAloneAndInASet(boolean open) throws Exception {
        int[] sizes = {0, 1, 4095, 4096, 4097, 9000, 20_000, 70_000};
        var bench = new Workbench(folder, sizes);
        Files.writeString(folder.resolve("spec.yaml"), """
            library: {files: films, layout: blocks, chunk: 4096 B, public: %s}
            workload: {request_rate: 1/s, stall_probability: 1%%}
            domains: [{name: only, provider: local}]
            """.formatted(open));
        LibraryFolder library = bench.pack();
        bench.assertServes(library, IntStream.range(0, sizes.length).toArray());

        try (var tap = new Wiretap(library)) {
            Path saved = folder.resolve("saved");
            Stream<Object> names = IntStream.range(0, sizes.length).mapToObj(film -> "film-" + film);
            CommandResult all = popcorn(
                    Stream.concat(Stream.of("get", "--config", tap.config, "--min-anonymity=1", "-o", saved), names)
                            .toArray());

            assertThat(all.succeeded().err()).contains("nobody independent confirms", "saved 8 titles", "in 1 round.");
            for (int film = 0; film < sizes.length; film++) {
                assertThat(saved.resolve("film-" + film)).hasSameBinaryContentAs(bench.film(film));
            }
            assertThat(popcorn(
                                    "get",
                                    "film-1",
                                    "film-2",
                                    "--config",
                                    tap.config,
                                    "--min-anonymity=1",
                                    "-o",
                                    bench.film(1))
                            .err())
                    .contains("is a file. For several titles, -o names a folder.");
        }
    }

    @Test
    void theBenchmarkReportsItsKeysAndRefusesWhatWouldNotFit() throws Exception {
        JsonNode result = popcorn(
                        "bench", "pir", "--records=300", "--record-bytes=288", "--batch=4", "--runs=1", "--format=json")
                .succeeded()
                .json();

        assertThat(result.get("server_seconds").asDouble()).isPositive();
        assertThat(result.get("buckets").asInt()).isEqualTo(12);
        assertThat(List.of(
                        result.get("up_bytes").asLong(),
                        result.get("down_bytes").asLong()))
                .allMatch(bytes -> bytes > 40_000);
        assertThat(popcorn("bench", "pir", "--records=16000000").err()).contains("too large");
    }
}
