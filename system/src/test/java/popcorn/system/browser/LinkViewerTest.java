package popcorn.system.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import popcorn.cli.Cli;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Clips;
import popcorn.system.rig.HomeLibrary;
import popcorn.system.rig.Up;
import popcorn.system.rig.Workbench;

/** Watching from a link, with 'popcorn up --web' and no program on the viewer's side. */
@Tag("viewer")
@Timeout(600)
class LinkViewerTest {
    @TempDir
    Path folder;

    private Up up;

    @AfterEach
    void stop() throws InterruptedException {
        up.stop();
    }

    private String up(Workbench bench, Object... options) throws IOException, InterruptedException {
        up = Up.in(bench, Map.of(), ArrayUtils.addAll(new Object[] {".", "--web"}, options));
        return up.readLink();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "delivery=direct|WEBKIT CHROMIUM FIREFOX",
                "domains.+={name: c, provider: local}|CHROMIUM FIREFOX",
                "delivery=relay|CHROMIUM FIREFOX",
                "domains=[{name: only, provider: local}]|CHROMIUM FIREFOX"
            })
    void aFilmPlaysToItsEndWithSoundAndSubtitlesAndGoesOnAfterAReload(String scheme, String makes) throws Exception {
        Workbench bench = HomeLibrary.in(folder, scheme).bench();
        String link = up(bench) + "&pace=1";
        for (String make : makes.split(" ", -1)) {
            try (var browser = new Browser(bench, Browser.Make.valueOf(make))) {
                browser.open(link);
                browser.sees("Looms & <script>alert(1)</script>");
                browser.until(
                        "document.images.length === 2 && [...document.images].every((image) => image.naturalWidth > 0)");
                browser.click("\u0141\u00f3d\u017a");
                browser.pick("subtitles", "German");
                browser.pick("sound", "French");
                browser.until(
                        "video.currentTime > 1.5 && %s === 'Gr\u00fc\u00df dich <b>'".formatted(Browser.SUBTITLE));

                browser.driver.navigate().refresh();
                browser.until("!video.paused && video.played.length > 0");
                assertThat(((Number) browser.value("video.played.start(0)")).doubleValue())
                        .as(make)
                        .isGreaterThan(0.4);
                browser.until("video.ended && video.videoWidth === 320");
                browser.sees("finished");

                browser.value("video.currentTime = 2, video.loop = true, video.play(), true");
                browser.until("!video.seeking && %s === 'Gr\u00fc\u00df dich <b>'".formatted(Browser.SUBTITLE));
                if (!make.equals("WEBKIT")) {
                    assertThat(browser.pitch()).as(make).isCloseTo(440, within(30.0));
                }
            }
        }
    }

    @Test
    void aSubscriberWatchesOnAPhoneThroughAnUpdateAndInOneTabAtATime() throws Exception {
        HomeLibrary home = HomeLibrary.in(folder);
        Workbench bench = home.bench();
        String link = up(bench, "--require-tokens");
        String page = StringUtils.substringBefore(link, "#");
        Files.writeString(
                folder.resolve("token"),
                Cli.popcorn("token", home.library().root(), "--subscriber", "ann")
                        .succeeded()
                        .out());
        String own = Cli.popcorn(
                        "link",
                        page,
                        "--config",
                        folder.resolve("client.json"),
                        "--token-file",
                        folder.resolve("token"))
                .succeeded()
                .out()
                .strip();
        assertThat(Cli.popcorn("check", "--page", link).succeeded().out()).contains("byte for byte");

        try (var browser = new Browser(bench)) {
            browser.resize(390, 844);
            browser.devTools("Emulation.setTouchEmulationEnabled", Map.of("enabled", true));
            browser.open(link);
            browser.sees("does not know you as a subscriber");

            browser.open(own + "&pace=1");
            browser.sees("Looms");
            assertThat(browser.driver.getCurrentUrl()).doesNotContain("tokens");
            assertThat(browser.text())
                    .contains("This page comes from 127.0.0.1", "Fetching from volunteers")
                    .doesNotContain("Other screens");
            assertThat(browser.value("document.documentElement.scrollWidth")).isEqualTo(390L);
            browser.screenshot("link-titles");

            browser.tap("2 episodes");
            // A second touch in one place, at once, would count as a double tap.
            Thread.sleep(1600);
            browser.tap("Secrets");
            browser.shows("Secrets", "video.currentTime > 0.5");
            browser.screenshot("link-film");
            home.clips().make("Novel (2020).mp4", 2, Clips.H264);
            bench.update(
                    home.library(),
                    "second",
                    "--set=library={media: films, languages: [en, fr, de], bitrate: 500 kbps, object_duration: 10 s}",
                    "--set=workload.startup_delay=3 s",
                    "--set=workload.playback_buffer=1 s");
            browser.until("video.ended");
            browser.sees("finished");
            up.await("is now in service");

            // As from a home screen, with no link.
            String first = browser.driver.getWindowHandle();
            browser.driver.switchTo().newWindow(WindowType.TAB).get(page);
            String second = browser.driver.getWindowHandle();
            browser.sees("open in another tab");
            browser.driver.switchTo().window(first).close();
            browser.driver.switchTo().window(second);
            browser.click("Titles");
            browser.click("Novel");
            browser.shows("Novel", "video.ended");

            browser.click("Forget this service");
            browser.click("Yes");
            browser.sees("Open the whole link");
            assertThat(browser.driver.executeAsyncScript(
                            "indexedDB.databases().then((all) => arguments[0](all.length))"))
                    .isEqualTo(0L);

            browser.value("window.prompt = () => ' %s ', true".formatted(own));
            browser.click("Paste a link");
            browser.sees("Looms");
            assertThat(((ChromeDriver) browser.driver)
                            .executeCdpCommand("Page.getInstallabilityErrors", Map.of())
                            .get("installabilityErrors"))
                    .isEqualTo(List.of());
        }
    }
}
