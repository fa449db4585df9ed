package popcorn.planner.spec;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.core.units.BitRate;
import popcorn.core.units.Bytes;
import popcorn.core.units.Formats;
import popcorn.plan.Library;
import popcorn.plan.PeerFleet;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;
import popcorn.plan.QuerySharing;
import popcorn.plan.Workload;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.catalog.SizingRules;
import popcorn.planner.input.SourceLocation;
import popcorn.planner.market.Market;
import popcorn.planner.market.Tariff;
import popcorn.planner.provision.InfeasibleException;

/**
 * A spec, checked and with its files read.
 *
 * @param chunk at the highest rung; null to let the planner choose
 * @param requestsPerSecond the load on a library of blocks; for streams, the workload has it
 * @param premiere the title that a burst comes for, if it is known
 * @param interconnect the price of a byte from the second domain to the first, if the spec gives one
 * @param origin what the file was like
 * @param predecessor null for a first plan
 * @param library the shape that the library must have, if another plan has decided it
 */
public record Spec(
        Catalog catalog,
        Ladder ladder,
        @Nullable Bytes chunk,
        SizingRules rules,
        Workload workload,
        double requestsPerSecond,
        @Nullable String premiere,
        QuerySharing scheme,
        @Nullable Tariff interconnect,
        Sourcing sourcing,
        Origin origin,
        @Nullable Predecessor predecessor,
        @Nullable Library library) {
    /**
     * What is known of the file.
     *
     * @param library where to point when the library is too large
     * @param delay where to point when the startup delay cannot be met
     * @param formatTwoKeys those that it uses of the keys that a plan of format 1 cannot state
     */
    public record Origin(
            SourceLocation library,
            SourceLocation delay,
            SourceLocation domains,
            List<String> formatTwoKeys,
            Audience audience,
            Rereader rereader) {}

    /** Reads the same spec again, with its catalog as it was read. */
    public interface Rereader {
        Spec read(List<String> overrides, @Nullable String region);
    }

    /** The spec as it was written, with these {@code key=value} overrides. */
    public Spec varied(List<String> overrides) {
        return origin.rereader().read(overrides, audience().planned());
    }

    /** The spec as it was written, for another of its regions. */
    public Spec inRegion(String region) {
        return origin.rereader().read(List.of(), region);
    }

    public Audience audience() {
        return origin.audience();
    }

    public List<Market> domains() {
        return sourcing.domains();
    }

    public Market keyserver() {
        return sourcing.keyserver();
    }

    public BitRate bitrate() {
        return ladder.highest();
    }

    public SourceLocation libraryLocation() {
        return origin.library();
    }

    public SourceLocation delayLocation() {
        return origin.delay();
    }

    public int planVersion() {
        return origin.formatTwoKeys().isEmpty() && predecessor == null ? 1 : Plan.FORMAT_VERSION;
    }

    public Spec withStartupDelay(double seconds) {
        return with(chunk, workload.withStartupDelay(seconds));
    }

    public Spec withViewers(double viewers) {
        return with(chunk, workload.withViewers(viewers));
    }

    public Spec withFreeChunk() {
        return with(null, workload);
    }

    private Spec with(@Nullable Bytes newChunk, Workload newWorkload) {
        return new Spec(
                catalog,
                ladder,
                newChunk,
                rules,
                newWorkload,
                requestsPerSecond * newWorkload.concurrentViewers() / workload.concurrentViewers(),
                premiere,
                scheme,
                interconnect,
                sourcing,
                origin,
                predecessor,
                library);
    }

    public Spec withDomains(QuerySharing newScheme, List<Market> markets) {
        return with(newScheme, sourcing.on(markets), predecessor, library);
    }

    Spec withPeers(PeerFleet peers) {
        return with(new QuerySharing(1, 1, false, peers), sourcing, predecessor, library);
    }

    /** Each domain stays with the provider that a plan gave it, if it still may. */
    public Spec keepingProvidersOf(Plan plan) {
        return with(scheme, sourcing.keeping(plan), predecessor, library);
    }

    public Spec following(Predecessor earlier) {
        return with(scheme, sourcing.keeping(earlier.plan()), earlier, library);
    }

    public Spec withLibrary(Library shape) {
        return with(scheme, sourcing, predecessor, shape);
    }

    private Spec with(
            QuerySharing newScheme, Sourcing newSourcing, @Nullable Predecessor earlier, @Nullable Library shape) {
        return new Spec(
                catalog,
                ladder,
                chunk,
                rules,
                workload,
                requestsPerSecond,
                premiere,
                newScheme,
                interconnect,
                newSourcing,
                origin,
                earlier,
                shape);
    }

    public DeliveryScheme delivery() {
        return scheme.delivery(catalog.kind());
    }

    /** The workload, with any burst on the premiere's length class or else on the longest. */
    public Workload workloadOn(Library shape) {
        Workload.Burst burst = workload.burst();
        return burst == null
                ? workload
                : workload.withBurst(new Workload.Burst(
                        burst.viewers(),
                        burst.overSeconds(),
                        Optional.ofNullable(premiere)
                                .flatMap(shape::lengthClassOf)
                                .orElse(shape.lengthClasses() - 1)));
    }

    /** Returns the library, unless it is too large to be packed. */
    public Library requireWithinLimits(Library shape) {
        for (PlannedCollection collection : shape.collections()) {
            if (scheme.domains() == 1 && collection.objects() > Layout.maxObjects(1)) {
                throw new InfeasibleException(
                        "%s: one domain serves at most %s objects in a collection, and this has %s. %s"
                                .formatted(
                                        libraryLocation(),
                                        Formats.count(Layout.maxObjects(1)),
                                        Formats.count(collection.objects()),
                                        ScanLoad.advice(this)));
            }
            if (collection.objects() > Layout.MAX_OBJECTS) {
                throw libraryLocation()
                        .error(
                                "the library comes to %s objects, and the limit is %s. Split fewer titles, or divide it into several libraries."
                                        .formatted(
                                                Formats.count(collection.objects()),
                                                Formats.count(Layout.MAX_OBJECTS)));
            }
            if (collection.slices() > Layout.MAX_SLICES) {
                throw libraryLocation()
                        .error("an object comes to %s chunks, and the limit is %s. Set a larger library.chunk."
                                .formatted(Formats.count(collection.slices()), Formats.count(Layout.MAX_SLICES)));
            }
        }
        return shape;
    }

    /** For the whole catalog as one length class. */
    public ObjectSizer sizer() {
        return new ObjectSizer(catalog, rules, ladder);
    }
}
