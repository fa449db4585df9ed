package popcorn.planner.market;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import popcorn.base.units.Money;
import popcorn.plan.Evidence;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;

/**
 * Reads prices in any currency that has a rate.
 *
 * @param usd for a unit of each
 * @param stated those whose rate the spec gives
 */
public record ExchangeRates(Map<String, Double> usd, Set<String> stated) {
    private static final Pattern CODE = Pattern.compile("[A-Za-z]{3}");

    private static final Function<String, Double> RATE = Values.number(1e-6, 1e6);

    /** An amount in dollars, and the currency that it was written in. */
    public record Price(double usd, String currency) {}

    static ExchangeRates shipped() {
        var usd = new TreeMap<>(Map.of(Money.USD, 1.0));
        Defaults.EXCHANGE_RATES.forEach(rate -> usd.put(currencyOf(rate), rate.require("usd", RATE, "1.2")));
        return new ExchangeRates(usd, Set.of());
    }

    /** The shipped rates, under those of a spec's {@code exchange_rates}. */
    static ExchangeRates of(Section top) {
        var usd = new TreeMap<>(shipped().usd());
        SequencedMap<String, Double> stated = top.table("exchange_rates", ExchangeRates::code, RATE, "{EUR: 1.17}");
        usd.putAll(stated);
        return new ExchangeRates(usd, stated.keySet());
    }

    private static String currencyOf(Section rate) {
        return rate.require("currency", ExchangeRates::code, "EUR");
    }

    private static String code(String text) {
        if (!CODE.matcher(text).matches() || text.equalsIgnoreCase(Money.USD)) {
            throw new IllegalArgumentException(
                    "'%s' is not the code of another currency, such as EUR.".formatted(text));
        }
        return text.toUpperCase(Locale.ROOT);
    }

    /** The source of a shipped rate. */
    public Optional<Evidence> evidence(String currency) {
        return Defaults.EXCHANGE_RATES.stream()
                .filter(rate -> currencyOf(rate).equals(currency) && !stated.contains(currency))
                .map(rate -> Citations.evidence(currency, Evidence.Figure.EXCHANGE_RATE, rate))
                .findFirst();
    }

    Price perHour(String text) {
        return parse(text, Money::parsePerHour);
    }

    public Price perByte(String text) {
        return parse(text, Money::parsePerByte);
    }

    Price once(String text) {
        return parse(text, Money::parseSum);
    }

    private Price parse(String text, Function<String, Money> amount) {
        String currency = Money.currencyOf(text).orElse(Money.USD);
        Double rate = usd.get(currency);
        if (rate == null) {
            throw new IllegalArgumentException(
                    "'%s' is in %s, which has no rate. Give its worth in dollars, as in 'exchange_rates: {%s: 1.3}'."
                            .formatted(text, currency, currency));
        }
        return new Price(rate * amount.apply(text).usd(), currency);
    }
}
