package popcorn.planner.model.stream;

import java.util.ArrayList;
import java.util.List;
import popcorn.core.schedule.Timetable;

/**
 * A rule for cutting an object into segments. A slice's allowance is the time from a query's arrival until its chunk is
 * due; the cycle takes part of it, and the rest is the window in which the pass must run.
 *
 * @param growth the factor by which the allowance grows from one segment to the next
 * @param cycleShare the share of a segment's first allowance that its cycle takes
 * @param tilt how much that share changes from the first slice to the last
 * @param largestBatch the mean batch past which cycles stop growing
 */
record SegmentationRule(double growth, double cycleShare, double tilt, double largestBatch) {

    /** The rules that the optimiser starts from. */
    static final List<SegmentationRule> CANDIDATES = grid(
            List.of(2.0, 1.4),
            List.of(0.35, 0.5, 0.65, 0.8),
            List.of(0.0),
            List.of(Double.POSITIVE_INFINITY, 4096.0, 1024.0, 256.0));

    /** A finer grid. Its cycles start long and take a falling share, since later passes must wait for all the earlier. */
    static final List<SegmentationRule> FINE = grid(
            List.of(1.15, 1.3),
            List.of(0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9),
            List.of(0.0, -0.1, -0.2, -0.3, -0.4, -0.5),
            List.of(Double.POSITIVE_INFINITY));

    /** A few from across each of those grids, for a sketch. */
    static final List<SegmentationRule> FEW =
            grid(List.of(1.7), List.of(0.35, 0.65, 0.8), List.of(0.0), List.of(Double.POSITIVE_INFINITY, 1024.0));

    static final List<SegmentationRule> FEW_FINE =
            grid(List.of(1.15), List.of(0.7, 0.8, 0.9), List.of(0.0, -0.2, -0.4), List.of(Double.POSITIVE_INFINITY));

    private static List<SegmentationRule> grid(
            List<Double> growths, List<Double> cycleShares, List<Double> tilts, List<Double> largestBatches) {
        var all = new ArrayList<SegmentationRule>();
        for (double growth : growths) {
            for (double cycleShare : cycleShares) {
                for (double tilt : tilts) {
                    largestBatches.forEach(largest -> all.add(new SegmentationRule(growth, cycleShare, tilt, largest)));
                }
            }
        }
        return List.copyOf(all);
    }

    /** The rules a step or two away in one respect, for refining the best. */
    List<SegmentationRule> neighbours() {
        var near = new ArrayList<SegmentationRule>();
        for (int step : new int[] {-2, -1, 1, 2}) {
            near.add(new SegmentationRule(
                    Math.clamp(1 + (growth - 1) * Math.pow(1.3, step), 1.15, 4), cycleShare, tilt, largestBatch));
            near.add(new SegmentationRule(growth, Math.clamp(cycleShare + 0.04 * step, 0.2, 0.9), tilt, largestBatch));
            near.add(new SegmentationRule(growth, cycleShare, Math.clamp(tilt + 0.06 * step, -0.5, 0.5), largestBatch));
            near.add(new SegmentationRule(growth, cycleShare, tilt, Math.max(16, largestBatch * Math.pow(1.4, step))));
        }
        return near;
    }

    /** The segments, without admission limits, if a chunk is delivered every {@code chunkSeconds}. */
    List<Timetable.Cycle> apply(int slices, double chunkSeconds, double firstAllowance, double arrivalsPerSecond) {
        double longestCycle = largestBatch / arrivalsPerSecond;
        var segments = new ArrayList<Timetable.Cycle>();
        for (int first = 0; first < slices; ) {
            double allowance = firstAllowance + first * chunkSeconds;
            double along = Math.log(allowance / firstAllowance) / Math.log1p(slices * chunkSeconds / firstAllowance);
            double cycle = Math.min(Math.clamp(cycleShare + tilt * along, 0.2, 0.9) * allowance, longestCycle);
            int count = cycle == longestCycle
                    ? slices - first
                    : Math.clamp(Math.round((growth - 1) * allowance / chunkSeconds), 1, slices - first);
            segments.add(new Timetable.Cycle(first, count, Math.max(1, Math.floor(cycle * 1000)) / 1000, null));
            first += count;
        }
        return segments;
    }
}
