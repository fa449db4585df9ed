package popcorn.planner.spec;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.core.layout.Layout;
import popcorn.core.layout.PirKind;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.plan.Library;
import popcorn.plan.PageHost;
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
 * A spec, checked and with its files read, for one of its regions. It is a value: a question about another audience, other
 * providers or another library is asked of a changed copy.
 */
public final class Spec {
    private Catalog catalog;
    private final Origin origin;
    private Goals goals;

    // These are set only while a copy is being made.
    private Encoding encoding;
    private WholeLoad whole;
    private Viewership audience;
    private Sharing sharing;
    private Operators operators;
    private Sourcing sourcing;
    private Workload workload;
    private QuerySharing scheme;
    private @Nullable UpdateRequest predecessor;
    private @Nullable Library library;

    /**
     * What is known of the file.
     *
     * @param library where to point when the library is too large
     * @param delay where to point when the startup delay cannot be met
     * @param keysBeyondPaper those that it uses of the keys that the paper's model has no place for
     */
    public record Origin(
            SourceLocation library,
            SourceLocation delay,
            SourceLocation domains,
            SourceLocation availability,
            List<String> keysBeyondPaper) {}

    /** {@code chunk} is at the highest rung, or null to let the planner choose. */
    record Encoding(Ladder ladder, @Nullable Bytes chunk, SizingRules rules) {}

    /**
     * The load of all regions together.
     *
     * @param requestsPerSecond on a library of blocks; for streams, the workload has it
     */
    record WholeLoad(Workload workload, double requestsPerSecond) {}

    /** What the spec states of the service, where it need not. */
    record Goals(
            Optional<Double> playbackBufferSeconds,
            Optional<Double> availability,
            Premiere premiere,
            Optional<PageHost> web) {}

    /** {@code interconnect} is the price of a byte from the second domain to the first, if the spec gives one. */
    record Sharing(
            QuerySharing scheme,
            Optional<PeerKeys> peers,
            @Nullable Tariff interconnect) {}

    Spec(
            Catalog catalog,
            Origin origin,
            Goals goals,
            Encoding encoding,
            WholeLoad whole,
            Viewership audience,
            Sharing sharing,
            Operators operators,
            Sourcing sourcing) {
        this.catalog = catalog;
        this.origin = origin;
        this.goals = goals;
        this.encoding = encoding;
        this.whole = whole;
        this.audience = audience;
        this.sharing = sharing;
        this.operators = operators;
        this.sourcing = sourcing;
        workload = whole.workload;
        scheme = sharing.scheme;
    }

    /** A changed copy, with what follows from the change: the region's share of the load, and its peers. */
    Spec with(Consumer<Spec> change) {
        var copy = new Spec(catalog, origin, goals, encoding, whole, audience, sharing, operators, sourcing);
        copy.predecessor = predecessor;
        copy.library = library;
        change.accept(copy);
        Workload all = copy.whole.workload;
        Workload.Burst burst = all.burst();
        double share = copy.audience.share();
        copy.workload = all.withViewers(share * all.concurrentViewers())
                .withBurst(
                        burst == null
                                ? null
                                : new Workload.Burst(
                                        share * burst.viewers(),
                                        burst.overSeconds(),
                                        burst.lengthClass(),
                                        burst.parts()));
        copy.scheme = copy.sharing.scheme;
        copy.sharing.peers.ifPresent(peers -> copy.scheme = new QuerySharing(1, 1, false, peers.sizedFor(copy)));
        return copy;
    }

    static double defaultBufferSeconds(double delaySeconds) {
        return Math.min(2, delaySeconds / 5);
    }

    /** Lists the markets afresh. An update stays with the providers that it has, where it still may. */
    private void shortlist() {
        sourcing = operators.in(audience.planned());
        if (predecessor != null) {
            sourcing = sourcing.keeping(predecessor.plan());
        }
    }

    public Catalog catalog() {
        return catalog;
    }

    public Origin origin() {
        return origin;
    }

    public Ladder ladder() {
        return encoding.ladder;
    }

    public BitRate bitrate() {
        return encoding.ladder.highest();
    }

    public @Nullable Bytes chunk() {
        return encoding.chunk;
    }

    public SizingRules rules() {
        return encoding.rules;
    }

    /** Of this region. */
    public Workload workload() {
        return workload;
    }

    /** This region's load on a library of blocks. */
    public double requestsPerSecond() {
        return whole.requestsPerSecond * audience.share();
    }

    /** Of all regions. */
    public double allViewers() {
        return whole.workload.concurrentViewers();
    }

    public Premiere premiere() {
        return goals.premiere;
    }

    /** The share of time that the service must be up. */
    public Optional<Double> availability() {
        return goals.availability;
    }

    public Optional<PageHost> web() {
        return goals.web;
    }

    public Viewership audience() {
        return audience;
    }

    /** The name of the region that it is for; empty if it lists none. */
    public String region() {
        return Objects.requireNonNullElse(audience.planned(), "");
    }

    public QuerySharing scheme() {
        return scheme;
    }

    public DeliveryScheme delivery() {
        return scheme.delivery(catalog.kind());
    }

    public @Nullable Tariff interconnect() {
        return sharing.interconnect;
    }

    public Operators operators() {
        return operators;
    }

    public Sourcing sourcing() {
        return sourcing;
    }

    public List<Market> domains() {
        return sourcing.domains();
    }

    public Market keyserver() {
        return sourcing.keyserver();
    }

    /** Null for a first plan. */
    public @Nullable UpdateRequest predecessor() {
        return predecessor;
    }

    /** The shape that the library must have, if another plan has decided it. */
    public @Nullable Library library() {
        return library;
    }

    public SourceLocation libraryLocation() {
        return origin.library();
    }

    public SourceLocation delayLocation() {
        return origin.delay();
    }

    /** Whether it is a first pack of the kind that the paper plans. */
    public boolean inPaper() {
        return origin.keysBeyondPaper().isEmpty() && predecessor == null;
    }

    /** The same spec for each of its regions, in their order; or only this one, if it lists none. An earlier plan is of one region. */
    public List<Spec> regions() {
        return audience.shares().isEmpty()
                ? List.of(this)
                : audience.shares().keySet().stream().map(this::inRegion).toList();
    }

    private Spec inRegion(String region) {
        return region.equals(audience.planned())
                ? this
                : with(copy -> {
                    copy.audience = audience.in(region);
                    copy.predecessor = null;
                    copy.shortlist();
                });
    }

    public Spec withStartupDelay(double seconds) {
        return with(copy -> copy.whole = new WholeLoad(
                whole.workload.withStartupDelay(
                        seconds, goals.playbackBufferSeconds.orElse(defaultBufferSeconds(seconds))),
                whole.requestsPerSecond));
    }

    /** With so many viewers over all regions. A burst stays as it is. */
    public Spec withViewers(double viewers) {
        return with(copy -> copy.whole =
                new WholeLoad(whole.workload.withViewers(viewers), whole.requestsPerSecond * viewers / allViewers()));
    }

    public Spec withPremiere(Premiere other) {
        return with(copy -> copy.goals = new Goals(goals.playbackBufferSeconds, goals.availability, other, goals.web));
    }

    public Spec withCatalog(Catalog other) {
        return with(copy -> copy.catalog = other);
    }

    public Spec withFreeChunk() {
        return with(copy -> copy.encoding = new Encoding(ladder(), null, rules()));
    }

    public Spec withLadder(Ladder other) {
        return with(copy -> copy.encoding = new Encoding(other, chunk(), rules()));
    }

    public Spec withMinAnonymity(int least) {
        return with(copy -> copy.encoding = new Encoding(ladder(), chunk(), rules().withMinAnonymity(least)));
    }

    public Spec withOneCollection() {
        return with(copy -> copy.encoding = new Encoding(ladder(), chunk(), rules().withOneCollection()));
    }

    public Spec withSmallestClass(int titles) {
        return with(copy -> copy.encoding = new Encoding(ladder(), chunk(), rules().withSmallestClass(titles)));
    }

    /**
     * The same with other providers or terms.
     *
     * @throws BadInputException if no market meets them
     */
    public Spec withOperators(Operators others) {
        return with(copy -> {
            copy.operators = others;
            copy.shortlist();
        });
    }

    /** Another way to share a query, with no peers. */
    public Spec withScheme(QuerySharing other, Operators others) {
        return with(copy -> copy.sharing = new Sharing(other, Optional.empty(), interconnect()))
                .withOperators(others);
    }

    /** With each domain settled in one market. */
    public Spec on(List<Market> markets) {
        return with(copy -> copy.sourcing = sourcing.on(markets));
    }

    /** With only these providers on each domain's shortlist; or nothing, if that leaves a domain none. */
    public Optional<Spec> among(Set<String> providers) {
        return sourcing.among(providers).map(narrowed -> with(copy -> copy.sourcing = narrowed));
    }

    /** With a spare for each of the named operators. The domains must be settled. */
    public Spec withSpares(Set<String> names) {
        return with(copy -> copy.sourcing = sourcing.withSpares(names));
    }

    public Spec following(UpdateRequest earlier) {
        return with(copy -> {
            copy.predecessor = earlier;
            copy.sourcing = sourcing.keeping(earlier.plan());
        });
    }

    /** As a first plan, on the markets that it has now. */
    public Spec afresh() {
        return with(copy -> copy.predecessor = null);
    }

    public Spec withLibrary(Library shape) {
        return with(copy -> copy.library = shape);
    }

    /** The workload, with any burst on the premiere's length class and in its parts. */
    public Workload workloadOn(Library shape) {
        Workload.Burst burst = workload.burst();
        if (burst == null) {
            return workload;
        }
        int parts = premiere().partsIn(shape);
        return workload.withBurst(new Workload.Burst(
                burst.viewers(),
                burst.overSeconds(),
                premiere().lengthClassIn(shape).orElse(null),
                parts > 1 ? parts : null));
    }

    /** Returns the library, unless it is too large to be packed. */
    public Library requireWithinLimits(Library shape) {
        for (PlannedCollection collection : shape.collections()) {
            if (scheme.pirKind() == PirKind.HOMOMORPHIC && collection.objects() > PirKind.HOMOMORPHIC.maxObjects()) {
                throw new InfeasibleException(
                        "%s: one domain serves at most %s objects in a collection, and this has %s. %s"
                                .formatted(
                                        libraryLocation(),
                                        Formats.count(PirKind.HOMOMORPHIC.maxObjects()),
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
        return new ObjectSizer(catalog, rules(), ladder());
    }
}
