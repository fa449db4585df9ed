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

    private PassSteps() {}

    /** For one machine's slices, in the order of their windows, with a full batch in every cycle. */
    static boolean fit(Capacity capacity, int[] slices, double slowdown, double blocking) {
        double[] times = new double[STEPS * slices.length];
        // Each is a time, to the precision of a float, and its index.
        long[] order = new long[times.length];
        double load = 0;
        for (int i = 0; i < slices.length; i++) {
            int number = capacity.segmentOf[slices[i]];
            SegmentDemand segment = capacity.demand.segment(number);
            load += capacity.hardware.passSeconds(number, slowdown) / segment.cycleSeconds();
            for (int step = 0, at = STEPS * i; step < STEPS; step++, at++) {
                times[at] = segment.window(slices[i]) + step * segment.cycleSeconds();
                order[at] = (long) Float.floatToIntBits((float) times[at]) << Integer.SIZE | at;
            }
        }
        if (load > 1) {
            return false;
        }
        Arrays.sort(order);
        double longestWindow = times[times.length - STEPS];
        double base = 0;
        double share = 0;
        double drain = 0;
        for (long entry : order) {
            int at = (int) entry;
            int number = capacity.segmentOf[slices[at / STEPS]];
            double pass = capacity.hardware.passSeconds(number, slowdown);
            double rate = at % STEPS == STEPS - 1
                    ? pass / capacity.demand.segment(number).cycleSeconds()
                    : 0;
            base += pass - rate * times[at];
            share += rate;
            drain = Math.max(drain, capacity.hardware.drainSeconds(number, slowdown));
            // Only a pass that is due later can hold these up.
            if (base + share * times[at] + drain + (times[at] < longestWindow ? blocking : 0) > times[at]) {
                return false;
            }
        }
        return true;
    }
}
