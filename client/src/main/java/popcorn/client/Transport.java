package popcorn.client;

import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntPredicate;
import popcorn.client.PopcornException.Reason;
import popcorn.core.wire.Routes;

/** HTTP with bounded replies, a time limit on every exchange, and retries that depend on the transport alone. */
final class Transport implements AutoCloseable {
    /** How long a stream that has begun rides out a failing server. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration EXCHANGE_LIMIT = Routes.POLL.multipliedBy(3);
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final int TEXT_BYTES = 1024;

    // A redirect could lead a share to another domain, and a proxy would see every share.
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(Duration.ofSeconds(5))
            .build();

    /** A server, under the name that messages give it. */
    record Server(String name, URI address) {
        HttpRequest.Builder request(String path) {
            return HttpRequest.newBuilder(address.resolve(path));
        }

        PopcornException unexpected(HttpResponse<byte[]> response) {
            return new PopcornException(
                    Reason.UNAVAILABLE,
                    "%s at %s answered with status %d.".formatted(name, address, response.statusCode()));
        }
    }

    /** Sends a request that draws a short answer, and tries again only for a moment. */
    HttpResponse<byte[]> ask(Server server, HttpRequest request) throws PopcornException, InterruptedException {
        return send(server, request, 0, PAUSE, status -> false);
    }

    /** Sends the same bytes until an answer comes whose status is not {@code passing}, or patience runs out. */
    HttpResponse<byte[]> send(Server server, HttpRequest request, int maxBytes, Duration patience, IntPredicate passing)
            throws PopcornException, InterruptedException {
        OptionalLong giveUpAt = OptionalLong.empty();
        while (true) {
            PopcornException failure;
            CompletableFuture<HttpResponse<byte[]>> exchange =
                    http.sendAsync(request, info -> new BoundedBody(Math.max(maxBytes, TEXT_BYTES)));
            try {
                HttpResponse<byte[]> response = exchange.get(EXCHANGE_LIMIT.toSeconds(), TimeUnit.SECONDS);
                if (!passing.test(response.statusCode())) {
                    return response;
                }
                failure = server.unexpected(response);
            } catch (ExecutionException | TimeoutException e) {
                failure = new PopcornException(
                        Reason.UNAVAILABLE,
                        "cannot reach %s at %s: %s.".formatted(server.name(), server.address(), describe(e)),
                        e);
            } finally {
                exchange.cancel(true);
            }
            if (giveUpAt.isEmpty()) {
                giveUpAt = OptionalLong.of(System.nanoTime() + patience.toNanos());
            } else if (System.nanoTime() - giveUpAt.getAsLong() >= 0) {
                throw failure;
            }
            Thread.sleep(PAUSE);
        }
    }

    private static String describe(Exception e) {
        return switch (e.getCause()) {
            case null -> "it took too long to answer";
            case ConnectException refused -> "nothing answers there";
            case Throwable other -> String.valueOf(other.getMessage());
        };
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
