package popcorn.planner;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.UnaryOperator;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.model.CapacityModel;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.blocks.BlocksModel;
import popcorn.planner.model.paper.PaperMethod;
import popcorn.planner.model.stream.Infeasibility;
import popcorn.planner.model.stream.Spares;
import popcorn.planner.model.stream.StreamModel;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.ScanLoad;
import popcorn.planner.spec.Spec;
import popcorn.sim.Simulation;

/** Makes a plan, and has the simulator confirm it. The same spec always gives the same plan. */
public final class Planner {
    private static final long SEED = 0x706c616eL;

    /** Each repair counts on this much less of the machines than the attempt before. */
    private static final double REPAIR_STEP = 0.92;

    private static final int MAX_REPAIRS = 8;

    private Planner() {}

    public static CapacityModel modelOf(Spec spec) {
        return switch (spec.delivery()) {
            case DeliveryScheme.Direct direct -> new StreamModel(spec);
            case DeliveryScheme.Relayed relayed -> new StreamModel(spec);
            case DeliveryScheme.Blocks blocks -> new BlocksModel(spec);
        };
    }

    /**
     * The paper's method returns its plan whatever the verdict; the optimiser returns only a smooth one.
     *
     * @throws InfeasibleException if there is no such plan
     */
    public static Plan plan(Spec written, PlanningMethod method) {
        Spec spec = settled(written);
        UnaryOperator<Plan> simulated =
                plan -> plan.withSimulation(Simulation.run(plan, SEED).verdict());
        if (method == PlanningMethod.PAPER) {
            if (!modelOf(spec).inPaper()) {
                throw spec.libraryLocation()
                        .error(
                                "the paper's method plans the first pack of one collection of streams, with no lead or burst. Leave out --method paper.");
            }
            return simulated.apply(draft(spec, method)
                    .orElseThrow(() -> Infeasibility.explain(
                            spec, changed -> new PaperMethod(changed).solve().isPresent())));
        }
        Plan plan = repaired(spec, simulated);
        Plan tried = plan.with(plan.segments(), plan.simulation(), Spares.recovery(plan, SEED));
        return modelOf(spec).tradeoffs(tried).map(tried::withTradeoffs).orElse(tried);
    }

    public static Plan repaired(Spec written, UnaryOperator<Plan> simulated) {
        Spec spec = settled(written);
        Verdict verdict = null;
        double usable = Headroom.USABLE;
        for (int attempt = 0; attempt <= MAX_REPAIRS; attempt++, usable *= REPAIR_STEP) {
            Optional<Plan> plan = modelOf(spec).optimise(usable).map(simulated);
            if (plan.isEmpty()) {
                break;
            }
            verdict = requireNonNull(plan.get().simulation());
            // Half the allowance, so that other seeds pass too.
            if (spec.workload().tolerates(2 * verdict.troubledViewers(), verdict.viewers())) {
                return plan.get();
            }
        }
        if (verdict == null) {
            InfeasibleException why = modelOf(spec).infeasible();
            throw spec.scheme().domains() == 1
                    ? new InfeasibleException(why.getMessage() + " " + ScanLoad.advice(spec))
                    : why;
        }
        throw new InfeasibleException(
                "%s: no plan simulates smoothly: %s Allow a longer startup_delay or faster machines."
                        .formatted(
                                spec.delayLocation(),
                                verdict.causes().isEmpty()
                                        ? ""
                                        : verdict.causes().getFirst().explanation()));
    }

    /** A plan that has not been simulated, or nothing if none fits. */
    public static Optional<Plan> draft(Spec written, PlanningMethod method) {
        Spec spec = settled(written);
        return method == PlanningMethod.PAPER ? new PaperMethod(spec).plan() : optimised(spec);
    }

    /** Likewise, from a shorter search that may miss the cheapest. */
    public static Optional<Plan> sketch(Spec written) {
        return modelOf(settled(written)).sketch();
    }

    private static Optional<Plan> optimised(Spec settled) {
        return modelOf(settled).optimise(Headroom.USABLE);
    }

    /** The spec with a provider for each domain. Of several regions, the first decides the library's shape, so that one pack serves all. */
    public static Spec settled(Spec spec) {
        SequencedMap<String, Double> regions = spec.audience().shares();
        boolean shaped = regions.size() < 2 || spec.library() != null || spec.predecessor() != null;
        return ProviderChoice.settle(
                shaped
                        ? spec
                        : optimised(ProviderChoice.settle(
                                        spec.inRegion(regions.firstEntry().getKey())))
                                .map(first -> spec.withLibrary(first.library()))
                                .orElse(spec));
    }
}
