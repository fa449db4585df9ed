package popcorn.system.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringReader;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.config.Session;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Routes;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.Workbench;

/** Invitations, from the distributor's list to a viewer's computer, against real servers under TLS. */
@Timeout(300)
class InvitationTest {
    private static final String KEY_SERVER = "keyserver-1";

    @TempDir
    static Path folder;

    private static Workbench bench;
    private static LibraryFolder library;
    private static Fleet fleet;

    @BeforeAll
    static void serve() throws Exception {
        bench = new Workbench(folder, 50_000, 100_000, 150_000);
        library = bench.pack("workload.concurrent_viewers=2");
        Cli.popcorn("keygen", "--token-keys-of", library.signingKey(), "-o", folder.resolve("token-keys.json"))
                .succeeded();
        fleet = new Fleet(
                        bench,
                        library,
                        id -> id.equals(KEY_SERVER)
                                ? List.of(library.root(), "--token-keys=token-keys.json", "--token-life=15s")
                                : List.of(library.root()))
                .start();
    }

    @AfterAll
    static void stop() {
        fleet.close();
    }

    private static CommandResult inviting(String names, Object... options) throws IOException {
        Object[] command = {
            "invite",
            library.root(),
            "--subscribers",
            Files.writeString(folder.resolve("names.txt"), names),
            "--config",
            fleet.config
        };
        return Cli.popcorn(ArrayUtils.addAll(command, options));
    }

    private static String invite(String name, Object... options) throws IOException {
        return StringUtils.substringAfterLast(
                        inviting(name, options).succeeded().out(), ",")
                .strip();
    }

    private static CommandResult get(Path config) {
        return Cli.popcorn("get", "film-1", "--config", config, "-o", config.resolveSibling("copy"));
    }

    @Test
    void aDamagedCredentialIsAReasonToSignInAgain(@TempDir Path home) throws Exception {
        Path config = Files.copy(fleet.config, home.resolve("client.json"));
        Files.writeString(home.resolve(".client.json.session"), "{");

        assertThatThrownBy(() -> {
                    try (PopcornClient client = PopcornClient.connect(config)) {
                        client.download(client.find("film-2").orElseThrow(), home.resolve("copy"));
                    }
                })
                .isInstanceOfSatisfying(
                        PopcornException.class, e -> assertThat(e.reason()).isEqualTo(PopcornException.Reason.DENIED));
    }

    @Test
    void aDeviceKeepsItsTokensFreshUntilItIsRevokedAndNoDomainLearnsTheName(@TempDir Path home) throws Exception {
        String name = "\u00c5lesund library 7";
        String link = invite(name);
        Path config = home.resolve("client.json");
        assertThat(Cli.popcorn("login", "<" + link.replace("&", "\n&") + ">", "--config", config)
                        .succeeded()
                        .err())
                .contains("Signed in as " + name);
        assertThat(ClientConfig.read(config).operators())
                .isEqualTo(ClientConfig.read(fleet.config).operators());
        Path session = home.resolve(".client.json.session");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(session)))
                .isEqualTo("rw-------");

        String first = Files.readString(session);
        try (PopcornClient client = PopcornClient.connect(config)) {
            Workbench.until(() -> !Files.readString(session).equals(first));
            client.download(client.find("film-2").orElseThrow(), home.resolve("copy"));
        }
        assertThat(home.resolve("copy")).hasSameBinaryContentAs(bench.film(2));
        Cli.popcorn("check", "--config", config).succeeded();
        JsonNode month = Cli.popcorn("usage", library.root().resolve("ledger.db"), "--format=json")
                .succeeded()
                .json()
                .get("months")
                .get(0);
        assertThat(month.get("viewings").asInt()).isEqualTo(1);

        JsonNode tokens = new ObjectMapper().readTree(session.toFile()).at("/session/tokens/tokens");
        for (Manifest.Domain domain : fleet.manifest.domains()) {
            String machine = domain.machines().getFirst();
            String claims = new String(
                    Base64.getUrlDecoder()
                            .decode(tokens.get(domain.name()).asText().split("\\.", -1)[1]),
                    UTF_8);
            assertThat(claims + fleet.log(machine) + fleet.admin(machine, "/metrics"))
                    .doesNotContain("lesund");
        }

        Cli.popcorn(
                        "revoke",
                        library.root(),
                        "--subscriber",
                        name,
                        "--list",
                        folder.resolve("revoked.json"),
                        "--config",
                        fleet.config)
                .succeeded();
        assertThat(get(config).err()).contains("revoked");
        assertThat(Cli.popcorn("login", link, "--config", home.resolve("other.json"))
                        .err())
                .contains("revoked");
        assertThat(home.resolve("other.json")).doesNotExist();

        Cli.popcorn("logout", "--config", config, "--data-dir", home).succeeded();
        assertThat(session).doesNotExist();
        assertThat(get(config).err()).contains("popcorn login");
    }

    @Test
    void aLinkThatIsLateOrCutOrForAnotherAuthorityLetsNobodyIn(@TempDir Path home) throws Exception {
        Path config = home.resolve("client.json");
        String link = invite("s2");
        assertThat(Cli.popcorn("login", invite("s3", "--accept-within=0s"), "--config", config)
                        .err())
                .contains("expired");
        assertThat(Cli.popcorn("login", link.substring(0, 200), "--config", config)
                        .err())
                .contains("cut short");

        Link sound = Link.parse(link);
        var others = new Link.Program(1, false, sound.program().operators().reversed());
        assertThat(Cli.popcorn(
                                "login",
                                new Link(sound.page(), sound.service(), others, sound.entry()).text(),
                                "--config",
                                config)
                        .err())
                .contains("another authority");
        assertThat(home).isEmptyDirectory();

        Files.writeString(
                config, Files.readString(fleet.config).replace("\"min_anonymity\": null", "\"min_anonymity\": 2"));
        assertThat(Cli.popcorn("login", link, "--config", config).err()).contains("promises more");
    }

    @Test
    void namesAreReadAsSpreadsheetsSaveThemAndStayText() throws IOException {
        CommandResult outcome = inviting("\ufeffE-mail;;\r\n=1+1;;\r\n\r\n\"Hall, \"\"east\"\"\"\r\n s4 \r\ns4\r\n")
                .succeeded();
        assertThat(CSVFormat.RFC4180.parse(new StringReader(outcome.out())).stream()
                        .map(row -> row.get(0)))
                .containsExactly("subscriber", "'=1+1", "Hall, \"east\"", "s4");
        assertThat(outcome.err()).contains("heading", "names.txt:6: s4 is listed again");
        assertThat(inviting("s5\ns6,physics\n").err()).contains("names.txt:2: this line has several columns");
        assertThat(inviting("name\n\"s5\ns6\"\n").err())
                .contains("names.txt:2: this line has several columns, or half of one");
        assertThat(inviting("Class of 2027\n\nName\ns5\n").err()).contains("names.txt:3: 'Name' looks like a heading");
    }

    @Test
    void theKeyServersFileHasNoKeyThatSignsAManifest() throws IOException {
        String manifestKey = new ObjectMapper()
                .readTree(library.signingKey().toFile())
                .get("private_key")
                .asText();
        assertThat(Files.readString(folder.resolve("token-keys.json"))).doesNotContain(manifestKey);
        assertThat(Cli.popcorn("keygen", "--token-keys-of", library.signingKey(), "-o", library.signingKey())
                        .status())
                .isEqualTo(2);
    }

    @Test
    void guessesAreLimitedAndLockOutNoDeviceThatIsIn() throws Exception {
        String credential = Session.parse(
                        post(Routes.SESSION_BY_INVITATION, StringUtils.substringAfter(invite("s7"), "&invitation="))
                                .body(),
                        "it")
                .credential();
        assertThat(post(Routes.SESSION_BY_INVITATION, credential).statusCode()).isEqualTo(401);
        int guesses = 1;
        while (guesses < 1000
                && post(Routes.SESSION_BY_INVITATION, "guess-" + guesses).statusCode() == 401) {
            guesses++;
        }
        assertThat(guesses).isBetween(25, 60);
        assertThat(post(Routes.SESSION_RENEWAL, credential).statusCode()).isEqualTo(200);
        // The other tests come from this address too.
        fleet.kill(KEY_SERVER);
        fleet.start(KEY_SERVER);
        assertThat(post(Routes.SESSION_RENEWAL, credential).statusCode()).isEqualTo(200);
    }

    private static HttpResponse<byte[]> post(String path, String secret) throws IOException, InterruptedException {
        return fleet.send(KEY_SERVER, "POST", path, secret.getBytes(UTF_8));
    }
}
