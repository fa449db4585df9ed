package popcorn.client.internal.player;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.VerificationException;
import popcorn.base.concurrent.Clock;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.store.CatalogCache;
import popcorn.client.internal.transport.Retry;
import popcorn.core.details.Details;

/** Keeps a view of the current catalog, with its details, and a copy of both for a start with no network. Safe for concurrent use. */
final class CatalogKeeper {
    private static final Duration RECONNECTING_PAUSE = Duration.ofSeconds(5);

    private final Deployment deployment;
    private final CatalogCache cache;
    private final Clock clock;
    private final Supplier<Stream<String>> manifestsInUse;
    private final Consumer<Throwable> log;
    private volatile CatalogView view;
    private volatile @Nullable Trouble trouble;

    /** The catalog that there is nothing more to do for. */
    private @Nullable SignedCatalog settled;

    private @Nullable Runnable interruptWorker;
    private boolean asked;
    private boolean closed;

    CatalogKeeper(
            Deployment deployment,
            CatalogCache cache,
            Clock clock,
            Supplier<Stream<String>> manifestsInUse,
            Consumer<Throwable> log) {
        this.deployment = deployment;
        this.cache = cache;
        this.clock = clock;
        this.manifestsInUse = manifestsInUse;
        this.log = log;
        view = deployment.known().map(this::fromDisk).orElseGet(() -> new CatalogView(Optional.empty(), Details.NONE));
    }

    private CatalogView fromDisk(SignedCatalog catalog) {
        return new CatalogView(
                Optional.of(catalog),
                catalog.manifest()
                        .details()
                        .flatMap(cache::details)
                        .map(this::parse)
                        .orElse(Details.NONE));
    }

    private Details parse(byte[] file) {
        try {
            return Details.read(file);
        } catch (IllegalArgumentException e) {
            log.accept(e);
            return Details.NONE;
        }
    }

    CatalogView view() {
        return view;
    }

    boolean connected() {
        return deployment.connected();
    }

    Optional<Trouble> trouble() {
        return deployment.connected()
                ? Optional.ofNullable(trouble)
                : Optional.of(requireNonNullElse(trouble, Trouble.of(Trouble.Cause.UNREACHABLE, 0)));
    }

    /** Catches up in the background. Nothing that calls it depends on a title. */
    synchronized void refresh() {
        asked = true;
        if (interruptWorker == null && !closed) {
            interruptWorker = clock.fork(this::work);
        }
    }

    private synchronized boolean takeTurn() {
        boolean more = asked && !closed;
        asked = false;
        interruptWorker = more ? interruptWorker : null;
        return more;
    }

    private void work() {
        try {
            while (takeTurn()) {
                if (connect()) {
                    catchUp(deployment.catalog());
                }
            }
        } catch (InterruptedException closing) {
            // Nothing is wanted any more.
        }
    }

    private boolean connect() throws InterruptedException {
        while (!deployment.connected()) {
            try {
                deployment.connect();
            } catch (IOException | BadInputException | VerificationException e) {
                if (!(e instanceof ClientFailure failure && failure.kind() == ClientFailure.Kind.UNAVAILABLE)) {
                    log.accept(e);
                    trouble = Trouble.of(e, 0);
                    return false;
                }
                trouble = null;
                pause();
            }
        }
        return true;
    }

    /** It ends early if the viewer asks for another try. */
    private void pause() throws InterruptedException {
        for (long left = RECONNECTING_PAUSE.dividedBy(Retry.PAUSE); left > 0 && !takeAsk(); left--) {
            clock.sleep(Retry.PAUSE);
        }
    }

    private synchronized boolean takeAsk() {
        boolean was = asked;
        asked = false;
        return was;
    }

    private void catchUp(SignedCatalog catalog) throws InterruptedException {
        if (catalog.equals(settled)) {
            return;
        }
        trouble = null;
        if (!view.catalog.equals(Optional.of(catalog))) {
            view = fromDisk(catalog);
        }
        Optional<Details.Reference> wanted = catalog.manifest().details();
        try {
            cache.putNewest(catalog);
            if (wanted.isPresent()
                    && view.details.titles().isEmpty()
                    && !catalog.manifest().keyservers().isEmpty()) {
                byte[] file = deployment.fetchDetails(catalog.manifest(), wanted.get());
                view = new CatalogView(Optional.of(catalog), parse(file));
                cache.putDetails(wanted.get(), file);
            }
            cache.retain(Stream.concat(
                            manifestsInUse.get(),
                            Stream.of(
                                    catalog.signed().digest(),
                                    wanted.map(Details.Reference::sha256).orElse("")))
                    .collect(Collectors.toSet()));
            settled = catalog;
        } catch (IOException | BadInputException e) {
            log.accept(e);
            trouble = Trouble.of(e, 0);
        }
    }

    synchronized void close() {
        closed = true;
        if (interruptWorker != null) {
            interruptWorker.run();
        }
    }
}
