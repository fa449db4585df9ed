package popcorn.server.vertx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.server.health.Health;
import popcorn.server.http.Refusal;

/** Requests written by hand to a route that takes ten bytes. */
@Timeout(60)
class HttpServiceTest {
    private static final Health HEALTH = new Health();
    private static final Semaphore ENDED = new Semaphore(0);
    private static HttpService service;

    @BeforeAll
    static void listen() {
        service = new HttpService(ListenerConfig.LOOPBACK, 2, HEALTH, List::of);
        service.add(
                "PUT",
                "/length",
                exchange -> exchange.readBody(10, body -> exchange.answer(200, body.length + " bytes")));
        service.add("PUT", "/full", exchange -> {
            throw Refusal.full(6.5);
        });
        service.add(
                "PUT",
                "/malformed",
                exchange -> exchange.readBody(10, body -> {
                    throw new IllegalArgumentException("not a query");
                }));
        service.add("PUT", "/held", exchange -> {
            exchange.onEnd(ENDED::release);
            exchange.begin(2);
            exchange.write(ByteBuffer.allocate(1), false);
        });
        service.add(
                "PUT",
                "/thread",
                exchange -> exchange.answer(200, Thread.currentThread().getName()));
        service.listen();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    private static Socket send(String path, String rest) throws IOException {
        var socket =
                new Socket(InetAddress.getLoopbackAddress(), service.address().getPort());
        socket.getOutputStream()
                .write("PUT %s HTTP/1.1~Host: x~Connection: close~%s"
                        .formatted(path, rest)
                        .replace("~", "\r\n")
                        .getBytes(UTF_8));
        return socket;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "/length|Content-Length: 10~~0123456789|200|10 bytes",
                "/length|Transfer-Encoding: chunked~~4~0123~6~456789~0~~|200|10 bytes",
                "/length|Content-Length: 11~~0123456789a|413|too long",
                "/length|Transfer-Encoding: chunked~~6~012345~6~6789ab~0~~|413|too long",
                "/malformed|Content-Length: 1~~0|400|not a query",
                "/full|~|503|Retry-After: 7",
                "/metrics|~|404|no such route"
            })
    void eachRequestGetsItsStatusInPlainText(String path, String rest, int status, String text) throws IOException {
        try (Socket socket = send(path, rest)) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 " + status)
                    .contains("text/plain", text);
        }
    }

    @Test
    void aRequestEndsWhenItsSenderHangsUp() throws Exception {
        try (Socket socket = send("/held", "~")) {
            assertThat(socket.getInputStream().read()).isEqualTo('H');
            assertThat(ENDED.availablePermits()).isZero();
        }
        assertThat(ENDED.tryAcquire(50, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void connectionsAreSharedAmongTheLoops() throws IOException {
        var threads = new HashSet<String>();
        for (int i = 0; i < 6; i++) {
            try (Socket socket = send("/thread", "~")) {
                threads.add(new String(socket.getInputStream().readAllBytes(), UTF_8)
                        .lines()
                        .toList()
                        .getLast());
            }
        }
        assertThat(threads).hasSize(2);
    }
}
