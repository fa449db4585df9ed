package popcorn.client.internal.download;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import popcorn.base.concurrent.Clock;
import popcorn.base.concurrent.Signal;
import popcorn.base.concurrent.Tasks;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.client.internal.decode.BlockDecoder;
import popcorn.client.internal.decode.Checkpoint;
import popcorn.client.internal.decode.Decoder;
import popcorn.client.internal.decode.Destination;
import popcorn.client.internal.decode.PlaybackStats;
import popcorn.client.internal.decode.Shelf;
import popcorn.client.internal.decode.SpoolShelf;
import popcorn.client.internal.decode.StreamDecoder;
import popcorn.client.internal.fetch.BlockFetcher;
import popcorn.client.internal.fetch.FetchContext;
import popcorn.client.internal.fetch.FetchState;
import popcorn.client.internal.fetch.Fetcher;
import popcorn.client.internal.fetch.Purpose;
import popcorn.client.internal.fetch.StreamFetcher;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.transport.Outages;
import popcorn.client.internal.transport.ServerPool;
import popcorn.client.internal.wall.Arrival;
import popcorn.client.internal.wall.Inbox;
import popcorn.client.internal.wall.ReplyId;
import popcorn.client.internal.wall.ReplyKeeper;
import popcorn.core.layout.Layout;
import popcorn.core.layout.PirKind;
import popcorn.core.layout.SliceShape;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.schedule.Pace;
import popcorn.core.scheme.DeliveryScheme;

/**
 * One title, or one set of them, on its way to disk. It has two threads, which nothing but {@link #cancel} disturbs. The fetching one owns the
 * connections, and closes them after its last request whatever the decoding one is doing.
 */
public final class Download {
    /** Replies that may wait for a decoder that has fallen behind. */
    private static final long MAX_WAITING_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private final Clock clock;

    private final Target target;
    private final List<Listing> listings;
    private final long startNanos;

    private final Destination destination;
    private final Legs legs;
    private final FetchState state;
    private final Outages outages;
    private final Decoder decoder;
    private final Forecast forecast;
    private final Inbox inbox;
    private final Signal changed;
    private final Fetcher fetcher;
    private final SpoolShelf scratchShelf;
    private final ServerPool servers;
    private volatile Runnable interruptFetching = () -> {};

    /** The spool is deleted once both its writer and its reader have let go. */
    private final AtomicInteger spoolUsers = new AtomicInteger(2);

    private final AtomicBoolean discarded = new AtomicBoolean();
    private final AtomicBoolean stopped = new AtomicBoolean();
    private volatile boolean admitted;
    private volatile @Nullable Throwable fetchFailure;
    private volatile @Nullable Throwable failure;
    private volatile boolean ended;

    /**
     * What a download takes from its client.
     *
     * @param usePeers false to fetch from the service's own machines alone
     * @param patience how long it rides out a failing service or network, once it has begun
     */
    record Setting(
            Environment environment,
            Deployment deployment,
            boolean usePeers,
            Pace pace,
            Purpose purpose,
            Path spoolFolder,
            Duration patience) {}

    /** It takes the connections over. The timetable of a new download begins at {@code startNanos}. */
    Download(Setting setting, Target target, Destination destination, ServerPool servers, long startNanos) {
        this.target = target;
        this.destination = destination;
        this.servers = servers;
        this.startNanos = startNanos;
        Environment environment = setting.environment();
        Manifest manifest = target.catalog().manifest();
        clock = environment.clock();
        listings = target.order().titles();
        changed = clock.newSignal();
        inbox = new Inbox(clock, MAX_WAITING_BYTES);
        outages = new Outages(clock, setting.patience(), changed::signal);
        Optional<Checkpoint> earlier =
                destination instanceof Destination.Journaled journaled ? journaled.earlier() : Optional.empty();
        state = earlier.map(saved -> new FetchState(
                        BitSet.valueOf(saved.stored()), saved.keys().keySet(), saved.sessions()))
                .orElseGet(FetchState::new);
        legs = new Legs(environment, setting.deployment(), target, setting.usePeers(), earlier);
        SliceShape shape = target.collection().shape();
        scratchShelf = new SpoolShelf(environment.spools(), setting.spoolFolder(), shape.replyBytes(SliceShape.FIRST));
        // A homomorphic reply is read with a key that no later process has.
        Optional<Destination.Checkpoints> journal = destination instanceof Destination.Journaled journaled
                        && shape.layout().pirKind() == PirKind.XOR
                ? Optional.of(journaled.journal())
                : Optional.empty();
        journal.ifPresent(shelf -> earlier.ifPresent(saved -> restore(shelf, saved, shape.layout())));
        var context = new FetchContext(
                legs.first.signed(),
                target.order().collection(),
                legs.peeringOf(manifest),
                servers,
                legs.first.queries(),
                inbox,
                journal.<ReplyKeeper>map(shelf -> shelf).orElse(ReplyKeeper.NONE),
                setting.pace(),
                setting.purpose(),
                environment.random().get(),
                state,
                outages,
                startNanos);
        fetcher = switch (manifest.mode()) {
            case DeliveryScheme.Streamed streamed -> new StreamFetcher(context, legs::follow);
            case DeliveryScheme.Blocks blocks ->
                new BlockFetcher(
                        context,
                        setting.deployment().config().receiptKeys(),
                        () -> environment.spools().create(setting.spoolFolder()));
        };
        decoder = switch (manifest.mode()) {
            case DeliveryScheme.Streamed streamed ->
                new StreamDecoder(
                        legs.first,
                        legs::next,
                        destination,
                        journal.<Shelf>map(shelf -> shelf).orElse(scratchShelf),
                        changed::signal);
            case DeliveryScheme.Blocks blocks ->
                new BlockDecoder(manifest, legs.first.queries(), destination, changed::signal);
        };
        forecast = new Forecast(parts(), collection().downloadSeconds(), progress());
    }

    /** What the fetching side had stored counts as received, however far behind it the decoder was. */
    private void restore(Destination.Checkpoints shelf, Checkpoint earlier, Layout layout) {
        for (ReplyId id : shelf.shelved()) {
            if (earlier.canUse(id, layout.slices())) {
                state.received(id.part() * layout.slices() + id.slice(), id.domain(), layout.domains());
                inbox.accept(new Arrival.Reply(id, Optional.empty(), 0, false));
            } else {
                shelf.discard(id);
            }
        }
    }

    /** Starts both threads. */
    void begin() {
        interruptFetching = clock.startThread("popcorn-fetch", this::fetch);
        Runnable unused = clock.startThread("popcorn-decode", this::decode);
    }

    private void fetch() {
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
                decoder.accept(next.get());
                forecast.reached(progress(), elapsedSeconds());
                if (next.get() instanceof Arrival.Admitted) {
                    admitted = true;
                    changed.signal();
                }
            } catch (IOException | RuntimeException | Error e) {
                first = first == null ? e : first;
            }
        }
        first = fetchFailure == null ? first : fetchFailure;
        try (legs;
                scratchShelf) {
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

    private void verify() throws IOException {
        if (target.withdrawn()) {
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
        return target.collection();
    }

    /** The first title's. */
    public Listing listing() {
        return listings.getFirst();
    }

    /** How many objects are fetched. */
    public int parts() {
        return target.order().objects().size();
    }

    public Decoder decoder() {
        return decoder;
    }

    /** The share of the chunks, padding included, that has arrived. */
    public double progress() {
        return (double) decoder.arrived() / decoder.chunks();
    }

    /** An estimate. Blocks are fetched as fast as they come, and by no timetable. */
    public double secondsLeft() {
        return switch (target.catalog().manifest().mode()) {
            case DeliveryScheme.Streamed streamed -> forecast.secondsLeft(elapsedSeconds());
            case DeliveryScheme.Blocks blocks -> {
                double share = progress();
                yield share > 0
                        ? (1 - share) * elapsedSeconds() / share
                        : parts() * collection().downloadSeconds();
            }
        };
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

    /** Why its requests stopped short of the last, if they did. Unlike {@link #failure}, it never depends on the title. */
    public Optional<Throwable> fetchFailure() {
        return Optional.ofNullable(fetchFailure);
    }

    /** The failure that it is riding out just now. */
    public Optional<ClientFailure> outage() {
        return outages.current();
    }

    /** Cuts short the pause between attempts during an outage. */
    public void hurry() {
        outages.hurry();
    }

    /** Returns once the last connection has closed, whatever the decoder is doing. */
    public void awaitLastRequest() {
        changed.awaitUninterruptibly(inbox::ended);
    }

    public boolean admitted() {
        return admitted;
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
        var held = new AtomicBoolean();
        changed.await(() -> {
            boolean over = ended;
            held.set(condition.getAsBoolean());
            return over || held.get();
        });
        return held.get();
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

    /** Stops it, and has the servers drop its work. */
    public void cancel() {
        state.cancel();
        suspend();
    }

    /** Stops it, and has the servers keep its replies for a while. */
    public void suspend() {
        if (!stopped.getAndSet(true)) {
            // A second interrupt would cut short the requests that free its stream.
            interruptFetching.run();
        }
    }

    /** Says that nothing more will be read. */
    public void discard() {
        if (!discarded.getAndSet(true)) {
            releaseSpool();
        }
    }

    private void releaseSpool() {
        try {
            if (spoolUsers.decrementAndGet() == 0 && destination instanceof Destination.Scratch scratch) {
                scratch.spool().close();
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
