package popcorn.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.system.rig.Workbench;

/** The archives of 'make dist', unpacked far from the checkout. */
@Timeout(400)
class ArchiveTest {
    /** All that the launchers may ask of a system. */
    private static final String UTILITIES = "bash dirname readlink uname tr sed grep locale ldd rm";

    @TempDir
    Path folder;

    private Path unpack(Workbench bench, String... options) throws IOException, InterruptedException {
        Object[] dist = Stream.concat(
                        Stream.of(Cli.ROOT.resolve("libexec/dist")),
                        Stream.concat(Stream.of(options), Stream.of(folder)))
                .toArray();
        String archive = bench.exec(Map.of(), dist).succeeded().out().strip();
        Path unpacked = Files.createDirectory(folder.resolve("with a space"));
        bench.exec(Map.of(), "tar", "-xzf", archive, "-C", unpacked, "--strip-components=1")
                .succeeded();
        return unpacked;
    }

    @Test
    void thePortableArchivePlansAndPacksWithNoSealAndNoCompiler() throws Exception {
        var bench = new Workbench(folder, 10);
        Path unpacked = unpack(bench);
        Map<String, String> bare = Map.of("POPCORN_SEAL_LIB", "/nonexistent", "CXX", "/nonexistent");
        bench.exec(bare, unpacked.resolve("bin/planner"), "plan", "spec.yaml", "-o", "plan.json")
                .succeeded();
        bench.exec(bare, unpacked.resolve("bin/popcorn"), "pack", "plan.json", "-o", "library")
                .succeeded();
        CommandResult serving = bench.exec(bare, unpacked.resolve("bin/popcorn"), "up", "library");
        assertThat(serving.status()).isEqualTo(2);
        assertThat(serving.err())
                .contains("POPCORN_SEAL_LIB names /nonexistent")
                .hasLineCount(1);
    }

    @Test
    @Tag("viewer")
    void thePlatformsArchiveServesAndFetchesWithNoJavaAndNoCompiler() throws Exception {
        var bench = new Workbench(folder, 100_000);
        bench.pack();
        Path unpacked = unpack(bench, "--platform");
        Path popcorn = unpacked.resolve("bin/popcorn");
        Path path = Files.createDirectory(folder.resolve("path"));
        bench.exec(Map.of(), "bash", "-c", "ln -s $(type -P %s) path".formatted(UTILITIES))
                .succeeded();
        List<Object> bare = List.of(
                "env", "-i", "PATH=" + path, "HOME=/nonexistent", "POPCORN_JAVA_OPTS=-XX:TieredStopAtLevel=1", popcorn);

        Path log = folder.resolve("up.log");
        Process up = bench.program(with(bare, "up", "library"))
                .redirectError(log.toFile())
                .start();
        Path bundled;
        try {
            Workbench.until(() -> Files.exists(folder.resolve("client.json")) || !up.isAlive());
            assertThat(up.isAlive()).as(Files.readString(log)).isTrue();
            Path java = Path.of(up.info().command().orElseThrow());
            assertThat(java).startsWith(unpacked.resolve("platform"));
            bundled = java.resolve("../../..").normalize();
            bench.exec(Map.of(), with(bare, "get", "film-0", "-o", "copy")).succeeded();
        } finally {
            up.destroy();
            up.waitFor();
        }
        assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(0));
        assertThat(bundled.resolve("java/legal/java.base/LICENSE")).content().contains("CLASSPATH");
        assertThat(bundled.resolve("seal/LICENSE")).content().contains("MIT License");
        assertThat(bundled.resolve("java/release"))
                .content()
                .contains(modulesInUse(unpacked.resolve("lib")))
                .doesNotContain("jdk.compiler", "java.desktop");

        Path check = unpacked.resolve("libexec/bundled");
        List<String> kernel = System.getenv("POPCORN_KERNEL_LIB").isEmpty() ? List.of() : List.of("kernel");
        assertThat(bench.exec(Map.of(), check).succeeded().out().lines())
                .containsExactlyInAnyOrder(Stream.concat(Stream.of("java", "seal"), kernel.stream())
                        .toArray(String[]::new));
        Files.writeString(bundled.resolve("seal").resolve(System.mapLibraryName("sealc")), "for another system");
        assertThat(bench.exec(Map.of(), check).succeeded().out().lines())
                .contains("java")
                .doesNotContain("seal");
        assertThat(bundled.resolve("seal")).doesNotExist();
    }

    private static Object[] with(List<Object> command, Object... arguments) {
        return Stream.concat(command.stream(), Stream.of(arguments)).toArray();
    }

    private static List<String> modulesInUse(Path lib) throws IOException {
        var arguments = new ArrayList<>(List.of("--print-module-deps", "--ignore-missing-deps", "--no-recursive"));
        try (Stream<Path> jars = Files.list(lib)) {
            jars.filter(jar -> jar.getFileName().toString().startsWith("popcorn-"))
                    .map(Path::toString)
                    .forEach(arguments::add);
        }
        var out = new StringWriter();
        var writer = new PrintWriter(out);
        assertThat(ToolProvider.findFirst("jdeps").orElseThrow().run(writer, writer, arguments.toArray(String[]::new)))
                .as(out::toString)
                .isZero();
        return List.of(out.toString().strip().split(","));
    }
}
