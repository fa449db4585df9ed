package popcorn.system.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.zxing.BinaryBitmap;
import com.google.zxing.RGBLuminanceSource;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.qrcode.QRCodeReader;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import popcorn.cli.Cli;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.system.rig.Browser;
import popcorn.system.rig.HomeLibrary;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** HLS, on this computer and for paired devices. Loopback stands for the home network. */
@Tag("viewer")
@Timeout(240)
class OtherScreensTest {
    @TempDir
    static Path folder;

    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static HomeLibrary home;
    private static Wiretap tap;

    @BeforeAll
    static void serve() throws Exception {
        home = HomeLibrary.in(folder);
        tap = new Wiretap(home.library());
    }

    @AfterAll
    static void stop() throws IOException {
        tap.close();
    }

    private static HttpResponse<String> get(URI address) throws IOException, InterruptedException {
        return HTTP.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static URI follow(URI link) throws IOException, InterruptedException {
        return link.resolve(get(link).headers().firstValue("Location").orElseThrow());
    }

    /** The picture is always read too, since ffmpeg complains of a segment that it drops half read. */
    private static String digest(Object input, String stream) throws IOException, InterruptedException {
        return home.clips()
                .ffmpeg(
                        "-xerror -i",
                        input,
                        "-map",
                        "0:v",
                        "-f",
                        "null",
                        "-",
                        "-map",
                        stream,
                        "-fps_mode",
                        "passthrough",
                        "-f",
                        "md5",
                        "-");
    }

    @Test
    void ffmpegPlaysToTheEndOnAPairedDeviceAndNoOtherGetsAnything() throws Exception {
        URI device;
        try (PopcornClient client = home.viewer(tap.config, "paired");
                Player player = client.player()) {
            URI door = player.serveHomeNetwork(ANY_PORT);
            assertThat(get(door).statusCode()).isEqualTo(403);
            URI link = player.pair();
            device = follow(link);
            assertThat(get(link).statusCode()).as("a code pairs one device").isEqualTo(403);
            assertThat(get(device).statusCode()).as("a device starts no fetch").isEqualTo(404);
            assertThat(player.downloading()).isFalse();

            player.play(client.find(HomeLibrary.PILOT).orElseThrow());
            assertThat(digest(device, "0:v"))
                    .as("as it arrives")
                    .isEqualTo(digest(folder.resolve("films").resolve(HomeLibrary.PILOT), "0:v"));
            Workbench.until(() -> !player.downloading());

            String playlist =
                    get(device).body().lines().reduce((earlier, later) -> later).orElseThrow();
            String unpaired = "/watch/" + "0".repeat(32) + "/";
            for (String path : List.of(
                    unpaired,
                    unpaired + "index.m3u8",
                    unpaired + playlist,
                    "/index.m3u8",
                    "/api/status",
                    "/api/film/key",
                    "/program.js",
                    player.streamAddress().getPath())) {
                assertThat(get(door.resolve(path)))
                        .as(path)
                        .matches(answer ->
                                answer.statusCode() == 404 && !answer.body().contains("Dark"));
            }
            assertThat(get(device.resolve("./")).body()).contains("Dark, episode 1, Secrets", "<video");
        }

        try (PopcornClient client = home.viewer(tap.config, "paired");
                Player player = client.player();
                var browser = new Browser(home.bench())) {
            device = player.serveHomeNetwork(ANY_PORT).resolve(device.getPath());
            assertThat(get(device).statusCode()).as("it stays paired").isEqualTo(200);

            browser.beforeEachPage("delete window.MediaSource; delete window.ManagedMediaSource");
            browser.open(player.address());
            browser.click("Other screens");
            browser.click("Pair a device");
            browser.sees("Scan this");
            assertThat(browser.text()).contains("unencrypted");
            browser.value("document.getElementById('qr').scrollIntoView({block: 'center'})");
            URI second = follow(URI.create(
                    scan(browser.driver.findElement(By.tagName("canvas")).getScreenshotAs(OutputType.BYTES))));
            Workbench.until(() -> browser.value("document.querySelectorAll('#devices li').length")
                    .equals(2L));
            browser.value("document.querySelector('#devices button').click()");
            URI revoked = device;
            Workbench.until(() -> get(revoked).statusCode() == 404);
            assertThat(get(second).statusCode()).isEqualTo(200);

            assertThat(get(revoked).body()).contains("no code is open");
            player.pair();
            assertThat(get(revoked).body()).contains("Type the code").doesNotContain("no code is open");

            // A browser with no Media Source Extensions takes the same stream, if it plays HLS itself.
            if (browser.value("video.canPlayType('application/vnd.apple.mpegurl')")
                    .equals("")) {
                browser.sees("Open it in VLC or mpv");
            } else {
                browser.until("video.src.includes('.m3u8') && video.currentTime > 4.5");
            }
        }
    }

    private static String scan(byte[] png) throws Exception {
        BufferedImage image = ImageIO.read(new ByteArrayInputStream(png));
        int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
        return new QRCodeReader()
                .decode(new BinaryBitmap(
                        new HybridBinarizer(new RGBLuminanceSource(image.getWidth(), image.getHeight(), pixels))))
                .getText();
    }

    @Test
    void everyLanguageIsInTheStreamAndInTheSavedFile() throws Exception {
        Path saved = folder.resolve("saved.mp4");
        try (PopcornClient client = PopcornClient.connect(tap.config);
                Player player = client.player()) {
            player.play(client.find(HomeLibrary.FILM).orElseThrow());
            Cli.popcorn("get", HomeLibrary.FILM, "-o", saved, "--config", tap.config)
                    .succeeded();
            URI stream = player.streamAddress();

            assertThat(home.clips().probe(saved).findValuesAsText("language"))
                    .containsExactly("und", "eng", "fra", "eng", "deu");
            assertThat(digest(stream, "0:a:1"))
                    .isEqualTo(digest(saved, "0:a:1"))
                    .isNotEqualTo(digest(saved, "0:a:0"));
            String german = get(stream)
                    .body()
                    .lines()
                    .filter(line -> line.contains("LANGUAGE=\"de\""))
                    .findFirst()
                    .orElseThrow()
                    .replaceAll(".*URI=\"|\"", "");
            assertThat(get(stream).body()).contains("RESOLUTION=320x180,FRAME-RATE=2", "AVERAGE-BANDWIDTH=");
            assertThat(get(stream.resolve(german).resolve("0.vtt")).body())
                    .startsWith("WEBVTT")
                    .contains("\nGr\u00fc\u00df dich &lt;b&gt;\n");
        }
    }

    @Test
    void fiveWrongGuessesWithdrawTheCodeAndOnlyAPrivateAddressIsServed() throws Exception {
        try (PopcornClient client = PopcornClient.connect(tap.config);
                Player player = client.player()) {
            assertThatThrownBy(() -> player.serveHomeNetwork(new InetSocketAddress(0)))
                    .hasMessageContaining("not a home network's address");
            URI door = player.serveHomeNetwork(ANY_PORT);
            for (int wrong : List.of(4, 5)) {
                URI link = player.pair();
                for (int guess = 0; guess < wrong; guess++) {
                    assertThat(get(door.resolve("/pair?code=" + guess)).statusCode())
                            .isEqualTo(403);
                }
                assertThat(get(link).statusCode()).isEqualTo(wrong < 5 ? 303 : 403);
            }
        }
    }
}
