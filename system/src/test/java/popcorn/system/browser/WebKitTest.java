package popcorn.system.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.system.rig.Browser;
import popcorn.system.rig.HomeLibrary;
import popcorn.system.rig.Wiretap;

/** Safari's engine, which grants ClearKey and then never plays. */
@Tag("viewer")
@Timeout(180)
class WebKitTest {
    @TempDir
    static Path folder;

    private static HomeLibrary home;

    @BeforeAll
    static void pack() throws Exception {
        home = HomeLibrary.in(folder);
    }

    @ParameterizedTest
    @EnumSource(names = {"WEBKIT", "CHROMIUM"})
    void aFilmPlaysInTheClearAndKeepsItsPlaceAndSpeedInAnotherLanguage(Browser.Make make) throws Exception {
        try (var tap = new Wiretap(home.library());
                PopcornClient client = home.viewer(tap.config, make.name());
                Player player = client.player();
                var browser = new Browser(home.bench(), make)) {
            if (make == Browser.Make.CHROMIUM) {
                // As Safari is, which the WebKit that is at hand is not.
                browser.beforeEachPage(
                        "Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'}); MediaKeySession.prototype.update = async () => {};");
            }
            browser.open(player.address());
            browser.click("\u0141\u00f3d\u017a");
            browser.until("video.currentTime > 3 && video.videoWidth === 320");
            assertThat(browser.value("[Boolean(video.mediaKeys), video.src.startsWith('blob:')]"))
                    .isEqualTo(List.of(false, true));

            browser.value(
                    "video.pause(), video.playbackRate = 1.5, video.currentTime = 2, window.before = video, true");
            browser.until("!video.seeking");
            browser.value(
                    "Object.assign(document.getElementById('sound'), {selectedIndex: 1}).dispatchEvent(new Event('change'))");
            browser.until("video !== window.before && video.readyState > 1");
            assertThat(browser.position()).isCloseTo(2, within(0.1));
            assertThat(browser.value("video.playbackRate")).isEqualTo(1.5);
            browser.value("video.play(), true");
            browser.until("video.ended");
            player.suspend();
        }
    }
}
