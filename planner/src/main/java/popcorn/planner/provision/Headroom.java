package popcorn.planner.provision;

import java.util.function.ToIntFunction;
import org.apache.commons.numbers.gamma.LogGamma;
import popcorn.core.layout.PirKind;
import popcorn.plan.MachineType;
import popcorn.plan.ServingCost;
import popcorn.plan.Workload;
import popcorn.planner.market.CoreCurves;

/** How much more than the mean a plan is sized for. */
public final class Headroom {
    /** The share of any resource that a plan may count on. */
    public static final double USABLE = 0.95;

    /** A small audience does not arrive at random: a class starts together. */
    private static final int CLASS_SIZE = 32;

    private Headroom() {}

    /**
     * A calibration leaves out the collector and the JIT, the planner leaves out a viewer's further connections, and of all
     * a machine's speeds this one drifts most. So a calibrated machine gets the discount that an estimate has in it already.
     */
    static ServingCost servingCost(MachineType type) {
        ServingCost cost = type.servingCost();
        return type.xorEstimated() || cost.equals(CoreCurves.servingCost()) ? cost : CoreCurves.discounted(cost);
    }

    /** Sets the admission limits. Any segment can refuse a viewer, so each gets an equal part of the allowed probability. */
    public static CandidateSchedule limit(CandidateSchedule schedule) {
        return limit(schedule, pyramid -> 1);
    }

    /**
     * Likewise, with room in every cycle for twice a collection's viewers, up to a class, and for no fewer than {@code least}. The
     * room never shrinks as the audience grows, or fewer viewers could cost more. Homomorphic queries share no work, so room
     * for a class would cost what its viewers do, and is not made.
     */
    public static CandidateSchedule limitForClass(CandidateSchedule schedule, int least) {
        boolean shared = schedule.scheme.pirKind() == PirKind.XOR;
        double viewersPerArrival = shared ? schedule.lanes * schedule.library.viewingSeconds() : 0;
        return limit(
                schedule,
                pyramid -> Math.ceilDiv(
                        Math.max(least, classOf(pyramid.arrivalsPerSecond() * viewersPerArrival)), schedule.lanes));
    }

    /** How many of so many viewers may start together. */
    public static int classOf(double viewers) {
        return (int) Math.min(CLASS_SIZE, Math.round(2 * viewers));
    }

    private static CandidateSchedule limit(CandidateSchedule schedule, ToIntFunction<Pyramid> least) {
        Workload workload = schedule.workload;
        Workload.Burst burst = workload.burst();
        return schedule.withLimits((pyramid, segment) -> Math.max(
                least.applyAsInt(pyramid),
                batchLimit(
                        pyramid.arrivalsPerSecond() * segment.cycleSeconds()
                                + (burst == null
                                        ? 0
                                        : pyramid.crowd() * Math.min(1, segment.cycleSeconds() / burst.overSeconds())),
                        workload.stallProbability()
                                / pyramid.timetable().segments().size())));
    }

    /**
     * The smallest limit at which a Poisson arrival finds the batch full with at most this probability. A search needs
     * millions of these, so the tail is summed from a count that is far beyond it, in one multiplication for each step.
     */
    public static int batchLimit(double meanBatch, double probability) {
        if (meanBatch <= probability) {
            return 1;
        }
        int count = (int) (meanBatch + (Math.sqrt(-2 * Math.log(probability)) + 2) * Math.sqrt(meanBatch)) + 16;
        double term = Math.exp(count * Math.log(meanBatch) - meanBatch - LogGamma.value(count + 1.0));
        double perMean = 1 / meanBatch;
        for (double tail = term; tail <= probability; tail += term) {
            term *= count * perMean;
            count--;
        }
        return count + 1;
    }
}
