package popcorn.client.internal.transport;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.concurrent.locks.ReentrantLock;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.client.internal.ClientFailure;
import popcorn.core.config.Session;

/**
 * A device's credential and latest tokens, which are kept beside its configuration for their owner alone. Several processes may use
 * them, and a provider may take a refresh token only once, so each is replaced under a lock. Safe for concurrent use.
 */
public final class SessionFile {
    private static final int FORMAT_VERSION = 1;

    /** A file's lock belongs to the process, so its threads take turns for it. */
    private static final ReentrantLock IN_THIS_PROCESS = new ReentrantLock();

    private final Path file;

    /** {@code obtained} is by this device's clock, in seconds since the epoch, so it need not agree with a server's. */
    record Stored(int formatVersion, Session session, long obtained) {
        boolean isDue(Instant now) {
            return !isWithin(session.renewSeconds(), now);
        }

        boolean hasExpired(Instant now) {
            return !isWithin(session.validSeconds(), now);
        }

        private boolean isWithin(long seconds, Instant now) {
            return now.getEpochSecond() >= obtained && now.getEpochSecond() - obtained < seconds;
        }
    }

    interface Change {
        void make() throws IOException, InterruptedException;
    }

    public SessionFile(Path config) {
        file = config.resolveSibling("." + config.getFileName() + ".session");
    }

    public boolean exists() {
        return Files.exists(file);
    }

    Stored read() throws ClientFailure {
        try {
            return Json.read(file, Stored.class, "session", FORMAT_VERSION);
        } catch (BadInputException e) {
            // Its message could quote a token.
            throw new ClientFailure(
                    ClientFailure.Kind.DENIED, "this device is not signed in. Run 'popcorn login' with your link.");
        }
    }

    void write(Session session, Instant now) {
        Staged.writeSecret(file, Json.write(new Stored(FORMAT_VERSION, session, now.getEpochSecond())));
    }

    void delete() throws IOException {
        Files.deleteIfExists(file);
    }

    void whileLocked(Change change) throws IOException, InterruptedException {
        IN_THIS_PROCESS.lockInterruptibly();
        try (FileChannel channel = FileChannel.open(
                file.resolveSibling(file.getFileName() + ".lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            FileLock unused = channel.lock();
            change.make();
        } finally {
            IN_THIS_PROCESS.unlock();
        }
    }
}
