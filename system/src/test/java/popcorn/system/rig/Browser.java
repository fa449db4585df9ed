package popcorn.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.remote.RemoteWebDriver;
import popcorn.cli.Cli;

/** A headless browser, which can resolve no name and so reaches only loopback. */
public final class Browser implements AutoCloseable {
    public final RemoteWebDriver driver;

    /** WebKit's driver and display, which Selenium does not start. */
    private Process helper;

    public static final String SUBTITLE =
            "[...video.textTracks].find((track) => track.mode === 'showing')?.activeCues[0]?.getCueAsHTML().textContent";

    private static final Duration PATIENCE = Duration.ofSeconds(Integer.getInteger("popcorn.patience", 100));

    public enum Make {
        CHROMIUM,
        FIREFOX,
        WEBKIT
    }

    public Browser(Workbench bench) throws IOException, InterruptedException {
        this(bench, Make.CHROMIUM);
    }

    public Browser(Workbench bench, Make make) throws IOException, InterruptedException {
        List<String> programs = bench.exec(
                        Map.of(), Cli.ROOT.resolve("libexec/dev/" + make.name().toLowerCase(Locale.ROOT)))
                .succeeded()
                .out()
                .lines()
                .toList();
        driver = switch (make) {
            case CHROMIUM -> chromium(programs);
            case FIREFOX -> firefox(programs);
            case WEBKIT -> webKit(bench, programs);
        };
        // The test's own time limit ends a script that never does.
        driver.manage().timeouts().scriptTimeout(Duration.ofMinutes(10));
    }

    private RemoteWebDriver webKit(Workbench bench, List<String> programs) throws IOException, InterruptedException {
        int port = Workbench.freePort();
        ProcessBuilder command = bench.program(
                        "xvfb-run", "--auto-servernum", programs.getLast(), "--host=127.0.0.1", "--port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(bench.folder.resolve("webkit.log").toFile());
        command.environment().put("WEBKIT_DISABLE_COMPOSITING_MODE", "1");
        helper = command.start();
        Workbench.until(() -> {
            try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.isConnected();
            } catch (IOException notYet) {
                return false;
            }
        });
        return new RemoteWebDriver(
                URI.create("http://127.0.0.1:" + port).toURL(),
                new ImmutableCapabilities(
                        "browserName",
                        "MiniBrowser",
                        "webkitgtk:browserOptions",
                        Map.of(
                                "binary",
                                programs.getFirst(),
                                "args",
                                List.of(
                                        "--automation",
                                        "--autoplay-policy=allow",
                                        // Safari has these from release 17.
                                        "--features=+StorageAPI,+StorageAPIEstimate"))),
                false);
    }

    private static RemoteWebDriver firefox(List<String> programs) {
        return new FirefoxDriver(
                new GeckoDriverService.Builder()
                        .usingDriverExecutable(new File(programs.getLast()))
                        .build(),
                new FirefoxOptions()
                        .setBinary(programs.getFirst())
                        .addArguments("--headless", "--width=520", "--height=700")
                        .addPreference("network.dns.disabled", true)
                        .addPreference("network.connectivity-service.enabled", false)
                        .addPreference("media.gmp-manager.updateEnabled", false)
                        // With no sound card, an AudioContext would never run.
                        .addPreference("media.cubeb.force_mock_context", true)
                        .addPreference("media.autoplay.default", 0)
                        .addPreference("media.autoplay.block-webaudio", false));
    }

    private static RemoteWebDriver chromium(List<String> programs) {
        var options = new ChromeOptions()
                .setBinary(programs.getFirst())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--mute-audio",
                        "--autoplay-policy=no-user-gesture-required",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=520,620");
        // The driver would otherwise keep a hidden page's timers at full speed, as no viewer's browser does.
        options.setExperimentalOption(
                "excludeSwitches",
                List.of("disable-background-timer-throttling", "disable-backgrounding-occluded-windows"));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(new File(programs.getLast()))
                        .build(),
                options);
    }

    /** Runs a script before the page's own, at every load. */
    public void beforeEachPage(String script) {
        devTools("Page.addScriptToEvaluateOnNewDocument", Map.of("source", script));
    }

    public void devTools(String command, Map<String, Object> parameters) {
        ((ChromeDriver) driver).executeCdpCommand(command, parameters);
    }

    public void resize(int width, int height) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width < 600));
    }

    /** Waits until the film with these words in its name is on the screen, and a condition holds. */
    public void shows(String name, String condition) throws InterruptedException {
        until(
                "!document.getElementById('showing').hidden && document.getElementById('name').textContent.includes('%s') && %s"
                        .formatted(name, condition));
    }

    /** The names in the list of titles. */
    public Object titles() {
        return value(
                "[...document.querySelectorAll('#titles .name')].map((name) => name.textContent.replace(/[\\u2068\\u2069]/g, ''))");
    }

    /** Loads the page afresh, even if only the part after the # differs. */
    public void open(Object address) {
        driver.get("about:blank");
        driver.get(address.toString());
    }

    /** Clicks the first button that shows this text, once there is one. */
    public void click(String text) throws InterruptedException {
        await(
                "a button " + text,
                () -> Boolean.TRUE.equals(driver.executeScript(
                        "const found = [...document.querySelectorAll('button:enabled')].find((each) => each.checkVisibility() && each.textContent.includes(arguments[0]));"
                                + " found?.click(); return found !== undefined;",
                        text)));
    }

    /** Touches the first button that shows this text, once there is one. */
    public void tap(String text) throws InterruptedException {
        String button =
                "[...document.querySelectorAll('button')].find((each) => each.checkVisibility() && each.textContent.includes('%s'))"
                        .formatted(text);
        until(button + " !== undefined");
        List<?> place = (List<?>) value(
                "((it) => (it.scrollIntoView({block: 'center'}), [it.getBoundingClientRect().x + 20, it.getBoundingClientRect().y + 20]))(%s)"
                        .formatted(button));
        devTools(
                "Input.dispatchTouchEvent",
                Map.of("type", "touchStart", "touchPoints", List.of(Map.of("x", place.get(0), "y", place.get(1)))));
        devTools("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
    }

    /** Chooses an option of a list, once it has that one. */
    public void pick(String list, String name) throws InterruptedException {
        until("[...document.getElementById('%s').options].some((option) => option.text === '%s')"
                .formatted(list, name));
        driver.executeScript(
                "const list = document.getElementById(arguments[0]); list.selectedIndex = [...list.options].findIndex((option) => option.text === arguments[1]); list.dispatchEvent(new Event('change'));",
                list,
                name);
    }

    /** That of the film's sound, in hertz. */
    public double pitch() throws IOException {
        String script =
                new String(Browser.class.getResourceAsStream("/pitch.js").readAllBytes(), UTF_8);
        return ((Number) driver.executeAsyncScript(script + "hearPitch().then(arguments[0])")).doubleValue();
    }

    /** Fails with what the page says, if the condition never holds. */
    public void await(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("%s never came, at %s, in: %s"
                        .formatted(
                                what,
                                value(
                                        "video && [video.currentTime, video.paused, video.readyState, video.error?.message]"),
                                text()));
            }
            Thread.sleep(100);
        }
    }

    /** Waits for these words, whatever trouble the page shows. */
    public void sees(String words) throws InterruptedException {
        await(words, () -> text().contains(words));
    }

    public double position() {
        return ((Number) value("video.currentTime")).doubleValue();
    }

    public void screenshot(String name) throws IOException {
        Files.write(
                Cli.ROOT.resolve("system/target/player-" + name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    public Object value(String expression) {
        return driver.executeScript("const video = document.querySelector('video'); return " + expression);
    }

    /** Waits for a condition, whatever trouble the page shows. */
    public void despiteTrouble(String condition) throws InterruptedException {
        await(condition, () -> Boolean.TRUE.equals(value(condition)));
    }

    /** Waits for a condition, and fails at any trouble. */
    public void until(String condition) throws InterruptedException {
        await(condition, () -> {
            // On a busy computer a download may take long enough to begin that the page says so.
            assertThat(String.valueOf(value("document.getElementById('problem')?.textContent ?? ''")))
                    .matches("|The service has not answered yet\\.[^.]*\\.");
            return Boolean.TRUE.equals(value(condition));
        });
    }

    public String text() {
        // There is none between one page and the next.
        return Objects.toString(value("document.body?.innerText"), "").replaceAll("[\\u2068\\u2069]", "");
    }

    @Override
    public void close() {
        driver.quit();
        if (helper != null) {
            helper.descendants().forEach(ProcessHandle::destroy);
            helper.destroy();
        }
    }
}
