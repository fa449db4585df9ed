package popcorn.system.browser;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import popcorn.system.rig.Evening;
import popcorn.system.rig.Workbench;

/** Finding a title, by mouse and by keyboard, at a desk and on a phone. */
class BrowsingTest extends EveningTest {

    private void assertFinds(String words, String... names) throws InterruptedException {
        browser.driver.executeScript(
                "Object.assign(document.getElementById('search'), {value: arguments[0]}).dispatchEvent(new Event('input'))",
                words);
        assertLists(names);
    }

    private void assertLists(String... names) throws InterruptedException {
        for (int tries = 0; tries < 100 && !browser.titles().equals(List.of(names)); tries++) {
            Thread.sleep(100);
        }
        assertThat(browser.titles()).isEqualTo(List.of(names));
    }

    private void pick(String list, String value) {
        browser.driver.executeScript(
                "Object.assign(document.getElementById(arguments[0]), {value: arguments[1]}).dispatchEvent(new Event('input'))",
                list,
                value);
    }

    @Test
    void searchGenresYearsAndTheListForLaterStayOnThisComputer() throws Exception {
        browser.sees("Drama, Crime");
        evening.tap.drain();
        assertFinds("beach", "Holiday 4K Beach");
        assertFinds("2019", "Birthday");
        assertFinds("dark lies", "Dark \u00b7 S1 E2 \u00b7 Lies");
        assertFinds("S01E02", "Dark \u00b7 S1 E2 \u00b7 Lies", "Doctor Who \u00b7 S1 E2 \u00b7 The End of the World");
        assertFinds("?!");
        assertFinds("doctor", "Doctor Who", "Doctor Who");
        assertFinds("", "Alpha", "Beta", "Birthday", "Dark", "Doctor Who", "Doctor Who", "Holiday 4K Beach");
        pick("genre", "Crime");
        assertLists("Alpha", "Dark");
        pick("genre", "");
        pick("years", "2000-2009");
        assertLists("Beta", "Doctor Who");

        browser.click("+ Later");
        browser.sees("\u2713 Later");
        assertThat(evening.tap.drain()).isEmpty();
        evening.quit();
        evening.start();
        browser.click("Later");
        browser.until("document.getElementById('later').textContent.includes('Beta')");

        evening.choose("1963", "Unearthly");
        browser.shows("Unearthly", "video.currentTime > 0");
        assertThat(browser.text()).as("that is another series'").doesNotContain("Next episode");
    }

    private void assertInView(String... ids) {
        for (String id : ids) {
            assertThat(browser.value(
                            "(({top, bottom, height}) => height > 0 && top >= 0 && bottom <= innerHeight)(document.getElementById('%s').getBoundingClientRect())"
                                    .formatted(id)))
                    .as(id)
                    .isEqualTo(true);
        }
        assertThat(browser.value("document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
    }

    @Test
    void theCatalogComesFirstAndTheFilmsControlsAreInView() throws Exception {
        for (String name : List.of("Beta", "Dark,Secrets", "Alpha")) {
            evening.choose(name.split(",", -1));
            browser.shows(name.replaceAll(".*,", ""), "video.currentTime > 1.5");
        }
        try {
            for (int[] size : new int[][] {{1280, 800}, {390, 760}}) {
                browser.resize(size[0], size[1]);
                browser.sees("Stop the download");
                assertInView("search", "video", "place", "keep-download", "stop");
                browser.screenshot("film-" + size[0]);
                browser.click("Titles");
                browser.sees("Go on watching");
                assertInView("search", "titles-heading", "genre", "to-film");
                browser.screenshot("titles-" + size[0]);
                browser.driver.navigate().back();
            }
        } finally {
            browser.devTools("Emulation.clearDeviceMetricsOverride", Map.of());
        }
        browser.driver.navigate().forward();
        evening.choose("Holiday");
        browser.shows("Holiday", "document.querySelector('main').dataset.view === 'film'");
        browser.driver.navigate().back();
        browser.until("document.querySelector('main').dataset.view === 'titles'");

        browser.value("scrollTo(0, 500), window.left = scrollY");
        evening.choose("Dark");
        browser.click("All titles");
        browser.until(
                "window.left > 0 && scrollY === window.left && document.querySelectorAll('#titles .name').length === 7");
    }

    @Test
    void aLongListIsInNaturalOrderAndOneStopForTheTabKey(@TempDir Path own) throws Exception {
        var files = new Workbench(own, IntStream.generate(() -> 100).limit(130).toArray());
        try (var many = new Evening(files.pack(), browser)) {
            browser.sees("130 titles");
            assertThat((List<?>) browser.titles()).hasSize(60).element(10).isEqualTo("film-10");
            new Actions(browser.driver).sendKeys(Keys.ENTER, Keys.ARROW_RIGHT).perform();
            browser.until("document.activeElement.querySelector('.name')?.textContent === 'film-1'");
            for (int first : List.of(60, 120)) {
                new Actions(browser.driver).sendKeys(Keys.TAB, Keys.ENTER).perform();
                browser.until(
                        "document.activeElement.querySelector('.name')?.textContent === 'film-%d'".formatted(first));
            }
            assertThat(many.player.downloading()).isFalse();
        }
    }
}
