package popcorn.planner;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import popcorn.plan.Cost;
import popcorn.plan.Plan;
import popcorn.planner.market.Market;
import popcorn.planner.market.Tariff;
import popcorn.planner.spec.Spec;

/**
 * What each domain of a spec would cost in each market, if the whole plan were made for that market. A domain's cost hardly
 * depends on where the others are, so these rank the combinations without planning each.
 */
public final class Quotes {
    private final Spec spec;
    private final Plan reference;

    /** By the types and tariffs, which regions often have in common. */
    private final Map<List<Object>, Optional<Plan>> plans = new ConcurrentHashMap<>();

    /** A domain's part of the bill, with the key server's if that follows it; {@code weight} has its set-up fees too. */
    public record Quote(double usdPerMonth, double weight, boolean metered) {}

    /** All are for the library's shape in a plan of this spec. */
    public Quotes(Spec spec, Plan reference) {
        this.spec = spec.withLibrary(reference.library());
        this.reference = reference;
    }

    /** The spec with every domain in one market. */
    static Spec allIn(Spec spec, Market market) {
        return spec.withDomains(
                spec.scheme(), spec.domains().stream().map(market::inPlaceOf).toList());
    }

    static List<Object> keyOf(Market market) {
        return List.of(market.types(), market.tariffs());
    }

    boolean known(Market market) {
        return plans.containsKey(keyOf(market));
    }

    /** Plans for these markets, on every core. */
    public void ask(List<Market> markets) {
        markets.stream()
                .filter(market -> !known(market))
                .collect(Collectors.toMap(Quotes::keyOf, market -> market, (first, same) -> first))
                .entrySet()
                .stream()
                .parallel()
                .forEach(each -> plans.put(
                        each.getKey(),
                        Planner.modelOf(allIn(spec, each.getValue())).sketch()));
    }

    /** Of a market that has been asked for. Empty if no plan fits. */
    public Optional<Quote> of(Market market) {
        boolean keys = market.name().equals(spec.sourcing().keys().follows());
        return requireNonNull(plans.get(keyOf(market))).map(plan -> {
            List<Cost.Line> lines = plan.cost().lines().stream()
                    .filter(line -> line.payer().equals(market.name())
                            || (keys && line.payer().equals(spec.keyserver().name())))
                    .toList();
            return new Quote(
                    lines.stream()
                            .mapToDouble(line -> Objects.requireNonNullElse(line.usdPerMonth(), 0.0))
                            .sum(),
                    weight(lines),
                    plan.domains().stream()
                            .flatMap(domain -> domain.machineTypes().stream())
                            .noneMatch(type -> type.terms().unlimitedTraffic()));
        });
    }

    /** A month of these lines and of their set-up fees. */
    static double weight(List<Cost.Line> lines) {
        return lines.stream()
                .mapToDouble(line -> Objects.requireNonNullElse(line.usdPerMonth(), 0.0)
                        + Objects.requireNonNullElse(line.setupUsd(), 0.0) / Market.SETUP_MONTHS)
                .sum();
    }

    /** No more than a quote's weight, and had without planning: one machine, and the traffic. */
    double bound(Market market) {
        Tariff egress = market.egress();
        double sent = reference.cost().lines().stream()
                .filter(line -> line.payer().equals(market.name()) && line.item() == Cost.Item.EGRESS)
                .mapToDouble(line -> requireNonNull(line.bytes()))
                .sum();
        return (egress == null ? 0 : egress.usdToSend(sent))
                + market.types().stream().mapToDouble(Market::usdPerMonth).min().orElseThrow();
    }
}
