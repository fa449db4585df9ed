package popcorn.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Plan;
import popcorn.planner.market.Market;
import popcorn.planner.market.Shortlist;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Spec;

/** Chooses a market for each domain that has several, and never one provider for two domains. */
final class ProviderChoice {
    /** Combinations that are quoted within this factor of the best are sketched together, up to so many. */
    private static final double CLOSE = 1.05;

    private static final int FINALISTS = 3;

    private final Spec spec;
    private final List<Shortlist> shortlists;
    private final Quotes quotes;

    /** Each market's quote, or its bound until that is needed. */
    private final IdentityHashMap<Market, Double> weights = new IdentityHashMap<>();

    private ProviderChoice(Spec spec, Plan reference) {
        this.spec = spec.withLibrary(reference.library());
        shortlists = spec.sourcing().shortlists();
        quotes = new Quotes(spec, reference);
    }

    /** Where nothing fits, any combination is given, so that planning it can say why. */
    static Spec settle(Spec spec) {
        if (spec.sourcing().settled()) {
            return spec;
        }
        List<List<Market>> possible = combinations(spec.sourcing().shortlists(), market -> 0);
        if (possible.isEmpty()) {
            throw new InfeasibleException(
                    "%s: there are too few providers for each domain to have its own. Allow more providers or regions."
                            .formatted(spec.origin().domains()));
        }
        return spec.withDomains(
                spec.scheme(),
                reference(spec)
                        .flatMap(plan -> new ProviderChoice(spec, plan).cheapest())
                        .orElse(possible.getFirst()));
    }

    /** A plan to take the library's shape from. Markets with cheap traffic come first, since one of those is likely to win. */
    private static Optional<Plan> reference(Spec spec) {
        List<Market> markets = spec.sourcing().shortlists().stream()
                .filter(shortlist -> !shortlist.settled())
                .flatMap(shortlist -> shortlist.markets().stream())
                .sorted(Comparator.comparingDouble((Market market) ->
                                market.egress() == null ? 0 : market.egress().usdFor(1e15))
                        .thenComparingInt(market -> market.types().size()))
                .toList();
        return markets.stream()
                .map(market -> Planner.modelOf(Quotes.allIn(spec, market)).sketch())
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** The lightest first. Of a provider's markets, each domain gets the lightest. */
    private static List<List<Market>> combinations(List<Shortlist> shortlists, ToDoubleFunction<Market> weight) {
        Set<String> named = shortlists.stream()
                .filter(shortlist -> !shortlist.anyProvider())
                .map(shortlist -> providerOf(shortlist.markets().getFirst()))
                .collect(Collectors.toSet());
        List<List<Market>> combinations = List.of(List.of());
        for (Shortlist shortlist : shortlists) {
            Collection<Market> lightest = shortlist.markets().stream()
                    .collect(Collectors.toMap(
                            ProviderChoice::providerOf,
                            market -> market,
                            BinaryOperator.minBy(Comparator.comparingDouble(weight)),
                            LinkedHashMap::new))
                    .values();
            combinations = combinations.stream()
                    .flatMap(begun -> lightest.stream()
                            .filter(market -> !shortlist.anyProvider()
                                    || (!named.contains(providerOf(market))
                                            && begun.stream()
                                                    .noneMatch(taken ->
                                                            providerOf(taken).equals(providerOf(market)))))
                            .map(market -> Stream.concat(begun.stream(), Stream.of(market))
                                    .toList()))
                    .sorted(Comparator.comparingDouble(
                            markets -> markets.stream().mapToDouble(weight).sum()))
                    .toList();
        }
        return combinations;
    }

    private static String providerOf(Market market) {
        return market.site().provider();
    }

    private Optional<List<Market>> cheapest() {
        List<List<Market>> close = close();
        if (close.size() < 2) {
            return close.stream().findFirst().map(this::together);
        }
        return close.stream()
                .parallel()
                .flatMap(markets -> Planner.modelOf(spec.withDomains(spec.scheme(), markets)).sketch().stream()
                        .map(plan ->
                                Map.entry(markets, Quotes.weight(plan.cost().lines()))))
                .min(Map.Entry.comparingByValue())
                .map(best -> together(best.getKey()));
    }

    /** Quotes markets until the best combinations consist of quoted ones. So one that its traffic rules out is never planned. */
    private List<List<Market>> close() {
        while (true) {
            shortlists.forEach(shortlist -> shortlist
                    .markets()
                    .forEach(market -> weights.put(
                            market,
                            shortlist.settled()
                                    ? 0
                                    : quotes.known(market)
                                            ? quotes.of(market)
                                                    .map(Quotes.Quote::weight)
                                                    .orElse(Double.POSITIVE_INFINITY)
                                            : quotes.bound(market))));
            List<List<Market>> ranked = combinations(shortlists, this::weightOf);
            double limit = CLOSE * weightOf(ranked.getFirst());
            List<List<Market>> close = ranked.stream()
                    .filter(markets -> Double.isFinite(limit) && weightOf(markets) <= limit)
                    .limit(FINALISTS)
                    .toList();
            List<Market> unquoted = close.stream()
                    .flatMap(markets -> IntStream.range(0, markets.size())
                            .filter(domain -> !shortlists.get(domain).settled())
                            .mapToObj(markets::get))
                    .filter(market -> !quotes.known(market))
                    .toList();
            if (unquoted.isEmpty()) {
                return close;
            }
            quotes.ask(unquoted);
        }
    }

    private double weightOf(Market market) {
        return requireNonNull(weights.get(market));
    }

    private double weightOf(List<Market> markets) {
        return markets.stream().mapToDouble(this::weightOf).sum();
    }

    /** Among a provider's regions at the same price, each domain moves to one in another domain's area. */
    private List<Market> together(List<Market> chosen) {
        var markets = new ArrayList<>(chosen);
        for (int domain = 0; domain < markets.size(); domain++) {
            Market own = markets.get(domain);
            List<@Nullable String> areas = markets.stream()
                    .filter(other -> !other.name().equals(own.name()))
                    .map(other -> other.site().area())
                    .toList();
            markets.set(
                    domain,
                    shortlists.get(domain).markets().stream()
                            .filter(market -> providerOf(market).equals(providerOf(own))
                                    && Quotes.keyOf(market).equals(Quotes.keyOf(own)))
                            .filter(market -> areas.contains(market.site().area()))
                            .findFirst()
                            .orElse(own));
        }
        return markets;
    }
}
