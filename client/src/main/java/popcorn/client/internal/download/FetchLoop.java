package popcorn.client.internal.download;

import java.io.IOException;
import java.util.BitSet;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.decode.Checkpoint;
import popcorn.client.internal.decode.TitleQueries;
import popcorn.client.internal.fetch.FetchContext;
import popcorn.client.internal.fetch.FetchState;
import popcorn.client.internal.fetch.Fetcher;
import popcorn.client.internal.manifest.Catalog;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.transport.Outages;
import popcorn.client.internal.transport.Retry;
import popcorn.client.internal.transport.ServerPool;
import popcorn.client.internal.wall.Arrival;
import popcorn.client.internal.wall.Inbox;

/** Runs a fetcher and, if its generation goes before the stream has ended, another in the generation that follows. */
final class FetchLoop implements AutoCloseable {
    /** The queries of one generation, from the fetching thread that makes them to the decoding one. */
    record Leg(Target target, TitleQueries queries) {}

    final Leg first;
    final FetchState state;
    final Outages outages;
    private final Environment environment;
    private final Deployment deployment;
    private final Download.Settings settings;
    private final Inbox inbox;
    private final Queue<Leg> undecoded = new ConcurrentLinkedQueue<>();
    private final Queue<Leg> all = new ConcurrentLinkedQueue<>();

    /** The digest of the manifest that the state's sessions are for. */
    private String drawnFor;

    /** With a checkpoint, it goes on from there. */
    FetchLoop(
            Environment environment,
            Deployment deployment,
            Download.Settings settings,
            Target target,
            @Nullable Checkpoint checkpoint,
            Inbox inbox,
            Outages outages) {
        this.environment = environment;
        this.deployment = deployment;
        this.settings = settings;
        this.inbox = inbox;
        this.outages = outages;
        first = legFor(target);
        state = checkpoint == null
                ? new FetchState()
                : new FetchState(
                        BitSet.valueOf(checkpoint.stored()), checkpoint.keys().keySet(), checkpoint.sessions());
        drawnFor = checkpoint == null ? target.catalog().signed().digest() : checkpoint.manifest();
    }

    private Leg legFor(Target target) {
        var leg = new Leg(
                target,
                new TitleQueries(
                        target.catalog().manifest(),
                        target.order(),
                        environment.random().get()));
        all.add(leg);
        return leg;
    }

    /** Returns after the last request. The timetable of a new download begins at {@code startNanos}. */
    void run(ServerPool servers, long startNanos) throws IOException, InterruptedException {
        Leg leg = state.begun() ? follow(first, servers) : first;
        try (Retry retry = outages.retry()) {
            while (true) {
                try {
                    fetcher(leg, servers, startNanos).run();
                    return;
                } catch (ClientFailure e) {
                    if (e.problem() != ClientFailure.Problem.GENERATION_GONE || !state.begun()) {
                        throw e;
                    }
                    // One machine may be ahead of the key server, or behind it, for a while.
                    retry.after(new ClientFailure(e.kind(), e.getMessage(), e));
                    leg = follow(leg, servers);
                    retry.hide();
                }
            }
        }
    }

    private Leg follow(Leg leg, ServerPool servers) throws ClientFailure, InterruptedException {
        Catalog latest = deployment.latest(servers, outages);
        String digest = latest.signed().digest();
        if (digest.equals(drawnFor)
                && digest.equals(leg.target().catalog().signed().digest())) {
            return leg;
        }
        Leg next = legFor(first.target().followedInto(latest));
        if (!digest.equals(drawnFor)) {
            state.forgetSessions();
            drawnFor = digest;
        }
        undecoded.add(next);
        inbox.accept(new Arrival.NewGeneration());
        return next;
    }

    private Fetcher fetcher(Leg leg, ServerPool servers, long startNanos) {
        return Fetcher.of(
                new FetchContext(
                        leg.target().catalog().signed(),
                        leg.target().order().collection(),
                        settings.usePeers(),
                        servers,
                        leg.queries(),
                        inbox,
                        environment.random().get(),
                        state,
                        outages,
                        startNanos),
                deployment.config().receiptKeys(),
                () -> environment.spools().create(settings.spoolFolder()));
    }

    /** The leg that an {@link Arrival.NewGeneration} announced. */
    Leg nextLeg() {
        return undecoded.remove();
    }

    /** Frees SEAL's secret keys. */
    @Override
    public void close() {
        all.forEach(leg -> leg.queries().close());
    }
}
