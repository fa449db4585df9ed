package popcorn.client.internal.player;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import popcorn.base.concurrent.Clock;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.download.Downloader;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.store.LastFetch;
import popcorn.client.internal.store.StoredDownload;

/** Carries jobs out on threads of their own, and reports how each goes. It decides nothing. */
record JobRunner(Downloader downloader, Viewings viewings, Runnable attempted) {
    /** For each job: {@code notBegun}, or else the other three in order. */
    interface Events {
        void notBegun(Job job, Throwable cause);

        void admitted(Viewing viewing, LastFetch fetch);

        /** Its last request has been made, whatever its checks said and however far behind its decoder is. */
        void fetchEnded(Viewing viewing, Optional<Throwable> cause);

        /** All of it is on disk. */
        void settled();
    }

    /** Returns what calls off a job that has not been admitted. */
    Runnable start(Job job, Events events) {
        Clock clock = downloader.clock();
        Instant start = clock.instant();
        return clock.startThread("popcorn-start", () -> {
            try {
                Optional<SignedCatalog.Entry> title = switch (job) {
                    case Job.Fresh fresh -> Optional.of(fresh.entry());
                    case Job.Resumption resumption ->
                        resumption.viewing().stored.chosen(downloader.deployment());
                };
                Viewing viewing = switch (job) {
                    case Job.Fresh fresh -> fetch(fresh);
                    case Job.Resumption resumption -> resume(resumption.viewing());
                };
                Instant playedOut = start.plus(
                        title.map(entry -> entry.catalog().playsOutAfter(entry)).orElse(Duration.ZERO));
                // On a thread that no interrupt is on its way to.
                Runnable unused = clock.startThread(
                        "popcorn-follow",
                        () -> follow(
                                viewing,
                                new LastFetch(viewing.id(), start.toEpochMilli(), playedOut.toEpochMilli()),
                                events));
            } catch (IOException | InterruptedException | RuntimeException e) {
                Runnable unused = clock.startThread("popcorn-follow", () -> events.notBegun(job, e));
            }
            attempted.run();
        });
    }

    private Viewing fetch(Job.Fresh job) throws IOException, InterruptedException {
        StoredDownload stored = viewings.create(job.card());
        try {
            return new Viewing(stored, job.entry(), downloader.start(job.entry(), job.consent(), stored));
        } catch (IOException | InterruptedException | RuntimeException e) {
            stored.delete();
            throw e;
        }
    }

    private Viewing resume(Viewing viewing) throws IOException {
        viewing.download().ifPresent(Download::awaitEnd);
        viewing.resume(downloader);
        return viewing;
    }

    private static void follow(Viewing viewing, LastFetch fetch, Events events) {
        Download download = viewing.download().orElseThrow();
        events.admitted(viewing, fetch);
        download.awaitLastRequest();
        events.fetchEnded(viewing, download.fetchFailure());
        download.awaitEnd();
        if (download.fetchFailure().isEmpty()) {
            viewing.stored.conclude(StoredDownload.Outcome.FINISHED);
        }
        events.settled();
    }
}
