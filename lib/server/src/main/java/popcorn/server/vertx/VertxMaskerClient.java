package popcorn.server.vertx;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import popcorn.core.protocol.Timeouts;
import popcorn.server.http.MaskerClient;

/** Reaches another operator's servers, under that operator's authority alone. */
final class VertxMaskerClient implements MaskerClient {
    private static final int MAX_CONNECTIONS = 4096;

    private final HttpClient http;

    VertxMaskerClient(Vertx vertx, @Nullable String ca) {
        var options = new HttpClientOptions()
                .setConnectTimeout((int) Timeouts.POLL.toMillis())
                .setKeepAliveTimeout(30);
        if (ca != null) {
            options.setSslEngineOptions(Networking.tlsEngine())
                    .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(ca)));
        }
        http = vertx.createHttpClient(options, new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
    }

    @Override
    public Future<Answer> get(URI address, Map<String, String> headers, int length, Duration idleLimit) {
        var request = new RequestOptions().setAbsoluteURI(address.toString()).setIdleTimeout(idleLimit.toMillis());
        headers.forEach(request::putHeader);
        return http.request(request).compose(sent -> sent.send().compose(response -> read(response, length)));
    }

    private static Future<Answer> read(HttpClientResponse response, int length) {
        if (response.statusCode() == 200
                && Integer.toString(length).equals(response.getHeader("Content-Length"))
                && response.getHeader("Transfer-Encoding") == null) {
            return response.body().map(body -> new Answer(200, body.getBytes()));
        }
        response.exceptionHandler(reset -> {}).request().reset();
        return response.statusCode() == 200
                ? Future.failedFuture("the body has another length")
                : Future.succeededFuture(new Answer(response.statusCode(), new byte[0]));
    }
}
