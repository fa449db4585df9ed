package popcorn.planner.market;

import java.util.List;
import popcorn.core.units.Bytes;
import popcorn.core.units.Money;

/** The price of a month's traffic, in tiers. */
public record Tariff(List<Tier> tiers) {

    /** The price of each byte past {@code from}, until the next tier. */
    public record Tier(Bytes from, Money perByte) {}

    public static Tariff flat(Money perByte) {
        return new Tariff(List.of(new Tier(new Bytes(0), perByte)));
    }

    Tariff discounted(double discount) {
        return new Tariff(tiers.stream()
                .map(tier -> new Tier(tier.from(), new Money(tier.perByte().usd() * (1 - discount))))
                .toList());
    }

    public double usdFor(double bytesPerMonth) {
        double usd = 0;
        double left = bytesPerMonth;
        for (Tier tier : tiers.reversed()) {
            double within = Math.max(0, left - tier.from().count());
            usd += within * tier.perByte().usd();
            left -= within;
        }
        return usd;
    }
}
