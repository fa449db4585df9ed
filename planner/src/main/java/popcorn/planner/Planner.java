package popcorn.planner;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import popcorn.base.BadInputException;
import popcorn.core.layout.PirKind;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.choice.Downtime;
import popcorn.planner.choice.MarketChoice;
import popcorn.planner.choice.SpareChoice;
import popcorn.planner.compute.Cores;
import popcorn.planner.compute.Memo;
import popcorn.planner.compute.Progress;
import popcorn.planner.model.CapacityModel;
import popcorn.planner.model.Draft;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.Plans;
import popcorn.planner.model.Service;
import popcorn.planner.model.blocks.BlocksModel;
import popcorn.planner.model.paper.PaperModel;
import popcorn.planner.model.stream.StreamModel;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.shape.LibraryShapes;
import popcorn.planner.spec.ScanLoad;
import popcorn.planner.spec.Spec;
import popcorn.sim.Failover;
import popcorn.sim.Simulation;

/**
 * The pipeline from a spec to a plan. The same spec always gives the same plan, on any number of cores.
 *
 * <pre>library shapes, demand of each schedule, fleet on each market, choice of markets, simulation, plan</pre>
 *
 * <p>No stage calls this class or a later stage. A planner keeps each stage's results, so the providers, regions, years, levers
 * and sweeps that it is asked for compute only what they do not have in common.
 */
public final class Planner {
    private static final long SEED = 0x706c616eL;

    /** Each repair counts on this much less of the machines than the attempt before. */
    private static final double REPAIR_STEP = 0.92;

    private static final int MAX_REPAIRS = 8;

    private final PlanningMethod method;
    private final Progress progress;
    private final StreamModel streams;
    private final BlocksModel blocks;

    public Planner(PlanningMethod method, Progress progress) {
        this(method, progress, new StreamModel(new LibraryShapes(), new Memo<>()), new BlocksModel(new Memo<>()));
    }

    private Planner(PlanningMethod method, Progress progress, StreamModel streams, BlocksModel blocks) {
        this.method = method;
        this.progress = progress;
        this.streams = streams;
        this.blocks = blocks;
    }

    /** The simulated plan of the spec's own region, with none of the extras. */
    public static Plan plan(Spec spec, PlanningMethod method) {
        var planner = new Planner(method, Progress.NONE);
        return planner.confirm(planner.draft(spec.regions()).in(spec), done -> {})
                .plan();
    }

    /** For a question on the side. It is silent, it starts from this planner's results, and its own fleets go when it does. */
    public Planner aside() {
        return aside(method);
    }

    public Planner aside(PlanningMethod other) {
        return new Planner(
                other,
                Progress.NONE,
                new StreamModel(streams.shapes(), streams.fleets().child()),
                blocks);
    }

    /** The same planner, in silence. */
    public Planner quiet() {
        return new Planner(method, Progress.NONE, streams, blocks);
    }

    public LibraryShapes shapes() {
        return streams.shapes();
    }

    public CapacityModel modelOf(Spec spec) {
        CapacityModel optimal = switch (spec.delivery()) {
            case DeliveryScheme.Streamed streamed -> streams;
            case DeliveryScheme.Blocks files -> blocks;
        };
        if (method == PlanningMethod.PAPER
                && (!optimal.inPaper(spec) || spec.availability().isPresent())) {
            throw spec.libraryLocation()
                    .error(
                            "the paper's method plans the first pack of one collection of streams, with no lead, burst or availability. Leave out --method paper.");
        }
        return method == PlanningMethod.PAPER ? new PaperModel(streams) : optimal;
    }

    /**
     * Every stage before the simulation, for each of a spec's regions.
     *
     * @throws InfeasibleException with the nearest change that would help, if a region cannot be served
     */
    public Service draft(List<Spec> regions) {
        return service(regions, spec -> Optional.of(explained(spec))).orElseThrow();
    }

    /** Likewise, or nothing if a region cannot be served. It takes no time to find out why. */
    public Optional<Service> tryDraft(List<Spec> regions) {
        return tryDraft(regions, Double.POSITIVE_INFINITY);
    }

    /** Likewise, but it may also give up on a service whose first year would cost more than this. */
    public Optional<Service> tryDraft(List<Spec> regions, double mostFirstYearUsd) {
        try {
            return service(
                    regions,
                    spec -> cheapest(spec, mostFirstYearUsd)
                            .filter(draft -> draft.availability().meetsRequirement()));
        } catch (InfeasibleException | BadInputException pastALimit) {
            return Optional.empty();
        }
    }

    /** One region decides the library's shape, so that one pack serves all: the first that has a plan to follow, or else the first. */
    private Optional<Service> service(List<Spec> regions, Function<Spec, Optional<Draft>> draft) {
        Spec deciding = regions.stream()
                .filter(region -> region.predecessor() != null)
                .findFirst()
                .orElse(regions.getFirst());
        progress.begin("Shaping the library");
        modelOf(deciding).leastReplies(deciding);
        DoubleConsumer done = progress.begin(
                deciding.sourcing().settled() ? "Sizing fleets" : "Sizing fleets and choosing providers");
        return draft.apply(deciding).flatMap(first -> {
            done.accept(1.0 / regions.size());
            List<Draft> drafts = Cores.map(
                            regions,
                            region -> region.equals(deciding)
                                    ? Optional.of(first)
                                    : draft.apply(region.withLibrary(first.library())))
                    .stream()
                    .flatMap(Optional::stream)
                    .toList();
            return drafts.size() == regions.size() ? Optional.of(new Service(drafts)) : Optional.empty();
        });
    }

    /** Larger length classes hide more, so they are taken for as long as they cost no more. */
    private Optional<Draft> cheapest(Spec spec, double mostFirstYearUsd) {
        Optional<Draft> own = MarketChoice.cheapest(
                spec, modelOf(spec), mostFirstYearUsd / 12, settled -> spared(settled, Headroom.USABLE));
        double limit =
                own.map(draft -> draft.cost().firstYearUsd() * (1 + 1e-9)).orElse(mostFirstYearUsd);
        return shapes().coarser(spec)
                .flatMap(coarser -> cheapest(coarser, limit))
                .filter(other -> other.cost().firstYearUsd() < limit
                        && other.availability().meetsRequirement())
                .or(() -> own);
    }

    private Optional<Draft> spared(Spec settled, double usable) {
        CapacityModel model = modelOf(settled);
        return SpareChoice.cheapest(
                settled,
                spec -> model.provision(spec, usable)
                        .map(sized -> new Draft(spec, sized, model.bill(spec, sized), Downtime.of(spec, sized))));
    }

    private Draft explained(Spec spec) {
        Draft draft = cheapest(spec, Double.POSITIVE_INFINITY).orElseThrow(() -> {
            progress.begin("Nothing fits. Looking for the nearest change that would");
            Spec likeliest = MarketChoice.likeliest(spec, modelOf(spec));
            InfeasibleException why = modelOf(spec).infeasible(likeliest);
            return spec.scheme().pirKind() == PirKind.HOMOMORPHIC
                    ? new InfeasibleException(why.getMessage() + " " + ScanLoad.advice(likeliest))
                    : why;
        });
        if (!draft.availability().meetsRequirement()) {
            throw SpareChoice.shortfall(draft);
        }
        return draft;
    }

    /** A draft and the plan that was written from it. */
    public record Written(Draft draft, Plan plan) {}

    /** Each region's plan, and the drafts that they were written from, which a repair may have changed. */
    public record Outcome(Service service, Plans plans) {
        private static Outcome of(List<Written> regions) {
            var plans = new LinkedHashMap<String, Plan>();
            regions.forEach(region -> plans.put(region.draft.region(), region.plan));
            return new Outcome(new Service(regions.stream().map(Written::draft).toList()), new Plans(plans));
        }
    }

    /** Each region's plan, unsimulated and labelled as an estimate. */
    public Outcome estimate(Service service) {
        progress.begin("Writing an estimate");
        return Outcome.of(Cores.map(
                service.regions(),
                draft -> new Written(draft, modelOf(draft.spec()).outline(draft).asEstimate())));
    }

    /** Each region's plan, confirmed by the simulator. */
    public Outcome confirm(Service service) {
        List<Draft> drafts = service.regions();
        List<DoubleConsumer> done = Progress.shared(progress.begin("Simulating"), drafts.size());
        return Outcome.of(Cores.map(
                IntStream.range(0, drafts.size()).boxed().toList(),
                region -> confirm(drafts.get(region), done.get(region))));
    }

    private Written confirm(Draft draft, DoubleConsumer done) {
        boolean spares = draft.spec().domains().stream()
                .anyMatch(market -> market.terms().spareMachine());
        List<DoubleConsumer> parts = Progress.shared(done, spares ? 2 : 1);
        Written smooth = repaired(
                draft, plan -> Simulation.run(plan, SEED, parts.getFirst()).verdict());
        Plan plan = smooth.plan();
        return new Written(
                smooth.draft(),
                plan.with(plan.segments(), plan.simulation(), Failover.of(plan, SEED, parts.getLast())));
    }

    /**
     * The paper's method returns its plan whatever the verdict. The optimiser's is sized again on less of each machine, in the
     * same markets and for the same library, until it is smooth.
     *
     * @throws InfeasibleException if it never is
     */
    public Written repaired(Draft first, Function<Plan, Verdict> simulate) {
        Spec spec = first.spec().withLibrary(first.library());
        Optional<Draft> draft = Optional.of(first);
        List<Verdict.Cause> causes = List.of();
        for (int repairs = 1; draft.isPresent(); repairs++) {
            Plan plan = modelOf(spec).write(draft.get());
            Verdict verdict = simulate.apply(plan);
            // Half the allowance, so that other seeds pass too.
            if (method == PlanningMethod.PAPER
                    || spec.workload().tolerates(2 * verdict.troubledViewers(), verdict.viewers())) {
                return new Written(draft.get(), plan.withSimulation(verdict));
            }
            causes = verdict.causes();
            draft = repairs > MAX_REPAIRS
                    ? Optional.empty()
                    : spared(spec, Headroom.USABLE * Math.pow(REPAIR_STEP, repairs))
                            .filter(next -> next.availability().meetsRequirement());
        }
        throw new InfeasibleException(
                "%s: no plan simulates smoothly: %s Allow a longer startup_delay or faster machines."
                        .formatted(
                                spec.delayLocation(),
                                causes.isEmpty() ? "" : causes.getFirst().explanation()));
    }
}
