package popcorn.cli.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.VerificationException;
import popcorn.core.Generation;
import popcorn.core.library.GenerationsFolder;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.server.auth.RevocationPuller;

/** One machine of a service on this computer. Its process is started again whenever it ends. */
final class LocalServer {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /** Servers look for a new generation every second, and may have complained of the folder before it came. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private static final Duration LOADING = Duration.ofMinutes(5);
    private static final Duration POLL = Duration.ofMillis(100);

    final String id;
    final AdminClient admin;
    private final Path generations;
    private final Launcher launcher;
    private final Consumer<String> log;
    private final Thread keeper = Thread.ofPlatform().daemon().unstarted(this::keepRunning);
    private @Nullable ServerProcess process;
    private boolean stopped;

    /** Starts its process. */
    interface Launcher {
        ServerProcess launch() throws IOException;
    }

    LocalServer(String id, AdminClient admin, Path generations, Launcher launcher, Consumer<String> log) {
        this.id = id;
        this.admin = admin;
        this.generations = generations;
        this.launcher = launcher;
        this.log = log;
    }

    /** Gives it a generation beside those that it has, and starts it if need be. */
    void offer(LibraryFolder library, Generation generation) throws IOException {
        var folder = new GenerationsFolder(generations);
        long retired = folder.retiredThrough(Instant.now());
        try (Stream<Path> links = Files.list(generations)) {
            for (Path link : links.filter(Files::isSymbolicLink)
                    .filter(each -> !isLive(each, retired))
                    .toList()) {
                Files.delete(link);
            }
        }
        Path link = generations.resolve(generation.id());
        if (!Files.exists(link)) {
            Files.createSymbolicLink(link, library.root().toAbsolutePath());
        }
        synchronized (this) {
            if (process == null) {
                ServerProcess unused = launch();
            }
        }
    }

    /** A library may have been deleted, or another moved to its name. */
    private static boolean isLive(Path link, long retiredThrough) {
        try {
            Manifest manifest = new LibraryFolder(link).readManifest().manifest();
            return link.endsWith(manifest.generation().id()) && manifest.packedAtEpochMillis() > retiredThrough;
        } catch (BadInputException | VerificationException gone) {
            return false;
        }
    }

    private synchronized ServerProcess launch() throws IOException {
        if (stopped) {
            throw new IOException("stopped while starting");
        }
        process = launcher.launch();
        return process;
    }

    private synchronized ServerProcess current() {
        return requireNonNull(process);
    }

    /** Waits until it serves the generation that it was offered, and throws with its own reasons if it will not. */
    void await(Generation generation) throws IOException, InterruptedException {
        if (keeper.getState() == Thread.State.NEW) {
            try {
                current().awaitListening();
            } finally {
                keeper.start();
            }
        }
        long began = System.nanoTime();
        while (true) {
            Optional<AdminClient.Readiness> said = admin.ask();
            if (said.isPresent() && said.get().generations().contains(generation.id())) {
                return;
            }
            // On a busy computer, a sound server may leave a question unanswered.
            boolean sound = said.map(AdminClient.Readiness::ready).orElseGet(current()::isAlive);
            if (Duration.ofNanos(System.nanoTime() - began).compareTo(sound ? LOADING : SETTLING) > 0) {
                String why =
                        said.map(answer -> String.join("; ", answer.problems())).orElse("it does not answer");
                throw new IOException("%s does not serve it: %s.".formatted(id, StringUtils.stripEnd(why, ".")));
            }
            Thread.sleep(POLL);
        }
    }

    /** One that came up before the key server has them within a second or two. Whatever else is wrong shows on the admin port. */
    void awaitRevocations() throws InterruptedException {
        long began = System.nanoTime();
        while (!admin.readiness().ready() && System.nanoTime() - began < RevocationPuller.PERIOD.toNanos()) {
            Thread.sleep(POLL);
        }
    }

    private void keepRunning() {
        try {
            for (Duration pause = FIRST_PAUSE; ; pause = ObjectUtils.min(LONGEST_PAUSE, pause.multipliedBy(2))) {
                long began = System.nanoTime();
                int status = current().awaitEnd();
                pause = System.nanoTime() - began > LONGEST_PAUSE.toNanos() ? FIRST_PAUSE : pause;
                // Ctrl-C reaches the whole process group, and a server may act on it before this process does.
                Thread.sleep(pause);
                log.accept("%s stopped with status %d, and is started again.".formatted(id, status));
                try {
                    ServerProcess unused = launch();
                } catch (IOException e) {
                    log.accept("%s: %s".formatted(id, e.getMessage()));
                }
            }
        } catch (InterruptedException stopping) {
            // It is no longer wanted.
        }
    }

    synchronized void askToStop() {
        stopped = true;
        keeper.interrupt();
        if (process != null) {
            process.askToStop();
        }
    }

    synchronized void awaitStop() throws InterruptedException {
        if (process != null) {
            process.awaitStop();
        }
    }
}
