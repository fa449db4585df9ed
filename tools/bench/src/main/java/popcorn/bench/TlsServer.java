package popcorn.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import popcorn.base.io.Installation;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.base.units.Durations;
import popcorn.calibrate.Crowd;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.RevocationList;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Routes;
import popcorn.server.tls.SelfSignedCertificate;
import popcorn.server.vertx.ListenerConfig;

/** A library's first object server as it is deployed, a process with TLS and tokens, but pinned to some cores. */
final class TlsServer implements AutoCloseable {
    private static final Duration WARM_UP_TURN = Duration.ofSeconds(4);
    private static final Duration MAX_WARM_UP = Duration.ofSeconds(45);
    private static final double QUIET_JIT_SHARE = 0.05;

    private final Manifest manifest;
    private final SigningKey tokenKey;
    private final ListenerConfig.Tls tls;
    private final String cores;

    /** Stands in for the key server, of which an object server asks only whose tokens are revoked. */
    private final HttpServer revocations =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    private final Process process;
    private final URI address;

    /** On a library that was packed, and so holds its own keys. */
    TlsServer(LibraryFolder library, String cores, Path scratch) throws IOException {
        this(library, SigningKeys.read(library.signingKey()).tokens(), Seat.on(cores), scratch);
    }

    TlsServer(LibraryFolder library, SigningKey tokenKey, Seat seat, Path scratch) throws IOException {
        this.tokenKey = tokenKey;
        cores = seat.cores();
        manifest = library.readManifest().manifest();
        tls = SelfSignedCertificate.write(Files.createTempDirectory(scratch, "tls"));
        byte[] none = Json.write(RevocationList.EMPTY).getBytes(UTF_8);
        revocations.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, none.length);
                exchange.getResponseBody().write(none);
            }
        });

        Path keyServer = tls.key().resolveSibling("keyserver.json");
        Staged.write(
                keyServer,
                Json.write(new ClientConfig.EndpointFile(
                        ClientConfig.FORMAT_VERSION,
                        SigningKey.fresh().verifyingKey().base64(),
                        new ClientConfig.Endpoints(
                                Routes.KEY_OPERATOR,
                                Map.of(
                                        "keyserver-1",
                                        URI.create("http://127.0.0.1:"
                                                + revocations.getAddress().getPort())),
                                null,
                                null))));
        revocations.start();
        ProcessBuilder server = seat.builder(List.of(
                Installation.root().resolve("bin/popcorn"),
                "serve",
                library.root(),
                "--machine=" + manifest.domains().getFirst().machines().getFirst(),
                "--tls-cert=" + tls.certificate(),
                "--tls-key=" + tls.key(),
                "--require-tokens",
                "--keyserver=" + keyServer,
                "--drain=0",
                "--stop-with-stdin"));
        try {
            process = server.start();
        } catch (IOException e) {
            revocations.stop(0);
            throw e;
        }
        String line = process.inputReader(UTF_8).readLine();
        if (line == null) {
            close();
            throw new IOException("the server did not start");
        }
        address = URI.create(line);
    }

    Crowd crowd() {
        return new Crowd(address, tls.certificate(), manifest, tokenKey);
    }

    /**
     * Has viewers come and go until the JIT has little left to do, with both cores lent to it. They ask for so many slices,
     * so many at a time.
     */
    void warmUp(Crowd crowd, int viewers, int slices) throws IOException, InterruptedException {
        Programs.pin(process.toHandle(), "0,1");
        long start = System.nanoTime();
        double compiling;
        do {
            long turn = System.nanoTime();
            double before = threadSeconds("C2 Compiler");
            while (System.nanoTime() - turn < WARM_UP_TURN.toNanos()) {
                crowd.viewTogether(viewers, slices, (slice, seconds) -> {});
            }
            compiling = (threadSeconds("C2 Compiler") - before) / ((System.nanoTime() - turn) / 1e9);
        } while (compiling > QUIET_JIT_SHARE && System.nanoTime() - start < MAX_WARM_UP.toNanos());
        Programs.pin(process.toHandle(), cores);
    }

    /** The processor time of the threads whose names begin so. */
    double threadSeconds(String name) throws IOException {
        double seconds = 0;
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + process.pid() + "/task"))) {
            for (Path thread : threads) {
                try {
                    if (Files.readString(thread.resolve("comm")).startsWith(name)) {
                        seconds += Long.parseLong(Files.readString(thread.resolve("schedstat"))
                                        .replaceFirst("(?s) .*", ""))
                                / 1e9;
                    }
                } catch (NoSuchFileException ended) {
                    // Only pooled threads end, and none of them is asked about.
                }
            }
        }
        return seconds;
    }

    /** The whole process's, in the kernel too. */
    double cpuSeconds() {
        return Durations.seconds(process.info().totalCpuDuration().orElseThrow());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        revocations.stop(0);
    }
}
