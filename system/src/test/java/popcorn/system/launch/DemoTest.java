package popcorn.system.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import popcorn.cli.Cli;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.packager.video.Studio;
import popcorn.packager.video.VideoCase;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Workbench;

/** 'popcorn demo' on a folder of awkward videos, each of which is watched and listened to in Chromium. */
@Tag("viewer")
@Timeout(600)
class DemoTest {
    /** One of each way in which a result is made. All the cases with -Dpopcorn.cases=all. */
    private static final Set<String> PLAYED =
            Set.of("between-keyframes.ts", "restarts.ts", "side-surround.mkv", "b-frames.avi", "late-picture.mp4");

    private static final double TOLERANCE_SECONDS = 0.07;

    @TempDir
    Path folder;

    @Test
    void itPlaysThemInStepAndLeavesNothingBehind() throws Exception {
        var bench = new Workbench(folder);
        Studio studio = Studio.in(folder.resolve("studio"));
        List<VideoCase> cases = VideoCase.ALL.stream()
                .filter(kind -> PLAYED.contains(kind.name()) || "all".equals(System.getProperty("popcorn.cases")))
                .toList();
        for (VideoCase kind : cases) {
            Files.move(kind.make(studio), folder.resolve("films").resolve(kind.name()));
        }
        Files.writeString(folder.resolve("films/broken.mp4"), "not a video");
        Path scratch = Files.createDirectory(folder.resolve("scratch"));
        ProcessBuilder command = bench.program(
                        Workbench.POPCORN, "demo", "films", "--no-browser", "--bitrate", "20 Mbps")
                .redirectError(folder.resolve("screen").toFile());
        command.environment()
                .put(
                        "POPCORN_JAVA_OPTS",
                        Workbench.QUICK_JVM
                                + " -XX:ActiveProcessorCount=2 -Dpopcorn.spool=%s -Djava.io.tmpdir=%<s"
                                        .formatted(scratch));
        Process demo = command.start();
        List<ProcessHandle> servers;
        try (var browser = new Browser(bench)) {
            String address = demo.inputReader(UTF_8).readLine();
            assertThat(address).as(Files.readString(folder.resolve("screen"))).startsWith("http://127.0.0.1:");
            servers = demo.descendants().toList();
            browser.driver.get(address);
            browser.until("document.querySelectorAll('#titles li').length === " + cases.size());

            // The demo's page fetches one title at a time, so each of these has a player of its own.
            Path config;
            try (Stream<Path> made = Files.walk(scratch, 2)) {
                config = made.filter(path -> path.endsWith("client.json"))
                        .findFirst()
                        .orElseThrow();
            }
            try (PopcornClient client = PopcornClient.connect(config)) {
                watch(browser, client, cases);
            }

            browser.driver.get(address);
            browser.until("document.querySelector('#titles button') !== null");
            browser.value("document.querySelector('#titles button').click()");
            browser.until("video?.currentTime > 0.5");
        } finally {
            demo.destroy();
            demo.waitFor();
        }
        assertThat(servers).hasSize(3).noneMatch(Workbench::isRunning);
        assertThat(scratch).isEmptyDirectory();
        assertThat(Files.readString(folder.resolve("screen")))
                .containsOnlyOnce("broken.mp4")
                .doesNotContain("{\"", "WARNING", "error", "Exception");
    }

    private static void watch(Browser browser, PopcornClient client, List<VideoCase> cases) throws Exception {
        browser.devTools("Page.setBypassCSP", Map.of("enabled", true));
        String ear = Files.readString(Cli.ROOT.resolve("system/src/test/resources/beep.js"));
        var players = new ArrayList<Player>();
        for (VideoCase kind : cases) {
            // A few downloads run ahead of the one that is being watched.
            while (players.size() < Math.min(cases.size(), cases.indexOf(kind) + 3)) {
                players.add(client.player());
                players.getLast()
                        .play(client.find(cases.get(players.size() - 1).name()).orElseThrow());
            }
            try (Player player = players.get(cases.indexOf(kind))) {
                Workbench.until(() -> !player.downloading());
                browser.driver.get(player.address().toString());
                browser.until("video.played.length > 0 && video.buffered.end(0) > video.duration - 0.2");
                double flash = kind.flashes().getLast();
                double beep = kind.beeps().getLast();
                // Each is a change from the one before, so a picture that is still to be replaced satisfies none.
                for (int side : new int[] {-1, 1, -1}) {
                    assertThat(comesToShow(browser, flash + side * TOLERANCE_SECONDS, side > 0))
                            .as("the flash of " + kind)
                            .isTrue();
                }
                double heard = ((Number) browser.driver.executeScript(ear + "return hearBeep(arguments[0]);", beep))
                        .doubleValue();
                System.out.printf(Locale.ROOT, "%s: the beep is %+.0f ms off%n", kind, 1e3 * (heard - beep));
                assertThat(heard).as("the beep of " + kind).isCloseTo(beep, within(TOLERANCE_SECONDS));
                browser.value("video.currentTime = 0, video.playbackRate = 8, video.play()");
                browser.until("video.ended");
            }
        }
    }

    /**
     * From screenshots, since a page cannot read the pixels of an encrypted video. On a busy machine the screen lags behind a
     * seek, or misses one made while paused, so the seek is repeated.
     */
    private static boolean comesToShow(Browser browser, double seconds, boolean lit) throws IOException {
        for (int screenshots = 0; screenshots < 50; screenshots++) {
            if (screenshots % 10 == 0) {
                browser.driver.executeScript("""
                    const video = document.querySelector('video');
                    video.pause();
                    const sought = new Promise((resolve) => video.addEventListener('seeked', resolve, {once: true}));
                    video.currentTime = arguments[0];
                    return sought.then(() => new Promise(requestAnimationFrame));
                    """, seconds);
            }
            BufferedImage picture = ImageIO.read(new ByteArrayInputStream(
                    browser.driver.findElement(By.id("video")).getScreenshotAs(OutputType.BYTES)));
            if (((picture.getRGB(picture.getWidth() / 2, picture.getHeight() / 6) & 0xff) > 128) == lit) {
                return true;
            }
        }
        return false;
    }
}
