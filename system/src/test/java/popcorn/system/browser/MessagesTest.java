package popcorn.system.browser;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.HomeLibrary;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** What the page says when things go wrong, and that it stops saying so. */
@Tag("viewer")
@Timeout(240)
class MessagesTest {
    private static final String NO_MACHINES = "(?s).*(a-1|b-1|keyserver|127\\.0\\.0\\.1|Exception|Failed to fetch).*";

    @TempDir
    static Path folder;

    private static HomeLibrary home;
    private static Browser browser;

    @BeforeAll
    static void pack() throws Exception {
        home = HomeLibrary.in(folder);
        browser = new Browser(home.bench());
    }

    @AfterAll
    static void quit() {
        browser.close();
    }

    private static void awaitCalm() throws InterruptedException {
        Workbench.until(() ->
                browser.value("document.getElementById('problem').textContent").equals(""));
    }

    @Test
    void aFailedCheckOffersNoRetryAndAnotherTitlePlaysRegardless() throws Exception {
        try (var tap = new Wiretap(home.library());
                PopcornClient client = home.viewer(tap.config, "checked");
                Player player = client.player()) {
            browser.open(player.address().resolve("/"));
            browser.sees("lacks its secret");
            browser.value("window.loaded = true, location.hash = '%s'"
                    .formatted(player.address().getFragment()));
            browser.sees("2 episodes");
            assertThat(browser.value("window.loaded")).as("no reload").isEqualTo(true);

            var held = new CountDownLatch(1);
            tap.stalling = true;
            tap.tamper = exchange -> {
                if (exchange.is("GET", "/allowance")) {
                    Workbench.await(held);
                }
                if (exchange.server().startsWith("a") && exchange.asksFor(1) && exchange.status() == 200) {
                    exchange.response()[0] ^= 1;
                }
                return exchange;
            };
            browser.click("2 episodes");
            browser.click("Lies");
            assertThat(browser.text()).as("at the click").contains("Getting \u201cDark");
            held.countDown();
            browser.sees("failed its check");
            tap.tamper = exchange -> exchange;
            browser.click("Titles");
            browser.click("2 episodes");
            browser.click("Lies");
            browser.despiteTrouble("video.readyState > 0");
            browser.value("video.play(), true");
            browser.sees("Cannot play");
            assertThat(browser.text()).doesNotContain("Try again", "Play again");
            browser.click("Titles");
            browser.click("2 episodes");
            browser.click("Secrets");
            awaitCalm();
            browser.until("document.getElementById('name').textContent.includes('Secrets') && video.duration > 9");
            assertThat(browser.text()).doesNotContain("is next", "Another title", "failed its check");
            assertThat(tap.drain())
                    .filteredOn(exchange -> exchange.is("GET", "/allowance"))
                    .as("the spoiled title once, and the next")
                    .hasSize(2);

            browser.click("Stop the download");
            browser.click("Stop anyway");
            browser.sees("stopped before its end");
            tap.stalling = false;
            tap.tamper = exchange ->
                    exchange.is("PUT", "/lease") ? exchange.answered(503, "full".getBytes(UTF_8)) : exchange;
            browser.click("Titles");
            browser.click("\u0141\u00f3d\u017a");
            browser.sees("could not begin");
            assertThat(browser.text()).doesNotMatch(NO_MACHINES);
            tap.tamper = exchange -> exchange;
            browser.click("Try again");
            awaitCalm();
            browser.until(
                    "document.getElementById('name').textContent.includes('d') && video.duration < 7 && video.currentTime > 0");
            assertThat(browser.text()).doesNotContain("stopped before", "could not begin");
            player.suspend();
        }
    }

    @Test
    void aKilledServerShowsAtOnceAndTheFilmGoesOnWhenItIsBack() throws Exception {
        try (Fleet fleet = Fleet.started(home.bench(), home.library())) {
            Path tokens = Files.writeString(folder.resolve("tokens.json"), fleet.tokenFile("viewer"));
            Process play = home.bench()
                    .program(
                            Workbench.POPCORN,
                            "play",
                            HomeLibrary.PILOT,
                            "--no-browser",
                            "--pace=1",
                            "--config",
                            fleet.config,
                            "--token-file",
                            tokens)
                    .redirectError(folder.resolve("said").toFile())
                    .start();
            try {
                browser.open(play.inputReader(UTF_8).readLine());
                fleet.kill("b-1");
                browser.sees("The service cannot be reached");
                assertThat(browser.text()).contains("Try again").doesNotMatch(NO_MACHINES);
                browser.screenshot("outage");
                fleet.start("b-1");
                awaitCalm();
                browser.until("video.ended && video.currentTime > 9");
                browser.sees("finished");
                assertThat(home.bench()
                                .exec(Map.of(), Workbench.POPCORN, "forget")
                                .err())
                        .contains("another 'popcorn play' is using it");
            } finally {
                play.destroy();
                play.waitFor();
            }
        }
        try (Stream<Path> kept = Files.walk(folder.resolve("data"))) {
            assertThat(kept.filter(Files::isRegularFile)
                            .filter(file -> !file.getParent().endsWith("catalog")))
                    .anyMatch(file -> file.endsWith("chunks"))
                    .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("Secrets", "moov"));
        }
        home.bench().exec(Map.of(), Workbench.POPCORN, "forget").succeeded();
        assertThat(folder.resolve("data/popcorn")).isEmptyDirectory();
    }
}
