package popcorn.cli.serve;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.StoreOptions;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.config.ClientConfig;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.GenerationsFolder;
import popcorn.core.library.LibraryFolder;
import popcorn.core.protocol.ShareKey;
import popcorn.engine.ObjectServer;
import popcorn.engine.kernel.Kernel;
import popcorn.engine.sync.StoreSync;
import popcorn.peers.origin.ApprovedPeers;
import popcorn.peers.origin.Origin;
import popcorn.server.auth.KeyServerRevocations;
import popcorn.server.store.Bucket;
import popcorn.server.store.Puller;
import popcorn.server.vertx.ListenerConfig;

@Command(name = "serve", description = "Run one object server of a library.")
public final class ServeCommand extends Subcommand {
    @Mixin
    private ServerOptions options;

    @Option(names = "--machine", required = true, paramLabel = "ID", description = "Which machine of the plan this is.")
    private String machine;

    @Option(names = "--threads", paramLabel = "N", description = "Cores to compute on (default: all).")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--reply-memory",
            paramLabel = "SIZE",
            converter = Arguments.Size.class,
            description = "Memory for replies (default: half as much as the heap may take).")
    private Bytes replyMemory = new Bytes(Runtime.getRuntime().maxMemory() / 2);

    @Option(
            names = "--query-memory",
            paramLabel = "SIZE",
            converter = Arguments.Size.class,
            description = "With one domain: memory for viewers' queries (default: a quarter of the heap).")
    private Bytes queryMemory = new Bytes(Runtime.getRuntime().maxMemory() / 4);

    @Option(
            names = "--approved-peers",
            paramLabel = "FILE",
            description = "Let the peers join whose fingerprints are in this file (default: none may).")
    private @Nullable Path approvedPeers;

    @Option(names = "--open-peers", description = "Let anyone join as a peer, and so see viewers' addresses.")
    private boolean openPeers;

    @Option(
            names = "--keyserver",
            paramLabel = "FILE",
            description = "The key server's endpoint file. A server that takes tokens pulls revocations from there.")
    private @Nullable Path keyServers;

    @Option(
            names = "--peer-check",
            defaultValue = "5 min",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "How often to try each peer with a query, on average (default: ${DEFAULT-VALUE}).")
    private Duration peerCheck;

    @Option(
            names = "--spool",
            paramLabel = "DIR",
            description = "Where further replies wait (default: the library's folder if it can be written).")
    private @Nullable Path spool;

    @Option(
            names = "--port-rate",
            paramLabel = "RATE",
            converter = Arguments.PortRate.class,
            description =
                    "What the network carries of replies. Early ones take what is spare of it (default: as much as the viewers whom the plan admits would).")
    private @Nullable BitRate portRate;

    @Mixin
    private StoreOptions store;

    @Option(
            names = "--poll",
            defaultValue = "15 s",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "How often to look at the store (default: ${DEFAULT-VALUE}).")
    private Duration poll;

    @Option(names = "--maskers", paramLabel = "FILE", description = "For a relay: the other domain's endpoint file.")
    private @Nullable Path maskers;

    @Option(
            names = "--receipt-key",
            paramLabel = "FILE",
            description = "For a mirror: a key from keygen, to sign replies with.")
    private @Nullable Path receiptKey;

    @Option(
            names = "--share-key",
            paramLabel = "FILE",
            description = "For viewers in a web page: this domain's key from 'keygen --shares'.")
    private @Nullable Path shareKey;

    @Override
    public Integer call() throws IOException, InterruptedException {
        ListenerConfig listener = options.listener(Optional.ofNullable(shareKey).map(ShareKey::read));
        if (store.given()) {
            if (options.manifestKey == null || new LibraryFolder(options.library).exists()) {
                throw new BadInputException(
                        "--store needs --manifest-key, and a folder of its own to pull generations into.");
            }
            Files.createDirectories(options.library);
        }
        Path folder = spool != null
                ? spool
                : Files.isWritable(options.library) ? options.library : Path.of(System.getProperty("java.io.tmpdir"));
        var settings = new ObjectServer.Settings(
                Arguments.within("--threads", threads, 1, 4096),
                replyMemory,
                queryMemory,
                folder,
                portRate == null ? OptionalDouble.empty() : OptionalDouble.of(portRate.bitsPerSecond()),
                maskers == null ? null : ClientConfig.EndpointFile.watchAddresses(maskers),
                receiptKey == null ? null : SigningKeys.read(receiptKey).main(),
                keyServers == null
                        ? null
                        : new KeyServerRevocations(ClientConfig.EndpointFile.watchAddresses(keyServers)),
                List.of(new Origin.Policy(approval(), peerCheck).at(machine)));
        // Tuned before anyone is served.
        Kernel kernel = Kernel.best();
        try (Bucket bucket = store.given() ? store.open() : null;
                var server = new ObjectServer(options.source(), machine, listener, settings);
                StoreSync sync = bucket == null
                        ? null
                        : new StoreSync(
                                new Puller(
                                        bucket,
                                        new GenerationsFolder(options.library),
                                        requireNonNull(options.manifestKey),
                                        machine),
                                server,
                                poll)) {
            System.getLogger(ServeCommand.class.getName())
                    .log(System.Logger.Level.INFO, "kernel: " + kernel.description());
            options.run(server, this);
        }
        return Commands.DONE;
    }

    private Predicate<String> approval() {
        if (approvedPeers != null && openPeers) {
            throw new BadInputException("give --approved-peers or --open-peers, and not both.");
        }
        return approvedPeers != null ? new ApprovedPeers(approvedPeers) : fingerprint -> openPeers;
    }
}
