package popcorn.system.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.units.Durations;
import popcorn.cli.Cli;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.library.LibraryFolder;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.Workbench;

/** Two minutes at 3 Mbps from a library of 64, on one domain's real processes, watched in Chromium. 'libexec/dev/bench one-domain' runs it. */
@Timeout(1800)
class OneDomainBenchmark {
    private static final int TITLES = 64;
    private static final int SECONDS = 120;

    @Test
    void itStartsInTimeAndNeverStalls(@TempDir Path folder) throws Exception {
        var bench = new Workbench(folder);
        Path film = folder.resolve("films/film-0.mp4");
        String programs = bench.exec(Map.of(), Cli.ROOT.resolve("libexec/ffmpeg"))
                .succeeded()
                .out()
                .strip();
        String making =
                "-f lavfi -i testsrc2=s=320x180:d=%d,noise=alls=80:allf=t -f lavfi -i sine=d=%<d -c:v libx264 -preset ultrafast -b:v 2800k -maxrate 2800k -bufsize 1000k"
                        .formatted(SECONDS);
        var command = new ArrayList<Object>(List.of(Path.of(programs, "ffmpeg")));
        command.addAll(List.of(making.split(" ", -1)));
        command.add(film);
        bench.exec(Map.of(), command.toArray()).succeeded();
        for (int title = 1; title < TITLES; title++) {
            Files.createLink(film.resolveSibling("film-%d.mp4".formatted(title)), film);
        }
        Files.writeString(folder.resolve("spec.yaml"), """
            library: {media: films, bitrate: 3 Mbps}
            workload: {concurrent_viewers: 1, startup_delay: 15 s}
            domains: [{name: only, provider: local}]
            """);
        LibraryFolder library = bench.pack();

        try (var fleet = new Fleet(bench, library, id -> List.of(library.root()));
                var browser = new Browser(bench)) {
            fleet.environment.put("POPCORN_JAVA_OPTS", "");
            fleet.start();
            String tokens = fleet.tokenFile("viewer", "--streams=2");
            try (PopcornClient client = PopcornClient.connect(fleet.config, () -> tokens);
                    Player player = client.player()) {
                browser.beforeEachPage("""
                    window.stalls = 0;
                    addEventListener('playing', () => window.began ??= Date.now(), true);
                    addEventListener('waiting', () => window.stalls += window.began ? 1 : 0, true);
                    """);
                browser.driver.get(player.address().toString());
                browser.until("document.querySelectorAll('#titles button').length > 0");
                Duration before =
                        fleet.process("only-1").info().totalCpuDuration().orElseThrow();
                long clicked = System.currentTimeMillis();
                browser.value("document.querySelector('#titles button').click()");
                for (int second = 30; second < SECONDS; second += 30) {
                    browser.until("video?.currentTime > " + second);
                }
                browser.until("video.ended");
                Duration server = fleet.process("only-1")
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .minus(before);
                double startup = (((Number) browser.value("began")).doubleValue() - clicked) / 1000;
                Object stalls = browser.value("stalls");

                Title title = client.titles().getLast();
                double multiple =
                        (double) client.download(title, folder.resolve("copy")).bytesReceived() / title.bytes();
                System.out.printf(
                        Locale.ROOT,
                        "| began after | stalls | downloaded over the film's bytes | the server's processor time |%n|--:|--:|--:|--:|%n| %.1f s | %s | %.2f | %.1f s |%n",
                        startup,
                        stalls,
                        multiple,
                        Durations.seconds(server));
                assertThat(client.titles()).hasSize(TITLES);
                assertThat(startup).isLessThanOrEqualTo(15);
                assertThat(stalls).isEqualTo(0L);
                assertThat(multiple).isLessThanOrEqualTo(3.7);
            }
        }
    }
}
