package popcorn.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import popcorn.base.io.Json;
import popcorn.cli.Cli;
import popcorn.client.Delivery;
import popcorn.client.PopcornClient;
import popcorn.client.TitleStream;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.PinnedCa;
import popcorn.core.config.Tokens;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.ViewerSecret;

/** A library's servers as real processes on loopback, under TLS and tokens. Each keeps its port across a restart. */
public final class Fleet implements AutoCloseable {
    public final Path config;
    public final Manifest manifest;
    private final Workbench bench;
    private final LibraryFolder library;
    private final Map<String, Process> processes = new ConcurrentHashMap<>();
    private final Map<String, List<Object>> commands = new LinkedHashMap<>();
    private final Map<String, Integer> ports = new HashMap<>();
    private final Map<String, HttpClient> clients = new HashMap<>();
    public final Map<String, String> environment = new HashMap<>();

    /** {@code source} gives each machine's LIBRARY argument, and any further options. */
    public Fleet(Workbench bench, LibraryFolder library, Function<String, List<Object>> source)
            throws IOException, InterruptedException {
        this.bench = bench;
        this.library = library;
        manifest = library.readManifest().manifest();
        config = bench.folder.resolve("client.json");
        var files = new ArrayList<Object>(List.of("join", "-o", config));
        if (!manifest.keyservers().isEmpty()) {
            files.add(operator(Routes.KEY_OPERATOR, manifest.keyservers(), source));
        }
        for (Manifest.Domain domain : manifest.domains()) {
            files.add(operator(domain.name(), domain.machines(), source));
        }
        Cli.popcorn(files.toArray()).succeeded();
    }

    public static Fleet started(Workbench bench, LibraryFolder library) throws IOException, InterruptedException {
        return new Fleet(bench, library, id -> List.of(library.root())).start();
    }

    private Path operator(String name, Collection<String> ids, Function<String, List<Object>> source)
            throws IOException, InterruptedException {
        Path key = bench.folder.resolve(name + ".key");
        Path certificate = bench.folder.resolve(name + ".pem");
        bench.exec(
                        Map.of(),
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "ec",
                        "-pkeyopt",
                        "ec_paramgen_curve:P-256",
                        "-nodes",
                        "-keyout",
                        key,
                        "-out",
                        certificate,
                        "-subj",
                        "/CN=" + name,
                        "-addext",
                        "subjectAltName=IP:127.0.0.1")
                .succeeded();
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(PinnedCa.context(Files.readString(certificate)))
                .build();
        var machines = new TreeMap<String, URI>();
        for (String id : ids) {
            ports.put(id, Workbench.freePort());
            ports.put(id + " admin", Workbench.freePort());
            machines.put(id, address(id));
            clients.put(id, http);
            var command = new ArrayList<Object>(List.of(
                    Workbench.POPCORN,
                    name.equals(Routes.KEY_OPERATOR) ? "keyserver" : "serve",
                    "--machine",
                    id,
                    "--port",
                    ports.get(id),
                    "--admin-port",
                    ports.get(id + " admin"),
                    "--tls-cert",
                    certificate,
                    "--tls-key",
                    key,
                    "--require-tokens",
                    "--revocations=" + id + "-revoked.json",
                    "--stop-with-stdin"));
            if (manifest.domainOf(id)
                    .filter(domain -> domain.role().needs().maskers())
                    .isPresent()) {
                command.add("--maskers=" + manifest.domains().getLast().name() + ".json");
            }
            if (!name.equals(Routes.KEY_OPERATOR) && !manifest.keyservers().isEmpty()) {
                command.add("--keyserver=" + Routes.KEY_OPERATOR + ".json");
            }
            command.add("--endpoints=" + name + ".json");
            command.addAll(source.apply(id));
            commands.put(id, command);
        }
        return Files.writeString(
                bench.folder.resolve(name + ".json"),
                Json.write(new ClientConfig.EndpointFile(
                        1,
                        library.readManifestKey().base64(),
                        new ClientConfig.Endpoints(name, machines, Files.readString(certificate), null),
                        null,
                        null,
                        manifest.peering().isPresent(),
                        null)));
    }

    public Fleet start() throws IOException, InterruptedException {
        start(commands.keySet().toArray(String[]::new));
        return this;
    }

    public void start(String... ids) throws IOException, InterruptedException {
        for (String id : ids) {
            ProcessBuilder builder = bench.program(commands.get(id).toArray())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            bench.folder.resolve(id + ".log").toFile()));
            builder.environment().putAll(environment);
            processes.put(id, builder.start());
        }
        for (String id : ids) {
            Workbench.until(() -> {
                assertThat(process(id).isAlive()).as(log(id)).isTrue();
                return admin(id, "/ready").contains("\"ready\":true");
            });
        }
    }

    public Process process(String id) {
        return processes.get(id);
    }

    public void kill(String id) throws InterruptedException {
        process(id).destroyForcibly().waitFor();
    }

    public String log(String id) throws IOException {
        return Files.readString(bench.folder.resolve(id + ".log"));
    }

    public URI address(String id) {
        return URI.create("https://127.0.0.1:" + ports.get(id));
    }

    /** Empty if nothing answers. */
    public String admin(String id, String path) throws InterruptedException {
        try {
            return clients.get(id)
                    .send(
                            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.get(id + " admin") + path))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
        } catch (IOException down) {
            return "";
        }
    }

    /** The sum of the series that begin so, of which there must be one. */
    public double metric(String id, String name) throws InterruptedException {
        List<String> series = admin(id, "/metrics")
                .lines()
                .filter(line -> line.startsWith(name))
                .toList();
        assertThat(series).as("%s of %s", name, id).isNotEmpty();
        return series.stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    public HttpResponse<byte[]> send(String id, String method, String path, byte[] body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(address(id).resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        return clients.get(id)
                .send(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofByteArray());
    }

    public Socket socket(String id) throws IOException {
        return clients.get(id).sslContext().getSocketFactory().createSocket("127.0.0.1", ports.get(id));
    }

    public String tokenFile(String subscriber, Object... options) {
        return Cli.popcorn(Stream.concat(
                                Stream.of("token", library.root(), "--subscriber", subscriber), Stream.of(options))
                        .toArray())
                .succeeded()
                .out();
    }

    /** A download that has been admitted. */
    public record Viewer(PopcornClient client, TitleStream stream, Path original) {
        /** Waits for the end, and checks the bytes. */
        public Delivery finish() throws IOException, InterruptedException {
            try (client;
                    stream) {
                assertThat(stream.readAllBytes()).isEqualTo(Files.readAllBytes(original));
                return stream.await();
            }
        }
    }

    /** A viewer of film-N, who is a subscriber of their own. */
    public Viewer admit(int viewer, int film) throws IOException, InterruptedException {
        String tokens = tokenFile("viewer-" + viewer);
        PopcornClient client = PopcornClient.connect(config, () -> tokens);
        try {
            return new Viewer(client, client.open(client.find("film-" + film).orElseThrow()), bench.film(film));
        } catch (IOException e) {
            client.close();
            throw e;
        }
    }

    public Future<Delivery> watch(ExecutorService threads, int viewer, int film) {
        return threads.submit(() -> admit(viewer, film).finish());
    }

    @Override
    public void close() {
        clients.values().forEach(HttpClient::shutdownNow);
        processes.values().forEach(process -> process.destroyForcibly().onExit().join());
    }

    /** Of the first request that a viewer would make of the machine. */
    public int statusOf(String id, Tokens tokens) throws IOException, InterruptedException {
        String operator = manifest.domainOf(id).map(Manifest.Domain::name).orElse(Routes.KEY_OPERATOR);
        boolean keys = operator.equals(Routes.KEY_OPERATOR);
        return send(
                        id,
                        keys ? "GET" : "PUT",
                        keys ? Routes.ALLOWANCE : Routes.under(manifest.generation(), Routes.LEASE),
                        new byte[0],
                        "Authorization",
                        "Bearer " + tokens.tokens().get(operator),
                        Routes.SECRET_HEADER,
                        ViewerSecret.fresh(new SecureRandom()).toHeader())
                .statusCode();
    }
}
