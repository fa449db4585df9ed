package popcorn.client.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Against a socket that the test answers by hand. */
@Timeout(60)
class HttpTransportTest {
    private static final Duration SHORT = Duration.ofMillis(200);
    private static final Request GET = Request.of("GET", "/");

    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Transport.Connections connections = new HttpTransport().open();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Queue<String> body = new ConcurrentLinkedQueue<>();

    HttpTransportTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        connections.close();
        listener.close();
        threads.shutdownNow();
    }

    private Future<Transport.Head> send(Request request) {
        return threads.submit(() -> connections.send(
                new Trust.None(),
                URI.create("http://127.0.0.1:" + listener.getLocalPort()),
                request,
                piece -> body.add(UTF_8.decode(piece).toString())));
    }

    private Socket answer(String text) throws IOException {
        Socket socket = listener.accept();
        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .forEach(line -> {});
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    /** From Java 26 on, a timeout on the request itself would end this one. */
    @Test
    void aBodyMayTakeLongerThanItsHeadWasAllowedAndClosingEndsTheConnection() throws Exception {
        Duration headLimit = Duration.ofSeconds(3);
        Future<Transport.Head> head = send(GET.answeredWithin(headLimit));
        try (Socket socket = answer("HTTP/1.1 200 OK\r\nContent-Length: 4\r\nRetry-After: 7\r\n\r\nsl")) {
            Thread.sleep(headLimit.plus(SHORT));
            socket.getOutputStream().write("ow".getBytes(UTF_8));

            assertThat(head.get().header().apply("retry-after")).contains("7");
            assertThat(String.join("", body)).isEqualTo("slow");
            connections.close();
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aHeadThatNeverComesIsGivenUp() {
        assertThatThrownBy(send(GET.answeredWithin(SHORT))::get).cause().hasMessage("it took too long to answer");
    }

    @Test
    void aBodyThatStopsIsGivenUpAndItsConnectionClosed() throws Exception {
        Future<Transport.Head> head = send(GET.sentWithin(SHORT));
        try (Socket socket = answer("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nsl")) {
            assertThatThrownBy(head::get).cause().hasMessage("it took too long to send");
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void anAnswerPastItsLengthIsRefused() throws Exception {
        Future<Transport.Head> head = send(GET);
        try (Socket socket = answer("HTTP/1.1 200 OK\r\nContent-Length: 2000\r\n\r\n" + "x".repeat(2000))) {
            assertThatThrownBy(head::get).cause().hasMessage("its answer is too long");
        }
    }

    @Test
    void aRedirectIsNotFollowed() throws Exception {
        Future<Transport.Head> head = send(GET);
        try (Socket socket = answer("HTTP/1.1 307 Moved\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n")) {
            assertThat(head.get().status()).isEqualTo(307);
        }
    }
}
