package popcorn.planner.model.stream;

import static java.util.Objects.requireNonNull;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import popcorn.core.layout.Layout;
import popcorn.core.schedule.Timetable;
import popcorn.plan.MachineType;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.ProcessorTime;
import popcorn.planner.provision.Pyramid;

/**
 * What one slice of a segment asks of a machine.
 *
 * @param flow the bytes of its replies a second
 * @param batchBytes those of its largest batch
 * @param stripeOnOneCore the share of a pass's processor time that one core spends on a stripe
 * @param expansionSeconds how long a pass may first wait for its queries to be expanded
 */
record SliceCost(
        double readSeconds,
        double cpuSeconds,
        double cycleSeconds,
        double storedBytes,
        double flow,
        double batchBytes,
        int stripes,
        double stripeOnOneCore,
        double expansionSeconds) {
    /** {@code usableCpu} is from {@link #usableCpu}. */
    static SliceCost of(CandidateSchedule schedule, int segment, MachineType type, double usableCpu) {
        Pyramid pyramid = schedule.pyramid(segment);
        Layout layout = pyramid.layout();
        double replyBytes = layout.replyBytes();
        return new SliceCost(
                8 * pyramid.passBytes() / type.readBps() / schedule.usable,
                ProcessorTime.ofPass(type, schedule.batchMax(segment), layout) / usableCpu,
                schedule.cycleSeconds(segment),
                layout.sliceBytes() * (1 + schedule.reserve.swap()),
                pyramid.sustainedArrivalsPerSecond() * replyBytes,
                schedule.batchMax(segment) * replyBytes,
                layout.stripes(),
                (double) type.cores() / layout.stripes(),
                type.expansionSeconds(schedule.batchMax(segment), layout) / schedule.usable);
    }

    /** What taking viewers in leaves for passes. */
    static double usableCpu(CandidateSchedule schedule, MachineType type) {
        return Math.max(
                0,
                schedule.usable
                        - ProcessorTime.shareOfArrivals(type, schedule.pyramids, Pyramid::sustainedArrivalsPerSecond));
    }

    /** {@code slowdown} is how much longer reading takes for the replies that pass through the disk. */
    double passSeconds(double slowdown) {
        return Math.max(readSeconds * slowdown, cpuSeconds);
    }

    /** The time after a pass has issued its last stripe until that stripe is done, and any that went to expansion before its first. */
    double drainSeconds(double slowdown) {
        return expansionSeconds + cpuSeconds * stripeOnOneCore + readSeconds * slowdown / stripes;
    }

    /** The share of a pass for which it can keep a more urgent one waiting. */
    double uninterrupted() {
        return Math.min(1, Layout.STRIPES_IN_FLIGHT_PER_CORE * stripeOnOneCore);
    }

    Limit bound(double slowdown) {
        return readSeconds * slowdown > cpuSeconds ? Limit.DISK : Limit.CPU;
    }

    /**
     * A longer cycle with no higher a limit lets a full batch through only that often. So each pass is charged for the mean
     * batch at that rate, and each query for the most that it can add to a larger one.
     */
    DemandBound.Recurrence amongCrowds(CandidateSchedule schedule, int segment, MachineType type, double usable) {
        Pyramid pyramid = schedule.pyramid(segment);
        int limit = schedule.batchMax(segment);
        double period = pyramid.timetable().segments().stream()
                .filter(other -> requireNonNull(other.batchMax()) <= limit)
                .mapToDouble(Timetable.Cycle::cycleSeconds)
                .max()
                .orElseThrow();
        double usual = Math.ceil(limit * cycleSeconds / period);

        DoubleUnaryOperator cpu = batch -> ProcessorTime.ofPass(type, batch, pyramid.layout()) / usable;
        double usualPass = Math.max(readSeconds, cpu.applyAsDouble(usual));
        // Between measured batches the time is a straight line, so the most is at one of them.
        double perQuery = IntStream.concat(
                        type.xor().stream().mapToInt(MachineType.XorRate::batch), IntStream.of(limit))
                .filter(batch -> batch > usual && batch <= limit)
                .mapToDouble(batch -> Math.max(0, cpu.applyAsDouble(batch) - usualPass) / batch)
                .max()
                .orElse(0);
        Timetable.Cycle tightest = pyramid.tightestSegment();
        int admitted = requireNonNull(tightest.batchMax());
        return new DemandBound.Recurrence(
                cycleSeconds,
                cpu.applyAsDouble(usual),
                perQuery * limit * (1 + cycleSeconds / period),
                perQuery * limit / period,
                admitted * (1 + cycleSeconds / tightest.cycleSeconds()),
                admitted / tightest.cycleSeconds());
    }
}
