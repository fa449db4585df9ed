package popcorn.planner.market;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import popcorn.base.units.Money;
import popcorn.plan.Site;
import popcorn.planner.input.yaml.Node;
import popcorn.planner.input.yaml.Section;

/**
 * Chooses the term on which each machine is rented.
 *
 * @param terms those that the site may take, of which the cheapest over a first year wins
 */
record Pricing(List<String> terms, ExchangeRates rates) {
    static final List<String> COMMITMENTS = List.of(Site.ON_DEMAND, Site.MONTHLY, "1y", "3y");

    /** Neither binds the account for longer than the month that a plan prices. */
    private static final List<String> UNCOMMITTED = List.of(Site.ON_DEMAND, Site.MONTHLY);

    /**
     * A machine and its port on one term, before any discount.
     *
     * @param commitment as a site would name it
     */
    record Quote(String commitment, double usdPerHour, double setupUsd, String currency) {
        private double firstYearUsd() {
            return Market.SETUP_MONTHS * Money.HOURS_PER_MONTH * usdPerHour + setupUsd;
        }
    }

    /** A commitment for which the provider has no prices is as good as none. */
    static Pricing of(Optional<String> stated, Collection<Offer> offers, ExchangeRates rates) {
        boolean ownSinglePrices = offers.stream()
                .allMatch(offer -> offer.sources().equals(Citations.NONE)
                        && offer.with("price")
                                .filter(layer -> byTerm(layer, "price"))
                                .isEmpty());
        return new Pricing(
                stated.filter(term -> term.equals(Site.ON_DEMAND)
                                || ownSinglePrices
                                || offers.stream().anyMatch(offer -> namesTerm(offer, term)))
                        .map(List::of)
                        .orElse(UNCOMMITTED),
                rates);
    }

    private static boolean namesTerm(Offer offer, String term) {
        return offer.with("price")
                .filter(layer -> byTerm(layer, "price"))
                .flatMap(layer -> figure(layer, "price", term, text -> text))
                .isPresent();
    }

    private static boolean byTerm(Section holder, String key) {
        return holder.node(key).filter(Node.Mapping.class::isInstance).isPresent();
    }

    /** A single figure holds on any term. */
    private static <T> Optional<T> figure(Section holder, String key, String term, Function<String, T> parser) {
        return byTerm(holder, key) ? holder.section(key, COMMITMENTS).get(term, parser) : holder.get(key, parser);
    }

    /** Nothing, if the machine or the port has no price on any of the terms. */
    Optional<Quote> quote(Offer offer, Optional<Section> port) {
        return terms.stream()
                .flatMap(term -> quote(offer, port, term).stream())
                .min(Comparator.comparingDouble(Quote::firstYearUsd));
    }

    /** What the machine costs an account that has not bought the quote's commitment. */
    Optional<Quote> uncommitted(Quote quote, Offer offer, Optional<Section> port) {
        return UNCOMMITTED.contains(quote.commitment()) ? Optional.of(quote) : quote(offer, port, Site.ON_DEMAND);
    }

    private Optional<Quote> quote(Offer offer, Optional<Section> port, String term) {
        return offer.with("price")
                .flatMap(machine -> figure(machine, "price", term, rates::perHour)
                        .flatMap(price -> {
                            String billed = billedAs(machine, term);
                            double setupUsd = offer.with("setup_fee")
                                    .flatMap(layer -> figure(layer, "setup_fee", billed, rates::once))
                                    .map(ExchangeRates.Price::usd)
                                    .orElse(0.0);
                            return portUsdPerHour(port, billed)
                                    .map(portUsd ->
                                            new Quote(billed, price.usd() + portUsd, setupUsd, price.currency()));
                        }));
    }

    /** Unless a price is written under a commitment, its unit says whether the machine is let by the month. */
    private static String billedAs(Section machine, String term) {
        if (byTerm(machine, "price") && !term.equals(Site.ON_DEMAND)) {
            return term;
        }
        if (figure(machine, "price", term, text -> text.matches(".*mo(nth)?")).orElseThrow()) {
            return Site.MONTHLY;
        }
        return term.equals(Site.MONTHLY) ? Site.ON_DEMAND : term;
    }

    private Optional<Double> portUsdPerHour(Optional<Section> port, String term) {
        return port.filter(priced -> priced.has("price"))
                .map(priced -> figure(priced, "price", term, rates::perHour).map(ExchangeRates.Price::usd))
                .orElse(Optional.of(0.0));
    }

    /** Whether a machine has a price at all, on these terms or on demand. */
    boolean prices(Offer offer) {
        return Stream.concat(terms.stream(), UNCOMMITTED.stream())
                .anyMatch(term -> quote(offer, Optional.empty(), term).isPresent());
    }

    /** The site's commitment before it is narrowed to its machines' own. */
    String commitment() {
        return UNCOMMITTED.contains(terms.getFirst()) ? Site.MIXED : terms.getFirst();
    }
}
