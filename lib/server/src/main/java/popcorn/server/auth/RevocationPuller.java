package popcorn.server.auth;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps an object server's revocations level with their source. A machine that has never had a list is not ready. */
public final class RevocationPuller implements AutoCloseable {
    public static final Duration PERIOD = Duration.ofSeconds(10);

    /** Until the first pull has ended. */
    private static final Duration EAGER = Duration.ofMillis(250);

    /** Servers that are started together come up in any order, so a failure is worth a warning only once it has lasted so long. */
    private static final Duration QUIET = Duration.ofSeconds(20);

    private static final System.Logger LOG = System.getLogger(RevocationPuller.class.getName());

    private final Revocations revocations;
    private final RevocationSource source;
    private final Supplier<Optional<String>> domain;
    private final Thread thread;
    private volatile String failure = "";
    private String warned = "";

    /** When the present failure began. */
    private long failedNanos;

    /** {@code domain} names the machine's, while it serves a library whose viewers have tokens. */
    public RevocationPuller(Revocations revocations, RevocationSource source, Supplier<Optional<String>> domain) {
        this.revocations = revocations;
        this.source = source;
        this.domain = domain;
        thread = Thread.ofPlatform().name("revocations").daemon().unstarted(this::run);
    }

    /** A machine that has no list asks once before this returns, so that it is ready when it first listens. */
    public void start() {
        if (revocations.inForce().isEmpty()) {
            pull();
        }
        thread.start();
    }

    private void run() {
        try {
            while (true) {
                Thread.sleep(pull() ? PERIOD : failure.isEmpty() ? EAGER : EAGER.multipliedBy(4));
            }
        } catch (InterruptedException closing) {
            // Nothing is wanted any more.
        }
    }

    /** Returns whether it has the latest list. */
    private boolean pull() {
        Optional<String> name = domain.get();
        try {
            if (name.isPresent()) {
                revocations.add(source.pull(name.get()));
                failure = "";
                warned = "";
            }
            return name.isPresent();
        } catch (IOException | RuntimeException e) {
            failedNanos = failure.isEmpty() ? System.nanoTime() : failedNanos;
            failure = "cannot pull revocations: " + e.getMessage();
            if (System.nanoTime() - failedNanos > QUIET.toNanos() && !failure.equals(warned)) {
                LOG.log(System.Logger.Level.WARNING, failure);
                warned = failure;
            }
            return false;
        }
    }

    /** A key server that goes down later harms no viewer in mid-film, so the last list then holds. */
    public Stream<String> problems() {
        return Stream.of(failure.isEmpty() ? "pulling revocations" : failure)
                .filter(problem ->
                        revocations.inForce().isEmpty() && domain.get().isPresent());
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
