package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;
import popcorn.core.units.Money;

/**
 * What comes with renting one machine, besides its price.
 *
 * @param model the type without its port
 * @param currency what the provider bills it in
 * @param allowance null unless its own traffic is metered, apart from the account's
 */
public record Rental(
        String model,
        String currency,
        double setupUsd,
        double addressUsdPerMonth,
        double bootDiskUsdPerMonth,
        boolean unlimitedTraffic,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Allowance allowance,
        boolean diskEstimated) {
    /** So many bytes a month on the wire are included, and each further one has a price. */
    public record Allowance(long bytes, double usdPerByte) {}

    /** For a machine that has a price and nothing else. */
    public static Rental plain(String model) {
        return new Rental(model, Money.USD, 0, 0, 0, false, null, false);
    }
}
