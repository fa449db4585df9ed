package popcorn.system.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.web.LocalHost;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.library.LibraryFolder;
import popcorn.core.protocol.ShareKey;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Clips;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** The viewer in a page, through proxies that record and tamper. */
@Tag("viewer")
@Timeout(400)
class LinkPrivacyTest {
    @TempDir
    static Path folder;

    private static LibraryFolder library;
    private static Browser browser;

    private LocalHost host;
    private Wiretap tap;

    @BeforeAll
    static void packAndOpen() throws Exception {
        var bench = new Workbench(folder);
        library = Clips.on(bench).packSilentAndLoud(8);
        browser = new Browser(bench);
    }

    @AfterAll
    static void quit() {
        browser.close();
    }

    /** On an origin of its own, and so with nothing stored. */
    @BeforeEach
    void serve() throws IOException {
        host = new LocalHost(0);
        tap = new Wiretap(
                library,
                folder.resolve("client.json"),
                StringUtils.chop(host.address().toString()));
    }

    @AfterEach
    void stop() throws IOException {
        browser.driver.get("about:blank");
        tap.close();
        host.close();
    }

    private String link(UnaryOperator<String> change) throws IOException {
        ClientConfig config =
                ClientConfig.parse(change.apply(Files.readString(tap.config)).getBytes(UTF_8), "test");
        return Link.to(host.address(), config, new Link.Entry.None()).text() + "&pace=1";
    }

    private List<String> viewing(String title, String meanwhile) throws InterruptedException {
        browser.click("Titles");
        tap.drain();
        browser.click(title);
        browser.shows(title, "video.readyState > 1");
        browser.value(meanwhile);
        browser.sees("finished");
        return Wiretap.shapes(tap.drain().stream()
                .filter(exchange -> !exchange.method().equals("OPTIONS") && !exchange.lists())
                .toList());
    }

    @Test
    void titlesLookAlikeWhetherPausedOrForgedAndNoShareOrReplyCrossesBare() throws Exception {
        browser.open(link(text -> text));
        browser.sees("2 titles");
        var bodies = new ConcurrentLinkedQueue<Wiretap.Exchange>();
        tap.tamper = exchange -> {
            bodies.add(exchange);
            return exchange;
        };
        List<String> silent = viewing("Silent", "video.pause()");
        assertThat(bodies)
                .filteredOn(exchange -> exchange.is("PUT", "/query"))
                .hasSize(2)
                .allSatisfy(query -> assertThat(query.headers())
                        .containsKey("Popcorn-encrypted")
                        .doesNotContainKey("Popcorn-mask"));
        assertThat(bodies)
                .as("masked")
                .filteredOn(exchange -> exchange.is("POST", "/reply") && exchange.status() == 200)
                .extracting(exchange -> HexFormat.of().formatHex(exchange.response()))
                .doesNotHaveDuplicates();

        tap.tamper = exchange -> {
            if (exchange.asksFor(2)
                    && exchange.status() == 200
                    && exchange.server().startsWith("a")) {
                exchange.response()[9] ^= 1;
            }
            return exchange;
        };
        browser.click("Titles");
        tap.drain();
        browser.click("Loud");
        browser.sees("failed its check");
        browser.sees("finished");
        assertThat(browser.text()).doesNotContain("Try again", "All of it is here");
        assertThat(Wiretap.shapes(tap.drain().stream()
                        .filter(exchange -> !exchange.method().equals("OPTIONS") && !exchange.lists())
                        .toList()))
                .isEqualTo(silent)
                .anyMatch(shape -> shape.contains("/reply "));
    }

    @Test
    void aManifestOrALinkThatPromisesLessIsRefused() throws Exception {
        String third =
                "\"domains\": [{\"name\": \"c\", \"machines\": {\"c-1\": \"http://127.0.0.1:%d\"}, \"share_key\": \"%s\"},"
                        .formatted(Workbench.freePort(), ShareKey.fresh().publicKey());
        browser.open(link(text -> text.replaceFirst("\"domains\" ?: ?\\[", Matcher.quoteReplacement(third))));
        browser.sees("failed a check of who it is or of what it promises");
        assertThat(browser.titles()).isEqualTo(List.of());
        assertThat(tap.drain()).allMatch(exchange -> exchange.lists() || exchange.is("GET", "/sign-in/provider"));

        browser.open(link(text -> text));
        browser.sees("promises less than the one that you first opened");
        assertThat(tap.drain()).isEmpty();
        browser.click("Forget this service");
        browser.click("Yes");
        browser.sees("2 titles");
    }

    @Test
    void nothingIsSentWithoutRoomOrFromADamagedLinkOrABrowserThatLacksSomething() throws Exception {
        String link = link(text -> text);
        browser.open(link.substring(0, link.length() / 2));
        browser.sees("damaged or cut short");
        try (var old = new Browser(new Workbench(folder))) {
            old.beforeEachPage("delete window.WebAssembly; delete window.MediaSource");
            old.open(link);
            old.sees("lacks Media Source Extensions with H.264 and AAC and WebAssembly");
        }
        assertThat(tap.drain()).isEmpty();

        browser.open(link);
        browser.sees("2 titles");
        browser.devTools(
                "Storage.overrideQuotaForOrigin",
                Map.of("origin", StringUtils.chop(host.address().toString()), "quotaSize", 300_000));
        tap.drain();
        browser.click("Silent");
        browser.sees("has no room for all of it");
        assertThat(tap.drain()).isEmpty();
    }
}
