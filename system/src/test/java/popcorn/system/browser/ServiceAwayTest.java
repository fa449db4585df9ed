package popcorn.system.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Evening;
import popcorn.system.rig.Up;
import popcorn.system.rig.Workbench;

/** 'popcorn play' and a paired screen, while 'popcorn up' is frozen, restarted or gone. */
@Tag("viewer")
@Timeout(400)
class ServiceAwayTest {
    @TempDir
    Path folder;

    private Workbench bench;
    private Browser browser;
    private Up up;
    private Process play;

    private void up() throws Exception {
        up = Up.in(bench, Map.of(), "library");
    }

    private void signalServers(String signal) throws IOException, InterruptedException {
        bench.exec(
                Map.of(),
                Stream.concat(
                                Stream.of("bash", "-c", "kill -%s \"$@\"".formatted(signal), "-"),
                                up.process().descendants().map(ProcessHandle::pid))
                        .toArray());
    }

    private void play(Object... arguments) throws IOException {
        play = bench.program(Stream.concat(
                                Stream.of(Workbench.POPCORN, "play", "--no-browser", "--pace=1"), Stream.of(arguments))
                        .toArray())
                .redirectError(folder.resolve("said").toFile())
                .start();
        browser.open(play.inputReader(UTF_8).readLine());
    }

    private void stopPlay() throws InterruptedException {
        play.toHandle().destroy();
        play.waitFor();
    }

    @BeforeEach
    void serve() throws Exception {
        bench = new Workbench(folder);
        Evening.pack(bench);
        browser = new Browser(bench);
        up();
    }

    @AfterEach
    void end() throws Exception {
        browser.close();
        signalServers("CONT");
        stopPlay();
        up.stop();
    }

    @Test
    void thePageComesWithinSecondsAndAFilmGoesOnOrPlaysFromDisk() throws Exception {
        signalServers("STOP");
        long start = System.nanoTime();
        play();
        browser.sees("The service cannot be reached. Check your network");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(30));
        signalServers("CONT");

        browser.click("Alpha");
        browser.click("Keep the download");
        browser.despiteTrouble("video.currentTime > 1");
        up.stop();
        browser.sees("The download will go on by itself");
        up();
        browser.despiteTrouble("video.ended");
        browser.sees("finished");

        for (boolean frozen : List.of(true, false)) {
            stopPlay();
            if (frozen) {
                signalServers("STOP");
            } else {
                signalServers("CONT");
                up.stop();
            }
            play();
            browser.click("Downloads");
            browser.click("Play");
            browser.despiteTrouble("video.currentTime > 1 && video.currentTime < 20 && !video.paused");
        }
    }

    @Test
    void aPairedScreenWaitsOutAFreezeOf90SecondsAndAReloadKeepsItsPlace() throws Exception {
        play("Alpha (1999)", "--lan", "--lan-address=127.0.0.1", "--lan-port=" + Workbench.freePort());
        assumeFalse(
                browser.value("video.canPlayType('application/vnd.apple.mpegurl')")
                        .equals(""),
                "this browser plays no HLS");
        // Before pairing, which on a busy computer could outlast the download.
        browser.despiteTrouble("document.getElementById('arrived').value > 0.35");
        signalServers("STOP");
        long start = System.nanoTime();
        browser.click("Other screens");

        browser.sees("Scan this");
        browser.driver.get((String) browser.value("document.getElementById('pairing-link').textContent"));
        browser.despiteTrouble("video !== null");
        browser.value("video.play(), true");
        browser.despiteTrouble("video.currentTime > 1");

        browser.sees("It goes on by itself");
        Thread.sleep(Duration.ofSeconds(90).minusNanos(System.nanoTime() - start));
        double stalledAt = Double.parseDouble(((String) browser.value("sessionStorage.place")).replaceAll(".* ", ""));
        assertThat(stalledAt).isBetween(1.0, 21.0);
        signalServers("CONT");
        browser.despiteTrouble("video.currentTime > %s + 1 && video.played.end(video.played.length - 1) > %<s + 1"
                .formatted(stalledAt));

        browser.driver.navigate().refresh();
        browser.despiteTrouble("video.readyState > 1");
        assertThat(browser.position()).isGreaterThan(stalledAt);
    }
}
