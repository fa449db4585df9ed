package popcorn.planner.market;

import java.util.List;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Evidence;
import popcorn.plan.OrderNotes;

/**
 * What one provider offers in one region, on one of its networks.
 *
 * @param offers the machines that it rents there
 * @param shapes all that it has anywhere, to which a spec may add a price
 * @param egress null if traffic has no price, or comes with the machines
 */
record RegionalOffer(
        String provider,
        @Nullable String region,
        @Nullable String area,
        @Nullable String network,
        @Nullable String ordering,
        OrderNotes order,
        List<Offer> offers,
        List<Offer> shapes,
        @Nullable Tariff egress,
        @Nullable Tariff objectStore,
        Extra address,
        Extra bootDisk) {
    /** What each machine is charged for besides itself. */
    record Extra(double usdPerMonth, List<Evidence> evidence) {
        static final Extra NONE = new Extra(0, List.of());
    }

    /** For a provider that has no price list. */
    static RegionalOffer unlisted(String provider, @Nullable String region, List<Offer> offers, List<Offer> shapes) {
        return new RegionalOffer(
                provider,
                region,
                null,
                null,
                null,
                OrderNotes.NONE,
                offers,
                shapes,
                null,
                null,
                Extra.NONE,
                Extra.NONE);
    }

    /** For a region that the list does not have, where a spec must give the prices of machines and traffic. */
    RegionalOffer elsewhere(String other) {
        return new RegionalOffer(
                provider,
                other,
                null,
                network,
                ordering,
                new OrderNotes(order.confirm(), null),
                List.of(),
                shapes,
                null,
                objectStore,
                address,
                bootDisk);
    }

    /** {@code place} is a region or an area. */
    boolean isIn(String place) {
        return place.equals(region) || place.equals(area);
    }
}
