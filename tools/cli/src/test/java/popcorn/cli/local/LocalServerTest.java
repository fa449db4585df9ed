package popcorn.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.core.Generation;
import popcorn.core.library.LibraryFolder;

@Timeout(60)
class LocalServerTest {
    private final Generation generation = Generation.fresh(new SecureRandom());

    @TempDir
    Path folder;

    /** A server's process, which says that it listens, and then lives until it is stopped or ends at once. */
    static final class StandIn {
        private StandIn() {}

        public static void main(String[] arguments) throws IOException {
            System.out.println("http://127.0.0.1");
            if (arguments[0].equals("lives")) {
                System.in.read();
            }
        }
    }

    private void await(String fate, HttpHandler ready) throws IOException, InterruptedException {
        HttpServer admin =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/ready", ready);
        admin.start();
        List<String> standIn = List.of("-cp", System.getProperty("java.class.path"), StandIn.class.getName(), fate);
        var server = new LocalServer(
                "a-1",
                new AdminClient(LocalCluster.loopback(admin.getAddress().getPort())),
                folder,
                () -> new ServerProcess("a-1", standIn, List.of(), line -> {}),
                line -> {});
        try {
            server.offer(new LibraryFolder(folder.resolve("library")), generation);
            server.await(generation);
        } finally {
            server.askToStop();
            server.awaitStop();
            admin.stop(0);
        }
    }

    @Test
    void aServerThatIsSilentForSecondsIsWaitedFor() throws Exception {
        // Each question is followed by a tenth of a second, and may be repeated once.
        var unanswered = new AtomicInteger(70);
        await("lives", exchange -> {
            try (exchange) {
                if (unanswered.getAndDecrement() <= 0) {
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody()
                            .write("{\"ready\": true, \"generations\": [\"%s\"]}"
                                    .formatted(generation.id())
                                    .getBytes(UTF_8));
                }
            }
        });
        assertThat(unanswered).hasNegativeValue();
    }

    @Test
    void oneThatHasEndedIsNot() {
        assertThatIOException()
                .isThrownBy(() -> await("ends", exchange -> exchange.close()))
                .withMessage("a-1 does not serve it: it does not answer.");
    }
}
