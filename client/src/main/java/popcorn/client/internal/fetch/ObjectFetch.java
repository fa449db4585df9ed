package popcorn.client.internal.fetch;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.client.internal.transport.Retry;
import popcorn.client.internal.wall.Arrival;
import popcorn.core.concurrent.Clock;
import popcorn.core.concurrent.Signal;
import popcorn.core.concurrent.Tasks;
import popcorn.core.schedule.Timetable;
import popcorn.core.units.Durations;
import popcorn.pir.PirQuery;

/** The requests that stream one object: leases, queries, the key, and then a reply for each slice when its time comes. */
final class ObjectFetch {
    /** Chunks that may be under way beyond those of the startup delay. */
    private static final int EXTRA_WINDOW = 4;

    private final FetchContext context;
    private final Clock clock;
    private final Timetable timetable;
    private final int part;
    private final long startNanos;
    private final List<DomainSession> domains = new ArrayList<>();
    private final ReplyPath path;
    private final Signal progress;
    private final AtomicInteger underWay = new AtomicInteger();
    private volatile boolean hasKey;

    /** The part's schedule counts from {@code startNanos}. */
    ObjectFetch(
            FetchContext context,
            int part,
            long startNanos,
            BiFunction<FetchContext, List<DomainSession>, ReplyPath> paths) {
        this.context = context;
        this.part = part;
        this.startNanos = startNanos;
        clock = context.clock();
        progress = clock.newSignal();

        timetable = context.collection().timetable();
        int lane = context.random().nextInt(context.manifest().lanes());
        for (PirQuery share : context.queries().shares(part)) {
            domains.add(new DomainSession(
                    context, context.collection().domains().get(domains.size()), lane, share, this::positionMillis));
        }
        path = paths.apply(context, domains);
    }

    private double elapsedSeconds() {
        return clock.secondsSince(startNanos);
    }

    private int positionMillis() {
        return (int) Math.round(1000 * (elapsedSeconds() - timetable.startupDelaySeconds()));
    }

    void run() throws IOException, InterruptedException {
        try (var tasks = new Tasks(clock)) {
            reserve();
            path.start(tasks, this::positionMillis);
            Tasks.all(clock, domains, DomainSession::commit);
            context.arrivals().accept(new Arrival.Admitted());
            tasks.fork(() -> {
                context.fetchKeys(part, 1);
                hasKey = true;
                progress.signal();
            });
            tasks.fork(() -> pace(tasks));
            domains.forEach(domain -> tasks.forkBackground(domain::heartbeat));
            tasks.join();
        } catch (IOException | InterruptedException | RuntimeException e) {
            Tasks.all(clock, domains, DomainSession::cancel);
            path.end();
            throw e;
        }
        Tasks.all(clock, domains, DomainSession::finish);
        path.end();
    }

    /** A viewer in mid-film does not take no for an answer so soon. */
    private void reserve() throws IOException, InterruptedException {
        for (var retry = new Retry(clock, part == 0 ? Duration.ZERO : Retry.PATIENCE); ; ) {
            try {
                path.reserve(clock, domains);
                return;
            } catch (ClientFailure e) {
                if (e.kind() == Kind.VERIFICATION) {
                    throw e;
                }
                retry.after(e);
            }
        }
    }

    /** Asks for chunks at a constant rate: each a startup delay before it plays, and earlier still by the lead. */
    private void pace(Tasks tasks) throws InterruptedException {
        double window = Math.ceil(timetable.startupDelaySeconds() / timetable.requestedAt(1)) + EXTRA_WINDOW;
        for (int next = 0; next < context.collection().layout().slices(); next++) {
            int slice = next;
            clock.sleep(Durations.ofSeconds(timetable.requestedAt(slice) - elapsedSeconds()));
            progress.await(() -> underWay.get() < window);
            underWay.incrementAndGet();
            tasks.fork(() -> fetchChunk(slice));
        }
    }

    private void fetchChunk(int slice) throws IOException, InterruptedException {
        ReplyPath.Replies replies = path.fetch(slice);
        progress.await(() -> hasKey);
        context.arrivals()
                .accept(new Arrival.Chunk(
                        part,
                        slice,
                        replies.copies(),
                        clock.secondsSince(context.startNanos())
                                - part * context.collection().objectSeconds()
                                - timetable.playsAt(slice),
                        replies.wireBytes(),
                        path.allComputed(domains)));
        underWay.decrementAndGet();
        progress.signal();
    }
}
