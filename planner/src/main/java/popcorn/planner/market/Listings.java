package popcorn.planner.market;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.text.Suggestions;

/** All that providers offer: by the shipped price lists, and by those that a spec adds or replaces. */
final class Listings {
    private final SequencedMap<String, Supplier<PriceList>> lists = new LinkedHashMap<>();
    private final Map<String, List<Listing>> read = new HashMap<>();
    private final ExchangeRates rates;

    Listings(List<PriceList> own, ExchangeRates rates) {
        this.rates = rates;
        Defaults.PROVIDERS.forEach(provider -> lists.put(provider, () -> PriceList.shipped(provider)));
        own.forEach(list -> lists.put(list.provider, () -> list));
    }

    List<String> providers() {
        return List.copyOf(lists.keySet());
    }

    private List<Listing> of(String provider) {
        return read.computeIfAbsent(
                provider, name -> requireNonNull(lists.get(name)).get().listings(rates));
    }

    /** Every area, and then every region. */
    List<String> places() {
        return placesOf(
                providers().stream().flatMap(provider -> of(provider).stream()).toList());
    }

    private static List<String> placesOf(List<Listing> listings) {
        return Stream.concat(
                        listings.stream().map(Listing::area), listings.stream().map(Listing::region))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /**
     * Those that a site's keys allow.
     *
     * @param viewersIn the region or area that is being planned, if the spec lists any
     * @param ownPrices whether the site prices its machines and traffic itself, so that any region will do
     */
    List<Listing> allowed(String name, String provider, SiteKeys keys, @Nullable String viewersIn, boolean ownPrices) {
        boolean any = provider.equals(SiteKeys.ANY);
        List<Listing> all = keys.onNetwork(
                (any ? keys.providers(providers()) : List.of(provider))
                        .stream().flatMap(each -> of(each).stream()).toList(),
                any);
        List<String> places = keys.places();
        List<String> known = any ? places() : placesOf(all);
        for (String place : places) {
            if (!known.contains(place)) {
                if (!any && ownPrices && places.size() == 1) {
                    return List.of(all.getFirst().elsewhere(place));
                }
                throw keys.holder("region")
                        .error(
                                "region",
                                any
                                        ? "no provider has prices for '%s'. %s"
                                                .formatted(place, Suggestions.among(place, known))
                                        : "there are no %s prices for '%s'. Use one of %s, or give that region's prices with 'machines' and 'egress_price'."
                                                .formatted(provider, place, String.join(", ", known)));
            }
        }
        List<String> wanted = !any && places.isEmpty() && viewersIn == null
                ? List.of(requireNonNull(all.getFirst().region()))
                : places;
        List<Listing> found = all.stream()
                .filter(listing -> wanted.isEmpty() || wanted.stream().anyMatch(listing::isIn))
                .filter(listing -> viewersIn == null || listing.isIn(viewersIn))
                .toList();
        if (found.isEmpty()) {
            throw keys.holder("region")
                    .location("region")
                    .error("%s has no provider with prices in %s. Allow it other providers or regions."
                            .formatted(name, viewersIn == null ? String.join(" or ", places) : viewersIn));
        }
        return found;
    }
}
