package popcorn.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import popcorn.client.PopcornClient;
import popcorn.core.io.Json;
import popcorn.core.io.Staged;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.Manifest;
import popcorn.core.wire.ClientConfig;

/** A library's servers, each a process started by the launcher. */
final class Servers implements AutoCloseable {
    final List<Process> objectServers = new ArrayList<>();
    final List<URI> objectAddresses = new ArrayList<>();
    private final List<Process> all = new ArrayList<>();
    private final Path config;

    /** {@code objectServer} turns the arguments of {@code popcorn serve} into the command that runs it. */
    Servers(LibraryFolder library, Function<List<Object>, ProcessBuilder> objectServer) throws IOException {
        Manifest manifest = library.readManifest().manifest();
        var keyServers = new HashMap<String, URI>();
        for (String id : manifest.keyservers()) {
            keyServers.put(
                    id, start(Programs.builder("", "bin/popcorn", "keyserver", library.root(), "--stop-with-stdin")));
        }
        var domains = new ArrayList<ClientConfig.Endpoints>();
        for (Manifest.Holdings domain : manifest.domains()) {
            var machines = new HashMap<String, URI>();
            for (String id : domain.machines().keySet()) {
                objectAddresses.add(start(objectServer.apply(List.of(
                        "bin/popcorn",
                        "serve",
                        library.root(),
                        "--machine",
                        id,
                        "--threads",
                        1,
                        "--drain=0",
                        "--stop-with-stdin"))));
                objectServers.add(all.getLast());
                machines.put(id, objectAddresses.getLast());
            }
            domains.add(new ClientConfig.Endpoints(domain.name(), machines, null, null));
        }
        config = library.root().resolve("client.json");
        Staged.write(
                config,
                Json.write(new ClientConfig(
                        ClientConfig.FORMAT_VERSION, library.readManifestKey().base64(), keyServers, null, domains)));
    }

    private URI start(ProcessBuilder builder) throws IOException {
        all.add(builder.start());
        return URI.create(requireNonNull(all.getLast().inputReader(UTF_8).readLine(), "a server did not start"));
    }

    PopcornClient connect() throws IOException, InterruptedException {
        return PopcornClient.connect(config);
    }

    @Override
    public void close() {
        all.forEach(Process::destroy);
        all.forEach(process -> process.onExit().join());
    }
}
