package popcorn.system.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.base.io.Staged;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.core.library.LibraryFolder;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** Commands whose output cannot be written, or that are killed. */
@Timeout(300)
class OutputTest {
    @TempDir
    static Path folder;

    private static Workbench bench;
    private static LibraryFolder library;
    private static Wiretap tap;
    private static List<String> usual;

    @BeforeAll
    static void serve() throws Exception {
        assumeTrue(Files.exists(Path.of("/dev/full")), "no /dev/full");
        bench = new Workbench(folder, 300_000, 10);
        library = bench.pack();
        tap = new Wiretap(library);
        Cli.popcorn("get", "film-1", "--config", tap.config, "-o", folder.resolve("copy"))
                .succeeded();
        usual = Wiretap.shapes(tap.drain());
    }

    @AfterAll
    static void stop() throws IOException {
        if (tap != null) {
            tap.close();
        }
    }

    /** No performance file, which a limit on the size of files would forbid. */
    private static CommandResult shell(String script) throws Exception {
        tap.drain();
        return bench.exec(
                Map.of(
                        "PATH", Cli.ROOT.resolve("bin") + ":" + System.getenv("PATH"),
                        "POPCORN_JAVA_OPTS", Workbench.QUICK_JVM + " -XX:-UsePerfData -Dpopcorn.spool=" + folder),
                "bash",
                "-o",
                "pipefail",
                "-c",
                script);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "planner schema",
                "popcorn --help",
                "popcorn token library --subscriber me",
                "popcorn play --no-browser"
            })
    void aFailedWriteToStandardOutputIsAnError(String command) throws Exception {
        CommandResult outcome = shell(command + " >/dev/full");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err())
                .startsWith("error: cannot write to standard output (/dev/full): ")
                .hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "popcorn get film-0 -o - >/dev/full;1;error: cannot write to standard output (/dev/full)",
                "popcorn get film-0 -o - | head -c 1 >/dev/null;0;the output was closed"
            })
    void aDownloadRunsToItsEndWhateverBecomesOfItsOutput(String script, int status, String message) throws Exception {
        CommandResult outcome = shell(script);
        assertThat(outcome.status()).as(outcome.err()).isEqualTo(status);
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.err().contains("Verified")).isEqualTo(status == 0);
        assertThat(Wiretap.shapes(tap.drain())).isEqualTo(usual);
    }

    /** The limit is in kB: room for JNA's own library, and not for the film. */
    @Test
    void aSpoolThatFillsIsNamedAndCutsNothingShort() throws Exception {
        CommandResult outcome = shell("ulimit -f 200; popcorn get film-0 -o too-large");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("error: " + folder + ": ").doesNotContain("Verified");
        assertThat(Wiretap.shapes(tap.drain())).isEqualTo(usual);
        assertThat(folder.resolve("too-large")).doesNotExist();
    }

    @Test
    void aKilledGetLeavesNothingOnceTheNextHasRun(@TempDir Path own) throws Exception {
        var held = new CountDownLatch(1);
        var reached = new CountDownLatch(1);
        tap.tamper = exchange -> {
            if (exchange.asksFor(0)) {
                reached.countDown();
                Workbench.await(held);
            }
            return exchange;
        };
        Process killed = bench.program(Workbench.POPCORN, "get", "film-0", "-o", own.resolve("first"))
                .start();
        try {
            reached.await();
            Staged.file(own.resolve("meanwhile")).close();
            assertThat(own.toFile().list()).as("a live download is left alone").hasSize(2);
        } finally {
            killed.destroyForcibly().waitFor();
            tap.tamper = exchange -> exchange;
            held.countDown();
        }
        Cli.popcorn("get", "film-1", "--config", tap.config, "-o", own.resolve("second"))
                .succeeded();
        assertThat(own.toFile().list()).containsExactly("second");
    }

    @Test
    void aKilledUpLeavesNothingOnceTheNextHasRun(@TempDir Path own) throws Exception {
        Path config = own.resolve("client.json");
        ProcessBuilder up = bench.program(Workbench.POPCORN, "up", library.root(), "--client-config", config)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        up.environment().put("POPCORN_JAVA_OPTS", Workbench.QUICK_JVM + " -Djava.io.tmpdir=" + own);
        Process killed = up.start();
        Workbench.until(() -> Files.exists(config));
        List<ProcessHandle> servers = killed.descendants().toList();
        killed.destroyForcibly().waitFor();
        Workbench.until(() -> servers.stream().noneMatch(Workbench::isRunning));
        assertThat(own.toFile().list()).contains("client.json").hasSizeGreaterThan(1);

        // Its servers cannot start, and it clears up after the last run all the same.
        up.environment().put("POPCORN_SEAL_LIB", folder.resolve("spec.yaml").toString());
        assertThat(up.start().waitFor()).isEqualTo(1);
        assertThat(own.toFile().list()).containsExactly("client.json");
    }
}
