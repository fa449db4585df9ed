package popcorn.planner.market;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.text.Suggestions;
import popcorn.planner.compute.Cores;
import popcorn.planner.compute.Memo;

/** All that providers offer: by the shipped price lists, and by those that a spec adds or replaces. */
final class Listings {
    private final SequencedMap<String, Supplier<PriceList>> lists = new LinkedHashMap<>();
    private final Memo<String, List<RegionalOffer>> read = new Memo<>();
    private final ExchangeRates rates;

    Listings(List<PriceList> own, ExchangeRates rates) {
        this.rates = rates;
        Defaults.PROVIDERS.forEach(provider -> lists.put(provider, () -> PriceList.shipped(provider)));
        own.forEach(list -> lists.put(list.provider, () -> list));
    }

    List<String> providers() {
        return List.copyOf(lists.keySet());
    }

    private List<RegionalOffer> of(String provider) {
        return read.get(provider, name -> requireNonNull(lists.get(name)).get().listings(rates));
    }

    /** Every area, and then every region. */
    List<String> places() {
        return placesOf(
                Cores.map(providers(), this::of).stream().flatMap(List::stream).toList());
    }

    private static List<String> placesOf(List<RegionalOffer> listings) {
        return Stream.concat(
                        listings.stream().map(RegionalOffer::area),
                        listings.stream().map(RegionalOffer::region))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /**
     * Those of these providers that an operator's requirements allow.
     *
     * @param viewersIn the region or area that is being planned, if the spec lists any
     * @param ownPrices whether the site prices its machines and traffic itself, so that any region will do
     */
    List<RegionalOffer> allowed(
            Requirements wanted, List<String> providers, @Nullable String viewersIn, boolean ownPrices) {
        boolean any = wanted.anyProvider();
        List<RegionalOffer> all = onNetwork(
                wanted,
                Cores.map(providers, this::of).stream().flatMap(List::stream).toList());
        List<Requirements.Written> stated = wanted.where().places();
        for (Requirements.Written place : stated) {
            List<String> known = any ? places() : placesOf(all);
            if (!known.contains(place.text())) {
                if (!any && ownPrices && stated.size() == 1) {
                    return List.of(all.getFirst().elsewhere(place.text()));
                }
                throw place.error(
                        any
                                ? "no provider has prices for '%s'. %s"
                                        .formatted(place.text(), Suggestions.among(place.text(), known))
                                : "there are no %s prices for '%s'. Use one of %s, or give that region's prices with 'machines' and 'egress_price'."
                                        .formatted(providers.getFirst(), place.text(), String.join(", ", known)));
            }
        }
        List<String> places = !any && stated.isEmpty() && viewersIn == null
                ? List.of(requireNonNull(all.getFirst().region()))
                : stated.stream().map(Requirements.Written::text).toList();
        List<RegionalOffer> found = all.stream()
                .filter(listing -> places.isEmpty() || places.stream().anyMatch(listing::isIn))
                .filter(listing -> viewersIn == null || listing.isIn(viewersIn))
                .toList();
        if (found.isEmpty()) {
            throw (stated.isEmpty()
                            ? wanted.section().location("region")
                            : stated.getFirst().location())
                    .error("%s has no provider with prices in %s. Allow it other providers or regions."
                            .formatted(wanted.name(), viewersIn == null ? String.join(" or ", places) : viewersIn));
        }
        return found;
    }

    /** Unless one is named, a provider that is itself named keeps to its first network. */
    private static List<RegionalOffer> onNetwork(Requirements wanted, List<RegionalOffer> listings) {
        List<String> networks = listings.stream()
                .flatMap(listing -> Stream.ofNullable(listing.network()))
                .distinct()
                .toList();
        String network = wanted.where()
                .network()
                .map(stated -> stated.among(Stream.concat(networks.stream(), Stream.of(Requirements.ANY))
                        .toList()))
                .orElse(wanted.anyProvider() || networks.isEmpty() ? Requirements.ANY : networks.getFirst());
        return listings.stream()
                .filter(listing -> network.equals(Requirements.ANY)
                        || listing.network() == null
                        || network.equals(listing.network()))
                .toList();
    }
}
