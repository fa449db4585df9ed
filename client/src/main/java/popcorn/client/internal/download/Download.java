package popcorn.client.internal.download;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.client.internal.decode.ChunkDecoder;
import popcorn.client.internal.decode.Order;
import popcorn.client.internal.decode.PlaybackStats;
import popcorn.client.internal.decode.TitleQueries;
import popcorn.client.internal.fetch.FetchContext;
import popcorn.client.internal.fetch.Fetcher;
import popcorn.client.internal.fetch.RungChoice;
import popcorn.client.internal.manifest.Catalog;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.transport.ServerPool;
import popcorn.client.internal.wall.Arrival;
import popcorn.client.internal.wall.Inbox;
import popcorn.client.internal.wall.Spool;
import popcorn.core.concurrent.Clock;
import popcorn.core.concurrent.Signal;
import popcorn.core.concurrent.Tasks;
import popcorn.core.crypto.SealFinder;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.protocol.Batches;
import popcorn.pir.seal.SealContext;
import popcorn.pir.voprf.Voprf;

/**
 * One title, or one set of them, on its way to disk. It has two threads, which nothing but {@link #cancel} disturbs. The fetching one owns the
 * connections, and closes them after its last request whatever the decoding one is doing.
 */
public final class Download {
    /** Fetched in the place of a title that has been withdrawn, or a distributor could withdraw one and see who stays away. */
    private static final Listing DECOY = new Listing("", 0, 0, 0, 1, null, null);

    /** Replies that may wait for a decoder that has fallen behind. */
    private static final long MAX_WAITING_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private final Clock clock;

    private final PackedCollection collection;
    private final List<Listing> listings;
    private final boolean withdrawn;
    private final long startNanos;
    private final Spool spool;
    private final TitleQueries queries;
    private final ChunkDecoder decoder;
    private final Inbox inbox;
    private final Signal changed;
    private final Runnable interruptFetching;

    /** The spool is deleted once both its writer and its reader have let go. */
    private final AtomicInteger spoolUsers = new AtomicInteger(2);

    private final AtomicBoolean discarded = new AtomicBoolean();
    private volatile boolean admitted;
    private volatile @Nullable Throwable fetchFailure;
    private volatile @Nullable Throwable failure;
    private volatile boolean ended;

    /**
     * The viewer's choices, apart from the titles.
     *
     * @param rung null to let the link decide
     * @param usePeers false to fetch from the service's own machines alone
     */
    public record Settings(@Nullable RungChoice rung, boolean usePeers, Path spoolFolder) {}

    /** Asks for the allowance, and starts both threads. Several titles must be of one length class, in a library that fetches sets. */
    public static Download start(
            Environment environment, Deployment deployment, List<Catalog.Entry> chosen, Settings settings)
            throws IOException, InterruptedException {
        Manifest known = deployment.catalog().manifest();
        // Before the timetable begins, and before anything is sent, since loading these takes time and may fail.
        if (known.evaluationKey() != null || known.guarantee().domains() == 1) {
            SealContext unusedSeal = SealFinder.get();
            var unusedCurve = new Voprf.Request(new byte[0], new SecureRandom());
        }
        Spool spool = environment.spools().create(settings.spoolFolder());
        ServerPool servers = deployment.openServers();
        try {
            RungChoice rung = settings.rung() != null
                    ? settings.rung()
                    : RungChoice.Link.measure(
                            known, servers, environment.random().get());
            return new Download(environment, deployment, chosen, rung, servers, spool, settings);
        } catch (IOException | InterruptedException | RuntimeException e) {
            try (spool) {
                servers.close();
            }
            throw e;
        }
    }

    private Download(
            Environment environment,
            Deployment deployment,
            List<Catalog.Entry> chosen,
            RungChoice rung,
            ServerPool servers,
            Spool spool,
            Settings settings)
            throws IOException, InterruptedException {
        this.spool = spool;
        clock = environment.clock();
        startNanos = clock.nanoTime();
        Catalog catalog = deployment.askAllowance(servers);
        Manifest manifest = catalog.manifest();
        var selections = new ArrayList<Catalog.Selection>();
        for (Catalog.Entry entry : chosen) {
            selections.add(catalog.select(entry, rung.rungOf(manifest)));
        }
        Order order = orderOf(manifest, selections);
        collection = manifest.collections().get(order.collection());
        withdrawn =
                selections.stream().anyMatch(selection -> selection.listing().isEmpty());
        listings = order.titles();
        changed = clock.newSignal();
        inbox = new Inbox(clock, MAX_WAITING_BYTES);
        queries = new TitleQueries(manifest, order, environment.random().get());
        decoder = new ChunkDecoder(manifest, queries, spool, changed::signal);
        Fetcher fetcher = Fetcher.of(
                new FetchContext(
                        catalog.signed(),
                        order.collection(),
                        settings.usePeers(),
                        servers,
                        queries,
                        inbox,
                        environment.random().get(),
                        startNanos),
                deployment.config().receiptKeys(),
                () -> environment.spools().create(settings.spoolFolder()));
        interruptFetching = clock.startThread("popcorn-fetch", () -> fetch(fetcher, servers));
        Runnable unused = clock.startThread("popcorn-decode", this::decode);
    }

    private static Order orderOf(Manifest manifest, List<Catalog.Selection> selections) throws ClientFailure {
        int number = selections.getFirst().collection();
        Layout layout = manifest.collections().get(number).layout();
        List<Listing> titles = selections.stream()
                .map(selection -> selection.listing().orElse(DECOY))
                .toList();
        long parts = selections.stream().mapToLong(Catalog.Selection::parts).sum();
        if (titles.size() == 1) {
            return Order.ofTitle(number, layout, titles.getFirst(), (int) parts);
        }
        if (!manifest.mode().fetchesSets()
                || parts > Batches.MAX_SET_BLOCKS
                || selections.stream().anyMatch(selection -> selection.collection() != number)) {
            throw new ClientFailure(
                    Kind.ANONYMITY,
                    "the library's classes have changed since these titles were listed. Nothing was asked for; list the titles and choose them again.");
        }
        return Order.ofSet(number, layout, titles, (int) parts);
    }

    private void fetch(Fetcher fetcher, ServerPool servers) {
        try (servers) {
            fetcher.run();
        } catch (InterruptedException e) {
            fetchFailure = new ClientFailure(Kind.CANCELLED, "the download was cancelled.");
        } catch (IOException | RuntimeException | Error e) {
            fetchFailure = e;
        }
        inbox.end();
        changed.signal();
    }

    /** Whatever goes wrong here, it is told only after the last connection has closed. */
    private void decode() {
        Throwable first = null;
        for (Optional<Arrival> next = inbox.take(); next.isPresent(); next = inbox.take()) {
            try {
                accept(next.get());
            } catch (IOException | RuntimeException | Error e) {
                first = first == null ? e : first;
            }
        }
        first = fetchFailure == null ? first : fetchFailure;
        try (queries) {
            if (first == null) {
                verify();
            }
        } catch (IOException | RuntimeException | Error e) {
            first = e;
        }
        failure = first;
        ended = true;
        changed.signal();
        releaseSpool();
    }

    private void accept(Arrival arrival) throws IOException {
        switch (arrival) {
            case Arrival.Admitted all -> {
                admitted = true;
                changed.signal();
            }
            case Arrival.Key key -> decoder.accept(key);
            case Arrival.Chunk chunk -> decoder.accept(chunk);
            case Arrival.Round round -> {
                try {
                    decoder.accept(round);
                } finally {
                    for (Arrival.Copy<Arrival.MirrorAnswer> copy : round.copies()) {
                        for (Arrival.MirrorAnswer mirror : copy.replies()) {
                            mirror.answer().close();
                        }
                    }
                }
            }
        }
    }

    private void verify() throws IOException {
        if (withdrawn) {
            throw new ClientFailure(
                    Kind.VERIFICATION,
                    (listings.size() == 1 ? "the title" : "one of the titles") + " is no longer in the library.");
        }
        if (inbox.overflowed()) {
            throw new IOException("this computer could not decrypt and store the title as fast as it came.");
        }
        decoder.verify();
    }

    public PackedCollection collection() {
        return collection;
    }

    /** The first title's. */
    public Listing listing() {
        return listings.getFirst();
    }

    /** How many objects are fetched. */
    public int parts() {
        return queries.parts();
    }

    public ChunkDecoder decoder() {
        return decoder;
    }

    /** The share of the chunks, padding included, that has arrived. */
    public double progress() {
        return (double) decoder.arrived() / decoder.chunks();
    }

    public double elapsedSeconds() {
        return clock.secondsSince(startNanos);
    }

    /** Reads bytes of the first title that the decoder has called readable. */
    public byte[] read(long position, int length) throws IOException {
        return decoder.read(0, position, length);
    }

    /** Whether a connection may still be open. */
    public boolean fetching() {
        return !inbox.ended();
    }

    public boolean ended() {
        return ended;
    }

    /** Why it failed, once it has ended. */
    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    /** Waits until the condition holds or the download has ended, and says whether it holds. */
    public boolean await(BooleanSupplier condition) throws InterruptedException {
        changed.await(() -> ended || condition.getAsBoolean());
        return condition.getAsBoolean();
    }

    public void awaitAdmission() throws IOException, InterruptedException {
        if (!await(() -> admitted)) {
            result();
        }
    }

    public void awaitEnd() {
        changed.awaitUninterruptibly(() -> ended);
    }

    /** Waits for the end, and throws if anything failed. */
    public PlaybackStats result() throws IOException, InterruptedException {
        changed.await(() -> ended);
        Tasks.rethrow(failure);
        return decoder.stats();
    }

    public void cancel() {
        interruptFetching.run();
    }

    /** Says that nothing more will be read. */
    public void discard() {
        if (!discarded.getAndSet(true)) {
            releaseSpool();
        }
    }

    private void releaseSpool() {
        try {
            if (spoolUsers.decrementAndGet() == 0) {
                spool.close();
            }
        } catch (IOException e) {
            // Nothing in it is wanted any more.
        }
    }

    /** One of the titles as a player takes it: its bytes, or a video without its Common Encryption. */
    public InputStream content(int title) {
        return listings.get(title).video() == null ? bytes(title) : new ClearVideo(this, title);
    }

    /** A title's bytes as they are verified. A failure is held back until the last request has been made. */
    InputStream bytes(int title) {
        Listing listing = listings.get(title);
        return new PiecewiseInputStream() {
            private long position;

            @Override
            Optional<byte[]> next() throws IOException {
                try {
                    // An empty title has nothing to read, and only the outcome to go by.
                    if (position == listing.bytes() && position > 0) {
                        return Optional.empty();
                    }
                    if (!await(() -> decoder.readable(title) > position)) {
                        result();
                        return Optional.empty();
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException("interrupted; the download goes on");
                }
                byte[] piece =
                        decoder.read(title, position, (int) Math.min(64 << 10, decoder.readable(title) - position));
                position += piece.length;
                return Optional.of(piece);
            }
        };
    }
}
