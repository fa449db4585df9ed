package popcorn.planner.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Cost;
import popcorn.plan.Library;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.plan.QuerySharing;
import popcorn.plan.Segment;
import popcorn.planner.Planner;
import popcorn.planner.compute.Jobs;
import popcorn.planner.compute.Progress;
import popcorn.planner.market.Requirements;
import popcorn.planner.model.Draft;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.Service;
import popcorn.planner.spec.Spec;

/** What else one spec could be: on other providers, under other schemes, and as the systems of the paper's Figure 14. */
public record Comparison(Options options, List<Row> systems, List<Choice> choices) {
    // From the paper: XPIR does 22 Gbps on 8 vCPUs, on a library twice the size, and its replies are five times as
    // long.
    private static final double XPIR_GBPS_PER_VCPU = 22.0 / 8;
    private static final double XPIR_LIBRARY_GROWTH = 2;
    private static final double XPIR_COPIES = 5;

    /** Concurrent requests shared BaselinePIR's reads through the page cache, up to this factor (section 6.2). */
    private static final double CACHE_SHARING = 16;

    /**
     * What one request consumes, and its cost against the non-private one.
     *
     * @param consumedRatio with resources at the paper's unit prices, and nothing paid for idle ones
     * @param plannedRatio with whole machines at the spec's prices; null for systems that we do not plan
     */
    public record Row(
            String name,
            double vcpus,
            double readGbps,
            double copies,
            @Nullable Double consumedRatio,
            @Nullable Double plannedRatio,
            @Nullable Double plannedUsdPerRequest) {}

    /** One way to share a query among the spec's domains; it has no cost if no plan fits. */
    public record Choice(
            String name,
            double copiesDownloaded,
            @Nullable Double usdPerMonth,
            @Nullable Double ratioToNonPrivate,
            String guarantee) {}

    private static List<Choice> choices(Variations variations, Service service, Progress progress) {
        Spec spec = variations.spec();
        int domains = spec.scheme().domains();
        SequencedMap<String, QuerySharing> schemes =
                variations.planner().modelOf(spec).twoDomainChoices();
        schemes.putFirst("1 domain", new QuerySharing(1, 1, false));
        if (spec.scheme().peerFleet().isPresent()) {
            schemes.putFirst("1 domain, with peers", spec.scheme());
        }
        if (domains > 2) {
            schemes.put(domains + " domains, tolerance 1", new QuerySharing(domains, 1, false));
            schemes.put(
                    domains + " domains, tolerance " + (domains - 1), new QuerySharing(domains, domains - 1, false));
        }
        List<Requirements> operators = Stream.concat(
                        spec.operators().domains().stream()
                                .filter(domain -> !domain.machines().spareDomain()),
                        Stream.of(spec).filter(only -> domains == 1).map(only -> secondDomain(only, service)))
                .toList();
        var jobs = new Jobs();
        List<Supplier<Choice>> choices = jobs.addEach(List.copyOf(schemes.entrySet()), entry -> {
            QuerySharing scheme = entry.getValue();
            Optional<Cost> cost = (scheme.equals(spec.scheme())
                            ? Optional.of(service)
                            : variations.with(
                                    Changes.sharing(List.of(), scheme, operators.subList(0, scheme.domains()))))
                    .map(Service::cost);
            return new Choice(
                    entry.getKey(),
                    scheme.copiesDownloaded(),
                    cost.map(Cost::usdPerMonth).orElse(null),
                    cost.map(Cost::ratioToNonPrivate).orElse(null),
                    scheme.guarantee());
        });
        jobs.run(progress.begin("Drafting other ways to share a query"));
        return choices.stream().map(Supplier::get).toList();
    }

    /** On the cheapest other provider or, where there are no price lists, on the same kinds of machine. */
    private static Requirements secondDomain(Spec spec, Service service) {
        var changes = new Changes(spec, service);
        Requirements only = spec.operators().domains().getFirst();
        return changes.listed() ? changes.further() : only.named(only.name() + "-2");
    }

    /** The paper's systems stream one collection of films, so any other library has only its choices. */
    public static Comparison of(Variations variations, Progress progress) {
        Service service = variations.draft();
        Draft first = service.regions().getFirst();
        return new Comparison(
                Options.of(variations, service, progress),
                variations.planner().modelOf(first.spec()).inPaper(first.spec())
                        ? systems(variations.planner(), first)
                        : List.of(),
                choices(variations, service, progress));
    }

    /** For one request in one region. */
    private static List<Row> systems(Planner planner, Draft draft) {
        Spec spec = draft.spec();
        Plan ours = planner.modelOf(spec).write(draft);
        Library library = ours.library();
        double viewers = streams(ours);
        double chunkSeconds = library.collections().getFirst().chunkSeconds();
        double libraryBytesPerSecond =
                library.extent().objects() * spec.bitrate().bytesPerSecond();
        double scanGbps = 8 * libraryBytesPerSecond / 1e9;
        double epoch = Math.max(
                chunkSeconds,
                spec.workload().startupDelaySeconds() - spec.workload().playbackBufferSeconds() - chunkSeconds);
        double cohort = Math.max(1, viewers / library.extent().objectSeconds() * epoch);
        MachineType type = ours.domains().getFirst().machineTypes().getLast();
        DoubleUnaryOperator xorVcpus =
                batch -> 2 * type.vcpus() * type.xorSeconds(batch, libraryBytesPerSecond) / batch;
        double xpirVcpus = scanGbps / XPIR_GBPS_PER_VCPU;

        Double plain = ours.cost().nonPrivateUsdPerRequest();
        Double one = plain == null ? null : 1.0;
        var rows = new ArrayList<Row>();
        rows.add(new Row("non-private", 0, 0, 1, one, one, plain));
        rows.add(row("XPIR", xpirVcpus, XPIR_LIBRARY_GROWTH * scanGbps, XPIR_COPIES, ours, null));
        rows.add(row("XPIR++", xpirVcpus, XPIR_LIBRARY_GROWTH * scanGbps / cohort, XPIR_COPIES, ours, null));
        rows.add(row(
                "BaselinePIR",
                xorVcpus.applyAsDouble(1),
                2 * scanGbps / Math.clamp(viewers, 1, CACHE_SHARING),
                2,
                ours,
                null));
        rows.add(row("BaselinePIR++", xorVcpus.applyAsDouble(cohort), 2 * scanGbps / cohort, 2, ours, null));
        Planner paper = planner.aside(PlanningMethod.PAPER);
        paper.tryDraft(List.of(spec))
                .ifPresent(found -> rows.add(
                        planned("Popcorn (paper)", paper.estimate(found).plans().first())));
        rows.add(planned("Popcorn (ours)", ours));
        return rows;
    }

    /** How many objects are being downloaded at once. */
    private static double streams(Plan plan) {
        return plan.library().arrivalsPerSecond(0, plan.workload().concurrentViewers())
                * plan.library().extent().objectSeconds();
    }

    private static Row planned(String name, Plan plan) {
        double viewers = streams(plan) / plan.lanes();
        double rate = viewers / plan.library().extent().objectSeconds();
        double sliceBytes = (double) plan.layout(0).sliceBytes();
        double vcpus = 0;
        double readGbps = 0;
        for (Segment segment : plan.segments()) {
            double passes = Segment.passesPerSecond(rate, segment.cycleSeconds());
            for (int domain = 0; domain < plan.domains().size(); domain++) {
                MachineType type = MachineType.named(
                        segment.domains().get(domain).type(),
                        plan.domains().get(domain).machineTypes());
                vcpus += segment.slices() * passes * type.xorSeconds(rate / passes, sliceBytes) * type.vcpus();
                readGbps += segment.slices() * passes * 8 * sliceBytes / 1e9;
            }
        }

        return row(name, vcpus / viewers, readGbps / viewers, plan.scheme().copiesSent(), plan, plan.cost());
    }

    /** Every private system fetches the same padded objects, at the mean of the domains' prices. */
    private static Row row(
            String name, double vcpus, double readGbps, double copies, Plan plan, @Nullable Cost planned) {
        Double plain = plan.cost().nonPrivateUsdPerRequest();
        Double network = plan.cost().networkUsdPerRequest();

        double seconds =
                plan.library().extent().objectSeconds() * plan.library().fit().objectsPerRequest();
        Double ratio = plain == null || network == null || plain == 0
                ? null
                : UnitPrices.PAPER.usdPerRequest(
                                vcpus,
                                readGbps,
                                seconds,
                                copies,
                                network / plan.scheme().copiesSent())
                        / plain;
        return new Row(
                name,
                vcpus,
                readGbps,
                copies,
                ratio,
                planned == null ? null : planned.ratioToNonPrivate(),
                planned == null ? null : planned.usdPerRequest());
    }
}
