package popcorn.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.RevocationList;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.keyserver.Ledger;
import popcorn.server.auth.Subscriber;
import popcorn.server.store.Recipe;

/** What earlier releases stored. */
@Timeout(300)
class CompatibilityTest {
    @TempDir
    Path folder;

    /** The files under format-1 were written by the first release, and must never be regenerated. */
    @Test
    void whatTheFirstReleaseStoredStillOpens() throws Exception {
        Path stored = Workbench.ROOT.resolve("tools/cli/src/test/resources/format-1");
        Workbench.run(new PlannerCommand(), "simulate", stored.resolve("plan.json"), "--seeds", 1)
                .succeeded();
        assertThat(ClientConfig.read(stored.resolve("client.json")).domains()).hasSize(2);
        assertThat(Subscriber.of(
                        Tokens.parse(Files.readString(stored.resolve("tokens.json")))
                                .tokens()
                                .get("a"),
                        SigningKeys.read(stored.resolve("library/secret/signing-key.json"))
                                .tokens()
                                .verifyingKey(),
                        "a",
                        Instant.EPOCH,
                        RevocationList.EMPTY))
                .isEqualTo(new Subscriber("sample", 3, 5));
        try (var ledger = new Ledger(Files.copy(stored.resolve("ledger.db"), folder.resolve("ledger.db")))) {
            assertThat(ledger.counts()).isEqualTo(Map.of("sample", 1L));
        }
        assertCounts(copyOfLibrary(stored), "Counting", 400);
    }

    /** Nor may those under format-2. The library is a compacting update, with two length classes and a lead. */
    @Test
    void whatFormatTwoStoredStillOpensAndCanBeUpdated() throws Exception {
        Path stored = Workbench.ROOT.resolve("tools/cli/src/test/resources/format-2");
        Workbench.planner("simulate", stored.resolve("plan.json"), "--seeds", 1).succeeded();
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
        Workbench.planner(
                        "plan",
                        folder.resolve("spec.yaml"),
                        "--from",
                        stored.resolve("plan.json"),
                        "-o",
                        folder.resolve("next.json"))
                .succeeded();
        var next = new LibraryFolder(folder.resolve("next"));

        assertThat(Workbench.popcorn(
                                "pack",
                                folder.resolve("next.json"),
                                "--update",
                                copyOfLibrary(stored).root(),
                                "-o",
                                next.root())
                        .succeeded()
                        .err())
                .contains("Added 1, replaced 0 and withdrew 1");
        assertCounts(next, "To 405", 405);
        assertCounts(next, "To 420", 420);
    }

    /** A film with two sounds, two subtitles and details, and the folder of a player that has kept it. */
    @Test
    void aLibraryWithLanguagesAndAPlayersFolderStillOpen() throws Exception {
        Path stored = Workbench.ROOT.resolve("tools/cli/src/test/resources/format-2/videos");
        Path config;
        try (var tap = new Wiretap(copyOfLibrary(stored))) {
            config = tap.config;
            Workbench.popcorn("get", "Sample.mkv", "--config", config, "-o", folder.resolve("copy"))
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
                                    "/showing/sound",
                                    "/showing/texts/0/name",
                                    "/downloads/0/kept",
                                    "/downloads/0/card/description/title")
                            .map(path -> status.at(path).asText()))
                    .containsExactly("true", "0.5", "3", "German", "true", "A sample");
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

    private void assertCounts(LibraryFolder library, String title, int last) throws Exception {
        try (var tap = new Wiretap(library)) {
            Workbench.popcorn("get", title, "--config", tap.config, "-o", folder.resolve("copy"))
                    .succeeded();
            assertThat(folder.resolve("copy")).hasContent(counting(last));
        }
    }
}
