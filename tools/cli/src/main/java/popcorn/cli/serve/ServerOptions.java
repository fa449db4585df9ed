package popcorn.cli.serve;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.address.AddressScope;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.protocol.ShareKey;
import popcorn.server.Server;
import popcorn.server.auth.Revocations;
import popcorn.server.generations.GenerationLoader;
import popcorn.server.health.JsonLog;
import popcorn.server.vertx.ListenerConfig;

/** What both servers are told, and how both live: they print their address once ready, and drain when told to stop. */
final class ServerOptions {
    @Parameters(
            paramLabel = "LIBRARY",
            description = "A packed library, or a folder of them that is watched for newer ones.")
    Path library;

    @Option(
            names = "--listen",
            defaultValue = "127.0.0.1",
            paramLabel = "ADDRESS",
            description = "Beyond loopback (the default), TLS and tokens are required.")
    private String host;

    @Option(names = "--port", defaultValue = "0", paramLabel = "N", description = "The port (default: any free one).")
    private int port;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "The certificate chain, in PEM. It is read again when it changes.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM.")
    private @Nullable Path key;

    @ArgGroup(exclusive = false)
    private @Nullable WebPortOptions web;

    static final class WebPortOptions {
        @Option(names = "--web-port", required = true, paramLabel = "N", description = "A second port, for browsers.")
        int port;

        @Option(
                names = "--web-cert",
                required = true,
                paramLabel = "FILE",
                description = "Its publicly trusted certificate chain, in PEM. It is read again when it changes.")
        Path certificate;

        @Option(
                names = "--web-key",
                paramLabel = "FILE",
                description = "Its private key (default: in the certificate's file).")
        @Nullable
        Path key;

        ListenerConfig.WebPort listener() {
            return new ListenerConfig.WebPort(
                    Arguments.within("--web-port", port, 1, 65_535),
                    new ListenerConfig.Tls(certificate, Objects.requireNonNullElse(key, certificate)));
        }
    }

    @Option(names = "--require-tokens", description = "Want subscribers' tokens on loopback too.")
    private boolean requireTokens;

    @Option(names = "--admin-port", paramLabel = "N", description = "A private port for /live, /ready and /metrics.")
    private @Nullable Integer adminPort;

    @Option(
            names = "--admin-listen",
            defaultValue = "127.0.0.1",
            paramLabel = "ADDRESS",
            description = "Its address; keep it behind a firewall (default: loopback).")
    private String adminHost;

    @Option(
            names = "--manifest-key",
            paramLabel = "KEY",
            converter = Arguments.Key.class,
            description = "The distributor's public key; no other's library is served.")
    @Nullable
    VerifyingKey manifestKey;

    @Option(
            names = "--linger",
            defaultValue = "10 min",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "How long an old generation is kept after its last viewer (default: ${DEFAULT-VALUE}).")
    private Duration linger;

    @Option(
            names = "--drain",
            defaultValue = "4 h",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "The longest to wait for viewers after SIGTERM (default: ${DEFAULT-VALUE}).")
    private Duration drain;

    @Option(
            names = "--revocations",
            paramLabel = "FILE",
            description = "Where to remember whose tokens have been revoked (default: revocations.json in LIBRARY).")
    private @Nullable Path revocations;

    @Option(
            names = "--endpoints",
            paramLabel = "FILE",
            description =
                    "This operator's endpoint file, from which viewers learn where its machines are. It is read again when it changes.")
    private @Nullable Path endpoints;

    @Option(
            names = "--allow-origin",
            paramLabel = "ORIGIN",
            description =
                    "Let only pages from here call it, like https://watch.example (default: any page if it wants tokens, and otherwise none).")
    private List<URI> origins = List.of();

    @Mixin
    private SealOptions seal = new SealOptions();

    /** A pipe from the parent closes however the parent dies, so its servers never outlive it. */
    @Option(names = "--stop-with-stdin", hidden = true)
    private boolean stopWithStdin;

    ListenerConfig listener(Optional<ShareKey> shareKey) {
        if ((certificate == null) != (key == null)) {
            throw new BadInputException("--tls-cert and --tls-key go together.");
        }
        JsonLog.install();
        return new ListenerConfig(
                host,
                Arguments.within("--port", port, 0, 65_535),
                certificate == null || key == null ? null : new ListenerConfig.Tls(certificate, key),
                adminHost,
                adminPort,
                requireTokens,
                endpoints,
                new ListenerConfig.Pages(
                        origins.stream().map(ServerOptions::originOf).toList(),
                        shareKey,
                        Optional.ofNullable(web).map(WebPortOptions::listener)),
                seal.allowOld);
    }

    private static String originOf(URI page) {
        if (!AddressScope.isSecure(page)) {
            throw new BadInputException(
                    "--allow-origin takes an address such as https://watch.example, and not '%s'.".formatted(page));
        }
        return page.getScheme() + "://" + page.getRawAuthority();
    }

    GenerationLoader.Source source() {
        return new GenerationLoader.Source(
                library,
                manifestKey,
                linger,
                Objects.requireNonNullElse(revocations, library.resolve(Revocations.FILE_NAME)));
    }

    void run(Server server, Subcommand command) throws IOException, InterruptedException {
        var drainer = new Thread(() -> {
            try {
                server.drain(drain);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        Runtime.getRuntime().addShutdownHook(drainer);
        command.announce(server.address()
                + server.http()
                        .adminAddress()
                        .map(address -> "\nadmin " + address)
                        .orElse(""));
        if (stopWithStdin) {
            System.in.transferTo(OutputStream.nullOutputStream());
            drain = Duration.ZERO;
            drainer.interrupt();
        } else {
            new CountDownLatch(1).await();
        }
    }
}
