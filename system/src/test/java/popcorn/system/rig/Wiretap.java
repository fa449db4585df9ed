package popcorn.system.rig;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.base.units.Bytes;
import popcorn.core.config.ClientConfig;
import popcorn.core.crypto.SealFinder;
import popcorn.core.crypto.SigningKey;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.ShareKey;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.engine.ObjectServer;
import popcorn.keyserver.Front;
import popcorn.keyserver.KeyServer;
import popcorn.server.generations.GenerationLoader;
import popcorn.server.vertx.ListenerConfig;

/** A library's servers in this process, each behind a proxy that records what passes and can tamper with it. */
public final class Wiretap implements AutoCloseable {
    public final Path config;
    public final Queue<Exchange> seen = new ConcurrentLinkedQueue<>();
    public volatile UnaryOperator<Exchange> tamper = exchange -> exchange;

    /** While set, requests go nowhere and get no answer. */
    public volatile boolean unplugged;

    /** While set, every reply after the second is said not to be ready, so that a download cannot end. */
    public volatile boolean stalling;

    private final LibraryFolder library;
    private final List<String> origins;
    private final Map<String, ShareKey> shareKeys = new ConcurrentHashMap<>();
    private KeyServer keyServer;
    private final Map<String, SigningKey> receiptKeys = new ConcurrentHashMap<>();
    private final List<ClientConfig.Endpoints> domains = new ArrayList<>();
    private final Map<String, ObjectServer> servers = new ConcurrentHashMap<>();
    private final List<HttpServer> proxies = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @SuppressWarnings("ArrayRecordComponent") // Exchanges are never compared.
    public record Exchange(
            String server,
            long nanos,
            String method,
            String path,
            Map<String, List<String>> headers,
            byte[] request,
            int status,
            byte[] response) {
        /** All that an observer could tell two viewings apart by, but for what is drawn at random or by the moment: bytes, the machine that is asked first, and acknowledgements. */
        public String shape() {
            var lengths = new TreeMap<String, Integer>();
            headers.forEach(
                    (name, values) -> lengths.put(name, values.toString().length()));
            lengths.remove("Content-length");
            return "%s %s %s %s %d -> %d %d"
                    .formatted(
                            lists() || server.startsWith("keyserver") ? server.replaceFirst("-\\d+$", "") : server,
                            method,
                            path,
                            lengths,
                            is("POST", "/reply") ? ByteBuffer.wrap(request).getInt() : request.length,
                            status,
                            response.length);
        }

        public boolean asksFor(int slice) {
            return is("POST", "/reply") && ByteBuffer.wrap(request).getInt() == slice;
        }

        /** Whether a relay pulls this slice's masked reply by it. */
        public boolean pulls(int slice) {
            return is("GET", "/masked") && headers.get("Popcorn-slice").equals(List.of(Integer.toString(slice)));
        }

        /** Whether it only finds the service, and its manifest. */
        public boolean lists() {
            return path.matches(".*/(machines|manifest|digest)");
        }

        public boolean is(String verb, String ending) {
            return method.equals(verb) && path.endsWith(ending);
        }

        public Exchange answered(int newStatus, byte[] body) {
            return new Exchange(server, nanos, method, path, headers, request, newStatus, body);
        }

        public String secret() {
            return headers.get("Popcorn-secret").getFirst();
        }
    }

    public Wiretap(LibraryFolder library) throws IOException {
        this(library, library.root().resolveSibling("client.json"));
    }

    /** Pages from these origins may call its servers. */
    public Wiretap(LibraryFolder library, Path config, String... origins) throws IOException {
        this.origins = List.of(origins);
        this.library = library;
        this.config = config;
        Manifest manifest = library.readManifest().manifest();
        var keyServers = new HashMap<String, URI>();
        if (!manifest.keyservers().isEmpty()) {
            keyServer = new KeyServer(
                    SealFinder.get(),
                    GenerationLoader.Source.of(library),
                    listener(Optional.empty()),
                    null,
                    library.root().resolve("unused"),
                    Front.NONE);
            for (String id : manifest.keyservers()) {
                keyServers.put(id, proxy(id, keyServer::address));
            }
        }
        for (Manifest.Domain domain : manifest.domains()) {
            var machines = new HashMap<String, URI>();
            for (String id : domain.machines()) {
                machines.put(id, proxy(id, () -> server(id).address()));
            }
            domains.add(new ClientConfig.Endpoints(
                    domain.name(),
                    machines,
                    null,
                    receiptKey(domain.name()).verifyingKey().base64(),
                    shareKey(domain.name()).publicKey(),
                    null));
        }
        domains.forEach(domain -> domain.machines().keySet().forEach(this::restart));
        Staged.write(
                config, Json.write(new ClientConfig(1, library.readManifestKey().base64(), keyServers, null, domains)));
    }

    private ListenerConfig listener(Optional<ShareKey> shareKey) {
        return new ListenerConfig(
                "127.0.0.1",
                0,
                null,
                "127.0.0.1",
                null,
                false,
                null,
                new ListenerConfig.Pages(origins, shareKey, Optional.empty()),
                false);
    }

    private ShareKey shareKey(String domain) {
        return shareKeys.computeIfAbsent(domain, name -> ShareKey.fresh());
    }

    public SigningKey receiptKey(String domain) {
        return receiptKeys.computeIfAbsent(domain, name -> SigningKey.fresh());
    }

    /** In a fixed order, and without heartbeats and polls that ran out, whose number depends on how busy the computer is. */
    public static List<String> shapes(List<Exchange> exchanges) {
        return exchanges.stream()
                .filter(exchange -> exchange.status() != 202 && !exchange.is("POST", "/lease"))
                .map(Exchange::shape)
                .sorted()
                .toList();
    }

    public ObjectServer server(String id) {
        return servers.get(id);
    }

    /** Replaces a machine with one that remembers nothing. Its memory holds only a few replies. */
    public void restart(String id) {
        ObjectServer old = servers.put(
                id,
                new ObjectServer(
                        GenerationLoader.Source.of(library),
                        id,
                        listener(Optional.of(shareKey(id.substring(0, id.indexOf('-'))))),
                        new ObjectServer.Settings(
                                2,
                                new Bytes(
                                        library.readManifest().manifest().mode() instanceof DeliveryScheme.Relayed
                                                ? 100_000_000
                                                : 100_000),
                                new Bytes(1 << 28),
                                library.root(),
                                OptionalDouble.empty(),
                                domains::getLast,
                                receiptKey(id.substring(0, id.indexOf('-'))),
                                null,
                                List.of())));
        try {
            if (old != null) {
                old.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private URI proxy(String id, Supplier<URI> target) throws IOException {
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        proxy.setExecutor(threads);
        proxy.createContext("/", exchange -> forward(id, target.get(), exchange));
        proxy.start();
        proxies.add(proxy);
        return URI.create("http://127.0.0.1:" + proxy.getAddress().getPort());
    }

    private void forward(String id, URI target, HttpExchange in) throws IOException {
        try (in) {
            if (unplugged) {
                Workbench.until(() -> !unplugged);
                return;
            }
            long nanos = System.nanoTime();
            byte[] body = in.getRequestBody().readAllBytes();
            if (stalling
                    && in.getRequestURI().getPath().endsWith("/reply")
                    && ByteBuffer.wrap(body).getInt() > 1) {
                in.sendResponseHeaders(202, -1);
                return;
            }
            HttpRequest.Builder request = HttpRequest.newBuilder(target.resolve(in.getRequestURI()))
                    .method(in.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
            in.getRequestHeaders().forEach((name, values) -> {
                if (name.matches("Popcorn-.*|Origin|Access-control-.*")) {
                    request.header(name, values.getFirst());
                }
            });
            HttpResponse<byte[]> response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            Exchange exchange = tamper.apply(new Exchange(
                    id,
                    nanos,
                    in.getRequestMethod(),
                    in.getRequestURI().toString(),
                    in.getRequestHeaders(),
                    body,
                    response.statusCode(),
                    response.body()));
            seen.add(exchange);
            if (in.getRequestHeaders().containsKey("Origin")) {
                response.headers().map().forEach((name, values) -> {
                    if (name.matches("(?i)(popcorn|access-control|cache)-.*")) {
                        in.getResponseHeaders().put(name, values);
                    }
                });
            }
            in.getResponseHeaders().add("Location", "/elsewhere");
            in.sendResponseHeaders(
                    exchange.status(), exchange.response().length == 0 ? -1 : exchange.response().length);
            in.getResponseBody().write(exchange.response());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public HttpResponse<byte[]> send(URI server, String method, String path, String secret, byte[] body)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        return http.send(
                (secret == null ? request : request.header(Routes.SECRET_HEADER, secret)).build(),
                HttpResponse.BodyHandlers.ofByteArray());
    }

    /** What has passed since the last call. */
    public List<Exchange> drain() {
        return Stream.generate(seen::poll).takeWhile(Objects::nonNull).toList();
    }

    @Override
    public void close() throws IOException {
        if (threads.isShutdown()) {
            return;
        }
        proxies.forEach(proxy -> proxy.stop(0));
        threads.shutdownNow();
        http.shutdownNow();
        if (keyServer != null) {
            keyServer.close();
        }
        for (ObjectServer server : servers.values()) {
            server.close();
        }
    }
}
