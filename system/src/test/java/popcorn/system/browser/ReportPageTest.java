package popcorn.system.browser;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.cli.Cli;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Workbench;

/** The planner's pages, as Chromium lays them out on a phone, a tablet and a desk. */
class ReportPageTest {
    /** Notes each text that is drawn on a chart, and whether it lies within the canvas. */
    private static final String WATCH = """
            window.drawn = [];
            const fillText = CanvasRenderingContext2D.prototype.fillText;
            CanvasRenderingContext2D.prototype.fillText = function (text, x, y, most = Infinity) {
              const width = Math.min(most, this.measureText(text).width);
              const left = x - width * ({ right: 1, center: 0.5 }[this.textAlign] ?? 0);
              drawn.push({ text: String(text), whole: left >= 0 && left + width <= this.canvas.width });
              fillText.apply(this, arguments);
            };
            """;

    private static final String LONG_LABEL = "b-10 cpu at 99.5% and disk at 99.5%";

    @TempDir
    static Path folder;

    private static Browser browser;

    @BeforeAll
    static void writePages() throws IOException, InterruptedException {
        Path scenario = Files.writeString(folder.resolve("scenario.yaml"), """
                arrivals: {duration: 20 min}
                faults: [{machine: b-10, at: 11 min, cpu_speed: 99.5%, disk_speed: 99.5%}]
                """);
        Cli.planner(
                        "simulate",
                        Cli.ROOT.resolve("lib/plan/src/test/resources/plan.json"),
                        "--scenario",
                        scenario,
                        "--report",
                        folder.resolve("simulation.html"))
                .succeeded();
        Cli.planner(
                        "plan",
                        Cli.example("clouds.yaml"),
                        "--set",
                        "library.titles=100",
                        "--set",
                        "library.duration=2 min",
                        "-o",
                        folder.resolve("plan.json"),
                        "--report",
                        folder.resolve("plan.html"))
                .succeeded();
        browser = new Browser(new Workbench(folder));
        browser.beforeEachPage(WATCH);
    }

    @AfterAll
    static void quit() {
        browser.close();
    }

    private static void open(String page, int width) {
        browser.devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        browser.open(folder.resolve(page).toUri());
    }

    @ParameterizedTest
    @ValueSource(ints = {390, 660, 768, 1200})
    void nothingScrollsSideways(int width) {
        for (String page : List.of("plan.html", "simulation.html")) {
            open(page, width);
            assertThat(
                            browser.value(
                                    "[...document.querySelectorAll('html, .scroll')].filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.innerText)"))
                    .as(page)
                    .isEqualTo(List.of());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {390, 1200})
    void chartsShowWholeLabelsTheEndOfTheRunAndATickBelowZero(int width) throws InterruptedException {
        open("simulation.html", width);
        browser.until("drawn.length > 0");

        assertThat(browser.value("drawn.filter((each) => each.whole).map((each) => each.text).join('|')"))
                .asString()
                .contains(LONG_LABEL, "last judged arrival", "|-1|");
        assertThat(browser.text()).contains("the first 20 min are judged. The charts go on to 24");
    }
}
