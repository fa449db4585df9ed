package popcorn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import popcorn.core.AnswerIsNoException;
import popcorn.core.BadInputException;
import popcorn.core.io.Json;
import popcorn.core.io.Staged;
import popcorn.core.library.LastingKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.Manifest;
import popcorn.core.wire.ClientConfig;

/** A process on loopback for each machine of a library's plan. */
final class LocalCluster implements AutoCloseable {

    private static final int MOST_PROCESSES = 64;

    private final LibraryFolder library;
    private final Consumer<String> log;
    private final Map<String, Process> processes = new LinkedHashMap<>();
    private final Map<String, URI> addresses = new HashMap<>();
    private final List<Thread> relays = new ArrayList<>();
    private final boolean requireTokens;

    /** For the mirrors' keys and the relay's list of peers. */
    private final Staged scratch = Staged.folder(Path.of(System.getProperty("java.io.tmpdir"), "popcorn-up"));

    private boolean closed;

    /** The servers' messages go to {@code log}, each under its machine's id. */
    LocalCluster(LibraryFolder library, boolean requireTokens, Consumer<String> log) {
        this.requireTokens = requireTokens;
        this.library = library;
        this.log = log;
    }

    /** Starts every server, and returns once all are ready. */
    ClientConfig start() throws IOException {
        Manifest manifest = library.readManifest().manifest();
        List<String> machines = manifest.domains().stream()
                .flatMap(domain -> domain.machines().keySet().stream())
                .toList();
        int count = machines.size() + manifest.keyservers().size();
        if (count > MOST_PROCESSES) {
            throw new BadInputException(
                    "this plan has %d machines, and at most %d run on one computer. Plan with 'provider: local'."
                            .formatted(count, MOST_PROCESSES));
        }
        String memory = "-XX:MaxRAMPercentage=" + Math.min(25, 75.0 / count);
        for (String id : manifest.keyservers()) {
            launch(id, List.of(memory), List.of("keyserver"));
        }
        String manifestKey = library.readManifestKey().base64();
        List<String> kernel =
                List.of(memory, "@" + Path.of(System.getProperty("popcorn.root", "."), "libexec", "kernel.options"));
        var pending = new ArrayDeque<Supplier<ClientConfig.Endpoints>>();
        // Last first, since a relay must be told where the masking domain is.
        for (Manifest.Holdings domain : manifest.domains().reversed()) {
            var arguments = new ArrayList<>(List.of("serve"));
            Path file = scratch.path().resolve(Integer.toString(pending.size()));
            LastingKeys keys = manifest.mode() == Manifest.Mode.BLOCKS ? LastingKeys.fresh() : null;
            if (keys != null) {
                keys.write(file);
                arguments.add("--receipt-key=" + file);
            } else if (manifest.mode() == Manifest.Mode.RELAY && !pending.isEmpty()) {
                Staged.write(
                        file,
                        Json.write(new ClientConfig.EndpointFile(
                                ClientConfig.FORMAT_VERSION,
                                manifestKey,
                                pending.getFirst().get())));
                arguments.add("--peers=" + file);
            }
            for (String id : domain.machines().keySet()) {
                launch(id, kernel, arguments);
            }
            pending.addFirst(() -> new ClientConfig.Endpoints(
                    domain.name(),
                    addresses(domain.machines().keySet()),
                    null,
                    keys == null ? null : keys.main().publicHalf().base64()));
        }
        return new ClientConfig(
                ClientConfig.FORMAT_VERSION,
                manifestKey,
                addresses(manifest.keyservers()),
                null,
                pending.stream().map(Supplier::get).toList());
    }

    private synchronized void launch(String id, List<String> jvmOptions, List<String> arguments) throws IOException {
        if (closed) {
            throw new IOException("stopped while starting");
        }
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(jvmOptions);
        Pattern.compile("\\s+")
                .splitAsStream(System.getenv().getOrDefault("POPCORN_JAVA_OPTS", ""))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), PopcornCommand.class.getName()));
        command.addAll(arguments);
        if (requireTokens) {
            command.add("--require-tokens");
        }
        command.addAll(List.of(
                "--machine=" + id,
                "--drain=0",
                "--stop-with-stdin",
                library.root().toAbsolutePath().toString()));
        Process process = new ProcessBuilder(command).start();
        processes.put(id, process);
        relays.add(Thread.ofPlatform().daemon().start(() -> {
            try {
                process.errorReader(UTF_8)
                        .lines()
                        .filter(line -> !line.startsWith("WARNING: Using incubator modules"))
                        .forEach(line -> log.accept(id + ": " + line));
            } catch (UncheckedIOException stopped) {
                // Stopping a process closes its streams.
            }
        }));
    }

    private Map<String, URI> addresses(Collection<String> ids) {
        var found = new LinkedHashMap<String, URI>();
        ids.forEach(id -> found.put(id, addresses.computeIfAbsent(id, this::awaitAddress)));
        return found;
    }

    /** The JVM's own messages can come first. */
    private URI awaitAddress(String id) {
        return requireNonNull(processes.get(id))
                .inputReader(UTF_8)
                .lines()
                .filter(text -> text.startsWith("http://"))
                .findFirst()
                .map(URI::create)
                .orElseThrow(() -> new AnswerIsNoException(id + " did not start; its own message says why."));
    }

    Map<String, Process> processes() {
        return processes;
    }

    /** Waits until a server stops, and returns its id; nothing if that was because of {@link #close}. */
    Optional<String> awaitFailure() {
        Object stopped = CompletableFuture.anyOf(processes.entrySet().stream()
                        .map(entry -> entry.getValue().onExit().thenApply(process -> entry.getKey()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        synchronized (this) {
            return closed ? Optional.empty() : Optional.of(stopped.toString());
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        scratch.close();
        // Through the handle, which leaves the streams open for their last words.
        processes.values().forEach(process -> process.toHandle().destroy());
        try {
            for (Process process : processes.values()) {
                if (!process.waitFor(5, TimeUnit.SECONDS)) {
                    process.destroyForcibly().waitFor();
                }
            }
            for (Thread relay : relays) {
                relay.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
