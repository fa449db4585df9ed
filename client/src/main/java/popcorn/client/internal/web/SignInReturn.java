package popcorn.client.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import popcorn.client.internal.ClientFailure;
import popcorn.core.protocol.Pkce;

/** Where a browser comes back to the program from signing in: a port on loopback, as in RFC 8252. */
public final class SignInReturn implements AutoCloseable {
    private static final String PATH = "/signed-in";

    private final HttpServer server;
    private final BlockingQueue<String> codes = new ArrayBlockingQueue<>(1);

    public SignInReturn() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext(PATH, exchange -> {
            try (exchange) {
                var call = new Call(exchange);
                byte[] words = "You can close this tab. The terminal says whether you are signed in.\n".getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
                exchange.sendResponseHeaders(200, words.length);
                exchange.getResponseBody().write(words);
                exchange.getResponseBody().flush();
                if (call.has("code")) {
                    codes.offer(call.text("code"));
                }
            }
        });
        server.start();
    }

    /** Where to send the browser. */
    public URI from(URI signIn, Pkce proof) {
        String own = "http://127.0.0.1:%d%s".formatted(server.getAddress().getPort(), PATH);
        return URI.create(
                "%s?challenge=%s&return=%s".formatted(signIn, proof.challenge(), URLEncoder.encode(own, UTF_8)));
    }

    public String awaitCode(Duration limit) throws ClientFailure, InterruptedException {
        String code = codes.poll(limit.toMillis(), TimeUnit.MILLISECONDS);
        if (code == null || code.isEmpty()) {
            throw new ClientFailure(
                    ClientFailure.Kind.DENIED,
                    code == null
                            ? "nobody signed in within the time. Try again."
                            : "the provider did not sign you in.");
        }
        return code;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
