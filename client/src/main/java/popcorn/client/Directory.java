package popcorn.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.http.HttpResponse;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import popcorn.client.PopcornException.Reason;
import popcorn.client.Transport.Server;
import popcorn.core.AnswerIsNoException;
import popcorn.core.BadInputException;
import popcorn.core.io.Json;
import popcorn.core.library.Manifest;
import popcorn.core.library.SignedManifest;
import popcorn.core.wire.ClientConfig;
import popcorn.core.wire.Routes;

/** The verified manifest, and where each machine that it names is found. */
final class Directory {
    private final SignedManifest signed;
    private final List<Server> keyServers;
    private final Map<String, Server> machines = new HashMap<>();

    private Directory(SignedManifest signed, List<Server> keyServers, ClientConfig config) {
        this.signed = signed;
        this.keyServers = keyServers;
        for (Manifest.Holdings domain : signed.manifest().domains()) {
            for (String id : domain.machines().keySet()) {
                // Looked up within its own domain, so a manifest cannot steer two shares to one operator.
                URI address = config.domains().stream()
                        .filter(endpoints -> endpoints.name().equals(domain.name()))
                        .flatMap(endpoints ->
                                Stream.ofNullable(endpoints.machines().get(id)))
                        .findFirst()
                        .orElseThrow(() -> new BadInputException(
                                "the configuration has no address for machine %s of domain %s. Get a current client.json."
                                        .formatted(id, domain.name())));
                if (machines.put(id, new Server("machine " + id, address)) != null) {
                    throw new AnswerIsNoException("the manifest puts machine %s in two domains.".formatted(id));
                }
            }
        }
    }

    static Directory fetch(ClientConfig config, Transport transport) throws PopcornException, InterruptedException {
        List<Server> keyServers = config.keyservers().entrySet().stream()
                .map(entry -> new Server("key server " + entry.getKey(), entry.getValue()))
                .toList();
        Server source = keyServers.getFirst();
        HttpResponse<byte[]> response = transport.send(
                source,
                source.request(Routes.MANIFEST).build(),
                Json.MAX_BYTES,
                Duration.ZERO,
                status -> status != 200);
        var directory = new Directory(
                SignedManifest.fromWire(response.body(), config.trustedKey(), source.name()), keyServers, config);
        var witnesses = new ArrayList<>(keyServers.subList(1, keyServers.size()));
        directory
                .manifest()
                .domains()
                .forEach(domain -> witnesses.add(
                        directory.machine(domain.placement().getFirst().getFirst())));
        for (Server witness : witnesses) {
            directory.confirm(
                    witness,
                    transport.ask(
                            witness, witness.request(Routes.MANIFEST_DIGEST).build()));
        }
        return directory;
    }

    /** Checks an answer that should hold the manifest's digest. One made for a single viewer could mark that viewer. */
    void confirm(Server server, HttpResponse<byte[]> response) throws PopcornException {
        if (response.statusCode() != 200) {
            throw server.unexpected(response);
        }
        if (!signed.digest().equals(new String(response.body(), UTF_8))) {
            throw new PopcornException(
                    Reason.VERIFICATION, "%s serves another manifest than the key server.".formatted(server.name()));
        }
    }

    Manifest manifest() {
        return signed.manifest();
    }

    Server machine(String id) {
        return requireNonNull(machines.get(id));
    }

    Server keyServer(SecureRandom random) {
        return keyServers.get(random.nextInt(keyServers.size()));
    }
}
