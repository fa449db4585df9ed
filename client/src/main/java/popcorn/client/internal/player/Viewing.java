package popcorn.client.internal.player;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Durations;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.download.Downloader;
import popcorn.client.internal.film.Film;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.store.Card;
import popcorn.client.internal.store.StoredDownload;
import popcorn.core.manifest.Listing;

/** A stored download, with its film and whatever is fetching it. Safe for concurrent use. */
public final class Viewing {
    final StoredDownload stored;

    /** As the catalog that it was chosen from has it; null once that is no longer at hand. */
    final SignedCatalog.@Nullable Entry entry;

    private final Film film;
    private volatile @Nullable Download download;
    private volatile boolean resumed;

    /** The share of it that was on disk when its download last began. */
    private volatile double progressAtStart;

    /** One that an earlier player left. */
    Viewing(StoredDownload stored) {
        this(stored, null, null);
    }

    Viewing(StoredDownload stored, SignedCatalog.@Nullable Entry entry, @Nullable Download download) {
        this.stored = stored;
        this.entry = entry;
        this.download = download;
        film = new Film(stored.listing().bytes(), stored::readableBytes, stored::read);
    }

    void resume(Downloader downloader) throws IOException {
        progressAtStart = stored.progress();
        resumed = true;
        download = stored.resume(downloader);
    }

    double progress() {
        return download().filter(current -> running()).map(Download::progress).orElseGet(stored::progress);
    }

    /** An estimate of how long all of its download would take: at the pace that it has kept, and no longer than at the plan's rate. */
    double secondsForAll() {
        return Math.min(
                stored.downloadSeconds(),
                download()
                        .filter(current -> current.progress() > progressAtStart)
                        .map(current -> current.elapsedSeconds() / (current.progress() - progressAtStart))
                        .orElse(Double.POSITIVE_INFINITY));
    }

    double secondsLeft() {
        return download().map(Download::secondsLeft).orElse(0.0);
    }

    /** What it takes on disk, or will once its download has ended. */
    long roomBytes() {
        return running() ? stored.diskBytes() : Math.round(stored.progress() * stored.diskBytes());
    }

    public String id() {
        return stored.id();
    }

    public Card card() {
        return stored.card();
    }

    public Film film() {
        return film;
    }

    public double seconds() {
        return Optional.ofNullable(stored.listing().video())
                .map(Listing.Video::seconds)
                .orElse(requireNonNullElse(card().seconds(), 0.0));
    }

    public long bytes() {
        return stored.listing().bytes();
    }

    Optional<Download> download() {
        return Optional.ofNullable(download);
    }

    /** Whether more of it may come without the viewer's doing. */
    public boolean running() {
        return download().filter(current -> !current.ended()).isPresent();
    }

    /** Whether every request has been made. */
    boolean fetched() {
        return stored.outcome() == StoredDownload.Outcome.FINISHED
                || download()
                        .filter(current ->
                                !current.fetching() && current.fetchFailure().isEmpty())
                        .isPresent();
    }

    /** The time until playback is safe. It is a little short, so that the first picture shows within the promise. */
    public double startsIn() {
        return download()
                .filter(current -> !resumed && !current.ended())
                .map(current -> Durations.seconds(current.decoder().stats().startup())
                        - Math.min(0.25, current.collection().timetable().playbackBufferSeconds() / 4)
                        - current.elapsedSeconds())
                .orElse(0.0);
    }

    /** What is wrong with what arrived. It depends on the title, so nothing that is sent or offered may depend on it. */
    Optional<Trouble.Cause> fault(Film.Extent extent) {
        if (stored.listing().video() == null) {
            return Optional.of(Trouble.Cause.WITHDRAWN);
        }
        if (stored.failedCheck() || extent.fault() == Film.Fault.MALFORMED) {
            return Optional.of(Trouble.Cause.FAILED_CHECK);
        }
        if (extent.fault() == Film.Fault.UNREADABLE) {
            return Optional.of(Trouble.Cause.DAMAGED);
        }
        return Optional.of(Trouble.Cause.NOT_STORED)
                .filter(trouble -> fetched() && !running() && stored.readableBytes() < bytes());
    }
}
