package popcorn.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import popcorn.base.units.Durations;
import popcorn.server.health.JsonLog;

/** A server in a JVM of its own, which stops when this one does, however that ends. */
final class ServerProcess {
    /** A server tunes and tries its kernel before it listens, on what may be a busy computer. */
    private static final Duration STARTING = Duration.ofMinutes(5);

    private static final Duration STOPPING = Duration.ofSeconds(5);

    private static final String MAIN_CLASS = "popcorn.cli.PopcornCommand";

    private final String id;
    private final Process process;
    private final FutureTask<Optional<URI>> address;
    private final Thread relay;

    /** Its messages go to {@code log}, under its id. */
    ServerProcess(String id, List<String> jvmOptions, List<String> arguments, Consumer<String> log) throws IOException {
        this.id = id;
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(jvmOptions);
        Pattern.compile("\\s+")
                .splitAsStream(System.getProperty("popcorn.vector.options", "") + " "
                        + System.getenv().getOrDefault("POPCORN_JAVA_OPTS", ""))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), MAIN_CLASS));
        command.addAll(arguments);
        command.addAll(List.of("--machine=" + id, "--drain=0", "--stop-with-stdin"));
        process = new ProcessBuilder(command).start();
        // The JVM's own messages can come first.
        address = new FutureTask<>(() -> process.inputReader(UTF_8)
                .lines()
                .filter(text -> text.startsWith("http://"))
                .findFirst()
                .map(URI::create));
        Thread.ofPlatform().daemon().start(address);
        relay = Thread.ofPlatform().daemon().start(() -> {
            try {
                process.errorReader(UTF_8)
                        .lines()
                        .filter(line -> !line.startsWith("WARNING: Using incubator modules"))
                        .forEach(line -> log.accept(id + ": " + JsonLog.inWords(line)));
            } catch (UncheckedIOException stopped) {
                // Stopping a process closes its streams.
            }
        });
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Returns its exit status, once its last message has been passed on. */
    int awaitEnd() throws InterruptedException {
        relay.join();
        awaitStop();
        return process.exitValue();
    }

    void awaitListening() throws IOException, InterruptedException {
        try {
            if (address.get(STARTING.toMillis(), TimeUnit.MILLISECONDS).isPresent()) {
                return;
            }
        } catch (TimeoutException e) {
            throw new IOException(
                    "%s was not ready after %s.".formatted(id, Durations.format(Durations.seconds(STARTING))));
        } catch (ExecutionException stopped) {
            // As if it had printed nothing.
        }
        relay.join(STOPPING);
        throw new IOException(id + " did not start; its own message says why.");
    }

    /** Through the handle, which leaves the streams open for its last words. */
    void askToStop() {
        process.toHandle().destroy();
    }

    void awaitStop() throws InterruptedException {
        if (!process.waitFor(STOPPING.toMillis(), TimeUnit.MILLISECONDS)) {
            process.toHandle().destroyForcibly();
            process.waitFor(STOPPING.toMillis(), TimeUnit.MILLISECONDS);
        }
        relay.join(STOPPING);
    }
}
