package popcorn.service;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.net.URI;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import popcorn.core.BadInputException;
import popcorn.core.library.SignedManifest;
import popcorn.core.wire.Routes;

/** A Vert.x server that offers the manifest and answers every failure in plain text. Nothing it logs holds a request. */
public final class HttpService implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(HttpService.class.getName());
    private static final int IDLE_SECONDS = 3 * (int) Routes.POLL.toSeconds();

    private final Vertx vertx;
    private final URI address;

    private HttpService(Vertx vertx, URI address) {
        this.vertx = vertx;
        this.address = address;
    }

    /**
     * Listens on loopback. Shares travel in the clear, so no other interface is offered.
     *
     * @param port 0 for any free one
     * @param routes adds the server's own routes
     */
    public static HttpService start(int port, SignedManifest manifest, Consumer<Router> routes) {
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setFileSystemOptions(new io.vertx.core.file.FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        Router router = Router.router(vertx);
        Buffer wire = Buffer.buffer(manifest.toWire());
        router.get(Routes.MANIFEST).handler(context -> send(context, wire));
        router.get(Routes.MANIFEST_DIGEST).handler(context -> text(context, 200, manifest.digest()));
        routes.accept(router);
        router.route().failureHandler(HttpService::failed);
        router.errorHandler(404, context -> text(context, 404, "no such route or generation"));

        String host = "127.0.0.1";
        var options = new HttpServerOptions().setIdleTimeout(IDLE_SECONDS).setHttp2ClearTextEnabled(false);
        try {
            int bound = vertx.createHttpServer(options)
                    .requestHandler(router)
                    .exceptionHandler(e -> LOG.log(System.Logger.Level.DEBUG, "connection failed", e))
                    .listen(port, host)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
            return new HttpService(vertx, URI.create("http://" + host + ":" + bound));
        } catch (CompletionException | IllegalArgumentException e) {
            vertx.close();
            throw new BadInputException(
                    "cannot listen on port %d: %s. Choose another with --port."
                            .formatted(
                                    port,
                                    Objects.requireNonNullElse(e.getCause(), e).getMessage()),
                    e);
        }
    }

    /** Reads a body of at most so many bytes; a longer one gets 413. */
    public static BodyHandler body(int maxBytes) {
        return BodyHandler.create(false).setBodyLimit(maxBytes);
    }

    public static byte[] bodyOf(RoutingContext context) {
        Buffer body = context.body().buffer();
        return body == null ? new byte[0] : body.getBytes();
    }

    public static void send(RoutingContext context, Buffer bytes) {
        context.response().putHeader("Content-Type", "application/octet-stream").end(bytes);
    }

    public static void text(RoutingContext context, int status, String message) {
        context.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "text/plain; charset=utf-8")
                .end(message);
    }

    public static void busy(RoutingContext context, double retryAfterSeconds) {
        context.response().putHeader("Retry-After", Long.toString((long) Math.max(1, Math.ceil(retryAfterSeconds))));
        text(context, 503, "at capacity");
    }

    /** Handlers throw {@link IllegalArgumentException} at a malformed request. */
    private static void failed(RoutingContext context) {
        Throwable failure = context.failure();
        if (context.response().headWritten() || context.response().closed()) {
            context.request().connection().close();
        } else if (failure instanceof IllegalArgumentException) {
            text(context, 400, String.valueOf(failure.getMessage()));
        } else if (context.statusCode() >= 400 && context.statusCode() < 500) {
            text(context, context.statusCode(), context.statusCode() == 413 ? "the body is too long" : "bad request");
        } else {
            LOG.log(System.Logger.Level.ERROR, "a request failed", failure);
            text(context, 500, "internal error");
        }
    }

    public URI address() {
        return address;
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
