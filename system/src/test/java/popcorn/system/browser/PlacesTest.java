package popcorn.system.browser;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.interactions.Actions;

/** No film and no place in one is lost, whatever the viewer does. */
class PlacesTest extends EveningTest {

    private void playAlphaTo(double seconds) throws InterruptedException {
        evening.choose("Alpha");
        browser.shows("Alpha", "video.currentTime > " + seconds);
    }

    @Test
    void aPausedFilmStaysPausedAndTheTitleThatWaitedIsOfferedAfterARestartAndAThirdChoice() throws Exception {
        playAlphaTo(2);
        evening.pauseAt(2);
        evening.restartLater(12);
        browser.shows("Alpha", "video.readyState > 1 && video.paused && video.currentTime === 2");
        evening.choose("Birthday");
        browser.sees("shows the servers how long you watched");
        evening.choose("Beta");
        browser.sees("\u201cBirthday\u201d, which was waiting, is now under Later");
        evening.quit();
        evening.start();
        browser.sees("\u201cBeta\u201d is next");
        browser.sees("\u201cBeta\u201d has begun");

        browser.shows("Alpha", "video.paused && video.currentTime === 2");
        browser.click("Downloads");
        assertThat(browser.text()).containsPattern("Alpha\\s+.*stays until you have watched it");
        browser.click("Stop the download");
        assertThat(browser.text()).contains("at which you stop \u201cBeta");
        browser.click("Keep downloading");
        browser.click("Later");
        browser.sees("Birthday");
        browser.click("Watch it now");
        browser.shows("Beta", "video.currentTime > 0");
    }

    @Test
    void aDownloadThatGaveUpGoesOnWhenItIsTriedAgainThoughAnotherWaits() throws Exception {
        playAlphaTo(1);
        evening.patience = Duration.ofSeconds(2);
        evening.restartLater(100);
        evening.choose("Beta");
        browser.sees("is next");
        evening.tap.tamper = exchange -> exchange.is("POST", "/reply") ? exchange.answered(502, new byte[0]) : exchange;
        browser.sees("gave up");
        evening.tap.tamper = exchange -> exchange;
        browser.click("Try again");

        browser.despiteTrouble("document.getElementById('problem').textContent === ''");
        browser.shows("Alpha", "video.currentTime > 12");
        browser.click("Start now");
        browser.shows("Beta", "video.currentTime > 0");
    }

    @Test
    void aClearedHistoryLeavesNoTraceAndOneTitleCanBeForgotten() throws Exception {
        evening.choose("Beta");
        browser.shows("Beta", "video.currentTime > 1");
        playAlphaTo(1);
        browser.click("Downloads");
        browser.sees("2 titles");
        browser.value("document.querySelector('#history li:last-child .aside').click()");
        browser.click("Yes");
        browser.until("!document.body.innerText.includes('Beta') && document.body.innerText.includes('1 title')");

        browser.click("Clear history");
        browser.click("Yes");
        browser.sees("so that the servers see no change");
        assertThat(browser.text()).doesNotContain("Alpha");
        browser.driver.get("about:blank");
        evening.quit();
        evening.start();

        browser.sees("Alpha");
        assertThat(browser.text()).doesNotContain("Go on watching", "Back to the film", "on this computer\n");
        browser.click("Downloads");
        browser.sees("Nothing has been watched");
        assertThat(browser.text()).doesNotContain("Alpha", "Beta");
    }

    @Test
    void aPlaceThatHasNotArrivedIsKeptUntilItIsReachedOrDeclined() throws Exception {
        playAlphaTo(0.5);
        browser.value("video.currentTime = 14");
        browser.sees("The part at 0:14 has not arrived. It is expected in about");
        evening.choose("Beta");
        browser.shows("Beta", "video.currentTime > 0");
        browser.click("Titles");
        browser.sees("partly on this computer");
        evening.choose("Alpha");
        browser.sees("The part at 0:14");
        browser.driver.navigate().refresh();
        browser.sees("The part at 0:14");
        browser.screenshot("waiting");

        browser.shows("Alpha", "video.currentTime > 14.2 && video.played.start(0) > 13.8");
        browser.value("Object.assign(document.getElementById('place'), {value: 23}).dispatchEvent(new Event('input'))");
        browser.click("Go back to 0:1");
        browser.until("video.currentTime < 19 && !video.seeking && !video.paused");
    }

    @Test
    void theNewerTabsPlaceWinsAndAReloadKeepsAPauseAndLosesNoSound() throws Exception {
        playAlphaTo(1);
        evening.pauseAt(1);
        String first = browser.driver.getWindowHandle();
        browser.driver
                .switchTo()
                .newWindow(WindowType.WINDOW)
                .get(evening.player.address().toString());
        browser.shows("Alpha", "video.readyState > 1");
        browser.value("video.play()");
        browser.until("video.currentTime > 4");
        evening.pauseAt(4);
        browser.driver.close();
        browser.driver.switchTo().window(first).navigate().refresh();
        browser.shows("Alpha", "video.readyState > 1 && video.currentTime === 4");
        Thread.sleep(1000);
        assertThat(browser.value("video.paused")).isEqualTo(true);

        // As a browser does that has had no click since the page loaded.
        browser.value("video.play()");
        browser.until("video.currentTime > 5.5");
        browser.beforeEachPage(
                "if (sessionStorage.strict) { const play = HTMLMediaElement.prototype.play; HTMLMediaElement.prototype.play = function () { return sessionStorage.strict && !this.muted ? Promise.reject(new DOMException('', 'NotAllowedError')) : play.call(this); }; }");
        browser.value("sessionStorage.strict = 1");
        browser.driver.navigate().refresh();
        browser.sees("without sound");
        browser.value("sessionStorage.clear()");
        evening.choose("Beta");
        browser.shows("Beta", "video.currentTime > 0 && !video.muted");
    }

    @Test
    void twoClicksAreOneActionAndARemovalCanBeUndone() throws Exception {
        for (String name : List.of("Birthday", "Beta")) {
            evening.choose(name);
            browser.click("Keep the download");
            browser.shows(name, "document.body.innerText.includes('Download kept') && video.ended");
            browser.click("Titles");
        }
        browser.click("Downloads");
        browser.click("Stop the download");
        browser.click("Stop anyway");
        browser.until("document.querySelectorAll('#downloads [data-key$=Remove]').length === 2");
        new Actions(browser.driver)
                .click(browser.driver.findElement(By.cssSelector("#downloads [data-key$=Remove]")))
                .pause(700)
                .click()
                .perform();
        browser.sees("Undo");
        assertThat(browser.value("document.querySelectorAll('#downloads .removed').length"))
                .isEqualTo(1L);
        browser.screenshot("downloads");
        browser.click("Undo");
        browser.until("!document.querySelector('#downloads .removed')");
        evening.quit();
        evening.start();

        browser.click("Downloads");
        browser.sees("Beta");
        browser.click("Play");
        browser.shows("Beta", "video.currentTime > 0 && video.currentTime < 4");

        browser.click("Titles");
        browser.sees("2 episodes");
        new Actions(browser.driver)
                .click(browser.driver.findElement(By.cssSelector("#titles [data-key*=dark]")))
                .pause(200)
                .click()
                .perform();
        browser.sees("Season 1");
        assertThat(browser.text()).doesNotContain("Getting", "is next");
        browser.shows("Beta", "true");
    }

    @Test
    void theNextEpisodeBeginsWhenThisOneEndsAndTheQuotaIsKeptOnlyByAsking() throws Exception {
        evening.choose("Dark", "Secrets");
        browser.shows("Secrets", "video.currentTime > 1");
        evening.pauseAt(1);
        evening.restartLater(5);
        browser.click("Back to the film");
        browser.click("Next episode");
        browser.sees("plays when this one ends");
        browser.value("video.play()");
        browser.shows("Lies", "video.ended && document.activeElement === video");

        playAlphaTo(1);
        evening.choose("Beta");
        browser.shows("Beta", "video.currentTime > 0");
        evening.player.keepAtMost(1);
        browser.sees("more room than the quota");
        evening.choose("Birthday");
        browser.sees("remove the download of \u201cAlpha\u201d?");
        browser.click("Yes");
        browser.shows("Birthday", "video.currentTime > 0");
    }
}
