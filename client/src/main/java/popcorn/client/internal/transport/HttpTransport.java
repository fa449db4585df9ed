package popcorn.client.internal.transport;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import popcorn.core.config.AnyCertificate;
import popcorn.core.config.PinnedCa;
import popcorn.core.config.PinnedCertificate;
import popcorn.core.protocol.Timeouts;

/** HTTP/1.1 on the JDK's client, with each operator's own authority pinned. */
public final class HttpTransport implements Transport {
    private static final Duration CLOSING_LIMIT = Duration.ofSeconds(2);

    @Override
    public Connections open() {
        return new Pool();
    }

    private static final class Pool implements Connections {
        private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

        private final Map<Trust, HttpClient> clients = new HashMap<>();

        /** A redirect could lead a share to another domain, and a proxy would see every share. */
        private synchronized HttpClient clientFor(Trust trust) {
            return clients.computeIfAbsent(trust, key -> {
                HttpClient.Builder builder = HttpClient.newBuilder()
                        .executor(threads)
                        .version(HttpClient.Version.HTTP_1_1)
                        .followRedirects(HttpClient.Redirect.NEVER)
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .connectTimeout(Timeouts.POLL);
                return switch (trust) {
                    case Trust.None none -> builder.build();
                    case Trust.Unproven unproven ->
                        builder.sslContext(AnyCertificate.context()).build();
                    case Trust.Authority authority ->
                        builder.sslContext(PinnedCa.context(authority.pem())).build();
                    case Trust.Exactly peer ->
                        builder.sslContext(PinnedCertificate.context(peer.pem()))
                                .build();
                };
            });
        }

        /** The request has no timeout of its own, since that covers the body from Java 26 on, and before only the head. */
        @Override
        public Head send(Trust trust, URI server, Request request, Consumer<ByteBuffer> sink)
                throws IOException, InterruptedException {
            HttpClient http = clientFor(trust);
            var begun = new CountDownLatch(1);
            // Not sendAsync, which on a machine of two cores starts a platform thread for every response.
            Future<HttpResponse<Boolean>> exchange = threads.submit(() -> {
                try {
                    return http.send(toHttp(server, request), head -> {
                        begun.countDown();
                        return new BoundedBody(sink, request.maxAnswerBytes());
                    });
                } finally {
                    begun.countDown();
                }
            });
            try {
                if (!begun.await(request.headLimit().toMillis(), TimeUnit.MILLISECONDS)) {
                    throw new IOException("it took too long to answer");
                }
                HttpResponse<Boolean> response =
                        exchange.get(request.bodyLimit().toMillis(), TimeUnit.MILLISECONDS);
                return new Head(response.statusCode(), response.headers()::firstValue);
            } catch (TimeoutException e) {
                throw new IOException("it took too long to send", e);
            } catch (ExecutionException e) {
                throw new IOException(describe(Objects.requireNonNullElse(e.getCause(), e)), e.getCause());
            } finally {
                exchange.cancel(true);
            }
        }

        @Override
        public synchronized void close(Trust.Exactly peer) {
            Optional.ofNullable(clients.remove(peer)).ifPresent(HttpClient::shutdown);
        }

        @Override
        public void close() {
            List<HttpClient> all;
            synchronized (this) {
                all = List.copyOf(clients.values());
            }
            all.forEach(HttpClient::shutdownNow);
            try {
                for (HttpClient client : all) {
                    client.awaitTermination(CLOSING_LIMIT);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static HttpRequest toHttp(URI server, Request request) {
        HttpRequest.Builder builder = HttpRequest.newBuilder(server.resolve(request.path()));
        request.headers().forEach(builder::header);
        return builder.method(
                        request.method(),
                        request.body().length == 0
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(request.body()))
                .build();
    }

    private static String describe(Throwable failure) {
        return switch (failure) {
            case HttpTimeoutException slow -> "it took too long to answer";
            case ConnectException refused -> "nothing answers there";
            case SSLHandshakeException untrusted -> "it did not prove itself under the pinned authority";
            default -> String.valueOf(failure.getMessage());
        };
    }
}
