package popcorn.system.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.core.protocol.Routes;
import popcorn.plan.Plan;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Clips;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** The page, in Chromium, through real servers. Objects last 4 s. */
@Timeout(120)
class PlayerTest {
    private static final String PADDED = "<img src=x onerror=alert(1)> short.mp4";

    private static final String WATCH =
            "document.addEventListener('playing', () => { window.began ??= performance.now(); }, true);";

    @TempDir
    static Path folder;

    private static Workbench bench;
    private static Wiretap tap;
    private static Browser browser;
    private PopcornClient client;
    private Player player;

    @BeforeAll
    static void serve() throws Exception {
        bench = new Workbench(folder);
        Clips clips = Clips.on(bench);
        clips.make(PADDED, 1.5, Clips.H264);
        clips.make("compressed.mp4", 4.8, Clips.H264.replace("38", "18"));
        clips.make("split.mp4", 7.5, Clips.H264);
        tap = new Wiretap(bench.pack(
                "library={media: films, bitrate: 500 kbps, object_duration: 4 s, max_split_share: 34%}",
                "workload.startup_delay=4 s", "workload.playback_buffer=1 s"));
        browser = new Browser(bench);
        browser.beforeEachPage(WATCH);
    }

    @AfterAll
    static void stop() throws IOException {
        browser.close();
        tap.close();
    }

    @BeforeEach
    void connect() throws Exception {
        client = PopcornClient.connect(tap.config);
        client.acceptSmallClasses();
        player = client.player();
        tap.drain();
    }

    @AfterEach
    void disconnect() {
        player.close();
        client.close();
    }

    private void play(String name) throws Exception {
        player.play(client.find(name).orElseThrow());
        browser.driver.get(player.address().toString());
    }

    private List<String> wire() throws InterruptedException {
        Workbench.until(() -> !player.downloading());
        return Wiretap.shapes(tap.drain());
    }

    private static void assertPlayedToTheEnd(double seconds) throws InterruptedException {
        browser.until("video.ended");
        assertThat(((Number) browser.value("video.currentTime")).doubleValue()).isCloseTo(seconds, within(0.3));
        assertThat(
                        browser.value(
                                "[video.webkitDecodedFrameCount > 0, video.webkitAudioDecodedByteCount > 0, video.mediaKeys !== null]"))
                .isEqualTo(List.of(true, true, true));
    }

    @Test
    @Tag("viewer")
    void paddedCompressedAndSplitClipsPlayAndOnlyTheirPartsShow() throws Exception {
        assertThat(Plan.read(folder.resolve("plan.json")).library().fit())
                .extracting("padded", "compressed", "split")
                .containsExactly(1, 1, 1);
        play(PADDED);
        browser.until("/Starts in|Waiting/.test(document.body.innerText) || window.began > 0");
        assertPlayedToTheEnd(1.5);
        List<String> shortest = wire();
        assertThat(browser.text()).contains(PADDED.replace(".mp4", ""), "unless both domains collude");
        assertThat(
                        browser.value(
                                "[document.images.length, document.title, performance.getEntriesByType('resource').every(entry => entry.name.startsWith(location.origin))]"))
                .isEqualTo(List.of(0L, "Popcorn", true));

        browser.driver.get("about:blank");
        play("compressed.mp4");
        browser.until("window.began > 0");
        browser.value("video.pause()");
        assertThat(wire()).as("the longest title, paused").isEqualTo(shortest);
        browser.value("video.play()");
        assertPlayedToTheEnd(4.8);

        browser.driver.get("about:blank");
        play("split.mp4");
        assertPlayedToTheEnd(7.5);
        assertThat(wire().stream().filter(shape -> !shape.contains(Routes.ALLOWANCE)))
                .as("two ordinary objects")
                .containsExactlyElementsOf(shortest.stream()
                        .filter(shape -> !shape.contains(Routes.ALLOWANCE))
                        .flatMap(shape -> Stream.of(shape, shape))
                        .toList());
        browser.value("video.currentTime = 6.5, video.play()");
        browser.until("!video.seeking");
        assertPlayedToTheEnd(7.5);
    }

    @Test
    void withTheKeyWithheldNoFrameDecodes() throws Exception {
        browser.beforeEachPage(
                "if (location.search) { MediaKeySession.prototype.update = async () => {}; document.addEventListener('waitingforkey', () => { window.locked = true; }, true); }");
        player.play(client.find(PADDED).orElseThrow());
        browser.driver.get(player.address().toString().replace("#", "?withheld#"));
        browser.until("window.locked === true && !video.paused");
        wire();

        assertThat(
                        browser.value(
                                "[video.getVideoPlaybackQuality().totalVideoFrames, video.webkitDecodedFrameCount, video.currentTime < 0.1, video.buffered.length]"))
                .isEqualTo(List.of(0L, 0L, true, 1L));
    }

    @Test
    void theCatalogWorksByKeyboardOnAPhoneAndASeekTooFarSaysWhy() throws Exception {
        browser.resize(360, 740);
        var held = new CountDownLatch(1);
        tap.tamper = exchange -> {
            if (exchange.asksFor(5)) {
                Workbench.await(held);
            }
            return exchange;
        };
        try {
            browser.driver.get(player.address().toString());
            browser.until("document.activeElement.id === 'search'");
            new Actions(browser.driver).sendKeys("SPL").perform();
            browser.sees("1 title");
            assertThat(browser.text()).doesNotContain("compressed");
            assertThat(tap.drain()).as("searching is local").isEmpty();
            new Actions(browser.driver).sendKeys(Keys.ENTER, Keys.ENTER).perform();
            browser.until("document.getElementById('exposure').open");
            assertThat(browser.text()).contains("not hidden", "alone in its class");
            assertThat(tap.drain()).as("the warning comes first").isEmpty();
            browser.screenshot("exposure");
            new Actions(browser.driver).sendKeys(Keys.TAB, Keys.ENTER).perform();
            browser.until("video?.buffered.length > 0");
            browser.value("video.currentTime = 7.2");
            browser.until(
                    "document.getElementById('notice').textContent.includes('It is expected in about') && video.currentTime > 7");
            assertThat(browser.value("document.documentElement.scrollWidth")).isEqualTo(360L);
            browser.screenshot("phone");

            browser.value("document.getElementById('stop').click()");
            assertThat(browser.text()).contains("The servers will see the moment at which you stop \u201csplit");
            browser.value("document.getElementById('really-stop').click()");
            wire();
        } finally {
            held.countDown();
            tap.tamper = exchange -> exchange;
            browser.devTools("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    @Test
    void otherSitesAndUsersGetNothing() throws Exception {
        String host = "Host: " + player.address().getAuthority();
        String secret = "Authorization: Bearer " + player.address().getFragment();

        assertThat(head("/api/status", host, secret))
                .contains(" 200 ", "frame-ancestors 'none'")
                .doesNotContain("Access-control");
        assertThat(head("/api/film/key", host, "Authorization: Bearer " + "0".repeat(32)))
                .contains(" 401 ");
        assertThat(head("/api/status", host, "Origin: https://films.invalid")).contains(" 401 ");
        assertThat(head("/api/status", "Host: films.invalid", secret)).contains(" 403 ");
    }

    private String head(String path, String... headers) throws IOException {
        try (var socket =
                new Socket(InetAddress.getLoopbackAddress(), player.address().getPort())) {
            socket.getOutputStream()
                    .write("GET %s HTTP/1.1\r\nConnection: close\r\n%s\r\n\r\n"
                            .formatted(path, String.join("\r\n", headers))
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void aClipPlaysFromTheCommand(@TempDir Path own) throws Exception {
        var home = new Workbench(own);
        Clips.on(home).make("Clip.mp4", 3, Clips.H264);
        playFromTheCommand(home, "library={media: films, bitrate: 500 kbps}", "clip", 3);
    }

    @Test
    @Tag("viewer")
    void soDoesTheRealFilm(@TempDir Path own) throws Exception {
        Path media = Path.of(System.getProperty("popcorn.shared"), "media");
        assumeTrue(Files.exists(media.resolve("big-buck-bunny.mp4")), "no reference data");
        playFromTheCommand(
                new Workbench(own), "library={media: '" + media + "', bitrate: 2 Mbps}", "big-buck-bunny", 5.3);
    }

    private void playFromTheCommand(Workbench home, String library, String title, double seconds) throws Exception {
        try (var servers = new Wiretap(home.pack(library))) {
            Process play = home.program(Workbench.POPCORN, "play", title, "--no-browser", "--config", servers.config)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                browser.driver.get(play.inputReader(UTF_8).readLine());
                browser.until("video.currentTime > 2");
                browser.screenshot(title);
                assertPlayedToTheEnd(seconds);
            } finally {
                play.destroyForcibly().waitFor();
            }
        }
    }
}
