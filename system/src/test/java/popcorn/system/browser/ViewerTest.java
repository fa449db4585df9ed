package popcorn.system.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.By;
import org.openqa.selenium.WindowType;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.system.rig.Browser;
import popcorn.system.rig.HomeLibrary;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** An evening with the player, in each browser. */
@Tag("viewer")
@Timeout(240)
@ParameterizedClass
@EnumSource(names = {"CHROMIUM", "FIREFOX"})
class ViewerTest {

    @TempDir
    static Path folder;

    private static HomeLibrary home;
    private static Browser browser;

    @Parameter
    Browser.Make make;

    private Wiretap tap;
    private PopcornClient client;
    private Player player;
    private String viewer;

    @BeforeAll
    static void pack() throws Exception {
        home = HomeLibrary.in(folder);
    }

    @BeforeParameterizedClassInvocation
    static void launch(Browser.Make make) throws Exception {
        browser = new Browser(home.bench(), make);
    }

    @AfterParameterizedClassInvocation
    static void quit() {
        browser.close();
    }

    @BeforeEach
    void serve(TestInfo test) throws Exception {
        viewer = make + "-" + test.getTestMethod().orElseThrow().getName();
        tap = new Wiretap(home.library());
        start();
    }

    /** As 'popcorn play' does. */
    private void start() throws Exception {
        client = home.viewer(tap.config, viewer);
        player = client.player();
        assertThat(player.warning()).isEmpty();
        player.resume();
        browser.open(player.address());
    }

    private void quitPlayer() {
        player.suspend();
        player.close();
        client.close();
    }

    @AfterEach
    void stop() throws IOException {
        quitPlayer();
        tap.close();
    }

    private void assertPlays(double hertz, String subtitle) throws Exception {
        browser.until("video.currentTime > 0 && !video.paused");
        browser.value("video.loop = true");
        browser.until("%s === '%s'".formatted(Browser.SUBTITLE, subtitle));
        assertThat(browser.pitch()).isCloseTo(hertz, within(30.0));
        assertThat(browser.value("[video.mediaKeys !== null, video.videoWidth]"))
                .isEqualTo(List.of(true, 320L));
    }

    private List<String> wire() throws InterruptedException {
        browser.sees("finished");
        return Wiretap.shapes(tap.drain());
    }

    @Test
    void eitherSoundAndEitherSubtitlePlayAreRememberedAndLeaveTheSameTrace() throws Exception {
        browser.sees("Looms & <script>alert(1)</script>");
        browser.until("document.images.length === 2 && [...document.images].every((image) => image.naturalWidth > 0)");
        assertThat(browser.text())
                .contains(" · 1 series", "2001", "2 episodes", "Sound: English, French", "Subtitles: English, German")
                .doesNotContain(".mkv");
        browser.driver.findElement(By.id("search")).sendKeys("lodz");
        browser.sees("1 title");
        assertThat(tap.drain())
                .as("all posters come at once, and searching is local")
                .extracting(exchange -> exchange.path().replaceAll(".*/", ""))
                .containsExactly("machines", "machines", "machines", "manifest", "digest", "digest", "details");

        browser.click("\u0141\u00f3d\u017a");
        browser.pick("subtitles", "English");
        assertPlays(1000, "Hello there");
        List<String> inEnglish = wire();

        browser.value("video.pause(), video.currentTime = 5");
        browser.until("!video.seeking");
        // As a finger on the scrubber does, so that the sound changes before the seek is over.
        browser.value("window.before = video, video.onseeking = () => video.currentTime = 2, video.currentTime = 2");
        browser.pick("subtitles", "German");
        browser.pick("sound", "French");
        browser.until("video !== window.before && video.readyState > 1");
        assertThat(browser.position()).isCloseTo(2, within(0.1));
        assertThat(browser.value("video.paused")).isEqualTo(true);

        browser.click("Downloads");
        browser.click("Remove all downloads");
        browser.click("Yes");
        browser.until("document.getElementById('showing').hidden");
        quitPlayer();
        start();
        browser.sees("Go on watching");
        tap.drain();
        browser.click("\u0141\u00f3d\u017a");
        assertPlays(440, "Gr\u00fc\u00df dich <b>");
        browser.screenshot("languages-" + make);
        assertThat(wire()).isEqualTo(inEnglish).anyMatch(shape -> shape.contains("/reply "));
    }

    @Test
    void aReloadASecondTabAndARestartGoOnAndAKeptEpisodePlaysWithNoServers() throws Exception {
        browser.click("2 episodes");
        browser.click("Secrets");
        browser.click("Keep the download");
        browser.until("video.currentTime > 2");
        browser.driver.navigate().refresh();
        assertBeginsAfter(2);

        String first = browser.driver.getWindowHandle();
        browser.until("video.currentTime > 3.5");
        browser.driver
                .switchTo()
                .newWindow(WindowType.WINDOW)
                .get(player.address().toString());
        assertBeginsAfter(2.5);
        String second = browser.driver.getWindowHandle();
        browser.value("video.pause(), video.currentTime = 1");
        browser.driver.switchTo().window(first);
        browser.sees("This film is open in another tab, at 0:01");
        browser.until("video.paused");
        browser.click("Play here");
        browser.until("!video.paused && video.currentTime < 3.5");
        browser.driver.switchTo().window(second).close();
        browser.driver.switchTo().window(first);
        browser.value("video.pause(), video.currentTime = 3");
        browser.until("!video.seeking && !document.body.innerText.includes('another tab')");
        awaitPosition(3);

        quitPlayer();
        browser.sees("It then has a new address");
        start();
        browser.click("Back to the film");
        browser.until("video.readyState > 1 && video.paused && video.currentTime === 3");
        browser.value("video.play()");
        assertBeginsAfter(3);
        browser.sees("finished");

        assertThat(tap.drain())
                .as("one viewing, resumed")
                .filteredOn(exchange -> exchange.is("GET", "/allowance"))
                .hasSize(1);
        browser.sees("Next episode: S1 E2");

        browser.value("video.currentTime = 9.2, video.play()");
        browser.until("video.ended");
        assertThat(tap.drain()).as("the next episode waits for a click").isEmpty();
        browser.click("Next episode");
        browser.until("document.getElementById('name').textContent.includes('Lies') && video.ended");

        quitPlayer();
        tap.close();
        start();
        browser.sees("The service cannot be reached");
        browser.click("Downloads");
        browser.value("document.querySelector('#downloads li:last-child button').click()");
        browser.despiteTrouble(
                "document.getElementById('name').textContent.includes('Secrets') && video.duration > 9 && video.readyState > 0");
        browser.value("video.currentTime = 8, video.play()");
        browser.despiteTrouble("video.ended && video.played.length > 0 && video.played.start(0) < 8.5");
        browser.value("video.currentTime = 1, video.play()");
        Workbench.until(() -> browser.position() > 1.5 && browser.position() < 8);
    }

    private void awaitPosition(double seconds) throws InterruptedException {
        Workbench.until(() -> browser.driver
                .executeAsyncScript(
                        "fetch('/api/status', {headers: {Authorization: 'Bearer ' + location.hash.slice(1)}}).then((answer) => answer.json()).then((state) => arguments[1](Math.abs(state.showing.position - arguments[0]) < 0.1))",
                        seconds)
                .equals(true));
    }

    /** A media element tells its time four times a second. */
    private static void assertBeginsAfter(double seconds) throws InterruptedException {
        browser.until("video.played.length > 0");
        assertThat(((Number) browser.value("video.played.start(0)")).doubleValue())
                .isGreaterThan(seconds - 0.3);
    }
}
