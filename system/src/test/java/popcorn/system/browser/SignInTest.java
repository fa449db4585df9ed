package popcorn.system.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.Login;
import popcorn.client.internal.web.SignInReturn;
import popcorn.core.config.Link;
import popcorn.core.protocol.Pkce;
import popcorn.core.protocol.Routes;
import popcorn.system.rig.Browser;
import popcorn.system.rig.HomeLibrary;
import popcorn.system.rig.TestProvider;
import popcorn.system.rig.Up;

/** Signing in at an independent provider, and invitations, in a browser and with the program. */
@Tag("viewer")
@Timeout(600)
class SignInTest {
    private static final int TOKEN_SECONDS = 9;
    private static final String TITLE = "\u0141\u00f3d\u017a";

    @TempDir
    static Path folder;

    private static HomeLibrary home;
    private static Up up;
    private static TestProvider provider;
    private static String link;
    private static URI keyServer;

    @BeforeAll
    static void serve() throws Exception {
        home = HomeLibrary.in(folder);
        provider = new TestProvider(home.bench());
        up = Up.in(
                home.bench(),
                Map.of(),
                ".",
                "--web",
                "--sign-in=sign-in.json",
                "--token-life=%ds".formatted(TOKEN_SECONDS));
        link = up.readLink();
        keyServer = Link.parse(link).service().keyservers().get("keyserver-1");
        Stream.of("s1", "s2", "s3", "s4").forEach(name -> provider.groups.put(name, "students"));
        provider.groups.put("visitor", "visitors");
        provider.start(keyServer);
    }

    @AfterAll
    static void stop() throws InterruptedException {
        provider.close();
        up.stop();
    }

    private static void signIn(Browser browser, String account) throws InterruptedException {
        browser.despiteTrouble("document.querySelector('[name=login]') !== null");
        browser.value(
                "document.querySelector('[name=login]').value = '%s', document.querySelector('[name=password]').value = 'any'"
                        .formatted(account));
        browser.click("Sign-in");
        browser.click("Continue");
    }

    private static HttpResponse<String> post(String path, String body) throws Exception {
        try (HttpClient http = HttpClient.newHttpClient()) {
            return http.send(
                    HttpRequest.newBuilder(keyServer.resolve(path))
                            .POST(HttpRequest.BodyPublishers.ofString(body))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CHROMIUM", "FIREFOX"})
    void aStudentSignsInWatchesAndSignsOutAndAVisitorCannot(Browser.Make make) throws Exception {
        try (var browser = new Browser(home.bench(), make)) {
            browser.open(link);
            browser.sees("Sign in to watch");
            browser.screenshot("sign-in");
            browser.click("Sign in");
            signIn(browser, "s1");
            browser.sees(TITLE);
            assertThat(browser.driver.getCurrentUrl()).contains("#service=").doesNotContain("code=");

            Thread.sleep(Duration.ofSeconds(TOKEN_SECONDS + 6));
            browser.driver.navigate().refresh();
            browser.click(TITLE);
            browser.until("video.currentTime > 1");
            browser.sees("finished");
            browser.screenshot("signed-in");

            browser.click("Sign out");
            browser.click("Yes");
            browser.sees("Sign in to watch");
            browser.driver.manage().deleteAllCookies();
            browser.click("Sign in");
            signIn(browser, "visitor");
            browser.sees("not among those that this service admits");
        }
    }

    @Test
    void anInvitationLetsAPageInAndTheNextPersonSeesNothingOfTheLast() throws Exception {
        Files.writeString(folder.resolve("names.txt"), "guest-1\nguest-2\n");
        List<String> links = Cli.popcorn(
                        "invite",
                        home.library().root(),
                        "--subscribers",
                        folder.resolve("names.txt"),
                        "--config",
                        folder.resolve("client.json"))
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .map(line -> StringUtils.substringAfter(line, ","))
                .toList();
        try (var browser = new Browser(home.bench())) {
            browser.resize(390, 844);
            browser.open(links.getFirst());
            browser.click(TITLE);
            browser.until("video.currentTime > 1");
            browser.sees("finished");
            assertThat(browser.driver.getCurrentUrl()).doesNotContain("invitation");

            browser.open(links.getFirst());
            browser.click("Downloads");
            browser.until("document.querySelectorAll('#history li').length === 1");
            browser.screenshot("invited");
            browser.open(links.getLast());
            browser.sees(TITLE);
            browser.click("Downloads");
            assertThat(browser.value("document.querySelectorAll('#history li, #downloads li').length"))
                    .isEqualTo(0L);
        }
    }

    private static Optional<String> login(String account, Path config) throws Exception {
        try (var browser = new Browser(home.bench())) {
            return Login.withLink(
                    link,
                    config,
                    address -> assertDoesNotThrow(() -> {
                        browser.open(address);
                        signIn(browser, account);
                    }));
        }
    }

    private static CommandResult check(Path config) {
        return Cli.popcorn("check", "--config", config);
    }

    @Test
    void someoneWhoIsRemovedAtTheProviderIsOutWithinTheTokensLife(@TempDir Path own) throws Exception {
        Path config = own.resolve("client.json");
        assertThat(login("s2", config)).contains("s2");
        check(config).succeeded();
        provider.groups.remove("s2");
        provider.saveAccounts();
        Thread.sleep(Duration.ofSeconds(TOKEN_SECONDS));
        assertThat(check(config).err()).contains("signed out");
    }

    @Test
    void someoneWhoIsRevokedCannotSignInAgainUntilReinstated(@TempDir Path own) throws Exception {
        Path config = own.resolve("client.json");
        Object[] revoke = {
            "revoke",
            home.library().root(),
            "--list",
            own.resolve("revoked.json"),
            "--config",
            folder.resolve("client.json")
        };
        Cli.popcorn(ArrayUtils.addAll(revoke, "--subscriber", "s3")).succeeded();
        assertThatThrownBy(() -> login("s3", config)).hasMessageContaining("revoked");
        Cli.popcorn(ArrayUtils.addAll(revoke, "--reinstate", "s3")).succeeded();
        assertThat(login("s3", config)).contains("s3");
        check(config).succeeded();
    }

    @Test
    void aCodeIsGoodOnceWithItsOwnVerifierAndGoesToNoOtherPage() throws Exception {
        var proof = new Pkce("v".repeat(43));
        try (var browser = new Browser(home.bench());
                var back = new SignInReturn()) {
            URI start = keyServer.resolve(Routes.SIGN_IN);
            browser.open(start + "?challenge=" + proof.challenge() + "&return=https://other.invalid/");
            browser.sees("signs nobody in from that page");

            browser.open(back.from(start, proof));
            signIn(browser, "s4");
            String code = back.awaitCode(Duration.ofMinutes(1));
            assertThat(post(Routes.SESSION_BY_CODE, code + " " + "w".repeat(43)).statusCode())
                    .isEqualTo(401);
            assertThat(post(Routes.SESSION_BY_CODE, code + " " + proof.verifier())
                            .statusCode())
                    .isEqualTo(200);
            assertThat(post(Routes.SESSION_BY_CODE, code + " " + proof.verifier())
                            .statusCode())
                    .isEqualTo(401);
        }
    }
}
