package popcorn.system.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.core.config.PinnedCertificate;
import popcorn.core.crypto.ContentKey;
import popcorn.core.crypto.SigningKey;
import popcorn.core.protocol.Batches;
import popcorn.core.protocol.ShareKey;
import popcorn.pir.PirQuery;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.seal.SealPir;
import popcorn.pir.seal.SealTable;
import popcorn.server.health.Health;
import popcorn.server.http.Refusal;
import popcorn.server.tls.SelfSignedCertificate;
import popcorn.server.vertx.HttpService;
import popcorn.server.vertx.ListenerConfig;
import popcorn.system.rig.Workbench;

/** The page's folder and link, and what servers let a page do. */
class WebHostingTest {
    private static final String PAGE = "https://watch.invalid";

    @TempDir
    Path folder;

    private static HttpService server(ListenerConfig.Tls tls, boolean tokens, List<String> allowedPages)
            throws IOException {
        var pages = new ListenerConfig.Pages(allowedPages, Optional.empty(), Optional.empty());
        var listener = new ListenerConfig("127.0.0.1", 0, tls, "127.0.0.1", null, tokens, null, pages, false);
        return new HttpService(listener, 1, new Health(), List::of);
    }

    @Test
    void checkNamesEachFileThatAHostHasChanged() throws Exception {
        Path page = folder.resolve("page");
        Cli.popcorn("page", "-o", page).succeeded();
        new Workbench(page).exec(Map.of(), "sha256sum", "--check", "SHA256SUMS").succeeded();
        HttpServer host = SimpleFileServer.createFileServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), folder, SimpleFileServer.OutputLevel.NONE);
        host.start();
        try {
            String link = "http://127.0.0.1:%d/page/#service=x"
                    .formatted(host.getAddress().getPort());
            Cli.popcorn("check", "--page", link).succeeded();

            Files.writeString(page.resolve("fetching.js"), " ", StandardOpenOption.APPEND);
            Files.delete(page.resolve("seal.wasm"));
            CommandResult changed = Cli.popcorn("check", "--page", link);
            assertThat(changed.status()).isEqualTo(1);
            assertThat(changed.err()).contains("These differ: fetching.js, seal.wasm (status 404).");
        } finally {
            host.stop(0);
        }
    }

    @Test
    void checkSaysThatAHostIsNotTrusted() throws Exception {
        try (var host = server(SelfSignedCertificate.write(folder), false, List.of())) {
            host.listen();
            CommandResult check = Cli.popcorn("check", "--page", host.address());

            assertThat(check.status()).isEqualTo(1);
            assertThat(check.err()).contains("did not prove itself").doesNotContain("PKIX");
        }
    }

    @Test
    void aLinkNeedsShareKeysAndASecurePage() throws Exception {
        String key = Cli.popcorn("keygen", "--shares", "-o", folder.resolve("key.json"))
                .succeeded()
                .out()
                .strip();
        assertThat(ShareKey.read(folder.resolve("key.json")).publicKey()).isEqualTo(key);
        Path config = folder.resolve("client.json");
        String text = """
                {"format_version": 1, "manifest_key": "%s", "keyservers": {"keyserver-1": "http://127.0.0.1:1"},
                 "domains": [{"name": "a", "machines": {"a-1": "http://127.0.0.1:2"}%%s}]}""".formatted(SigningKey.fresh().verifyingKey().base64());

        Files.writeString(config, text.formatted(""));
        assertThat(Cli.popcorn("link", PAGE, "--config", config).err()).contains("domain a has no share_key");
        Files.writeString(config, text.formatted(", \"share_key\": \"%s\"".formatted(key)));
        assertThat(Cli.popcorn("link", "http://watch.invalid", "--config", config)
                        .err())
                .contains("https://");
        assertThat(Cli.popcorn("link", PAGE, "--config", config).succeeded().out())
                .startsWith(PAGE + "#service=");
    }

    @ParameterizedTest
    @CsvSource({"false,,", "true,,*", "false," + PAGE + "," + PAGE, "true,https://other.invalid,"})
    void aPageMayCallOnlyWhereTokensOrTheOperatorAdmitIt(boolean tokens, String allowed, String answered)
            throws Exception {
        ListenerConfig.Tls tls = SelfSignedCertificate.write(folder);
        try (var server = server(tls, tokens, Stream.ofNullable(allowed).toList());
                HttpClient http = HttpClient.newBuilder()
                        .sslContext(PinnedCertificate.context(Files.readString(tls.certificate())))
                        .build()) {
            server.add("PUT", "/lease", exchange -> exchange.fail(Refusal.full(3)));
            server.listen();
            HttpRequest.Builder request =
                    HttpRequest.newBuilder(server.address().resolve("/lease")).header("Origin", PAGE);
            HttpResponse<Void> preflight = http.send(
                    request.copy()
                            .header("Access-Control-Request-Method", "PUT")
                            .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                            .build(),
                    HttpResponse.BodyHandlers.discarding());
            HttpResponse<Void> refusal = http.send(
                    request.PUT(HttpRequest.BodyPublishers.noBody()).build(), HttpResponse.BodyHandlers.discarding());

            assertThat(List.of(preflight, refusal)).allSatisfy(answer -> {
                assertThat(answer.version()).isEqualTo(HttpClient.Version.HTTP_2);
                assertThat(answer.headers().firstValue("Access-Control-Allow-Origin"))
                        .isEqualTo(Optional.ofNullable(answered));
            });
            if (answered != null) {
                assertThat(preflight.headers().firstValue("Access-Control-Max-Age"))
                        .hasValue("7200");
                assertThat(refusal.headers()
                                .firstValue("Access-Control-Expose-Headers")
                                .orElseThrow())
                        .contains("Retry-After", "Popcorn-Reason");
            }
        }
    }

    /** Without Galois keys, with them, and with groups. */
    @ParameterizedTest
    @CsvSource({"300,299", "40000,31234", "262144,200001"})
    void thePagesSealAndTheServersUnderstandEachOther(int records, int record) throws Exception {
        byte[] table = new byte[records * ContentKey.BYTES];
        new Random(records).nextBytes(table);
        SealPir scheme = Batches.ofKeys(new ModuloCode(records, 1));
        Process page = new Workbench(folder)
                .program(Cli.ROOT.resolve("libexec/web"), "run", "test/retrieve.ts", records, record)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (BufferedReader said = page.inputReader(UTF_8);
                BufferedWriter heard = page.outputWriter(UTF_8)) {
            PirQuery query = scheme.readQuery(ByteBuffer.wrap(HexFormat.of().parseHex(said.readLine())));
            heard.append(HexFormat.of().formatHex(new SealTable(scheme, table).answer(query)))
                    .append('\n')
                    .flush();
            assertThat(said.readLine())
                    .isEqualTo(HexFormat.of()
                            .formatHex(table, record * ContentKey.BYTES, (record + 1) * ContentKey.BYTES));
        } finally {
            page.destroy();
        }
    }
}
