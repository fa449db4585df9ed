package popcorn.planner.cost;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Library;
import popcorn.plan.PlannedCollection;
import popcorn.planner.market.Market;
import popcorn.planner.provision.Headroom;

/** The same viewings with no privacy: one unpadded copy of each title, from one provider, with no spare and no object store. */
record PlainDelivery(Library library, double peakBytesPerSecond, double monthlyBytes) {
    /** At the cheapest of these. */
    @Nullable
    Double usdPerMonth(List<Market> markets) {
        return markets.stream()
                .flatMap(market -> Stream.ofNullable(market.egress())
                        // A flat price is a CDN's, which brings its own servers.
                        .map(tariff -> tariff.usdToSend(monthlyBytes) + (tariff.flat() ? 0 : servers(market))))
                .min(Double::compare)
                .orElse(null);
    }

    /** The cheapest that hold the library once, and can read and send the peak. */
    private double servers(Market market) {
        double storedBytes = library.titleSecondsTotal()
                * library.collectionsOf(0).stream()
                        .mapToDouble(PlannedCollection::bitrateBps)
                        .sum()
                / 8;
        return market.types().stream()
                .mapToDouble(type -> {
                    double bps = Math.min(
                            type.readBps(), Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY));
                    double machines =
                            Math.ceil(Math.max(storedBytes / type.storageBytes(), 8 * peakBytesPerSecond / bps)
                                    / Headroom.USABLE);
                    return machines == 0
                            ? 0
                            : machines * (Market.usdPerMonth(type) + Market.overageUsd(type, monthlyBytes / machines));
                })
                .min()
                .orElseThrow();
    }
}
