package popcorn.client.internal.player;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import popcorn.base.concurrent.Clock;
import popcorn.base.concurrent.Signal;
import popcorn.base.concurrent.Tasks;
import popcorn.client.internal.download.AnonymityFloor;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.download.Downloader;
import popcorn.client.internal.film.TrackSelection;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.store.Agenda;
import popcorn.client.internal.store.Card;
import popcorn.client.internal.store.CatalogCache;
import popcorn.client.internal.store.Devices;
import popcorn.client.internal.store.History;
import popcorn.client.internal.store.PlayerFolder;
import popcorn.client.internal.transport.Retry;
import popcorn.mp4.Movie;
import popcorn.mp4.TrackLabel;

/** What a viewer can do in the player, over one folder and one service. Safe for concurrent use. */
public final class PlayerModel {
    public static final long DEFAULT_QUOTA_BYTES = 20_000_000_000L;

    private static final System.Logger LOG = System.getLogger("popcorn.player");

    public final Viewings viewings;
    public final Devices devices;
    public final Clock clock;
    public final Tabs tabs = new Tabs();
    final History history;
    final CatalogKeeper catalogs;
    final Lifecycle lifecycle;
    final PlayerFolder folder;
    private final Downloader downloader;
    private final Signal released;
    private volatile boolean closing;
    private volatile boolean closed;

    /** Takes the folder over. */
    public PlayerModel(Downloader downloader, PlayerFolder folder) throws IOException {
        this.downloader = downloader;
        this.folder = folder;
        clock = downloader.clock();
        released = clock.newSignal();
        var cache = new CatalogCache(folder);
        history = new History(folder, clock);
        devices = new Devices(folder, clock);
        viewings = new Viewings(folder, cache, clock, DEFAULT_QUOTA_BYTES);
        catalogs = new CatalogKeeper(
                downloader.deployment(),
                cache,
                clock,
                () -> Stream.concat(
                        viewings.all().stream().flatMap(viewing -> viewing.stored.manifests()),
                        Stream.ofNullable(history.agenda().waiting()).map(Agenda.Choice::catalog)),
                PlayerModel::log);
        lifecycle = new Lifecycle(
                new JobRunner(downloader, viewings, catalogs::refresh),
                history,
                Optional.ofNullable(history.agenda().waiting()).flatMap(choice -> jobFor(choice, cache)),
                PlayerModel::log);
        catalogs.refresh();
    }

    /** What an earlier player left waiting. If its catalog has been lost, the title goes to the list for later. */
    private Optional<Job> jobFor(Agenda.Choice choice, CatalogCache cache) {
        Optional<Job> job = choice.id() < 0
                ? viewings.of(choice.card()).map(Job.Resumption::new)
                : cache.catalog(choice.catalog(), downloader.deployment())
                        .flatMap(catalog -> catalog.named(choice.card().name()).stream()
                                .min(Comparator.comparing(entry -> entry.id() != choice.id())))
                        .map(entry -> new Job.Fresh(
                                choice.card(),
                                entry,
                                choice.insists() ? AnonymityFloor.Consent.INSISTS : AnonymityFloor.Consent.NOT_ASKED));
        if (job.isEmpty()) {
            history.setForLater(choice.card(), true);
        }
        return job;
    }

    /** The page words a failure for a viewer, and the terminal gets what a distributor would ask for. Neither names a title. */
    private static void log(Throwable failure) {
        LOG.log(System.Logger.Level.WARNING, String.valueOf(failure.getMessage()));
    }

    /** Returns once the service has admitted it, or once it waits its turn. */
    public void play(SignedCatalog.Entry entry) throws IOException, InterruptedException {
        requireVideo(entry);
        Card card = catalogs.view().cardOf(entry);
        if (viewings.of(card).isEmpty()) {
            anonymity().check(List.of(entry), AnonymityFloor.Consent.NOT_ASKED);
        }
        lifecycle.choose(new Job.Fresh(card, entry, AnonymityFloor.Consent.NOT_ASKED));
        lifecycle.awaitOutcomeOf(card);
        Optional<Failure> failure = lifecycle
                .state()
                .failure()
                .filter(failed -> !failed.hadBegun() && failed.job().isFor(card));
        if (failure.isPresent()) {
            lifecycle.dismissFailure();
            Tasks.rethrow(failure.get().cause());
        }
    }

    private static void requireVideo(SignedCatalog.Entry entry) {
        if (entry.listing().video() == null) {
            throw new IllegalArgumentException(
                    "this title is a plain file and not a fitted video. Fetch it with 'popcorn get'.");
        }
    }

    /** Returns at once. The id counts in the catalog with this version, whose class for the title the viewer has seen. */
    public void choose(String version, int id, AnonymityFloor.Consent consent) {
        CatalogView.Title title = titleAt(version, id);
        requireVideo(title.entry());
        lifecycle.choose(new Job.Fresh(title.card(), title.entry(), consent));
    }

    private CatalogView.Title titleAt(String version, int id) {
        CatalogView view = catalogs.view();
        if (!version.startsWith(view.digest()) || id < 0 || id >= view.titles().size()) {
            throw new IllegalStateException("the library has just changed. Choose the title again.");
        }
        return view.titles().get(id);
    }

    public void setForLater(String version, int id, boolean wanted) {
        history.setForLater(titleAt(version, id).card(), wanted);
    }

    /** Removes one title from the history, and its download unless that is kept. */
    public void forget(String version, int id) throws IOException {
        String key = titleAt(version, id).card().key();
        lifecycle.forget(card -> card.key().equals(key));
        history.forget(key);
    }

    /** Likewise every title, and one that waits. */
    public void clearHistory() throws IOException {
        lifecycle.cancelWaiting();
        lifecycle.dismissFailure();
        lifecycle.forget(card -> true);
        history.clear();
    }

    /** Goes on with the download that the last process left unfinished, unless the viewer had stopped it, and with any title that waits. */
    public boolean resumeUnfinished() {
        return lifecycle.wake();
    }

    /** Tries again whatever failed for want of the network or the service. */
    public void retry() {
        catalogs.refresh();
        if (lifecycle.state().fetch() instanceof Fetch.Running(Viewing viewing)) {
            viewing.download().ifPresent(Download::hurry);
        }
    }

    /** The same for a download that could not begin, or that gave up. */
    public void retryFailure() {
        lifecycle
                .state()
                .failure()
                .filter(failure -> Trouble.of(failure.cause(), 0).retry())
                .ifPresent(failure -> lifecycle.retry(
                        failure, failure.repacked() ? afresh(failure.job().card()) : failure.job()));
    }

    private Job afresh(Card card) {
        CatalogView.Title title = catalogs.view()
                .withKey(card.key())
                .orElseThrow(() -> new IllegalStateException("this title has left the library."));
        return new Job.Fresh(title.card(), title.entry(), AnonymityFloor.Consent.NOT_ASKED);
    }

    public void dismissFailure() {
        lifecycle.dismissFailure();
    }

    public void stop() {
        lifecycle.stop();
    }

    public void unqueue() {
        lifecycle.cancelWaiting();
    }

    /** Starts the title that waits, though servers see the moment. */
    public void startQueued() {
        lifecycle.startWaiting();
    }

    public Optional<Viewing> showing() {
        return lifecycle.state().showing();
    }

    /** Whether servers would see it if this program stopped now. */
    public boolean downloading() {
        Fetch fetch = lifecycle.state().fetch();
        return !(fetch instanceof Fetch.Idle || fetch instanceof Fetch.Dormant);
    }

    /** Shows a download, and goes on with it if it was stopped. */
    public void show(String id) {
        viewings.withId(id).ifPresent(lifecycle::choose);
    }

    /** Removes the downloads with some ids, but none that is running. */
    public void remove(Predicate<String> ids) {
        lifecycle.remove(viewings.all().stream()
                .filter(viewing -> ids.test(viewing.id()))
                .toList());
    }

    public void undoRemoval(String id) {
        viewings.withId(id).ifPresent(lifecycle::undoRemoval);
    }

    public void keep(String id, boolean wanted) throws IOException {
        Optional<Viewing> viewing = viewings.withId(id);
        if (viewing.isPresent()) {
            viewings.keep(viewing.get(), wanted);
        }
    }

    AnonymityFloor anonymity() {
        return downloader.anonymity();
    }

    public void notePosition(String tab, Viewing viewing, double seconds, boolean paused) {
        if (tab.equals(tabs.leader().tab()) && Double.isFinite(seconds)) {
            lifecycle.notePosition(viewing, Math.clamp(seconds, 0, viewing.seconds()), paused);
        }
    }

    public TrackSelection selection(Movie movie) {
        History.Preferences wanted = history.preferences();
        return TrackSelection.of(movie, wanted.sound(), wanted.subtitles());
    }

    /** Remembers the language that the viewer wants for one kind of track, if any. */
    public void prefer(Movie.Kind kind, Optional<TrackLabel> label) {
        history.prefer(kind, label);
    }

    public History.Lists lists() {
        return history.lists();
    }

    public Optional<byte[]> poster(String name) {
        return catalogs.view().details.poster(name);
    }

    /** The catalog that a download would begin in; nothing until the service has first been reached. */
    public Optional<SignedCatalog> catalog() {
        return downloader.deployment().known();
    }

    public void awaitService() throws InterruptedException {
        while (!downloader.deployment().connected()) {
            clock.sleep(Retry.PAUSE);
        }
    }

    /** Stops the download so that a later process can go on with it, and returns once all is on disk. */
    public void suspend() {
        lifecycle.close(true);
        history.flush();
        lifecycle.awaitSettled(false);
    }

    /** Lets go of the folder, as soon as any download has run to its end. */
    public synchronized void close() {
        if (closing) {
            return;
        }
        closing = true;
        catalogs.close();
        lifecycle.close(false);
        history.flush();
        Runnable unused = clock.startThread("popcorn-close", () -> {
            lifecycle.awaitSettled(true);
            try (folder) {
                viewings.close();
            } catch (IOException e) {
                log(e);
            }
            closed = true;
            released.signal();
        });
    }

    /** Returns at once unless it has been closed. */
    public void awaitRelease() {
        released.awaitUninterruptibly(() -> closed || !closing);
    }
}
