package popcorn.planner.market;

import java.util.Objects;
import java.util.Optional;
import popcorn.plan.Site;

/** Prices for a plan that does not state them. */
public final class ShippedPrices {
    private ShippedPrices() {}

    /** What a site pays for traffic on its provider's first network, if the shipped lists have its region. */
    public static Optional<Tariff> egress(Site site) {
        return Defaults.PROVIDERS.stream()
                .filter(site.provider()::equals)
                .flatMap(provider -> PriceList.shipped(provider).listings(ExchangeRates.shipped()).stream())
                .filter(listing -> Objects.equals(listing.region(), site.region()))
                .findFirst()
                .map(Listing::egress)
                .map(tariff -> tariff.discounted(site.discount()));
    }
}
