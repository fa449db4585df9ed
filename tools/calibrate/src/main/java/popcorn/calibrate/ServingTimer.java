package popcorn.calibrate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import popcorn.base.units.Bytes;
import popcorn.engine.ObjectServer;
import popcorn.server.generations.GenerationLoader;
import popcorn.server.tls.SelfSignedCertificate;
import popcorn.server.vertx.ListenerConfig;

/** Times a real server, under TLS and with tokens, while a {@link Crowd} fetches replies of one size. Its library has one
 * row, so what its passes take is the cost of writing replies, which counts as serving too. */
final class ServingTimer implements AutoCloseable {
    static final int SLICES = 32;

    /** Enough that, as on a busy server, their replies and connections do not stay in cache; fewer if memory is short. */
    private static final int VIEWERS_AT_ONCE = Math.clamp(Runtime.getRuntime().maxMemory() >> 26, 16, 64);

    private final ThreadTime threads = new ThreadTime();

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
    double secondsPerViewer(int slices, Duration least) throws IOException, InterruptedException {
        return secondsEach(() -> crowd.view(slices, Crowd.Pace.FLAT_OUT, (slice, seconds) -> {}), least);
    }

    /** Processor time to accept a connection, shake hands and close it. */
    double secondsPerConnection(Duration least) throws IOException, InterruptedException {
        return secondsEach(crowd::openAndClose, least);
    }

    private double secondsEach(Supplier<CompletableFuture<Void>> task, Duration least)
            throws IOException, InterruptedException {
        long cpu = -serverNanos();
        int done = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < least.toNanos(); done += VIEWERS_AT_ONCE) {
            Crowd.together(VIEWERS_AT_ONCE, task);
        }
        return (cpu + serverNanos()) / 1e9 / done;
    }

    private long serverNanos() {
        return threads.nanos() - crowd.cpuNanos();
    }

    @Override
    public void close() throws IOException {
        crowd.close();
        server.close();
    }
}
