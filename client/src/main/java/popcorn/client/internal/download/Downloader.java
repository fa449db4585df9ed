package popcorn.client.internal.download;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import popcorn.base.concurrent.Clock;
import popcorn.base.io.Staged;
import popcorn.base.units.Durations;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.decode.Checkpoint;
import popcorn.client.internal.decode.DecodingSpeed;
import popcorn.client.internal.decode.Destination;
import popcorn.client.internal.fetch.Purpose;
import popcorn.client.internal.fetch.RungChoice;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.transport.Outages;
import popcorn.client.internal.transport.Retry;
import popcorn.client.internal.transport.ServerPool;
import popcorn.client.internal.wall.Spool;
import popcorn.core.crypto.SealFinder;
import popcorn.core.layout.PirKind;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.schedule.Pace;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.pir.seal.SealContext;
import popcorn.pir.voprf.Voprf;

/** Starts one client's downloads under the viewer's settings, and keeps track of those that run. Safe for concurrent use. */
public final class Downloader {
    private final Environment environment;
    private final Deployment deployment;
    private final AnonymityFloor anonymity;
    private final Set<Download> running = new HashSet<>();

    /** Nothing to let the link decide. */
    private volatile Optional<RungChoice> rung = Optional.empty();

    private volatile boolean usePeers;
    private volatile Purpose purpose = Purpose.VIEWING;
    private volatile Pace pace = Pace.FASTEST;
    private volatile @Nullable DecodingSpeed speed;
    private volatile Duration patience = Outages.DEFAULT_PATIENCE;
    private boolean closed;

    private interface Room {
        Destination forTarget(Target target) throws IOException;
    }

    public Downloader(Environment environment, Deployment deployment) {
        this.environment = environment;
        this.deployment = deployment;
        anonymity = new AnonymityFloor(deployment.config());
        usePeers = deployment.config().peers();
    }

    public Deployment deployment() {
        return deployment;
    }

    public Clock clock() {
        return environment.clock();
    }

    public AnonymityFloor anonymity() {
        return anonymity;
    }

    public void useBitrate(long bitsPerSecond) {
        rung = Optional.of(new RungChoice.Setting((double) bitsPerSecond));
    }

    public void limitPace(Pace most) {
        pace = most;
    }

    public void fetchFor(Purpose next) {
        purpose = next;
    }

    public void avoidPeers() {
        usePeers = false;
    }

    public void giveUpAfter(Duration outage) {
        patience = outage;
    }

    /** Returns once the service has admitted it. Several titles must be of one length class, in a library of blocks. */
    public Download start(List<SignedCatalog.Entry> titles, Path spoolFolder) throws IOException, InterruptedException {
        prepare(titles, AnonymityFloor.Consent.NOT_ASKED);
        // Before anything is sent, in case the folder cannot be written.
        Spool scratch = environment.spools().create(spoolFolder);
        Download download;
        try {
            download = open(titles, spoolFolder, target -> new Destination.Scratch(scratch));
        } catch (IOException | InterruptedException | RuntimeException e) {
            try (scratch) {
                throw e;
            }
        }
        return admitted(download);
    }

    /**
     * The same, but it waits out the limit on how many titles a subscriber may begin, which streams that are collected early
     * can reach one after another. {@code waiting} hears of each wait.
     */
    public Download startWhenAllowed(List<SignedCatalog.Entry> titles, Path spoolFolder, Consumer<Duration> waiting)
            throws IOException, InterruptedException {
        PackedCollection collection = titles.getFirst().collection();
        for (double left = collection.layout().slices() > 1 ? collection.downloadSeconds() + 1 : 0; ; ) {
            try {
                return start(titles, spoolFolder);
            } catch (ClientFailure e) {
                Duration wait = e.waitAsked()
                        .filter(asked -> e.problem() == ClientFailure.Problem.WORK_LIMIT)
                        .map(ClientFailure.Wait::expected)
                        .orElseThrow(() -> e);
                left -= Math.max(1, Durations.seconds(wait));
                if (left < 0) {
                    throw e;
                }
                waiting.accept(wait);
                clock().sleep(wait);
            }
        }
    }

    /** The same for a stream that outlives the process. */
    public Download start(SignedCatalog.Entry title, AnonymityFloor.Consent consent, Journal journal)
            throws IOException, InterruptedException {
        prepare(List.of(title), consent);
        return admitted(open(List.of(title), Staged.diskForScratch(), target -> switch (target.catalog()
                .manifest()
                .mode()) {
            case DeliveryScheme.Streamed streamed ->
                new Destination.Journaled(journal.open(target), journal, Optional.empty());
            case DeliveryScheme.Blocks blocks ->
                throw new ClientFailure(
                        ClientFailure.Kind.SETUP, "this library is not streamed. Fetch its titles with 'popcorn get'.");
        }));
    }

    /** Goes on from what a journal last saved. It returns at once, and waits for the service in the background. The servers have seen the class already. */
    public Download resume(Target target, Journal journal, Checkpoint checkpoint) throws IOException {
        prepare(target.chosen(), AnonymityFloor.Consent.INSISTS);
        var destination = new Destination.Journaled(journal.open(target), journal, Optional.of(checkpoint));
        return begin(new Download(
                setting(target, Staged.diskForScratch()),
                target,
                destination,
                deployment.openServers(),
                clock().nanoTime()));
    }

    /** Before the timetable begins, and before anything is sent, since loading the libraries takes time and may fail. */
    private void prepare(List<SignedCatalog.Entry> titles, AnonymityFloor.Consent consent) throws ClientFailure {
        anonymity.check(titles, consent);
        requireOpen();
        Manifest manifest = titles.getFirst().catalog().manifest();
        if (manifest.evaluationKey().isPresent() || manifest.guarantee().pir() == PirKind.HOMOMORPHIC) {
            SealContext unusedSeal = SealFinder.get();
            var unusedCurve = new Voprf.Request(new byte[0], new SecureRandom());
        }
        if (speed == null
                && pace != Pace.PLANNED
                && manifest.collections().stream()
                        .anyMatch(each -> each.layout().slices() > 1)) {
            speed = DecodingSpeed.measure(manifest.collections().getFirst().layout(), clock());
        }
    }

    /** Picks the rung, asks for the allowance, and finds the titles in the generation that is in service. */
    private Download open(List<SignedCatalog.Entry> titles, Path spoolFolder, Room room)
            throws IOException, InterruptedException {
        ServerPool servers = deployment.openServers();
        try {
            deployment.locate(servers);
            Optional<RungChoice> set = rung;
            RungChoice choice = set.isPresent()
                    ? set.get()
                    : RungChoice.Link.measure(
                            deployment.catalog().manifest(),
                            servers,
                            environment.random().get());
            long startNanos = clock().nanoTime();
            SignedCatalog catalog = deployment.askAllowance(servers, ObjectUtils.min(patience, Retry.PATIENCE));
            Target target = Target.in(catalog, titles, choice.rungOf(catalog.manifest()));
            return new Download(setting(target, spoolFolder), target, room.forTarget(target), servers, startNanos);
        } catch (IOException | InterruptedException | RuntimeException e) {
            servers.close();
            throw e;
        }
    }

    private Download admitted(Download download) throws IOException, InterruptedException {
        try {
            begin(download).awaitAdmission();
            return download;
        } catch (IOException | InterruptedException | RuntimeException e) {
            // Nobody is given it, so nobody else could stop it.
            download.cancel();
            download.discard();
            download.awaitLastRequest();
            throw e;
        }
    }

    private Download.Setting setting(Target target, Path spoolFolder) {
        DecodingSpeed measured = speed;
        return new Download.Setting(
                environment,
                deployment,
                usePeers,
                measured == null ? Pace.PLANNED : measured.paceFor(target.collection(), pace),
                purpose,
                spoolFolder,
                patience);
    }

    private synchronized void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the client is closed");
        }
    }

    private synchronized Download begin(Download download) {
        running.removeIf(Download::ended);
        download.begin();
        running.add(download);
        return download;
    }

    private synchronized List<Download> running() {
        return List.copyOf(running);
    }

    /** Returns once the servers have been told. */
    public void cancelAll() {
        List<Download> left = running();
        left.forEach(Download::cancel);
        left.forEach(Download::awaitLastRequest);
    }

    /** Starts no more, and waits for those that run. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        running().forEach(Download::awaitEnd);
    }
}
