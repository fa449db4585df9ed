package popcorn.service;

import io.vertx.ext.web.RoutingContext;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.BadInputException;
import popcorn.core.library.Generations;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.PublicHalf;
import popcorn.core.library.SignedManifest;

/**
 * The generations that a server has loaded, from one library or from a folder of them that is watched. Newer ones are
 * added beside the old. An old one is let go once a newer has had viewers and it has had none for a while, and it is
 * never loaded again.
 */
public final class Shelf<T extends Shelf.Served> implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Shelf.class.getName());

    private final Source source;
    private final BiFunction<LibraryFolder, SignedManifest, T> loader;
    private final List<T> loaded = new CopyOnWriteArrayList<>();

    /** Each folder is looked at once for each version of its manifest. */
    private final Set<List<Object>> seen = new HashSet<>();

    private final Map<Path, String> failures = new ConcurrentHashMap<>();
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("shelf").daemon().factory());
    private @Nullable PublicHalf trusted;

    /** A generation in service. */
    public interface Served extends Closeable {
        SignedManifest signed();

        /** Whether any viewer has come. */
        boolean used();

        /** How long it has been certain that nobody needs it. */
        Duration idle();
    }

    /**
     * Where generations come from.
     *
     * @param trusted the distributor's key; if null, that of the first library
     * @param linger how long an old generation must have been idle
     */
    public record Source(Path root, @Nullable PublicHalf trusted, Duration linger) {
        public static Source of(LibraryFolder library) {
            return new Source(library.root(), null, Duration.ofMinutes(10));
        }
    }

    /** Loads what is there. A single library must be sound; in a folder of them, a bad one shows in {@link #problems}. */
    public Shelf(Source source, BiFunction<LibraryFolder, SignedManifest, T> loader) {
        this.source = source;
        this.loader = loader;
        trusted = source.trusted();
        var single = new LibraryFolder(source.root());
        if (single.exists() || !Files.isDirectory(source.root())) {
            loaded.add(loader.apply(single, verified(single)));
        } else {
            scan();
            java.util.concurrent.Future<?> unused = watcher.scheduleWithFixedDelay(this::scan, 1, 1, TimeUnit.SECONDS);
        }
    }

    private SignedManifest verified(LibraryFolder library) {
        SignedManifest signed = library.readManifest();
        if (trusted != null && !trusted.equals(library.readManifestKey())) {
            throw new BadInputException(
                    "%s is signed by another key than this server trusts. Pack it with --signing-key."
                            .formatted(library.root()));
        }
        trusted = library.readManifestKey();
        return signed;
    }

    private void scan() {
        failures.keySet().removeIf(path -> path.equals(source.root()) || !Files.exists(path));
        try {
            var generations = new Generations(source.root());
            var fresh = new HashMap<SignedManifest, LibraryFolder>();
            for (LibraryFolder library : generations.libraries()) {
                if (seen.add(List.of(library, library.manifestModified()))) {
                    attempt(library, () -> fresh.put(verified(library), library));
                }
            }
            long retired = generations.retiredThrough();
            fresh.entrySet().stream()
                    .filter(entry -> packedAt(entry.getKey()) > retired)
                    .sorted(Comparator.comparingLong(entry -> packedAt(entry.getKey())))
                    .forEachOrdered(entry -> attempt(entry.getValue(), () -> add(entry.getValue(), entry.getKey())));
            while (loaded.size() > 1
                    && loaded.getFirst().idle().compareTo(source.linger()) > 0
                    && loaded.stream().skip(1).anyMatch(Served::used)) {
                generations.retire(loaded.getFirst().signed().manifest());
                try (T old = loaded.removeFirst()) {
                    LOG.log(System.Logger.Level.INFO, "generation " + id(old) + " has drained");
                }
            }
        } catch (IOException | RuntimeException e) {
            fail(source.root(), e);
        }
    }

    private void add(LibraryFolder library, SignedManifest signed) {
        if (loaded.stream().anyMatch(served -> served.signed().digest().equals(signed.digest()))) {
            return;
        }
        if (!loaded.isEmpty() && packedAt(signed) <= packedAt(loaded.getLast().signed())) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "refused %s: it is older than the generation in service".formatted(library.root()));
            return;
        }
        loaded.add(loader.apply(library, signed));
        LOG.log(
                System.Logger.Level.INFO,
                "serving generation " + signed.manifest().generation().id());
    }

    /** A library may still be being copied, so one that fails is tried again. */
    private void attempt(LibraryFolder library, Runnable step) {
        String before = failures.get(library.root());
        try {
            step.run();
            failures.remove(library.root(), Objects.requireNonNullElse(before, ""));
        } catch (RuntimeException e) {
            seen.removeIf(entry -> entry.getFirst().equals(library));
            fail(library.root(), e);
        }
    }

    private void fail(Path where, Exception cause) {
        String message = String.valueOf(cause.getMessage());
        failures.put(where, message);
        if (seen.add(List.of(message))) {
            LOG.log(System.Logger.Level.ERROR, message);
        }
    }

    private static long packedAt(SignedManifest signed) {
        return signed.manifest().packedAtEpochMillis();
    }

    private static String id(Served served) {
        return served.signed().manifest().generation().id();
    }

    /** Oldest first. */
    public List<T> all() {
        return List.copyOf(loaded);
    }

    List<String> ids() {
        return loaded.stream().map(Shelf::id).toList();
    }

    public T newest() {
        List<T> all = all();
        if (all.isEmpty()) {
            throw Refusal.outOfService();
        }
        return all.getLast();
    }

    /** The generation that a request's path names. */
    public T of(RoutingContext context) {
        return loaded.stream()
                .filter(served -> id(served).equals(context.pathParam("generation")))
                .findFirst()
                .orElseThrow(() -> loaded.isEmpty()
                        ? Refusal.outOfService()
                        : new Refusal(404, "generation", "no such generation"));
    }

    public Stream<String> problems() {
        return Stream.concat(
                Stream.ofNullable(loaded.isEmpty() ? "no generation is loaded" : null), failures.values().stream());
    }

    @Override
    public void close() throws IOException {
        watcher.close();
        for (T served : loaded) {
            served.close();
        }
    }
}
