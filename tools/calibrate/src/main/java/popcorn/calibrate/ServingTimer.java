package popcorn.calibrate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import popcorn.base.units.Bytes;
import popcorn.engine.ObjectServer;
import popcorn.server.generations.GenerationLoader;
import popcorn.server.tls.SelfSignedCertificate;
import popcorn.server.vertx.ListenerConfig;

/**
 * Times a real server, under TLS and with tokens, while a {@link Crowd} fetches replies of one size. Its library has one
 * row, so what its passes take is the cost of writing replies, which counts as serving too.
 *
 * <p>A busy server's passes have many viewers, but its requests come one by one. Viewers who move in step would share
 * each waking of an event loop, and hide a third of its cost. So passes are timed with many viewers at once, and the
 * network's threads with one at a time.
 */
final class ServingTimer implements AutoCloseable {
    static final int SLICES = 32;

    /** Enough that, as on a busy server, their replies do not stay in cache; fewer if memory is short. */
    private static final int VIEWERS_AT_ONCE = Math.clamp(Runtime.getRuntime().maxMemory() >> 26, 16, 64);

    private static final Predicate<String> NETWORK_THREADS = name -> name.startsWith("vert.x-");

    private final ThreadTime network = new ThreadTime(NETWORK_THREADS);
    private final ThreadTime passes = new ThreadTime(NETWORK_THREADS.negate());

    final int replyBytes;
    private final ObjectServer server;
    private final Crowd crowd;

    ServingTimer(Path folder, int chunkBytes) throws IOException {
        NoiseLibrary library = NoiseLibrary.write(Files.createDirectory(folder), 1, chunkBytes, SLICES);
        replyBytes = library.collection().layout().replyBytes();
        ListenerConfig.Tls tls = SelfSignedCertificate.write(folder);
        String host = ListenerConfig.LOOPBACK.host();
        server = new ObjectServer(
                GenerationLoader.Source.of(library.folder()),
                NoiseLibrary.MACHINE,
                new ListenerConfig(host, 0, tls, host, null, true),
                new ObjectServer.Settings(1, new Bytes(Runtime.getRuntime().maxMemory() / 4), folder));
        crowd = new Crowd(server.address(), tls.certificate(), library.manifest(), library.tokenKey());
    }

    /** Processor time for one viewer of so many slices, from its handshake to its last acknowledgement. */
    double secondsPerViewer(int slices, Duration turn) throws IOException, InterruptedException {
        Supplier<CompletableFuture<Void>> viewer =
                () -> crowd.view(slices, Crowd.Pace.FLAT_OUT, (slice, seconds) -> {});
        var half = new Turn(turn.dividedBy(2));
        return half.secondsEach(() -> Crowd.together(VIEWERS_AT_ONCE, viewer), passes::nanos) / VIEWERS_AT_ONCE
                + half.secondsEach(() -> Crowd.together(1, viewer), this::serverNetworkNanos);
    }

    /** Processor time to accept a connection, shake hands and close it. */
    double secondsPerConnection(Duration turn) throws IOException, InterruptedException {
        return new Turn(turn).secondsEach(() -> Crowd.together(1, crowd::openAndClose), this::serverNetworkNanos);
    }

    private long serverNetworkNanos() {
        return network.nanos() - crowd.cpuNanos();
    }

    @Override
    public void close() throws IOException {
        crowd.close();
        server.close();
    }
}
