package popcorn.engine.server;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.Manifest;
import popcorn.core.library.SignedManifest;
import popcorn.core.library.StripeFormat;
import popcorn.core.units.Bytes;
import popcorn.engine.store.ReplyStore;
import popcorn.service.HttpService;

/** Serves the slices that the manifest places on one machine. It needs only the library's public part. */
public final class ObjectServer implements AutoCloseable {
    private final Dispatcher dispatcher;
    private final ReplyStore store;
    private final Workers workers;
    private final HttpService http;
    private final ScheduledExecutorService sweeper;

    /**
     * How much of the computer to use.
     *
     * @param port 0 for any free one
     * @param spool the folder for replies that do not fit in {@code replyMemory}
     */
    public record Settings(int port, int threads, Bytes replyMemory, Path spool) {}

    /**
     * What has been read since the start, and what is held now. */
    public record Stats(long bytesRead, int viewers, long replyMemoryBytes, long replyDiskBytes) {}

    public ObjectServer(LibraryFolder library, String machine, Settings settings) {
        SignedManifest signed = library.readManifest();
        Manifest manifest = signed.manifest();
        BitSet held = slicesOf(manifest, machine);
        held.stream().forEach(slice -> requireWhole(library.slice(slice), manifest.stripeFormat()));
        try {
            store = new ReplyStore(
                    manifest.layout().replyBytes(), settings.replyMemory().count(), settings.spool());
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot keep replies in %s: %s. Choose another folder with --spool."
                            .formatted(settings.spool(), InputFiles.reason(e)),
                    e);
        }
        long origin = System.nanoTime();
        dispatcher = new Dispatcher(
                manifest.timetable(), held, manifest.layout().stripes(), () -> (System.nanoTime() - origin) / 1e9);
        http = HttpService.start(settings.port(), signed, new ObjectRoutes(signed, dispatcher)::addTo);
        workers = new Workers(dispatcher, library, manifest.stripeFormat(), store, settings.threads());
        sweeper = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name("expiry").daemon().factory());
        Future<?> unused = sweeper.scheduleWithFixedDelay(dispatcher::expire, 1, 1, TimeUnit.SECONDS);
    }

    private static BitSet slicesOf(Manifest manifest, String machine) {
        var machines = new TreeMap<String, BitSet>();
        manifest.domains().forEach(domain -> machines.putAll(domain.machines()));
        BitSet held = machines.get(machine);
        if (held == null) {
            throw new BadInputException("the library has no machine '%s'. Its machines run from %s to %s."
                    .formatted(machine, machines.firstKey(), machines.lastKey()));
        }
        return held;
    }

    private static void requireWhole(Path file, StripeFormat format) {
        try {
            if (Files.size(file) != format.fileBytes()) {
                throw new BadInputException("%s has %d bytes, not %d. Copy it again."
                        .formatted(file, Files.size(file), format.fileBytes()));
            }
        } catch (IOException e) {
            throw new BadInputException("cannot read %s. Copy it again.".formatted(InputFiles.describe(e)), e);
        }
    }

    public URI address() {
        return http.address();
    }

    public Stats stats() {
        return new Stats(workers.bytesRead.sum(), dispatcher.viewerCount(), store.memoryBytes(), store.diskBytes());
    }

    @Override
    public void close() throws IOException {
        sweeper.shutdownNow();
        workers.close();
        http.close();
        store.close();
    }
}
