package popcorn.system.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.io.Staged;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.PopcornClient;
import popcorn.client.TitleStream;
import popcorn.core.library.LibraryFolder;
import popcorn.plan.Library;
import popcorn.plan.Plan;
import popcorn.server.http.BoundedClient;
import popcorn.system.rig.Up;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** {@code popcorn up} through its weeks: updates, restarts, a lost disk and new keys. */
@Timeout(500)
@Tag("viewer")
class SmallServiceTest {
    @TempDir
    Path top;

    private Workbench bench;
    private Up up;

    @AfterEach
    void stop() throws InterruptedException {
        up.stop();
    }

    private Path file(String name) {
        return bench.folder.resolve(name);
    }

    private void up(Object... arguments) throws Exception {
        up = Up.in(bench, Map.of(), arguments);
    }

    private String admin(String path) throws IOException {
        String address = Pattern.compile("Their health is at (\\S+)/ready")
                .matcher(Files.readString(up.log()))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        try (var port = new BoundedClient(URI.create(address), null, Duration.ofMinutes(1))) {
            return new String(
                    port.send("GET", path, Map.of(), new byte[0], 1 << 20).body(), UTF_8);
        }
    }

    private void token(String library, String subscriber, Object... more) {
        Cli.popcorn(Stream.concat(
                                Stream.of(
                                        "token",
                                        file(library),
                                        "--subscriber",
                                        subscriber,
                                        "-o",
                                        top.resolve(subscriber)),
                                Stream.of(more))
                        .toArray())
                .succeeded();
    }

    private void revoke(String library, String subscriber, Object... more) {
        Cli.popcorn(Stream.concat(
                                Stream.of(
                                        "revoke",
                                        file(library),
                                        "--subscriber",
                                        subscriber,
                                        "--config",
                                        file("client.json"),
                                        "--list",
                                        file("revoked.json")),
                                Stream.of(more))
                        .toArray())
                .succeeded();
    }

    /** Under the viewer's own copy of the first client.json. */
    private CommandResult get(String subscriber, int film) {
        return Cli.popcorn(
                "get",
                "film-" + film,
                "--config",
                top.resolve("viewer.json"),
                "--token-file",
                top.resolve(subscriber),
                "-o",
                top.resolve("copy"));
    }

    private void assertGets(String subscriber, int film) {
        get(subscriber, film).succeeded();
        assertThat(top.resolve("copy")).hasSameBinaryContentAs(bench.film(film));
    }

    private void assertStillRefused() {
        assertThat(get("leaver", 0).err()).contains("revoked");
        assertThat(get("spender", 0).err()).contains("quota");
    }

    /** A service with one subscriber revoked, and one whose quota is spent. */
    private LibraryFolder open(String served, int size, String... spec) throws Exception {
        bench = new Workbench(top.resolve("service"), size, size - 1);
        LibraryFolder library = bench.pack(spec);
        up(served, "--require-tokens");
        Files.copy(file("client.json"), top.resolve("viewer.json"));
        token("library", "stayer");
        token("library", "leaver");
        token("library", "spender", "--quota", 1);
        revoke("library", "leaver");
        assertGets("spender", 0);
        return library;
    }

    @Test
    void refusalsAndAViewerOutlastAnUpdateADeathAndARestart() throws Exception {
        LibraryFolder library = open(".", 2_000_000);
        bench.write(2, 5000, 2);
        Path next = file("second.json");
        Cli.planner(
                        "plan",
                        file("spec.yaml"),
                        "--from",
                        bench.planOf(library),
                        "--set",
                        "domains.a.spare_machines=1",
                        "-o",
                        next)
                .succeeded();
        String tokens = Files.readString(top.resolve("stayer"));

        try (PopcornClient client = PopcornClient.connect(top.resolve("viewer.json"), () -> tokens);
                TitleStream film = client.open(client.find("film-1").orElseThrow())) {
            byte[] start = film.readNBytes(1000);
            up.process()
                    .children()
                    .max(Comparator.comparingLong(ProcessHandle::pid))
                    .orElseThrow()
                    .destroyForcibly();
            Cli.popcorn("pack", next, "--update", library.root(), "-o", file("second"))
                    .succeeded();
            up.await("is started again");
            up.await("second is now in service");
            assertStillRefused();
            assertThat(ArrayUtils.addAll(start, film.readAllBytes())).isEqualTo(Files.readAllBytes(bench.film(1)));
        }
        try (PopcornClient client = PopcornClient.connect(top.resolve("viewer.json"), () -> tokens);
                TitleStream film = client.open(client.find("film-0").orElseThrow())) {
            byte[] start = film.readNBytes(1000);
            stop();
            Staged.deleteTree(library.root());
            up("second");
            assertStillRefused();
            assertThat(ArrayUtils.addAll(start, film.readAllBytes())).isEqualTo(Files.readAllBytes(bench.film(0)));
        }
        assertThat(admin("/ready")).contains("\"ready\": true", "a-2").doesNotContain("false");
        assertThat(admin("/counts")).contains("\"spender\":1");
        assertThat(admin("/metrics")).contains("popcorn_ready{machine=\"keyserver-1\"} 1");
        assertThat(bench.exec(Map.of(), Workbench.POPCORN, "up", "second").err())
                .contains("up already");
    }

    @Test
    void itIsRestoredFromWhatTheBackupPageListsAndThenItsKeysAreRotated() throws Exception {
        open("library", 50_000);
        stop();
        Path restored = top.resolve("restored");
        String page = Files.readString(Cli.ROOT.resolve("docs/operating/backup.md"));
        for (MatchResult listed : Pattern.compile("(?m)^\\| `([^`]+)`")
                .matcher(StringUtils.substringBetween(page, "## What to back up", "## "))
                .results()
                .toList()) {
            if (Files.exists(file(listed.group(1)))) {
                Path copy = restored.resolve(listed.group(1));
                Files.createDirectories(copy.getParent());
                assertThat(bench.exec(Map.of(), "cp", "-R", file(listed.group(1)), copy.getParent())
                                .err())
                        .isEmpty();
            }
        }
        Staged.deleteTree(bench.folder);
        bench = new Workbench(restored);

        up(".");
        assertThat(file("client.json")).hasSameTextualContentAs(top.resolve("viewer.json"));
        assertStillRefused();
        bench.write(2, 5000, 2);
        LibraryFolder second = bench.update(new LibraryFolder(file("library")), "second");
        assertThat(Plan.read(bench.planOf(second)).library().entries())
                .filteredOn(Library.Entry::needsSealing)
                .hasSize(1);
        up.await("second is now in service");
        assertGets("stayer", 2);

        Cli.popcorn("keygen", "--rotate", second.signingKey(), "-o", file("key-2.json"))
                .succeeded();
        Cli.popcorn("upgrade", second.root(), "-o", file("third"), "--signing-key", file("key-2.json"))
                .succeeded();
        up.await("third is now in service");
        assertGets("stayer", 1);
        assertStillRefused();

        // As after a leak.
        Cli.popcorn("keygen", "--rotate", file("key-2.json"), "--grace", "0", "-o", file("key-3.json"))
                .succeeded();
        Cli.popcorn("upgrade", file("third"), "-o", file("fourth"), "--signing-key", file("key-3.json"))
                .succeeded();
        up.await("fourth is now in service");
        assertThat(get("stayer", 0).status()).isOne();
        token("fourth", "stayer", "--signing-key", file("key-3.json"));
        assertGets("stayer", 0);
        assertThat(file("client.json")).hasSameTextualContentAs(top.resolve("viewer.json"));

        // Whoever has the first key can still sign, and a viewer who has seen its successor takes nothing from them.
        Cli.popcorn("upgrade", second.root(), "-o", top.resolve("forged")).succeeded();
        try (var tap = new Wiretap(new LibraryFolder(top.resolve("forged")))) {
            Files.copy(tap.config, top.resolve("viewer.json"), StandardCopyOption.REPLACE_EXISTING);
            assertThat(get("stayer", 0).err()).contains("a key that the distributor has replaced");
        }
    }
}
