package popcorn.planner.provision;

import org.apache.commons.statistics.distribution.PoissonDistribution;
import popcorn.plan.Workload;

/** How much more than the mean a plan is sized for. */
public final class Headroom {
    /** The share of any resource that a plan may count on. */
    public static final double USABLE = 0.95;

    private Headroom() {}

    /** Sets the admission limits. Any segment can refuse a viewer, so each gets an equal part of the allowed probability. */
    public static CandidateSchedule limit(CandidateSchedule schedule) {
        return limit(schedule, 1);
    }

    /** Likewise, but none below {@code least}. */
    public static CandidateSchedule limit(CandidateSchedule schedule, int least) {
        Workload workload = schedule.workload;
        Workload.Burst burst = workload.burst();
        return schedule.withLimits((pyramid, segment) -> Math.max(
                least,
                batchLimit(
                        pyramid.arrivalsPerSecond() * segment.cycleSeconds()
                                + (burst == null
                                        ? 0
                                        : pyramid.crowd() * Math.min(1, segment.cycleSeconds() / burst.overSeconds())),
                        workload.stallProbability()
                                / pyramid.timetable().segments().size())));
    }

    /** The smallest limit at which a Poisson arrival finds the batch full with at most this probability. */
    public static int batchLimit(double meanBatch, double probability) {
        return PoissonDistribution.of(meanBatch).inverseCumulativeProbability(1 - probability) + 1;
    }
}
