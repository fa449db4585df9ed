package popcorn.planner.model.stream;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import popcorn.plan.MachineType;
import popcorn.planner.market.Market;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Pyramid;
import popcorn.planner.spec.Spec;

/**
 * What object servers must cost under any cuts and placement, even if they could be rented in fractions, ran flat out,
 * needed no headroom, and replies took no space.
 */
final class LowerBound {
    private static final int WEIGHINGS = 10;

    private LowerBound() {}

    static double usdPerHour(Spec spec, CandidateSchedule schedule) {
        return spec.domains().stream()
                .mapToDouble(market -> domain(market, schedule))
                .sum();
    }

    private static double domain(Market market, CandidateSchedule schedule) {
        // A machine may read for one slice while it computes for another, so it is as busy as the busier of the two.
        // That is at least any weighted mean of them, and such a mean can be summed slice by slice.
        double passes = IntStream.rangeClosed(0, WEIGHINGS)
                .mapToDouble(step -> schedule.pyramids.stream()
                        .mapToDouble(pyramid -> passes(
                                market,
                                pyramid,
                                pyramid.arrivalsPerSecond() * schedule.lanes,
                                (double) step / WEIGHINGS))
                        .sum())
                .max()
                .orElseThrow();
        double storedBytes = schedule.pyramids.stream()
                .mapToDouble(pyramid ->
                        (double) pyramid.layout().slices() * pyramid.layout().sliceBytes())
                .sum();
        double sentBps = schedule.pyramids.stream()
                .mapToDouble(pyramid -> 8
                        * pyramid.arrivalsPerSecond()
                        * schedule.lanes
                        * pyramid.layout().slices()
                        * pyramid.layout().replyBytes())
                .sum();
        double storage = cheapest(market, type -> storedBytes / type.storageBytes());
        double egress = cheapest(
                market, type -> sentBps / Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY));
        return Math.max(passes, Math.max(storage, egress));
    }

    private static double passes(Market market, Pyramid pyramid, double rate, double diskWeight) {
        double sliceBits = 8.0 * pyramid.layout().sliceBytes();
        double[] least = new double[pyramid.layout().slices()];
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        for (MachineType type : market.types()) {
            double peakBps = 1e9
                    * type.xor().stream()
                            .mapToDouble(MachineType.XorRate::gbps)
                            .max()
                            .orElseThrow();
            double computing = (1 - diskWeight) * rate * sliceBits / peakBps;
            for (int slice = 0; slice < least.length; slice++) {
                // A pass can serve no query that came more than an allowance after the one that it must meet.
                double longestGap = pyramid.allowance(slice + 1) + 1 / rate;
                double reading = diskWeight * sliceBits / type.readBps() / longestGap;
                least[slice] = Math.min(
                        least[slice], (reading + computing) * Objects.requireNonNullElse(type.usdPerHour(), 0.0));
            }
        }
        return Arrays.stream(least).sum();
    }

    private static double cheapest(Market market, ToDoubleFunction<MachineType> machines) {
        double least = Double.POSITIVE_INFINITY;
        for (MachineType type : market.types()) {
            least = Math.min(least, machines.applyAsDouble(type) * Objects.requireNonNullElse(type.usdPerHour(), 0.0));
        }
        return least;
    }
}
