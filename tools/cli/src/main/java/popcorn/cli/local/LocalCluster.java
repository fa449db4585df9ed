package popcorn.cli.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.io.Installation;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.core.config.ClientConfig;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.crypto.TokenKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.ShareKey;

/** A process on loopback for each machine of a library's plan. They are stopped on close, and when the JVM is told to stop. */
final class LocalCluster implements AutoCloseable {
    private static final int MAX_PROCESSES = 64;

    private final ServiceState state;
    private final boolean openPeers;
    private final Optional<URI> page;
    private final Issuing issuing;
    private final Consumer<String> log;
    private final Map<String, LocalServer> servers = new LinkedHashMap<>();

    /** For the servers' own temporary files. */
    private final Staged scratch = Staged.scratch(Path.of(System.getProperty("java.io.tmpdir")));

    private volatile boolean serving;
    private boolean closed;

    /**
     * What key servers need to give devices their tokens.
     *
     * @param signingKey the distributor's, unless each library has them in its secret/
     */
    record Issuing(Optional<Path> signingKey, List<String> arguments) {
        static final Issuing USUAL = new Issuing(Optional.empty(), List.of());
    }

    /** The servers' messages go to {@code log}, each under its machine's id. They let any {@code page} call them. */
    LocalCluster(ServiceState state, boolean openPeers, Optional<URI> page, Issuing issuing, Consumer<String> log) {
        this.issuing = issuing;
        this.page = page;
        this.state = state;
        this.openPeers = openPeers;
        this.log = log;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    static URI loopback(int port) {
        return URI.create("http://127.0.0.1:" + port);
    }

    /** Puts a library in service, beside any that is there, and starts the machines that it adds. Returns once all have it. */
    ClientConfig serve(LibraryFolder library) throws IOException, InterruptedException {
        SignedManifest signed = library.readManifest();
        Manifest manifest = signed.manifest();
        state.requireSuccessor(library, signed);
        int count = manifest.keyservers().size()
                + manifest.domains().stream()
                        .mapToInt(domain -> domain.machines().size())
                        .sum();
        if (count > MAX_PROCESSES) {
            throw new BadInputException(
                    "this plan has %d machines, and at most %d run on one computer. Plan with 'provider: local'."
                            .formatted(count, MAX_PROCESSES));
        }
        ClientConfig config = announce(manifest);
        List<String> keyArguments = keyArguments(library);
        var keyServers = new ArrayList<LocalServer>();
        for (String id : manifest.keyservers()) {
            keyServers.add(server(id, count, Routes.KEY_OPERATOR, keyArguments));
        }
        var domains = new ArrayList<List<LocalServer>>();
        for (Manifest.Domain domain : manifest.domains()) {
            domains.add(new ArrayList<>());
            for (String id : domain.machines()) {
                domains.getLast().add(server(id, count, domain.name(), argumentsOf(domain, manifest)));
            }
        }
        // Viewers move when a key server has it, or with none the first domain. Until they are in service, no order
        // matters.
        List<List<LocalServer>> turns = Stream.concat(domains.reversed().stream(), Stream.of(keyServers))
                .toList();
        for (List<LocalServer> turn : serving
                ? turns
                : List.of(turns.reversed().stream().flatMap(List::stream).toList())) {
            for (LocalServer server : turn) {
                server.offer(library, manifest.generation());
            }
            for (LocalServer server : turn) {
                server.await(manifest.generation());
            }
        }
        state.served(manifest);
        for (LocalServer server : servers()) {
            server.awaitRevocations();
        }
        serving = true;
        return config;
    }

    private List<String> keyArguments(LibraryFolder library) {
        var arguments = new ArrayList<>(List.of("keyserver", "--ledger=" + state.ledger()));
        Path keys = issuing.signingKey.orElse(library.signingKey());
        if (state.requiresTokens() && (issuing.signingKey.isPresent() || Files.exists(keys))) {
            TokenKeys.takenFrom(keys).write(state.tokenKeys());
        }
        if (state.requiresTokens() && Files.exists(state.tokenKeys())) {
            arguments.add("--token-keys=" + state.tokenKeys());
        }
        arguments.addAll(issuing.arguments);
        return arguments;
    }

    /** Writes each operator's endpoint file, from which its servers tell viewers of its machines. */
    private ClientConfig announce(Manifest manifest) throws IOException {
        var domains = new ArrayList<ClientConfig.Endpoints>();
        for (Manifest.Domain domain : manifest.domains()) {
            domains.add(new ClientConfig.Endpoints(
                    domain.name(),
                    addresses(domain.machines()),
                    null,
                    domain.role().needs().receiptKey()
                            ? SigningKeys.read(state.receiptKey(domain.name()))
                                    .main()
                                    .verifyingKey()
                                    .base64()
                            : null,
                    ShareKey.read(state.shareKey(domain.name())).publicKey(),
                    null));
        }
        ClientConfig config = new ClientConfig(
                        ClientConfig.FORMAT_VERSION,
                        state.distributor().base64(),
                        addresses(manifest.keyservers()),
                        null,
                        domains)
                .pinning(manifest.guarantee(), manifest.peering().isPresent())
                .withPage(page.orElse(null));
        config.operators()
                .forEach(operator -> Staged.write(
                        state.endpoints(operator.name()),
                        Json.write(new ClientConfig.EndpointFile(
                                ClientConfig.FORMAT_VERSION,
                                config.manifestKey(),
                                operator,
                                null,
                                null,
                                false,
                                config.page()))));
        return config;
    }

    private Map<String, URI> addresses(Collection<String> ids) {
        var found = new LinkedHashMap<String, URI>();
        ids.forEach(id -> found.put(id, loopback(state.port(id))));
        return found;
    }

    private List<String> argumentsOf(Manifest.Domain domain, Manifest manifest) throws IOException {
        var arguments = new ArrayList<>(List.of("serve", "--share-key=" + state.shareKey(domain.name())));
        if (openPeers) {
            arguments.add("--open-peers");
        }
        if (state.requiresTokens() && !manifest.keyservers().isEmpty()) {
            arguments.add("--keyserver=" + state.endpoints(Routes.KEY_OPERATOR));
        }
        if (domain.role().needs().receiptKey()) {
            arguments.add("--receipt-key=" + state.receiptKey(domain.name()));
        }
        if (domain.role().needs().maskers()) {
            arguments.add(
                    "--maskers=" + state.endpoints(manifest.domains().getLast().name()));
        }
        return arguments;
    }

    private synchronized LocalServer server(String id, int count, String operator, List<String> arguments)
            throws IOException {
        if (closed) {
            throw new IOException("stopped while starting");
        }
        if (!servers.containsKey(id)) {
            List<String> options = List.of(
                    "-XX:MaxRAMPercentage=" + Math.min(25, 75.0 / count),
                    "@" + Installation.root().resolve("libexec/kernel.options"),
                    "-Djava.io.tmpdir=" + scratch.path());
            int adminPort = state.port(id + " admin");
            var command = new ArrayList<>(arguments);
            command.addAll(List.of(
                    state.generations(id).toString(),
                    "--port=" + state.port(id),
                    "--admin-port=" + adminPort,
                    "--manifest-key=" + state.distributor().base64(),
                    "--endpoints=" + state.endpoints(operator),
                    "--revocations=" + state.revocations(id)));
            page.ifPresent(address -> command.add("--allow-origin=" + address));
            if (state.requiresTokens()) {
                command.add("--require-tokens");
            }
            servers.put(
                    id,
                    new LocalServer(
                            id,
                            new AdminClient(loopback(adminPort)),
                            state.generations(id),
                            () -> new ServerProcess(id, options, command, log),
                            log));
        }
        return requireNonNull(servers.get(id));
    }

    synchronized List<LocalServer> servers() {
        return List.copyOf(servers.values());
    }

    boolean isServing() {
        return serving;
    }

    @Override
    public synchronized void close() {
        closed = true;
        servers.values().forEach(LocalServer::askToStop);
        try {
            for (LocalServer server : servers.values()) {
                server.awaitStop();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        scratch.close();
    }
}
