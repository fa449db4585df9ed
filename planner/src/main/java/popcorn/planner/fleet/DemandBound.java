package popcorn.planner.fleet;

import static java.util.Objects.requireNonNull;

import popcorn.core.schedule.Timetable;
import popcorn.plan.MachineType;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Pyramid;

/**
 * The most work that can fall due on one machine within a time t, as two straight lines that both hold. One counts a
 * pass in every cycle, and the other a pass for every query that admission lets through.
 */
final class DemandBound {
    private double base;
    private double share;
    private double sparseBase;
    private double sparseShare;

    /**
     * How a slice's work recurs.
     *
     * @param cpuSeconds of an ordinary pass
     * @param extraSeconds with {@code extraShare} of all time, what larger batches add
     * @param queriesAtOnce with {@code queriesPerSecond}, the most that can come for it
     */
    record Recurrence(
            double cycleSeconds,
            double cpuSeconds,
            double extraSeconds,
            double extraShare,
            double queriesAtOnce,
            double queriesPerSecond) {
        /** A full batch in every cycle. */
        static Recurrence fullBatches(Hardware hardware, int segment) {
            double cycle = hardware.demand.segment(segment).cycleSeconds();
            return new Recurrence(cycle, hardware.cpuSeconds(segment), 0, 0, 1, 1 / cycle);
        }

        /**
         * A longer cycle with no higher a limit lets a full batch through only that often. So each pass is charged for the mean
         * batch at that rate, and each query for the most that it can add to a larger one.
         */
        static Recurrence amongCrowds(Hardware hardware, int segment) {
            CandidateSchedule schedule = hardware.demand.schedule();
            Pyramid pyramid = schedule.pyramid(segment);
            double cycle = schedule.cycleSeconds(segment);
            int limit = schedule.batchMax(segment);
            double period = cycle;
            for (Timetable.Cycle other : pyramid.timetable().segments()) {
                period = requireNonNull(other.batchMax()) <= limit ? Math.max(period, other.cycleSeconds()) : period;
            }
            double usual = Math.ceil(limit * cycle / period);
            double usualCpu = hardware.cpuSeconds(usual, schedule.pass(segment).layout());
            double usualPass = Math.max(hardware.readSeconds(segment), usualCpu);
            // Between measured batches the time is a straight line, so the most is at one of them or at the limit.
            double perQuery = limit > usual ? Math.max(0, hardware.cpuSeconds(segment) - usualPass) / limit : 0;
            for (MachineType.XorRate rate : hardware.type.xor()) {
                if (rate.batch() > usual && rate.batch() < limit) {
                    perQuery = Math.max(
                            perQuery,
                            (hardware.cpuSeconds(
                                                    rate.batch(),
                                                    schedule.pass(segment).layout())
                                            - usualPass)
                                    / rate.batch());
                }
            }
            Timetable.Cycle tightest = pyramid.tightestSegment();
            int admitted = requireNonNull(tightest.batchMax());
            return new Recurrence(
                    cycle,
                    usualCpu,
                    perQuery * limit * (1 + cycle / period),
                    perQuery * limit / period,
                    admitted * (1 + cycle / tightest.cycleSeconds()),
                    admitted / tightest.cycleSeconds());
        }
    }

    /** Adds a slice, whose window must be no shorter than any before it. */
    void add(Recurrence slice, double readSeconds, double window) {
        double pass = readSeconds > slice.cpuSeconds ? readSeconds : slice.cpuSeconds;
        double rate = pass / slice.cycleSeconds + slice.extraShare;
        base += pass + slice.extraSeconds - rate * window;
        share += rate;
        boolean sparse = slice.queriesPerSecond < 1 / slice.cycleSeconds;
        double sparseRate = sparse ? pass * slice.queriesPerSecond + slice.extraShare : rate;
        sparseBase += pass * (sparse ? slice.queriesAtOnce : 1) + slice.extraSeconds - sparseRate * window;
        sparseShare += sparseRate;
    }

    /** Whether the work that is due within so long can be done, with {@code margin} to spare. */
    boolean fitsIn(double seconds, double margin) {
        return sparseShare <= 1 && base + share * seconds + margin <= seconds;
    }

    /** Whether it also can at every later time: by the first line, or from where that fails, by the second. */
    boolean fitsEverAfter(double margin) {
        double failsAt = -(base + margin) / (share - 1);
        return share <= 1 || sparseBase + sparseShare * failsAt + margin <= failsAt;
    }

    double base() {
        return base;
    }

    double share() {
        return share;
    }
}
