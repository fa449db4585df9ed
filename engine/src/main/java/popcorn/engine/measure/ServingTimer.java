package popcorn.engine.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import popcorn.core.units.Bytes;
import popcorn.engine.ObjectServer;
import popcorn.server.generations.GenerationLoader;
import popcorn.server.vertx.ListenerConfig;

/** Times the event loop of a real server, under TLS and with tokens, while a {@link Crowd} fetches replies of one size. */
final class ServingTimer implements AutoCloseable {
    static final int SLICES = 32;

    private static final int VIEWERS_AT_ONCE = 16;

    final int replyBytes;
    private final ObjectServer server;
    private final Crowd crowd;

    ServingTimer(Path folder, int chunkBytes) throws IOException {
        NoiseLibrary library = NoiseLibrary.write(Files.createDirectory(folder), 1, chunkBytes, SLICES);
        replyBytes = library.collection().layout().replyBytes();
        ListenerConfig.Tls tls = LoopbackCertificate.write(folder);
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
        long cpu = -server.http().loopCpuNanos();
        int viewers = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < least.toNanos(); viewers += VIEWERS_AT_ONCE) {
            crowd.viewTogether(VIEWERS_AT_ONCE, slices, (slice, seconds) -> {});
        }
        return (cpu + server.http().loopCpuNanos()) / 1e9 / viewers;
    }

    @Override
    public void close() throws IOException {
        crowd.close();
        server.close();
    }
}
