package popcorn.server.vertx;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.CorsHandler;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.core.protocol.Routes;
import popcorn.server.health.Health;
import popcorn.server.http.Exchange;
import popcorn.server.http.MaskerClient;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;

/** A server's two listeners. Every failure is answered in plain text, and nothing that is logged holds a request. */
public final class HttpService implements RouteTable, AutoCloseable {

    private static final System.Logger LOG = System.getLogger(HttpService.class.getName());
    private static final int IDLE_SECONDS = 120;

    /** After an early answer, how long a sender has to stop before the connection is closed on it. */
    private static final int LINGER_MILLIS = 2000;

    /** The longest that browsers remember one. */
    private static final int PREFLIGHT_SECONDS = 7200;

    /** With HTTP/2: requests at once on a connection, and how much of an upload may be on its way. */
    private static final int STREAMS = 128;

    private static final int WINDOW_BYTES = 1 << 20;

    /** A provider sends a browser back with a code, which at some is of two kilobytes. */
    private static final int ADDRESS_BYTES = 4096;

    private final Vertx vertx;
    private final int loops;
    private final Router router;
    private final Router admin;
    private final Connections connections;
    private final Uploads uploads = new Uploads();
    private final ListenerConfig listener;
    private final Health health;

    private int lastFreePort;
    private @Nullable URI address;
    private @Nullable URI adminAddress;

    /**
     * Add the routes, and then {@link #listen}.
     *
     * @param loops how many threads share the connections, and call the routes' handlers
     * @param generations names those in service, for the private port
     */
    public HttpService(ListenerConfig listener, int loops, Health health, Supplier<List<String>> generations) {
        vertx = Vertx.vertx(Networking.options(loops));
        router = Router.router(vertx);
        admin = Router.router(vertx);
        connections = new Connections(vertx);
        this.loops = loops;
        this.listener = listener;
        this.health = health;
        // From nought, so that a rate of it has its first refusal too.
        health.meters().counter("popcorn.refusals", "reason", Refusal.full(0).reason());
        new JvmMemoryMetrics().bindTo(health.meters());
        new FileDescriptorMetrics().bindTo(health.meters());
        admin.get("/live").handler(context -> text(context, 200, "alive"));
        admin.get("/ready").blockingHandler(context -> {
            List<String> problems = health.problems();
            context.response().setStatusCode(problems.isEmpty() ? 200 : 503);
            context.json(
                    JsonObject.of("ready", problems.isEmpty(), "problems", problems, "generations", generations.get()));
        });
        admin.get("/metrics")
                .blockingHandler(context -> context.response()
                        .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                        .end(health.scrape()));
        router.route().handler(connections::answering).failureHandler(this::failed);
        allowPages();
        for (int status : List.of(400, 404, 405)) {
            router.errorHandler(status, context -> refuse(context, new Refusal(status, "malformed", "no such route")));
        }
    }

    /** A server that wants no tokens would otherwise give its films to any site that its operator visits. */
    private void allowPages() {
        List<String> origins = listener.pages().origins();
        if (listener.requiresTokens() || !origins.isEmpty()) {
            router.route()
                    .handler(CorsHandler.create()
                            .addOrigins(origins)
                            .allowedMethods(Set.of(HttpMethod.GET, HttpMethod.PUT, HttpMethod.POST, HttpMethod.DELETE))
                            .allowedHeaders(Routes.REQUEST_HEADERS)
                            .exposedHeaders(Routes.ANSWER_HEADERS)
                            .maxAgeSeconds(PREFLIGHT_SECONDS));
            router.route().handler(context -> {
                if (context.request().headers().contains("Origin")) {
                    context.response().putHeader("Cache-Control", "no-store");
                }
                context.next();
            });
        }
    }

    @Override
    public void add(String method, String pattern, Consumer<Exchange> handler) {
        router.route(HttpMethod.valueOf(method), pattern)
                .handler(context ->
                        handler.accept(new VertxExchange(context, uploads, new VertxLoop(vertx.getOrCreateContext()))));
    }

    public Health health() {
        return health;
    }

    /** Serves a JSON document on the private port. */
    public void addReport(String path, Supplier<Object> document) {
        admin.get(path).blockingHandler(context -> context.json(document.get()));
    }

    /** A client that trusts one authority, given in PEM, or with none reaches only loopback. */
    public MaskerClient maskerClient(@Nullable String ca) {
        return new VertxMaskerClient(vertx, ca);
    }

    public void listen() {
        try {
            ListenerConfig.Tls tls = listener.tls();
            address = tls == null
                    ? bind(() -> serverWith(usualOptions()), loops, "http", listener.host(), listener.port())
                    : bindUnder(tls, listener.port(), "program");
            listener.pages()
                    .port()
                    .ifPresent(web -> LOG.log(
                            System.Logger.Level.INFO,
                            "browsers are served at " + bindUnder(web.tls(), web.port(), "web")));
        } catch (BadInputException e) {
            vertx.close();
            throw e;
        }
        Integer adminPort = listener.adminPort();
        if (adminPort != null) {
            adminAddress = bind(
                    () -> vertx.createHttpServer(new HttpServerOptions().setIdleTimeout(IDLE_SECONDS))
                            .requestHandler(admin),
                    1,
                    "http",
                    listener.adminHost(),
                    adminPort);
            LOG.log(System.Logger.Level.INFO, "health and metrics are at " + adminAddress);
        }
    }

    private static HttpServerOptions usualOptions() {
        return new HttpServerOptions()
                .setIdleTimeout(IDLE_SECONDS)
                .setHttp2ClearTextEnabled(false)
                .setMaxHeaderSize(4096)
                .setMaxInitialLineLength(ADDRESS_BYTES);
    }

    private HttpServer serverWith(HttpServerOptions options) {
        return vertx.createHttpServer(options)
                .connectionHandler(connections::opened)
                .requestHandler(router);
    }

    /** A new certificate is for new connections, and those that are open go on. */
    private URI bindUnder(ListenerConfig.Tls files, int port, String name) {
        var certificate = new WatchedCertificate(vertx, files);
        certificate.report(health.meters(), name);
        HttpServerOptions options = usualOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setInitialSettings(
                        new Http2Settings().setMaxConcurrentStreams(STREAMS).setInitialWindowSize(WINDOW_BYTES))
                .setHttp2ConnectionWindowSize(WINDOW_BYTES)
                .setSslEngineOptions(Networking.tlsEngine())
                .setEnabledSecureTransportProtocols(Set.of("TLSv1.3"))
                .setKeyCertOptions(certificate.current());
        var servers = new ConcurrentLinkedQueue<HttpServer>();
        URI bound = bind(
                () -> {
                    HttpServer server = serverWith(options);
                    servers.add(server);
                    return server;
                },
                loops,
                "https",
                listener.host(),
                port);
        vertx.setPeriodic(
                WatchedCertificate.PERIOD.toMillis(),
                id -> vertx.executeBlocking(certificate::changed).onSuccess(changed -> {
                    if (changed) {
                        servers.forEach(server -> server.updateSSLOptions(
                                        options.getSslOptions().copy().setKeyCertOptions(certificate.current()))
                                .onFailure(e ->
                                        LOG.log(System.Logger.Level.ERROR, "a new certificate cannot be used", e)));
                    }
                }));
        return bound;
    }

    /** Vert.x deals a port's connections to its servers in turn. Those that ask for the same negative port share a free one. */
    private URI bind(Supplier<HttpServer> servers, int count, String scheme, String host, int port) {
        var bound = new AtomicInteger();
        int asked = port == 0 ? --lastFreePort : port;
        Supplier<Deployable> instances = () -> context -> servers.get()
                .exceptionHandler(e -> LOG.log(System.Logger.Level.DEBUG, "connection failed", e))
                .listen(asked, host)
                .onSuccess(listening -> bound.set(listening.actualPort()));
        try {
            vertx.deployVerticle(instances, new DeploymentOptions().setInstances(count))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return new URI(scheme, null, host, bound.get(), null, null, null);
        } catch (CompletionException | IllegalArgumentException | URISyntaxException e) {
            vertx.close();
            throw new BadInputException(
                    "cannot listen on port %d of %s: %s. Check the address, the port and any certificate."
                            .formatted(
                                    port,
                                    host,
                                    Objects.requireNonNullElse(e.getCause(), e).getMessage()),
                    e);
        }
    }

    static void text(RoutingContext context, int status, String message) {
        if (status != 204 && status != 304) {
            context.response().putHeader("Content-Type", "text/plain; charset=utf-8");
        }
        context.response().setStatusCode(status).end(message);
    }

    /** With HTTP/2, the connection's other requests go on. */
    static void cutOff(RoutingContext context) {
        if (context.request().version() == HttpVersion.HTTP_2) {
            context.response().reset();
        } else {
            context.request().connection().close();
        }
    }

    private void failed(RoutingContext context) {
        if (context.response().headWritten() || context.response().closed()) {
            cutOff(context);
        } else if (!(context.failure() instanceof Refusal) && context.statusCode() / 100 == 4) {
            refuse(context, new Refusal(context.statusCode(), "malformed", "bad request"));
        } else {
            refuse(context, Refusal.of(context.failure()));
        }
    }

    private void refuse(RoutingContext context, Refusal refusal) {
        health.meters().counter("popcorn.refusals", "reason", refusal.reason()).increment();
        context.response().headers().remove("Content-Length");
        refusal.headers().forEach(context.response()::putHeader);
        text(context, refusal.status(), String.valueOf(refusal.getMessage()));
        if (!context.request().isEnded()) {
            context.request().handler(discarded -> {}).resume();
            vertx.setTimer(LINGER_MILLIS, id -> {
                if (!context.request().isEnded()) {
                    cutOff(context);
                }
            });
        }
    }

    public URI address() {
        return requireNonNull(address);
    }

    public Optional<URI> adminAddress() {
        return Optional.ofNullable(adminAddress);
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
