package popcorn.system.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.base.io.Json;
import popcorn.cli.Cli;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.RevocationList;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Volume;
import popcorn.keyserver.Ledger;
import popcorn.server.auth.Grant;
import popcorn.server.store.Recipe;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** What earlier releases stored. */
@Timeout(300)
class CompatibilityTest {
    @TempDir
    Path folder;

    /** The files under format-1 were written by the first release, and must never be regenerated. */
    @Test
    void whatTheFirstReleaseStoredStillOpens() throws Exception {
        Path stored = Cli.ROOT.resolve("system/src/test/resources/format-1");
        Cli.planner("simulate", stored.resolve("plan.json"), "--seeds", 1).succeeded();
        assertThat(ClientConfig.read(stored.resolve("client.json")).domains()).hasSize(2);
        assertThat(Grant.of(
                        Tokens.parse(Files.readString(stored.resolve("tokens.json")))
                                .tokens()
                                .get("a"),
                        List.of(SigningKeys.read(stored.resolve("library/secret/signing-key.json"))
                                .tokens()
                                .verifyingKey()),
                        "a",
                        Instant.EPOCH,
                        RevocationList.EMPTY))
                .isEqualTo(new Grant("sample", 3, 5));
        try (var ledger = new Ledger(Files.copy(stored.resolve("ledger.db"), folder.resolve("ledger.db")))) {
            assertThat(ledger.counts()).isEqualTo(Map.of("sample", 1L));
        }
        assertServesAndUpgrades(copyOfLibrary(stored), "Counting", 400);
    }

    private LibraryFolder assertServesAndUpgrades(LibraryFolder old, String title, int last) throws Exception {
        assertThat(assertCounts(old, title, last))
                .contains("has no hashes", "Decrypted and saved")
                .doesNotContain("Verified");
        var upgraded = new LibraryFolder(folder.resolve("upgraded"));

        Cli.popcorn("upgrade", old.root(), "-o", upgraded.root()).succeeded();

        assertThat(Cli.popcorn(
                                "verify",
                                upgraded.root(),
                                "--manifest-key",
                                old.readManifestKey().base64())
                        .succeeded()
                        .err())
                .doesNotContain("no hashes");
        for (Volume.File file : old.readManifest().manifest().files()) {
            assertThat(Files.isSameFile(old.path(file), upgraded.path(file)))
                    .as("no slice is rewritten")
                    .isTrue();
        }
        assertThat(assertCounts(upgraded, title, last)).contains("Verified and saved");
        return upgraded;
    }

    /** A client of protocol 1 reads the manifest first, and says to upgrade when its format is later than 2. */
    @Test
    void anEarlierClientIsToldToUpgrade() throws Exception {
        LibraryFolder library = new Workbench(folder, 10).pack();
        try (var tap = new Wiretap(library)) {
            URI keyServer = ClientConfig.read(tap.config)
                    .keyservers()
                    .values()
                    .iterator()
                    .next();
            byte[] wire = tap.send(keyServer, "GET", "/v1/manifest", null, new byte[0])
                    .body();

            assertThatThrownBy(() -> Json.read(
                            Arrays.copyOfRange(wire, VerifyingKey.SIGNATURE_BYTES, wire.length),
                            "the manifest",
                            Tokens.class,
                            "manifest",
                            2))
                    .hasMessageEndingWith("Upgrade Popcorn.");
            assertThat(tap.send(keyServer, "GET", "/v1/allowance", null, new byte[0])
                            .body())
                    .asString()
                    .isEqualTo("this service speaks protocol 2, so upgrade Popcorn");
        }
    }

    /** Nor may those under format-3: a library with hashes, a ledger of marks, and a list of revocations with pseudonyms. */
    @Test
    void whatFormatThreeStoredStillOpens() throws Exception {
        Path stored = Cli.ROOT.resolve("system/src/test/resources/format-3");

        assertThat(assertCounts(copyOfLibrary(stored), "Counting", 400)).contains("Verified and saved");
        assertThat(RevocationList.read(stored.resolve("revoked.json"))
                        .forDomain("a")
                        .revokedAtEpochSeconds())
                .hasSize(1);
        try (var ledger = new Ledger(copy(stored, "ledger.db"))) {
            assertThat(ledger.counts()).isEqualTo(Map.of("sample", 1L));
        }
    }

    /** Nor may those under format-2. The library is a compacting update, with two length classes and a lead. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatFormatTwoStoredStillOpensAndCanBeUpdated(boolean upgradedFirst) throws Exception {
        Path stored = Cli.ROOT.resolve("system/src/test/resources/format-2");
        Cli.planner("simulate", stored.resolve("plan.json"), "--seeds", 1).succeeded();
        assertThat(RevocationList.read(stored.resolve("revocations.json")).ends("sample", Instant.EPOCH))
                .isTrue();
        assertThat(Recipe.parse(Files.readAllBytes(stored.resolve("recipe.json")), "x")
                        .sources())
                .hasSize(1);

        Files.createDirectory(folder.resolve("films"));
        for (int last : List.of(100, 110, 115, 400, 405, 420)) {
            Files.writeString(folder.resolve("films/To " + last), counting(last));
        }
        Files.copy(stored.resolve("spec.yaml"), folder.resolve("spec.yaml"));
        Cli.planner(
                        "plan",
                        folder.resolve("spec.yaml"),
                        "--from",
                        stored.resolve("plan.json"),
                        "-o",
                        folder.resolve("next.json"))
                .succeeded();
        LibraryFolder old =
                upgradedFirst ? assertServesAndUpgrades(copyOfLibrary(stored), "To 405", 405) : copyOfLibrary(stored);
        var next = new LibraryFolder(folder.resolve("next"));

        assertThat(Cli.popcorn("pack", folder.resolve("next.json"), "--update", old.root(), "-o", next.root())
                        .succeeded()
                        .err())
                .contains("Added 1, replaced 0 and withdrew 1");
        Cli.popcorn("verify", next.root()).succeeded();
        assertThat(assertCounts(next, "To 405", 405)).contains("Verified and saved");
        assertCounts(next, "To 420", 420);
    }

    /** A film with two sounds, two subtitles and details, and the folder of a player that has kept it. */
    @Test
    void aLibraryWithLanguagesAndAPlayersFolderStillOpen() throws Exception {
        Path stored = Cli.ROOT.resolve("system/src/test/resources/format-2/videos");
        Path config;
        try (var tap = new Wiretap(copyOfLibrary(stored))) {
            config = tap.config;
            Cli.popcorn("get", "Sample.mkv", "--config", config, "-o", folder.resolve("copy"))
                    .succeeded();
            assertThat(folder.resolve("copy")).content(ISO_8859_1).contains("Hello");
        }
        try (PopcornClient client =
                        PopcornClient.connect(config, null, copy(stored, "player"), copy(stored, "player-key.json"));
                Player player = client.player();
                HttpClient http = HttpClient.newHttpClient()) {
            HttpRequest request = HttpRequest.newBuilder(player.address().resolve("/api/status"))
                    .header("Authorization", "Bearer " + player.address().getFragment())
                    .build();
            JsonNode status = new ObjectMapper()
                    .readTree(http.send(request, HttpResponse.BodyHandlers.ofString())
                            .body());
            assertThat(Stream.of(
                                    "/showing/whole",
                                    "/showing/position",
                                    "/preferences/sound/language",
                                    "/showing/tracks/3/label/language",
                                    "/downloads/0/fate",
                                    "/downloads/0/card/name")
                            .map(path -> status.at(path).asText()))
                    .containsExactly("true", "0.5", "fr", "de", "KEPT", "Sample.mkv");
            assertThat(http.send(
                                    HttpRequest.newBuilder(request, (name, value) -> true)
                                            .uri(player.address().resolve("/api/library"))
                                            .build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("A sample");
        }
    }

    private LibraryFolder copyOfLibrary(Path stored) throws IOException {
        return new LibraryFolder(copy(stored, "library"));
    }

    private Path copy(Path stored, String name) throws IOException {
        try (Stream<Path> files = Files.walk(stored.resolve(name))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(stored.relativize(file)));
            }
        }
        return folder.resolve(name);
    }

    private static String counting(int last) {
        return IntStream.rangeClosed(1, last).mapToObj(number -> number + "\n").collect(Collectors.joining());
    }

    /** Returns what was said. */
    private String assertCounts(LibraryFolder library, String title, int last) throws Exception {
        try (var tap = new Wiretap(library)) {
            String said = Cli.popcorn(
                            "get", title, "--min-anonymity=1", "--config", tap.config, "-o", folder.resolve("copy"))
                    .succeeded()
                    .err();
            assertThat(folder.resolve("copy")).hasContent(counting(last));
            return said;
        }
    }
}
