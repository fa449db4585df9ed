package popcorn.system.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.io.Staged;
import popcorn.cli.Cli;
import popcorn.core.config.PinnedCa;
import popcorn.core.config.PinnedCertificate;
import popcorn.server.health.Health;
import popcorn.server.http.BoundedClient;
import popcorn.server.tls.PublicCertificate;
import popcorn.server.tls.SelfSignedCertificate;
import popcorn.server.vertx.HttpService;
import popcorn.server.vertx.ListenerConfig;
import popcorn.system.rig.Workbench;

/** Certificates from Pebble, which is Let's Encrypt's authority for tests, and a server that takes them up. */
@Tag("viewer")
@Timeout(300)
class CertificateTest {
    @TempDir
    Path folder;

    private Process pebble;

    @AfterEach
    void stop() {
        pebble.destroy();
    }

    private static SSLSession handshake(int port, String root) throws IOException {
        try (var socket = (SSLSocket) PinnedCa.context(root).getSocketFactory().createSocket("127.0.0.1", port)) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            socket.startHandshake();
            return socket.getSession();
        }
    }

    @Test
    void aMachineGetsOneForItsAddressAndItsServerTakesUpTheNextWithNoRestart() throws Exception {
        var bench = new Workbench(folder);
        ListenerConfig.Tls own = SelfSignedCertificate.write(folder);
        int directory = Workbench.freePort();
        int management = Workbench.freePort();
        int challenges = Workbench.freePort();
        int web = Workbench.freePort();
        Files.writeString(folder.resolve("pebble.json"), """
                {"pebble": {"listenAddress": "127.0.0.1:%d", "managementListenAddress": "127.0.0.1:%d", "httpPort": %d, "certificate": "tls.pem", "privateKey": "tls.key",
                  "retryAfter": {"authz": 1, "order": 1},
                  "profiles": {"default": {"validityPeriod": 7776000}, "shortlived": {"validityPeriod": 576000}}}}""".formatted(directory, management, challenges));
        ProcessBuilder authority = bench.program(
                        bench.exec(Map.of(), Cli.ROOT.resolve("libexec/dev/pebble"))
                                .succeeded()
                                .out()
                                .strip(),
                        "-config",
                        "pebble.json")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("pebble.log").toFile());
        authority
                .environment()
                .putAll(Map.of("PEBBLE_VA_NOSLEEP", "1", "PEBBLE_WFE_NONCEREJECT", "0", "PEBBLE_AUTHZREUSE", "0"));
        pebble = authority.start();
        Workbench.until(() -> Files.readString(folder.resolve("pebble.log")).contains("ACME directory available"));
        Object[] command = {
            Workbench.POPCORN,
            "certificate",
            "127.0.0.1",
            "--folder=acme",
            "--directory=https://127.0.0.1:%d/dir".formatted(directory),
            "--directory-ca=tls.pem",
            "--listen=127.0.0.1"
        };
        String port = "--port=" + challenges;

        assertThat(bench.exec(Map.of(), ArrayUtils.add(command, "--port=" + Workbench.freePort()))
                        .err())
                .contains("Port 80 must be open");
        assertThat(bench.exec(Map.of(), ArrayUtils.add(command, port))
                        .succeeded()
                        .out())
                .contains("Got a certificate");
        assertThat(bench.exec(Map.of(), ArrayUtils.add(command, port))
                        .succeeded()
                        .out())
                .contains("not due");
        Path file = folder.resolve("acme").resolve(PublicCertificate.FILE_NAME);
        var certificate = new PublicCertificate(
                file.getParent(),
                URI.create("https://127.0.0.1:1/"),
                "127.0.0.1",
                Optional.empty(),
                new InetSocketAddress(0));
        assertThat(Stream.of(79, 81)
                        .map(hours -> assertDoesNotThrow(
                                () -> certificate.isDue(Instant.now().plus(Duration.ofHours(hours))))))
                .containsExactly(false, true);

        String root;
        try (var roots = new BoundedClient(
                URI.create("https://127.0.0.1:" + management),
                PinnedCertificate.context(Files.readString(own.certificate())),
                Duration.ofSeconds(30))) {
            root = new String(
                    roots.send("GET", "/roots/0", Map.of(), new byte[0], 1 << 16)
                            .expect(200),
                    UTF_8);
        }
        var health = new Health();
        var pages = new ListenerConfig.Pages(
                List.of(),
                Optional.empty(),
                Optional.of(new ListenerConfig.WebPort(web, new ListenerConfig.Tls(file, file))));
        try (var server = new HttpService(
                new ListenerConfig("127.0.0.1", 0, own, "127.0.0.1", null, true, null, pages, false),
                2,
                health,
                List::of)) {
            server.listen();
            Certificate first = handshake(web, root).getPeerCertificates()[0];
            assertThat(health.scrape()).contains("popcorn_certificate_expires_seconds{port=\"web\"}");

            bench.exec(Map.of(), ArrayUtils.addAll(command, port, "--force")).succeeded();
            Workbench.until(() -> !handshake(web, root).getPeerCertificates()[0].equals(first));
            Certificate second = handshake(web, root).getPeerCertificates()[0];

            Staged.write(
                    file,
                    Files.readString(own.certificate())
                            + StringUtils.substringBefore(Files.readString(file), "-----BEGIN CERTIFICATE"));
            Thread.sleep(5000);
            for (int connection = 0; connection < 4; connection++) {
                assertThat(handshake(web, root).getPeerCertificates()[0]).isEqualTo(second);
            }
            assertThatThrownBy(() -> handshake(server.address().getPort(), root))
                    .isInstanceOf(SSLException.class);
        }
    }
}
