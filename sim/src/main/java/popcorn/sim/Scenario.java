package popcorn.sim;

import java.util.List;
import popcorn.plan.Plan;
import popcorn.plan.Workload;

/**
 * What happens during a run.
 *
 * @param links kinds of viewers' links; the viewers whom they do not cover have perfect ones
 * @param cohorts whether viewers who arrive together move through the slices together, each read just in time
 */
public record Scenario(Traffic traffic, List<Fault> faults, List<Link> links, boolean cohorts) {
    public static final Scenario STEADY = new Scenario(new Traffic.Steady(null), List.of(), List.of(), false);

    /** The steady load, and on top of it any burst that the plan has room for. */
    public static Scenario plannedFor(Plan plan) {
        Workload.Burst burst = plan.workload().burst();
        return burst == null
                ? STEADY
                : new Scenario(
                        new Traffic.Burst(
                                burst.viewers(),
                                0,
                                burst.overSeconds(),
                                burst.lengthClassesOf(plan.library()),
                                burst.requestsEach()),
                        List.of(),
                        List.of(),
                        false);
    }

    /**
     * A machine that dies or slows, and stays so. Speeds are shares of the planned ones.
     *
     * @param atSeconds counted from the end of warm-up
     */
    public record Fault(String machine, double atSeconds, boolean dies, double cpuSpeed, double diskSpeed) {}

    /**
     * A kind of link, and the share of viewers who have it.
     *
     * @param latencySeconds a round trip
     * @param jitterSeconds the mean of a further, exponential, delay on each chunk
     */
    public record Link(double share, double bitsPerSecond, double latencySeconds, double jitterSeconds) {
        static final Link PERFECT = new Link(1, Double.POSITIVE_INFINITY, 0, 0);
    }
}
