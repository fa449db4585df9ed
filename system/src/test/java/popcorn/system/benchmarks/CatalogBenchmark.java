package popcorn.system.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.web.LocalHost;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.SignedManifest;
import popcorn.mp4.Movie;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** The player's catalog of few titles and of many, searched in Chromium. 'libexec/dev/bench catalog' runs it. */
@Timeout(1800)
class CatalogBenchmark {
    private static final List<String> SYLLABLES =
            List.of("an bel cor da el fin gar ho is jo ka \u0142\u00f3d mar n\u00f8 o per qui ra stra\u00df the"
                    .split(" ", -1));
    private static final int SEARCHES = 10;

    /** From a keystroke until the frame after its list has come. */
    private static final String KEYSTROKE = """
        const [words, done] = arguments;
        const start = performance.now();
        Object.assign(document.getElementById('search'), {value: words}).dispatchEvent(new Event('input'));
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
        """;

    @Test
    void aSearchStaysQuick(@TempDir Path folder) throws Exception {
        var table = new StringBuilder(
                "| titles | a link to the first list | the program to it | a keystroke, median | at worst |\n|--:|--:|--:|--:|--:|\n");
        try (var browser = new Browser(new Workbench(folder))) {
            measure(browser, folder.resolve("warming"), 400);
            for (int titles : new int[] {400, 40_000}) {
                table.append(measure(browser, folder.resolve("of-" + titles), titles));
            }
        }
        System.out.print(table);
    }

    private static String measure(Browser browser, Path folder, int titles) throws Exception {
        var random = new Random(1);
        List<String> names = IntStream.range(0, titles)
                .mapToObj(title -> "%s %s %s %d (%d)"
                        .formatted(word(random), word(random), word(random), title, 1930 + random.nextInt(95)))
                .toList();
        LibraryFolder library = listedAsVideos(new Workbench(folder), names);
        try (var host = new LocalHost(0);
                var tap = new Wiretap(
                        library,
                        folder.resolve("client.json"),
                        StringUtils.chop(host.address().toString()))) {
            String listed = String.format(Locale.ROOT, "%,d titles", titles);
            long start = System.nanoTime();
            browser.open(Link.to(host.address(), ClientConfig.read(tap.config), new Link.Entry.None())
                    .text());
            browser.sees(listed);
            double fromLink = (System.nanoTime() - start) / 1e9;
            start = System.nanoTime();
            try (PopcornClient client = PopcornClient.connect(tap.config);
                    Player player = client.player()) {
                browser.open(player.address());
                browser.sees(listed);
                double opening = (System.nanoTime() - start) / 1e9;
                var millis = new ArrayList<Double>();
                for (String name : names.subList(0, SEARCHES)) {
                    String words = name.substring(0, name.indexOf(" ("));
                    for (int typed = 1; typed <= words.length(); typed++) {
                        millis.add(((Number) browser.driver.executeAsyncScript(KEYSTROKE, words.substring(0, typed)))
                                .doubleValue());
                    }
                    assertThat(browser.value("document.querySelector('#titles .name').textContent"))
                            .isEqualTo(words);
                }
                millis.sort(null);
                return String.format(
                        Locale.ROOT,
                        "| %,d | %.1f s | %.1f s | %.0f ms | %.0f ms |%n",
                        titles,
                        fromLink,
                        opening,
                        millis.get(millis.size() / 2),
                        millis.getLast());
            }
        }
    }

    private static String word(Random random) {
        return random.ints(1 + random.nextInt(3), 0, SYLLABLES.size())
                .mapToObj(SYLLABLES::get)
                .collect(Collectors.joining());
    }

    /** So many videos would take hours to fit, and none is played, so these are files of a few bytes. */
    private static LibraryFolder listedAsVideos(Workbench bench, List<String> names) throws IOException {
        for (String name : names) {
            Files.write(bench.folder.resolve("films/" + name + ".mkv"), new byte[Movie.KEY_BYTES]);
        }
        LibraryFolder library = bench.pack("library.bitrate=10 kbps");
        var mapper = new ObjectMapper();
        JsonNode manifest = mapper.readTree(library.readManifest().json());
        manifest.findValue("titles")
                .forEach(title -> ((ObjectNode) title)
                        .putObject("video")
                        .put("seconds", 5400)
                        .put("type", "video/mp4"));
        byte[] json = mapper.writeValueAsBytes(manifest);
        SigningKey key = SigningKeys.read(library.signingKey()).main();
        library.writeManifest(SignedManifest.verify(key.sign(json), json, key.verifyingKey(), "the benchmark"));
        return library;
    }
}
