package popcorn.planner.provision;

import java.util.Objects;
import java.util.function.ToDoubleFunction;
import popcorn.core.plan.MachineType;
import popcorn.planner.market.Market;
import popcorn.planner.spec.Spec;

/**
 * What machines must cost under any cuts and placement, even if they could be rented in fractions, ran flat out, needed
 * no headroom, and replies took no space.
 */
final class LowerBound {
    private LowerBound() {}

    static double usdPerHour(Spec spec, Design design) {
        return cheapest(spec.keyserver(), type -> 1)
                + spec.domains().stream()
                        .mapToDouble(market -> domain(market, design))
                        .sum();
    }

    private static double domain(Market market, Design design) {
        double rate = design.arrivalsPerSecond * design.lanes;
        double sliceBits = 8.0 * design.layout.sliceBytes();
        int slices = design.layout.slices();
        double passes = 0;
        for (int slice = 0; slice < slices; slice++) {
            // A pass can serve no query that came more than an allowance after the one that it must meet.
            double longestGap = design.allowance(slice + 1) + 1 / rate;
            passes += cheapest(
                    market,
                    type -> Math.max(
                            sliceBits / type.readBps() / longestGap, rate * sliceBits / peakBitsPerSecond(type)));
        }
        double storage = cheapest(market, type -> slices * sliceBits / 8 / type.storageBytes());
        double egress = cheapest(
                market,
                type -> 8
                        * rate
                        * slices
                        * design.layout.replyBytes()
                        / Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY));
        return Math.max(Math.max(passes, cheapest(market, type -> 1)), Math.max(storage, egress));
    }

    private static double peakBitsPerSecond(MachineType type) {
        double peak = 0;
        for (MachineType.XorRate rate : type.xor()) {
            peak = Math.max(peak, rate.gbps() * 1e9);
        }
        return peak;
    }

    private static double cheapest(Market market, ToDoubleFunction<MachineType> machines) {
        double least = Double.POSITIVE_INFINITY;
        for (MachineType type : market.types()) {
            least = Math.min(least, machines.applyAsDouble(type) * Objects.requireNonNullElse(type.usdPerHour(), 0.0));
        }
        return least;
    }
}
