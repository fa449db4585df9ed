package popcorn.planner.market;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import popcorn.base.units.Bytes;
import popcorn.base.units.Money;
import popcorn.plan.Evidence;
import popcorn.planner.input.yaml.Section;

/**
 * The price of a month's traffic or storage, in tiers.
 *
 * @param feeUsd charged whatever the amount
 * @param countsHeaders whether traffic is metered by the packet
 * @param flat whether it is a price that the spec states, and not a provider's
 */
public record Tariff(
        List<Tier> tiers,
        double feeUsd,
        boolean countsHeaders,
        boolean flat,
        String currency,
        List<Evidence> evidence) {
    static final List<String> KEYS = List.of("name", "tiers", "fee", "source", "counts_headers");

    /** For an account whose traffic comes with its servers. */
    static final Tariff INCLUDED = new Tariff(List.of(), 0, false, false, Money.USD, List.of());

    /** The price of each byte past {@code from}, until the next tier. */
    public record Tier(Bytes from, Money perByte) {}

    public static Tariff flat(ExchangeRates.Price perByte) {
        return new Tariff(
                List.of(new Tier(new Bytes(0), new Money(perByte.usd()))),
                0,
                false,
                true,
                perByte.currency(),
                List.of());
    }

    static Tariff read(Section section, Evidence.Figure figure, Citations sources, ExchangeRates rates) {
        String example = "{0 GB: 0.09 USD/GB, 10 TB: 0.05 USD/GB}";
        SequencedMap<Bytes, ExchangeRates.Price> prices = section.table("tiers", Bytes::parse, rates::perByte, example);
        if (prices.isEmpty()) {
            throw section.missing("tiers", example);
        }
        Optional<Evidence> headers = sources.cited(section, "counts_headers", Evidence.Figure.PACKET_HEADERS);
        return new Tariff(
                prices.entrySet().stream()
                        .map(tier -> new Tier(
                                tier.getKey(), new Money(tier.getValue().usd())))
                        .sorted(Comparator.comparingLong(tier -> tier.from().count()))
                        .toList(),
                section.get("fee", rates::perHour)
                        .map(fee -> fee.usd() * Money.HOURS_PER_MONTH)
                        .orElse(0.0),
                headers.isPresent(),
                false,
                prices.lastEntry().getValue().currency(),
                Stream.concat(sources.cited(section, "source", figure).stream(), headers.stream())
                        .toList());
    }

    Tariff times(double factor) {
        return new Tariff(
                tiers.stream()
                        .map(tier ->
                                new Tier(tier.from(), new Money(tier.perByte().usd() * factor)))
                        .toList(),
                feeUsd * factor,
                countsHeaders,
                flat,
                currency,
                evidence);
    }

    /** For sending so much, with its headers if they are counted. */
    public double usdToSend(double payloadBytes) {
        return usdFor(countsHeaders ? WireOverhead.withHeaders(payloadBytes) : payloadBytes);
    }

    public double usdFor(double bytesPerMonth) {
        double usd = feeUsd;
        double left = bytesPerMonth;
        for (Tier tier : tiers.reversed()) {
            double within = Math.max(0, left - tier.from().count());
            usd += within * tier.perByte().usd();
            left -= within;
        }
        return usd;
    }
}
