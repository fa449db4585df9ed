package popcorn.system.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.web.LocalHost;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.library.LibraryFolder;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Clips;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** The viewer in a page, in Chromium, beside 'popcorn play'. 'libexec/dev/bench page' runs it, on Linux. */
@Timeout(1800)
class PageBenchmark {
    private static final String FILM = "films/Noise.mp4";
    private static final int FILM_SECONDS = 600;
    private static final int ROUNDS = 3;
    private static final Duration WARM_UP = Duration.ofSeconds(10);
    private static final Duration MEASURED = Duration.ofSeconds(30);

    /** From a click on the first title until the film has moved. */
    private static final String STARTUP = """
            const start = performance.now();
            document.querySelector('#titles button').click();
            const timer = setInterval(() => {
              document.querySelector('#exposure[open] #exposure-play')?.click();
              if (document.querySelector('video').currentTime > 0.1) {
                clearInterval(timer);
                arguments[0]((performance.now() - start) / 1000);
              }
            }, 10);
            """;

    @TempDir
    Path folder;

    private static Stream<ProcessHandle> browserProcesses() {
        return ProcessHandle.current()
                .descendants()
                .filter(process -> process.info()
                        .command()
                        .filter(command -> command.endsWith("chromium"))
                        .isPresent());
    }

    private static double processorSeconds() {
        return browserProcesses()
                .mapToDouble(process ->
                        Durations.seconds(process.info().totalCpuDuration().orElse(Duration.ZERO)))
                .sum();
    }

    private static double shareOfCore() throws InterruptedException {
        Thread.sleep(WARM_UP);
        double before = processorSeconds();
        Thread.sleep(MEASURED);
        return (processorSeconds() - before) / MEASURED.toSeconds();
    }

    private static Bytes memory() throws IOException {
        long kilobytes = 0;
        for (ProcessHandle process : browserProcesses().toList()) {
            kilobytes += Files.readAllLines(Path.of("/proc/%d/smaps_rollup".formatted(process.pid()))).stream()
                    .filter(line -> line.startsWith("Pss:"))
                    .mapToLong(line -> Long.parseLong(StringUtils.getDigits(line)))
                    .sum();
        }
        return new Bytes(1024 * kilobytes);
    }

    /** Returns how many seconds it took to start. */
    private static double play(Browser browser) throws InterruptedException {
        browser.sees("1 title");
        return ((Number) browser.driver.executeAsyncScript(STARTUP)).doubleValue();
    }

    private static String median(List<Double> seconds) {
        return Durations.format(seconds.stream().sorted().toList().get(seconds.size() / 2));
    }

    /** A new service each time: one that has just read a slice reads it again only after its cycle. */
    private static <T> T onQuietService(Workbench bench, Visit<T> visit) throws Exception {
        return whileRunning(bench, visit, "up", "library", "--web");
    }

    private interface Visit<T> {
        T at(String address) throws Exception;
    }

    private static <T> T whileRunning(Workbench bench, Visit<T> visit, Object... command) throws Exception {
        ProcessBuilder builder = bench.program(ArrayUtils.addFirst(command, Workbench.POPCORN))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(Workbench.FULL_JVM);
        Process process = builder.start();
        try {
            return visit.at(process.inputReader(UTF_8).readLine());
        } finally {
            process.toHandle().destroy();
            process.waitFor();
        }
    }

    private static <T> T inNewBrowser(Workbench bench, Object address, Look<T> look) throws Exception {
        try (var browser = new Browser(bench)) {
            browser.open(address);
            return look.with(browser);
        }
    }

    private interface Look<T> {
        T with(Browser browser) throws Exception;
    }

    private Workbench packFilm() throws Exception {
        var bench = new Workbench(folder);
        Clips clips = Clips.on(bench);
        clips.ffmpeg(
                "-f lavfi -i testsrc2=s=320x180:r=25:d=10,noise=alls=60:allf=t -f lavfi -i sine=r=48000:d=10 -c:v libx264 -preset ultrafast -g 50 -pix_fmt yuv420p -b:v 3500k -maxrate 3500k -bufsize 1000k ten.mp4");
        clips.ffmpeg("-stream_loop %d -i ten.mp4 -c copy".formatted(FILM_SECONDS / 10 - 1), folder.resolve(FILM));
        bench.pack(
                "library={media: films, bitrate: 4 Mbps}",
                "workload.startup_delay=15 s",
                "workload.playback_buffer=2 s");
        return bench;
    }

    @Test
    void whenPlaybackStarts() throws Exception {
        Workbench bench = packFilm();
        Visit<Double> starting = address -> inNewBrowser(bench, address, PageBenchmark::play);
        var inPage = new ArrayList<Double>();
        var byProgram = new ArrayList<Double>();
        for (int round = 0; round < ROUNDS; round++) {
            inPage.add(onQuietService(bench, starting));
            byProgram.add(onQuietService(
                    bench, link -> whileRunning(bench, starting, "play", "--no-browser", "--no-history")));
        }
        Table table = Table.of("playback starts in the page after", "by popcorn play");
        table.add(median(inPage), median(byProgram));
        System.out.println(table.markdown());
    }

    @Test
    void whatItTakesOfACore() throws Exception {
        Workbench bench = packFilm();
        Table table = Table.of("the browser", "share of a core");
        Object size = onQuietService(
                bench,
                link -> inNewBrowser(bench, link + "&pace=1", browser -> {
                    play(browser);
                    table.add("fetches and plays at pace 1", Formats.percent(shareOfCore()));
                    return browser.value("`width: ${video.clientWidth}px; height: ${video.clientHeight}px`");
                }));
        double plain = inNewBrowser(bench, folder.resolve(FILM).toUri(), browser -> {
            browser.value("video.style = '%s'".formatted(size));
            return shareOfCore();
        });
        table.add("plays the plain file at the same size", Formats.percent(plain));
        System.out.println(table.markdown());
    }

    @Test
    void whatMemoryItTakes() throws Exception {
        Workbench bench = packFilm();
        Table memory = onQuietService(
                bench,
                link -> inNewBrowser(bench, link, browser -> {
                    Table table = Table.of("seconds into the film", "the browser's memory");
                    play(browser);
                    browser.value("video.playbackRate = 8");
                    for (int seconds = FILM_SECONDS / 4; seconds <= FILM_SECONDS; seconds += FILM_SECONDS / 4) {
                        browser.until("video.currentTime > " + (seconds - 2));
                        table.add(Formats.count(seconds), memory().toString());
                    }
                    return table;
                }));
        System.out.println(memory.markdown());
    }

    /** When each request came, from the allowance. Each is a new visit, so that its preflights are alike. */
    private static Map<String, Double> requests(Workbench bench, LibraryFolder library, String title, boolean hidden)
            throws Exception {
        try (var host = new LocalHost(0);
                var tap = new Wiretap(
                        library,
                        bench.folder.resolve("client.json"),
                        StringUtils.chop(host.address().toString()));
                var browser = new Browser(bench)) {
            browser.open(Link.to(host.address(), ClientConfig.read(tap.config), new Link.Entry.None())
                            .text() + "&pace=1");
            browser.sees("2 titles");
            Thread.sleep(1000);
            tap.drain();
            browser.click(title);
            browser.shows(title, "video.currentTime > 0");
            if (hidden) {
                browser.driver.manage().window().minimize();
                browser.until("document.hidden");
            } else {
                browser.value("video.pause()");
            }
            Workbench.until(() -> tap.seen.stream()
                            .filter(exchange -> exchange.is("POST", "/lease"))
                            .count()
                    == 2);
            List<Wiretap.Exchange> seen = tap.drain().stream()
                    .sorted(Comparator.comparingLong(Wiretap.Exchange::nanos))
                    .toList();
            long start = seen.stream()
                    .filter(exchange -> exchange.is("GET", "/allowance"))
                    .findFirst()
                    .orElseThrow()
                    .nanos();
            var times = new TreeMap<String, Double>();
            seen.forEach(exchange -> times.put(exchange.shape(), (exchange.nanos() - start) / 1e9));
            return times;
        }
    }

    @Test
    void whenItsRequestsAreSent() throws Exception {
        var bench = new Workbench(folder);
        LibraryFolder library = Clips.on(bench).packSilentAndLoud(16);
        requests(bench, library, "Silent", false);
        Table table = Table.of("the tab is", "requests", "the most that one differs by");
        for (boolean hidden : List.of(true, false)) {
            Map<String, Double> silent = requests(bench, library, "Silent", hidden);
            Map<String, Double> loud = requests(bench, library, "Loud", hidden);
            assertThat(loud.keySet()).isEqualTo(silent.keySet());
            Map.Entry<String, Double> worst = loud.entrySet().stream()
                    .map(request ->
                            Map.entry(request.getKey(), Math.abs(request.getValue() - silent.get(request.getKey()))))
                    .max(Map.Entry.comparingByValue())
                    .orElseThrow();
            table.add(hidden ? "hidden" : "paused", Formats.count(loud.size()), Durations.format(worst.getValue()));
        }
        System.out.println(table.markdown());
    }
}
