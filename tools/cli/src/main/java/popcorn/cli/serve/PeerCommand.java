package popcorn.cli.serve;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.units.Bytes;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.address.AddressScope;
import popcorn.core.config.ClientConfig;
import popcorn.peers.lender.Peer;
import popcorn.server.health.JsonLog;

@Command(
        name = "peer",
        description = "Lend this computer to a one-domain service. It holds ciphertext only, and learns no title.")
public final class PeerCommand extends Subcommand {
    private static final int USUAL_PORT = 8443;

    @Option(
            names = "--origin",
            required = true,
            paramLabel = "URL",
            description = "One of the service's object servers.")
    private URI origin;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description =
                    "The service's client.json, for the origin's authority and the distributor's key (default: the system's authorities, and the key that the origin first names).")
    private @Nullable Path config;

    @Option(
            names = "--folder",
            defaultValue = "popcorn-peer",
            paramLabel = "DIR",
            description = "Where to keep slices (default: ${DEFAULT-VALUE}).")
    private Path folder;

    @Option(
            names = "--disk",
            defaultValue = "20 GB",
            paramLabel = "SIZE",
            converter = Arguments.Size.class,
            description = "The most disk to use (default: ${DEFAULT-VALUE}).")
    private Bytes disk;

    @Option(names = "--cores", defaultValue = "1", paramLabel = "N", description = "Cores to compute on (default: 1).")
    private int cores;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Arguments.Size.class,
            description = "Memory for viewers' queries and replies (default: 1 GB, or half the heap if that is less).")
    private Bytes memory =
            new Bytes(Math.min(1_000_000_000, Runtime.getRuntime().maxMemory() / 2));

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "Default: every address, or loopback if the origin is there.")
    private @Nullable String host;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "It must be open to viewers (default: 8443, or any if the origin is on loopback).")
    private @Nullable Integer port;

    /** A pipe from the parent closes however the parent dies. */
    @Option(names = "--stop-with-stdin", hidden = true)
    private boolean stopWithStdin;

    @Mixin
    private SealOptions seal = new SealOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!AddressScope.isSecure(origin)) {
            throw new BadInputException(
                    "--origin must be an address like https://203.0.113.7:8443; only loopback can do without https.");
        }
        boolean local = AddressScope.isLoopback(origin.getHost());
        if (memory.count() > 0.75 * Runtime.getRuntime().maxMemory()) {
            throw new BadInputException(
                    "--memory is too much for the heap. Lower it, or raise -Xmx in POPCORN_JAVA_OPTS.");
        }
        ClientConfig known = config == null ? null : ClientConfig.read(config);
        var settings = new Peer.Settings(
                origin,
                known == null ? null : known.domains().getFirst().ca(),
                known == null ? null : known.trustedKey(),
                folder,
                Objects.requireNonNullElse(host, local ? origin.getHost().replaceAll("[\\[\\]]", "") : "0.0.0.0"),
                Arguments.within("--port", Objects.requireNonNullElse(port, local ? 0 : USUAL_PORT), 0, 65_535),
                disk,
                memory,
                Arguments.within("--cores", cores, 1, 4096),
                seal.allowOld);
        JsonLog.install();
        try (Peer peer = start(settings)) {
            announce("%s\nfingerprint %s".formatted(peer.address(), peer.fingerprint()));
            if (stopWithStdin) {
                System.in.transferTo(OutputStream.nullOutputStream());
            } else {
                new CountDownLatch(1).await();
            }
        }
        return Commands.DONE;
    }

    private Peer start(Peer.Settings settings) throws IOException {
        try {
            return new Peer(settings);
        } catch (FileSystemException e) {
            throw new BadInputException("cannot use %s. Choose another --folder.".formatted(InputFiles.describe(e)), e);
        } catch (IOException e) {
            throw new IOException("cannot join %s: %s.".formatted(origin, e.getMessage()), e);
        }
    }
}
