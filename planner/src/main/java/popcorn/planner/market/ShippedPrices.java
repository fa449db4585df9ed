package popcorn.planner.market;

import java.util.Objects;
import java.util.Optional;
import popcorn.plan.Site;

/** The price lists that come with the planner. */
public final class ShippedPrices {
    private ShippedPrices() {}

    /** Starts to parse them on another core, since a command that plans will need some. */
    public static void readAhead() {
        Thread.ofPlatform().daemon().name("price lists").start(() -> Defaults.PROVIDERS.forEach(PriceList::shipped));
    }

    /** What a site pays for traffic on its provider's first network, if the shipped lists have its region. */
    public static Optional<Tariff> egress(Site site) {
        return Defaults.PROVIDERS.stream()
                .filter(site.provider()::equals)
                .flatMap(provider -> PriceList.shipped(provider).listings(ExchangeRates.shipped()).stream())
                .filter(listing -> Objects.equals(listing.region(), site.region()))
                .findFirst()
                .map(RegionalOffer::egress)
                .map(tariff -> tariff.times(1 - site.discount()));
    }
}
