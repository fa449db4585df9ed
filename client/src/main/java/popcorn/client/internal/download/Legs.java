package popcorn.client.internal.download;

import java.io.IOException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import popcorn.client.internal.decode.Checkpoint;
import popcorn.client.internal.decode.StreamDecoder;
import popcorn.client.internal.decode.TitleQueries;
import popcorn.client.internal.fetch.FetchContext;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.wall.Arrival;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.Peering;

/** One download's queries in each generation that it passes through. The fetching thread makes them, and the decoding one reads replies with them. */
final class Legs implements AutoCloseable {
    final StreamDecoder.Leg first;

    private final Environment environment;
    private final Deployment deployment;
    private final Target target;
    private final boolean usePeers;
    private final Queue<StreamDecoder.Leg> undecoded = new ConcurrentLinkedQueue<>();
    private final Queue<StreamDecoder.Leg> all = new ConcurrentLinkedQueue<>();

    /** The digest of the manifest that the download's sessions are for. */
    private String drawnFor;

    Legs(
            Environment environment,
            Deployment deployment,
            Target target,
            boolean usePeers,
            Optional<Checkpoint> earlier) {
        this.environment = environment;
        this.deployment = deployment;
        this.target = target;
        // Chunks are checked against the first generation, so if that has no hashes a later one's peers could forge
        // them.
        this.usePeers = usePeers && target.catalog().manifest().hasHashes();
        first = legFor(target);
        drawnFor = earlier.map(Checkpoint::manifest).orElse(first.signed().digest());
    }

    private StreamDecoder.Leg legFor(Target located) {
        var leg = new StreamDecoder.Leg(
                located.catalog().signed(),
                new TitleQueries(
                        located.catalog().manifest(),
                        located.order(),
                        environment.random().get()));
        all.add(leg);
        return leg;
    }

    Optional<Peering> peeringOf(Manifest manifest) {
        return manifest.usablePeering().filter(peering -> usePeers);
    }

    /** What the fetching side is given for the generation that is now in service. */
    FetchContext follow(FetchContext context) throws IOException, InterruptedException {
        SignedCatalog latest = deployment.latest(context.servers(), context.outages());
        String digest = latest.signed().digest();
        if (digest.equals(drawnFor) && digest.equals(context.signed().digest())) {
            return context;
        }
        Target later = target.followedInto(latest);
        StreamDecoder.Leg next = legFor(later);
        if (!digest.equals(drawnFor)) {
            context.state().forgetSessions();
            drawnFor = digest;
        }
        undecoded.add(next);
        context.arrivals().accept(new Arrival.NewGeneration());
        return new FetchContext(
                next.signed(),
                later.order().collection(),
                peeringOf(latest.manifest()),
                context.servers(),
                next.queries(),
                context.arrivals(),
                context.keeper(),
                context.pace(),
                context.purpose(),
                environment.random().get(),
                context.state(),
                context.outages(),
                context.startNanos());
    }

    /** The one that an {@link Arrival.NewGeneration} announced. */
    StreamDecoder.Leg next() {
        return undecoded.remove();
    }

    /** Frees SEAL's secret keys. */
    @Override
    public void close() {
        all.forEach(leg -> leg.queries().close());
    }
}
