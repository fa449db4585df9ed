package popcorn.planner.model.stream;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import popcorn.base.units.Money;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.Plan;
import popcorn.plan.QuerySharing;
import popcorn.plan.Segment;
import popcorn.planner.compute.Cores;
import popcorn.planner.compute.Memo;
import popcorn.planner.cost.Bill;
import popcorn.planner.cost.Replies;
import popcorn.planner.demand.Load;
import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.fleet.AdmissionLimits;
import popcorn.planner.fleet.Fleets;
import popcorn.planner.fleet.KeptFleet;
import popcorn.planner.fleet.MeanLoad;
import popcorn.planner.fleet.Optimiser;
import popcorn.planner.fleet.Relaxation;
import popcorn.planner.fleet.RunnersUp;
import popcorn.planner.market.Market;
import popcorn.planner.model.CapacityModel;
import popcorn.planner.model.Draft;
import popcorn.planner.model.PlanWriter;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.Warnings;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.provision.Reserve;
import popcorn.planner.shape.LibraryShapes;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.UpdateRequest;

/** Streams, direct or relayed: a pyramid of segments for each collection, whose slices are pooled on each domain's machines. */
public record StreamModel(LibraryShapes shapes, Memo<Load, Fleets> fleets) implements CapacityModel {

    @Override
    public Replies leastReplies(Spec spec) {
        return shapes.of(spec).stream()
                .map(library -> Replies.of(spec, library))
                .min(Comparator.comparingDouble(Replies::sentBytes))
                .orElseThrow();
    }

    @Override
    public double quote(Spec spec, Market market) {
        return keptFrom(spec).isPresent()
                ? CapacityModel.super.quote(spec, market)
                : Money.HOURS_PER_MONTH * Optimiser.quote(spec, market, fleetsOf(spec, Headroom.USABLE));
    }

    @Override
    public double quote(Spec spec) {
        return keptFrom(spec).isPresent()
                ? 0
                : Money.HOURS_PER_MONTH * new Optimiser(spec, fleetsOf(spec, Headroom.USABLE), 1).quote();
    }

    @Override
    public Optional<Provisioning> provision(Spec spec, double usable) {
        var delays = new DelayChoice(spec, sized -> bill(spec, sized).firstYearUsd());
        return keptFrom(spec)
                .map(before -> delays.following(
                        before,
                        each -> new KeptFleet(each, before, shapes.of(spec).getFirst(), usable).solve()))
                .orElseGet(() -> delays.afresh(each -> new Optimiser(each, fleetsOf(each, usable), 1)));
    }

    private List<Fleets> fleetsOf(Spec spec, double usable) {
        return shapes.of(spec).stream()
                .map(library ->
                        fleets.get(new Load(library, spec.scheme(), spec.workloadOn(library), usable), Fleets::new))
                .toList();
    }

    /** The plan whose machines are to stay as they are. */
    private static Optional<Plan> keptFrom(Spec spec) {
        return Optional.ofNullable(spec.predecessor())
                .filter(earlier -> !earlier.rebalance())
                .map(UpdateRequest::plan);
    }

    @Override
    public Cost bill(Spec spec, Provisioning sized) {
        return new Bill(spec, asPacked(sized)).asDeployed().ofStreams().total();
    }

    private static Provisioning asPacked(Provisioning sized) {
        return sized.withSchedule(sized.schedule().withReserve(Reserve.NONE));
    }

    @Override
    public Plan write(Draft draft) {
        Spec spec = draft.spec();
        Provisioning sized = draft.provisioning();
        Provisioning raised = raised(sized);
        Optional<Provisioning> roomy = keptFrom(spec).isPresent() ? Optional.empty() : withRoomForClass(draft, raised);
        Provisioning chosen = roomy.orElse(sized);
        return write(
                draft,
                chosen,
                asPacked(roomy.map(StreamModel::raised).orElse(raised)),
                domain -> keptFrom(spec).isPresent()
                        ? List.of()
                        : RunnersUp.of(
                                spec.domains().get(domain),
                                chosen.schedule(),
                                chosen.fleets().get(domain).pools()));
    }

    /** It lists no runners-up, and admits only the viewers that it was sized for. */
    @Override
    public Plan outline(Draft draft) {
        return write(draft, draft.provisioning(), asPacked(draft.provisioning()), domain -> List.of());
    }

    /** Room for growth is room for viewers until it is used. */
    private static Provisioning raised(Provisioning sized) {
        return AdmissionLimits.raised(
                sized.withSchedule(sized.schedule().withReserve(Reserve.forThisUpdate(sized.schedule().library))));
    }

    /** Each collection has room for its own viewers. Other cycles may let the same machines admit a whole class to any of them. */
    private Optional<Provisioning> withRoomForClass(Draft draft, Provisioning raised) {
        CandidateSchedule schedule = raised.schedule();
        Spec spec = draft.basis().withStartupDelay(schedule.workload.startupDelaySeconds());
        int viewers = Headroom.classOf(spec.workload().concurrentViewers());
        return IntStream.range(0, schedule.segments())
                        .allMatch(segment -> schedule.lanes * schedule.batchMax(segment) >= viewers)
                ? Optional.empty()
                : new Optimiser(spec, fleetsOf(spec, schedule.usable), viewers)
                        .solveWithin(draft.provisioning().weight())
                        .filter(roomy -> roomy.hasMachinesOf(draft.provisioning()));
    }

    @Override
    public InfeasibleException infeasible(Spec spec) {
        return keptFrom(spec).isPresent()
                ? new InfeasibleException(
                        "%s: the earlier plan's cycles and machine types cannot carry this, however many machines are added. Add --rebalance to choose them afresh."
                                .formatted(spec.libraryLocation()))
                : Infeasibility.explain(
                        spec,
                        shapes,
                        changed -> new Optimiser(changed, fleetsOf(changed, Headroom.USABLE), 1).feasible());
    }

    @Override
    public boolean inPaper(Spec spec) {
        return spec.inPaper();
    }

    @Override
    public SequencedMap<String, QuerySharing> twoDomainChoices() {
        var choices = new LinkedHashMap<String, QuerySharing>();
        choices.put("2 domains", new QuerySharing(2, 1, false));
        choices.put("2 domains, relay", new QuerySharing(2, 1, true));
        return choices;
    }

    /** {@code sized} is what the machines were chosen for, and {@code served} what they will admit and hold. */
    private static Plan write(
            Draft draft,
            Provisioning sized,
            Provisioning served,
            Function<Integer, List<Domain.Alternative>> runnersUpOf) {
        Spec spec = draft.spec();
        var writer = new PlanWriter(spec, served, draft.availability());
        CandidateSchedule schedule = served.schedule();
        ScheduleDemand mean = ScheduleDemand.mean(schedule);
        var loads = new HashMap<Pool, MeanLoad>();
        Function<Pool, MeanLoad> loadOf = pool -> loads.computeIfAbsent(pool, key -> new MeanLoad(mean, pool));
        var tightest = new HashMap<Pool, Limit>();
        List<Segment> segments = writer.segments(
                segment -> schedule.pyramid(segment).timetable().playsAt(schedule.slicesIn(segment)),
                (segment, domain) -> {
                    List<Pool> pools = writer.pools(domain);
                    Pool pool =
                            pools.getFirst().endSlice() > schedule.start(segment) ? pools.getFirst() : pools.getLast();
                    MeanLoad load = loadOf.apply(pool);
                    Limit ofPool = tightest.computeIfAbsent(pool, key -> load.tightest());
                    Limit limit = ofPool == Limit.EGRESS || ofPool == Limit.STORAGE ? ofPool : load.bound(segment);
                    return new Segment.Service(
                            spec.domains().get(domain).name(),
                            pool.type().name(),
                            load.machinesFor(segment),
                            limit.key());
                });
        List<List<Domain.Alternative>> runnersUp =
                Cores.map(IntStream.range(0, spec.domains().size()).boxed().toList(), runnersUpOf);
        return writer.plan(
                PlanningMethod.OPTIMAL,
                new Bill(spec, served)
                        .asDeployed()
                        .ofStreams()
                        .withCollections(segments)
                        .withLowerBound(Relaxation.of(spec, sized))
                        .total(),
                Warnings.of(spec, served, Warnings.SPLIT_TITLES),
                segments,
                domain -> writer.domain(
                        domain,
                        runnersUp.get(domain),
                        (pool, machine) -> Optional.of(loadOf.apply(pool).of(machine))));
    }
}
