package popcorn.planner.model;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SequencedMap;
import popcorn.plan.Plan;
import popcorn.plan.QuerySharing;
import popcorn.plan.Tradeoffs;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Spec;

/** How the machines of one delivery scheme are chosen, for one spec. */
public interface CapacityModel {
    /**
     * The cheapest plan, not yet simulated, or nothing if none fits.
     *
     * @param usable the share of each machine that may be counted on
     */
    Optional<Plan> optimise(double usable);

    /** A plan from a shorter search, for comparing many. It may cost more than the cheapest. */
    default Optional<Plan> sketch() {
        return optimise(Headroom.USABLE);
    }

    /** What other choices of the spec would cost, if there is anything to say. */
    default Optional<Tradeoffs> tradeoffs(Plan plan) {
        return Optional.empty();
    }

    /** The monthly sum, by a quick estimate, if the plan's titles had another spec's bitrates. */
    default OptionalDouble estimate(Plan plan, Spec changed) {
        return OptionalDouble.empty();
    }

    /** Why none fits, and what would help. */
    InfeasibleException infeasible();

    /** Whether the paper plans such a library, so that its method and its baselines apply. */
    boolean inPaper();

    /** The ways to share a query between two domains that this library could use, by name. */
    SequencedMap<String, QuerySharing> twoDomainChoices();
}
