package popcorn.planner.model.stream;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.plan.Domain;
import popcorn.plan.Library;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.plan.QuerySharing;
import popcorn.plan.Segment;
import popcorn.plan.Tradeoffs;
import popcorn.planner.cost.Bill;
import popcorn.planner.market.Market;
import popcorn.planner.model.CapacityModel;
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
import popcorn.planner.spec.Predecessor;
import popcorn.planner.spec.Spec;

/** Streams, direct or relayed: a pyramid of segments for each collection, whose slices are pooled on each domain's machines. */
public record StreamModel(Spec spec) implements CapacityModel {
    /** A small audience does not arrive at random: a class starts together. Room for one is worth this much more in machines. */
    private static final int CLASS_SIZE = 32;

    private static final double CLASS_PREMIUM = 1.25;

    @Override
    public Optional<Plan> optimise(double usable) {
        List<Library> shapes = LibraryShapes.of(spec);
        Optional<Provisioning> found = keptFrom().isPresent()
                ? new KeptFleet(spec, keptFrom().get(), shapes.getFirst(), usable)
                        .solve()
                        .map(this::raised)
                : solved(() -> new Optimiser(halved(), shapes, usable))
                        .map(cheapest -> withRoomForClass(cheapest, usable));
        return found.map(sized -> write(sized, true));
    }

    /** The search does not see what a spare will add, and to tight cycles it adds much. So a sketch's are tried with one too. */
    private Optional<Provisioning> solved(Supplier<Optimiser> optimiser) {
        boolean spares =
                spec.domains().stream().anyMatch(market -> market.terms().spareMachine());
        return optimiser
                .get()
                .solve()
                .flatMap(plain -> Stream.concat(
                                Stream.of(plain), spares ? optimiser.get().sketch().stream() : Stream.empty())
                        .flatMap(each -> Spares.protect(spec, each).stream())
                        .min(Comparator.comparingDouble(Provisioning::weight)))
                .map(this::raised);
    }

    /** Room for growth is room for viewers until it is used. */
    private Provisioning raised(Provisioning sized) {
        return AdmissionLimits.raised(sharingKeys(sized)
                .withSchedule(sized.schedule().withReserve(Reserve.forThisUpdate(sized.schedule().library))));
    }

    private Provisioning withRoomForClass(Provisioning cheapest, double usable) {
        CandidateSchedule schedule = cheapest.schedule();
        int viewers = (int) Math.min(CLASS_SIZE, Math.ceil(2 * spec.workload().concurrentViewers()));
        return IntStream.range(0, schedule.segments())
                        .allMatch(segment -> schedule.lanes * schedule.batchMax(segment) >= viewers)
                ? cheapest
                : solved(() -> new Optimiser(halved(), List.of(schedule.library), usable).admitting(viewers))
                        .filter(roomy -> roomy.weight() <= CLASS_PREMIUM * cheapest.weight())
                        .orElse(cheapest);
    }

    @Override
    public Optional<Plan> sketch() {
        return new Optimiser(halved(), LibraryShapes.of(spec), Headroom.USABLE)
                .sketch()
                .flatMap(plain -> Spares.protect(spec, plain))
                .map(sized -> write(sharingKeys(sized), false));
    }

    private Provisioning sharingKeys(Provisioning sized) {
        return sized.sharingKeys(keyHosts(), keys -> keys.carry(sized.schedule()));
    }

    /** Key servers that have machines of their own keep them, with their counts, until machines are chosen afresh. */
    private OptionalInt keyHosts() {
        return keptFrom().filter(before -> before.keyHosts().isEmpty()).isPresent()
                ? OptionalInt.empty()
                : spec.sourcing().keyHosts();
    }

    /** The plan whose machines are to stay as they are. */
    private Optional<Plan> keptFrom() {
        return Optional.ofNullable(spec.predecessor())
                .filter(earlier -> !earlier.rebalance())
                .map(Predecessor::plan);
    }

    @Override
    public Optional<Tradeoffs> tradeoffs(Plan plan) {
        return spec.predecessor() == null
                        && plan.library().titles() > 1
                        && plan.library().meanTitleSeconds() > 0
                ? Optional.of(TradeoffSurvey.of(spec, plan))
                : Optional.empty();
    }

    @Override
    public OptionalDouble estimate(Plan plan, Spec changed) {
        return TradeoffSurvey.usdPerMonth(spec, plan, changed);
    }

    /** The spec with room left on each machine for the second copies that a spare needs. */
    private Spec halved() {
        return spec.withDomains(
                spec.scheme(), spec.domains().stream().map(Spares::halved).toList());
    }

    @Override
    public InfeasibleException infeasible() {
        return keptFrom().isPresent()
                ? new InfeasibleException(
                        "%s: the earlier plan's cycles and machine types cannot carry this, however many machines are added. Add --rebalance to choose them afresh."
                                .formatted(spec.libraryLocation()))
                : Infeasibility.explain(
                        halved(),
                        changed -> new Optimiser(changed, LibraryShapes.of(changed), Headroom.USABLE).feasible());
    }

    @Override
    public boolean inPaper() {
        return spec.planVersion() == 1;
    }

    @Override
    public SequencedMap<String, QuerySharing> twoDomainChoices() {
        var choices = new LinkedHashMap<String, QuerySharing>();
        choices.put("2 domains", new QuerySharing(2, 1, false));
        choices.put("2 domains, relay", new QuerySharing(2, 1, true));
        return choices;
    }

    /** {@code explained} adds the runners-up and the lower bound, which take a little time. */
    private Plan write(Provisioning sized, boolean explained) {
        Provisioning provisioning = sized.withSchedule(sized.schedule().withReserve(Reserve.NONE));
        var writer = new PlanWriter(spec, provisioning);
        CandidateSchedule schedule = provisioning.schedule();
        var loads = new HashMap<Pool, MeanLoad>();
        Function<Pool, MeanLoad> loadOf =
                pool -> loads.computeIfAbsent(pool, key -> new MeanLoad(new Capacity(schedule, pool.type()), pool));
        List<Segment> segments = writer.segments(
                segment -> schedule.pyramid(segment).timetable().playsAt(schedule.slicesIn(segment)),
                (segment, domain) -> {
                    Pool pool = writer.pools(domain).stream()
                            .filter(held -> held.endSlice() > schedule.start(segment))
                            .findFirst()
                            .orElseThrow();
                    MeanLoad load = loadOf.apply(pool);
                    Limit tightest = load.tightest();
                    Limit limit =
                            tightest == Limit.EGRESS || tightest == Limit.STORAGE ? tightest : load.bound(segment);
                    return new Segment.Service(
                            spec.domains().get(domain).name(),
                            pool.type().name(),
                            load.machinesFor(segment),
                            limit.key());
                });
        Bill bill = new Bill(spec, provisioning).asDeployed().ofStreams().withCollections(segments);
        return writer.plan(
                PlanningMethod.OPTIMAL,
                (explained ? bill.withLowerBound(() -> LowerBound.usdPerHour(spec, schedule)) : bill).total(),
                Warnings.of(spec, provisioning, Warnings.SPLIT_TITLES),
                segments,
                domain -> writer.domain(
                        domain,
                        !explained || keptFrom().isPresent() ? List.of() : alternatives(writer, domain, loadOf),
                        (pool, machine) -> Optional.of(loadOf.apply(pool).of(machine))));
    }

    /** For each other model, the best fleet that has it in the place of the chosen one, under the same schedule. */
    private List<Domain.Alternative> alternatives(PlanWriter writer, int domain, Function<Pool, MeanLoad> loadOf) {
        Market market = Spares.halved(spec.domains().get(domain));
        int spares = market.terms().spareMachine() ? 1 : 0;
        CandidateSchedule schedule = writer.provisioning().schedule();
        int lanes = schedule.lanes;
        var search = new FleetSearch(
                Headroom.limit(schedule.withReserve(Reserve.of(schedule.library))),
                market.types(),
                Double.POSITIVE_INFINITY);
        var alternatives = new ArrayList<>(market.excluded());
        Map<String, MachineType> models = market.types().stream()
                .collect(Collectors.toMap(
                        type -> type.terms().model(), type -> type, (slower, faster) -> faster, LinkedHashMap::new));
        for (MachineType type : models.values()) {
            String model = type.terms().model();
            if (!model.equals(writer.pools(domain).getLast().type().terms().model())) {
                alternatives.add(search.best(
                                Double.POSITIVE_INFINITY,
                                other -> other.terms().model().equals(model))
                        .map(pools -> new Domain.Alternative(
                                pools.getLast().type().name(),
                                pools.reversed().stream()
                                        .map(pool -> (pool.machines() + spares) * lanes + " x "
                                                + pool.type().name())
                                        .collect(Collectors.joining(" + ")),
                                type.usdPerHour() == null
                                        ? null
                                        : lanes
                                                * pools.stream()
                                                        .mapToDouble(pool -> Bill.usdPerMonth(pool, schedule)
                                                                + spares * Market.usdPerMonth(pool.type()))
                                                        .sum(),
                                loadOf.apply(pools.getLast()).tightest().key()))
                        .orElseGet(() -> new Domain.Alternative(model, null, null, search.obstacle(type))));
            }
        }
        alternatives.sort(
                Comparator.comparing(Domain.Alternative::usdPerMonth, Comparator.nullsLast(Comparator.naturalOrder())));
        return alternatives;
    }
}
