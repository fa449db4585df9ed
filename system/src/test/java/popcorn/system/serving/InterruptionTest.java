package popcorn.system.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.concurrent.Clock;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.Json;
import popcorn.cli.Cli;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.Title;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.server.auth.Grant;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** Downloads that lose their network, outlive their token or are stopped, on real sockets. */
@Tag("viewer")
@Timeout(400)
class InterruptionTest {
    @TempDir
    static Path folder;

    private static Workbench bench;
    private static LibraryFolder library;

    /** An object lasts 20 s. */
    @BeforeAll
    static void pack() throws IOException {
        bench = new Workbench(folder, 500_000, 1234);
        library = bench.pack("library.bitrate=200 kbps", "workload.concurrent_viewers=10");
    }

    /** The other two run meanwhile, since this one only waits. */
    @Test
    void aCutOf45SecondsAnExpiredTokenAndAStoppedGet() throws Exception {
        try (Fleet fleet = Fleet.started(bench, library);
                var tasks = new Tasks(Clock.system())) {
            tasks.fork(InterruptionTest::aDownloadRidesOutACut);
            tasks.fork(() -> {
                aTokenThatExpiresInMidFilmOutlivesARestart(fleet);
                aStoppedGetFreesItsStreamAndARefusalGivesTheTrueWait(fleet);
            });
            tasks.join();
        }
    }

    private static void aDownloadRidesOutACut() throws IOException, InterruptedException {
        try (var tap = new Wiretap(library, folder.resolve("tapped.json"))) {
            Path said = folder.resolve("said");
            Process get = bench.program(Workbench.POPCORN, "get", "film-0", "-o", "-", "--config", tap.config)
                    .redirectOutput(folder.resolve("copy").toFile())
                    .redirectError(said.toFile())
                    .start();
            try {
                Workbench.until(() -> Files.size(folder.resolve("copy")) > 0);
                tap.unplugged = true;
                Thread.sleep(Duration.ofSeconds(45));
                assertThat(said).content().contains("cannot be reached").doesNotContain("goes on.");
                tap.unplugged = false;
                assertThat(get.waitFor()).as(Files.readString(said)).isZero();
            } finally {
                get.destroyForcibly();
            }
            assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(0));
            assertThat(said).content().contains("The download goes on.");
        }
    }

    private static void aTokenThatExpiresInMidFilmOutlivesARestart(Fleet fleet)
            throws IOException, InterruptedException {
        Tokens lapsed = lapsed("late", 8);
        assertThat(fleet.statusOf("a-1", lapsed)).isEqualTo(200);
        assertThat(fleet.statusOf("keyserver-1", lapsed))
                .as("it opens no new title")
                .isEqualTo(401);
        assertThat(fleet.statusOf("a-1", lapsed("too late", 30))).isEqualTo(401);
        Cli.popcorn(
                        "revoke",
                        library.root(),
                        "--config",
                        fleet.config,
                        "--list",
                        folder.resolve("list.json"),
                        "--subscriber",
                        "late")
                .succeeded();
        // An object server asks the key server for the list every few seconds.
        Workbench.until(() -> fleet.statusOf("a-1", lapsed("late", 8)) == 401);

        String valid = fleet.tokenFile("viewer");
        var expired = new AtomicBoolean();
        // Just past the skew that any token is allowed.
        PopcornClient client =
                PopcornClient.connect(fleet.config, () -> expired.get() ? Json.write(lapsed("viewer", 6)) : valid);
        var viewer = new Fleet.Viewer(client, client.open(client.find("film-0").orElseThrow()), bench.film(0));
        Workbench.until(() -> viewer.stream().progress() > 0);
        fleet.kill("b-1");
        expired.set(true);
        fleet.start("b-1");
        viewer.finish();
    }

    private static Tokens lapsed(String subscriber, int secondsAgo) {
        SigningKey key = SigningKeys.read(library.signingKey()).tokens();
        Instant end = Instant.now().minusSeconds(secondsAgo);
        return new Grant(subscriber, 3, Long.MAX_VALUE).tokens(key, List.of("a", "b"), end.minusSeconds(60), end);
    }

    private static void aStoppedGetFreesItsStreamAndARefusalGivesTheTrueWait(Fleet fleet)
            throws IOException, InterruptedException {
        String tokens = fleet.tokenFile("one", "--streams", 1);
        Path file = Files.writeString(folder.resolve("one.json"), tokens);
        Process get = bench.program(
                        Workbench.POPCORN, "get", "film-0", "-o", "-", "--config", fleet.config, "--token-file", file)
                .redirectOutput(folder.resolve("begun").toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (PopcornClient client = PopcornClient.connect(fleet.config, () -> tokens)) {
            Title other = client.find("film-1").orElseThrow();
            Workbench.until(() -> Files.size(folder.resolve("begun")) > 0);
            assertThatThrownBy(() -> client.open(other))
                    .isInstanceOfSatisfying(
                            PopcornException.class,
                            refusal -> assertThat(refusal.retryAfter().orElseThrow())
                                    .isBetween(Duration.ofSeconds(5), Duration.ofSeconds(30)));
            get.destroy();
            get.waitFor();
            client.open(other).cancel();
        } finally {
            get.destroyForcibly();
        }
    }
}
