package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import popcorn.core.units.Formats;
import popcorn.plan.Plan;
import popcorn.plan.Site;
import popcorn.plan.Tradeoffs;
import popcorn.planner.Quotes;
import popcorn.planner.market.Shortlist;
import popcorn.planner.spec.Spec;

/**
 * What a buyer can choose between, in dollars. None of it is simulated.
 *
 * @param pairs of providers at list prices, cheapest first; empty unless the spec's own have price lists
 * @param changes to the spec, on the providers that it has
 */
public record Options(List<Pair> pairs, List<Change> changes) {
    /** The sum of what each costs when the plan is made for it alone; {@code metered} is whether neither counts on unlimited traffic. */
    public record Pair(
            List<String> providers, List<String> places, double usdPerMonth, double usdPerRequest, boolean metered) {}

    /** {@code privacy} is what viewers are then promised. */
    public record Change(String name, double usdPerMonth, double usdPerRequest, String privacy) {}

    /** One domain with one provider. */
    private record Half(Site site, double usdPerMonth, double weight, boolean metered) {}

    static Options of(Spec spec, Plan plan) {
        if (plan.cost().usdPerMonth() == null) {
            return new Options(List.of(), List.of());
        }
        var variations = new Variations(spec, plan);
        return new Options(variations.listed() ? pairs(variations) : List.of(), changes(variations));
    }

    private static List<Pair> pairs(Variations variations) {
        List<String> atListPrices = Stream.concat(
                        variations.anyProvider().stream(), Stream.of("egress_price=", "domains.*.egress_price="))
                .toList();
        Optional<Spec> open = variations
                .specWith(atListPrices)
                .filter(changed -> changed.domains().size() == 2);
        if (open.isEmpty()) {
            return List.of();
        }
        var quotes = new Quotes(open.get(), variations.plan());
        List<Shortlist> shortlists = open.get().sourcing().shortlists();
        quotes.ask(shortlists.stream()
                .flatMap(shortlist -> shortlist.markets().stream())
                .toList());
        var cheapest = new HashMap<Set<String>, List<Half>>();
        Comparator<List<Half>> byWeight = Comparator.<List<Half>>comparingDouble(
                        pair -> pair.getFirst().weight + pair.getLast().weight)
                .thenComparing(pair -> !Objects.equals(
                        pair.getFirst().site.area(), pair.getLast().site.area()));
        for (Half first : halves(quotes, shortlists.getFirst())) {
            for (Half second : halves(quotes, shortlists.getLast())) {
                if (!first.site.provider().equals(second.site.provider())) {
                    cheapest.merge(
                            Set.of(first.site.provider(), second.site.provider()),
                            List.of(first, second),
                            BinaryOperator.minBy(byWeight));
                }
            }
        }
        return cheapest.values().stream()
                .map(pair -> {
                    double usd = pair.stream().mapToDouble(Half::usdPerMonth).sum();
                    return new Pair(
                            pair.stream().map(half -> half.site.provider()).toList(),
                            pair.stream().map(half -> half.site.place()).toList(),
                            usd,
                            usd / variations.plan().cost().requestsPerMonth(),
                            pair.stream().allMatch(Half::metered));
                })
                .sorted(Comparator.comparingDouble(Pair::usdPerMonth)
                        .thenComparing(pair -> pair.providers().toString()))
                .toList();
    }

    private static List<Half> halves(Quotes quotes, Shortlist shortlist) {
        return shortlist.markets().stream()
                .flatMap(market -> quotes.of(market).stream()
                        .map(quote -> new Half(market.site(), quote.usdPerMonth(), quote.weight(), quote.metered())))
                .toList();
    }

    private static List<Change> changes(Variations variations) {
        Plan plan = variations.plan();
        var changes = new ArrayList<>(List.of(change("as specified, on " + Variations.providers(plan), plan)));
        if (plan.domains().size() == 2) {
            Optional.of(variations.furtherDomain())
                    .filter(set -> variations.listed())
                    .flatMap(variations::planWith)
                    .ifPresent(other -> changes.add(change(
                            "a third domain, on "
                                    + other.domains().getLast().site().place(),
                            other)));
            boolean relayed = plan.scheme().repliesDownloaded() < plan.scheme().domains();
            variations
                    .planWith(List.of("delivery=" + (relayed ? "direct" : "relay")))
                    .ifPresent(other ->
                            changes.add(change(relayed ? "no relay" : "a relay, which halves the download", other)));
        }
        Tradeoffs tradeoffs = plan.tradeoffs();
        if (tradeoffs != null && tradeoffs.anonymity().size() > 1) {
            tradeoffs.anonymity().reversed().stream()
                    .filter(point -> point.minAnonymity()
                            != Objects.requireNonNullElse(
                                    plan.library().minAnonymity(),
                                    plan.library().titles()))
                    .forEach(point -> changes.add(new Change(
                            "min_anonymity: " + point.minAnonymity(),
                            requireNonNull(point.usdPerMonth()),
                            requireNonNull(point.usdPerMonth()) / plan.cost().requestsPerMonth(),
                            "Each title hides among at least %s.".formatted(Formats.count(point.minAnonymity())))));
        }
        return changes;
    }

    private static Change change(String name, Plan plan) {
        return new Change(name, Variations.usd(plan), requireNonNull(plan.cost().usdPerRequest()), plan.guarantee());
    }
}
