package popcorn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import popcorn.core.BadInputException;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.Manifest;
import popcorn.core.wire.ClientConfig;

/** A process on loopback for each machine of a library's plan. */
final class LocalCluster implements AutoCloseable {

    private static final int MOST_PROCESSES = 64;

    private final LibraryFolder library;
    private final Consumer<String> log;
    private final Map<String, Process> processes = new LinkedHashMap<>();
    private final List<Thread> relays = new ArrayList<>();
    private boolean closed;

    /** The servers' messages go to {@code log}, each under its machine's id. */
    LocalCluster(LibraryFolder library, Consumer<String> log) {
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
            launch(id, List.of(memory), "keyserver");
        }
        for (String id : machines) {
            launch(
                    id,
                    List.of(
                            memory,
                            "@" + Path.of(System.getProperty("popcorn.root", "."), "libexec", "kernel.options")),
                    "serve",
                    "--machine=" + id);
        }
        var domains = new ArrayList<ClientConfig.Endpoints>();
        for (Manifest.Holdings domain : manifest.domains()) {
            domains.add(new ClientConfig.Endpoints(
                    domain.name(), addresses(domain.machines().keySet())));
        }
        return new ClientConfig(
                ClientConfig.FORMAT_VERSION,
                library.readManifestKey().base64(),
                addresses(manifest.keyservers()),
                domains);
    }

    private synchronized void launch(String id, List<String> jvmOptions, String... arguments) throws IOException {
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
        command.addAll(List.of(arguments));
        command.addAll(
                List.of("--stop-with-stdin", library.root().toAbsolutePath().toString()));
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

    private Map<String, URI> addresses(Collection<String> ids) throws IOException {
        var addresses = new LinkedHashMap<String, URI>();
        for (String id : ids) {
            BufferedReader out = requireNonNull(processes.get(id)).inputReader(UTF_8);
            // The JVM's own messages can come first.
            String line = out.lines()
                    .filter(text -> text.startsWith("http://"))
                    .findFirst()
                    .orElseThrow(() -> new IOException(id + " did not start; its own message says why."));
            addresses.put(id, URI.create(line));
        }
        return addresses;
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
