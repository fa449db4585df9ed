package popcorn.planner.market;

import java.util.List;
import popcorn.plan.MachineType;
import popcorn.plan.ServingCost;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;

/** Estimates processor time for machines that nobody has calibrated, from one core that we measured. */
final class CoreCurves {
    static final List<String> WIDTHS = List.of("128", "256", "512");

    private static final Section CURVES = new Section(
            PriceList.resource("core-curves.yaml"),
            "",
            List.of("format_version", "source", "discount", "serving", "128", "256", "512"));

    private static final double SPEED = 1 - CURVES.require("discount", Values.share(0, 1), "50%");

    private CoreCurves() {}

    static ServingCost servingCost() {
        ServingCost measured = Offer.servingCost(CURVES);
        return new ServingCost(
                measured.viewerSeconds() / SPEED,
                measured.connectionSeconds() / SPEED,
                measured.replySeconds() / SPEED,
                measured.throughputBps() * SPEED);
    }

    static List<MachineType.XorRate> estimate(String vectorBits, int cores) {
        double scale = cores * SPEED;
        return Offer.xorRates(CURVES, vectorBits).stream()
                .map(rate -> new MachineType.XorRate(rate.batch(), rate.gbps() * scale))
                .toList();
    }
}
