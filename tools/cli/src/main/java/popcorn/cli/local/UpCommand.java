package popcorn.cli.local;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.base.VerificationException;
import popcorn.base.io.InputFiles;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.base.units.Formats;
import popcorn.cli.serve.SignInOptions;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Subcommand;
import popcorn.cli.web.LocalHost;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;

@Command(
        name = "up",
        description =
                "Run a library's whole plan on this computer until Ctrl-C. One computer sees every share, so nothing is hidden from it.")
public final class UpCommand extends Subcommand {
    private static final Duration POLL = Duration.ofSeconds(1);

    @Parameters(
            paramLabel = "LIBRARY",
            description = "A packed library, or a folder of them that is watched for newer ones.")
    private Path path;

    @Option(
            names = "--client-config",
            defaultValue = "client.json",
            paramLabel = "FILE",
            description =
                    "Written once all servers are ready. It stays good from one run to the next (default: ${DEFAULT-VALUE}).")
    private Path config;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description =
                    "Where to keep ports, counts and revocations (default: in popcorn-state, beside the library).")
    private @Nullable Path stateFolder;

    @Option(
            names = "--require-tokens",
            negatable = true,
            description =
                    "Want subscribers' tokens, and count what they open (default: as in the last run, and at first not).")
    private @Nullable Boolean requireTokens;

    @Option(
            names = "--admin-port",
            paramLabel = "N",
            description =
                    "The port on loopback for /live, /ready, /metrics and /counts (default: one that is kept from run to run).")
    private @Nullable Integer adminPort;

    @Option(names = "--open-peers", description = "Let any peer on this computer join, if the plan has peers.")
    private boolean openPeers;

    @Option(names = "--web", description = "Also serve the web page, and print its link.")
    private boolean web;

    @Mixin
    private SignInOptions signIn;

    @Option(
            names = "--signing-key",
            paramLabel = "FILE",
            description = "For invitations and sign-in: the keys that it was packed with (default: those in secret/).")
    private @Nullable Path signingKey;

    @Override
    public Integer call() throws IOException, InterruptedException {
        var generations = new Generations(path);
        Generations.Read first = generations.first();
        VerifyingKey distributor = first.signed().firstSigner();
        try (Staged staged = Staged.file(config);
                var state = new ServiceState(
                        Objects.requireNonNullElseGet(
                                stateFolder, () -> ServiceState.beside(generations.folder(), distributor)),
                        distributor,
                        this::warn);
                LocalHost host = web ? new LocalHost(state.port("web page")) : null;
                var cluster = new LocalCluster(
                        state,
                        openPeers,
                        Optional.ofNullable(host).map(LocalHost::address),
                        new LocalCluster.Issuing(Optional.ofNullable(signingKey), signIn.arguments()),
                        err()::println);
                var admin = new AdminPort(
                        cluster,
                        adminPort == null
                                ? state.port("admin")
                                : Arguments.within("--admin-port", adminPort, 0, 65_535))) {
            state.requireSuccessor(first.library(), first.signed());
            if (requireTokens != null || signIn.file().isPresent()) {
                state.requireTokens(signIn.file().isPresent() || Boolean.TRUE.equals(requireTokens));
            }
            // An update from 0.1 leaves the counts in the library before it.
            new Generations(generations.folder())
                    .all().stream()
                            .filter(each -> each.signed().firstSigner().equals(distributor))
                            .forEach(each -> state.adoptFrom(
                                    each.library(), first.signed().manifest().keyservers()));
            ClientConfig service = cluster.serve(first.library());
            staged.commit(Json.write(service));
            if (host != null) {
                announceLink(host.address(), service, state);
            }
            tell("%s are ready%s. Try: popcorn list --config %s"
                    .formatted(
                            Formats.count(cluster.servers().size(), "server"),
                            state.requiresTokens() ? ", and want tokens" : "",
                            config));
            tell("Their health is at %s/ready, and their state in %s.".formatted(admin.address(), state.root));
            return follow(generations, cluster, first.signed().manifest());
        }
    }

    private void announceLink(URI page, ClientConfig service, ServiceState state) throws IOException {
        announce(Link.to(page, service, new Link.Entry.None()).text());
        tell(
                state.requiresTokens() && signIn.file().isEmpty()
                        ? "That link only lists the titles. Subscribers' own come from 'popcorn invite'."
                        : "Open that link in a browser on this computer.");
    }

    /** Puts each newer library in service. One that fails is tried again, since it may still be being copied. */
    private int follow(Generations generations, LocalCluster cluster, Manifest first) throws InterruptedException {
        long served = first.packedAtEpochMillis();
        var warned = new HashSet<String>();
        while (true) {
            Thread.sleep(POLL);
            try {
                for (Generations.Read newer : generations.all().reversed()) {
                    Manifest manifest = newer.signed().manifest();
                    if (manifest.packedAtEpochMillis() > served && serve(newer.library(), cluster, warned)) {
                        served = manifest.packedAtEpochMillis();
                    }
                }
            } catch (IOException e) {
                warnOnce("cannot read %s.".formatted(InputFiles.describe(e)), warned);
            }
        }
    }

    private boolean serve(LibraryFolder library, LocalCluster cluster, Set<String> warned) throws InterruptedException {
        try {
            Staged.write(config, Json.write(cluster.serve(library)));
            tell("%s is now in service. Viewers who have begun go on.".formatted(library.root()));
            return true;
        } catch (IOException | BadInputException | VerificationException e) {
            warnOnce("%s is not in service: %s".formatted(library.root(), e.getMessage()), warned);
            return false;
        }
    }

    private void warnOnce(String warning, Set<String> warned) {
        if (warned.add(warning)) {
            warn(warning);
        }
    }
}
