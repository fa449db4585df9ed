package popcorn.server.http;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Requests to a server that is not trusted, as an origin and a peer make of each other. Each is bounded in time and length. */
public final class BoundedClient implements AutoCloseable {
    /** The longest answer in words. */
    private static final int TEXT_BYTES = 1024;

    private final URI server;
    private final Duration limit;
    private final HttpClient http;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Answer(int status, byte[] body) {
        public byte[] expect(int wanted) throws IOException {
            if (status != wanted) {
                throw new IOException("it answered with status " + status);
            }
            return body;
        }
    }

    /** With no {@code trust}, the system's authorities are trusted. {@code limit} is for each wait. */
    public BoundedClient(URI server, @Nullable SSLContext trust, Duration limit) {
        this.server = server;
        this.limit = limit;
        HttpClient.Builder builder = HttpClient.newBuilder()
                .executor(threads)
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY);
        http = (trust == null ? builder : builder.sslContext(trust)).build();
    }

    /** An answer is cut off after so many bytes. */
    public Answer send(String method, String path, Map<String, String> headers, byte[] body, int maxBytes)
            throws IOException {
        return inTime(() -> {
            HttpResponse<InputStream> response =
                    http.send(request(method, path, headers, body), HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream in = response.body()) {
                return new Answer(response.statusCode(), in.readNBytes(Math.max(maxBytes, TEXT_BYTES)));
            }
        });
    }

    /** The body of a 200, however long. It fails if the server falls silent. */
    public InputStream open(String path, Map<String, String> headers) throws IOException {
        HttpResponse<InputStream> response = inTime(
                () -> http.send(request("GET", path, headers, new byte[0]), HttpResponse.BodyHandlers.ofInputStream()));
        if (response.statusCode() != 200) {
            response.body().close();
            throw new IOException("it answered with status " + response.statusCode());
        }
        return new FilterInputStream(response.body()) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return inTime(() -> in.read(into, offset, length));
            }
        };
    }

    private HttpRequest request(String method, String path, Map<String, String> headers, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path))
                .method(
                        method,
                        body.length == 0
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::header);
        return request.build();
    }

    private <T> T inTime(Callable<T> step) throws IOException {
        Future<T> running = threads.submit(step);
        try {
            return running.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException("it took too long", e);
        } catch (ExecutionException e) {
            throw switch (e.getCause()) {
                case ConnectException refused -> new IOException("nothing answers there", refused);
                case IOException failure -> failure;
                case null, default -> new IOException(e);
            };
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("stopping");
        } finally {
            running.cancel(true);
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
