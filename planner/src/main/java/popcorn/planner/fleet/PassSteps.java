package popcorn.planner.fleet;

import java.util.Arrays;
import popcorn.planner.demand.SegmentDemand;

/**
 * The work that can fall due on one machine, with each slice's first few passes counted whole, and only the rest as a
 * straight line (after Albers and Slomka, 2004). A {@link DemandBound} charges for part of a pass that cannot yet be due,
 * which matters most to small batches: their passes cost much the same for any number of viewers.
 */
final class PassSteps {
    private static final int STEPS = SegmentDemand.COUNTED_PASSES + 1;

    private final Capacity capacity;
    private final int[] slices;
    private final double slowdown;
    private final double[] times;

    /** Each is a time, to the precision of a float, and its index. */
    private final long[] order;

    // The step that has been reached, and the line that holds from it on.
    private int taken;
    private double time;
    private int segment;
    private double base;
    private double share;

    PassSteps(Capacity capacity, int[] slices, double slowdown) {
        this.capacity = capacity;
        this.slices = slices;
        this.slowdown = slowdown;
        times = new double[STEPS * slices.length];
        order = new long[times.length];
        for (int i = 0; i < slices.length; i++) {
            SegmentDemand demand = capacity.demand.segment(capacity.segmentOf[slices[i]]);
            for (int step = 0, at = STEPS * i; step < STEPS; step++, at++) {
                times[at] = demand.window(slices[i]) + step * demand.cycleSeconds();
                order[at] = (long) Float.floatToIntBits((float) times[at]) << Integer.SIZE | at;
            }
        }
        Arrays.sort(order);
    }

    /** For one machine's slices, in the order of their windows, with a full batch in every cycle. */
    static boolean fit(Capacity capacity, int[] slices, double slowdown, double blocking) {
        var steps = new PassSteps(capacity, slices, slowdown);
        double longestWindow = steps.times[steps.times.length - STEPS];
        double drain = 0;
        while (steps.advance()) {
            drain = Math.max(drain, capacity.hardware.drainSeconds(steps.segment, slowdown));
            // Only a pass that is due later can hold these up.
            double margin = drain + (steps.time < longestWindow ? blocking : 0);
            if (steps.base + steps.share * steps.time + margin > steps.time) {
                return false;
            }
        }
        return steps.share <= 1;
    }

    int count() {
        return order.length;
    }

    double time() {
        return time;
    }

    double base() {
        return base;
    }

    double share() {
        return share;
    }

    /** Takes the next step in time, and says whether there was one. */
    boolean advance() {
        if (taken == order.length) {
            return false;
        }
        int at = (int) order[taken++];
        time = times[at];
        segment = capacity.segmentOf[slices[at / STEPS]];
        double pass = capacity.hardware.passSeconds(segment, slowdown);
        double rate = at % STEPS == STEPS - 1
                ? pass / capacity.demand.segment(segment).cycleSeconds()
                : 0;
        base += pass - rate * time;
        share += rate;
        return true;
    }
}
