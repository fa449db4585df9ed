package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Dollars. A figure is null where something that it needs has no price.
 *
 * @param machineUsdPerRequest all that is not traffic: machines and the object store
 * @param lowerBoundUsdPerMonth no plan for this library on these machine types can cost less
 * @param usdPerHourWatched null for files in blocks
 * @param setupUsd paid once, and no part of the other figures
 * @param exchangeRates dollars for a unit of each other currency that a line is billed in
 * @param evidence the sources of the listed figures that the plan uses
 * @param lines the parts of {@code usdPerMonth}
 * @param relayAdvice whether a relay pays, if the spec asks for one or prices one
 * @param collectionsUsdPerMonth the sum shared out, if there are several collections: machines by time, and the rest by bytes
 */
public record Cost(
        @Nullable Double usdPerRequest,
        @Nullable Double machineUsdPerRequest,
        @Nullable Double networkUsdPerRequest,
        @Nullable Double usdPerMonth,
        @Nullable Double ratioToNonPrivate,
        @Nullable Double nonPrivateUsdPerRequest,
        @Nullable Double nonPrivateUsdPerMonth,
        @Nullable Double usdPerHourWatched,
        @Nullable Double setupUsd,
        @Nullable Double lowerBoundUsdPerMonth,
        double requestsPerMonth,
        List<Line> lines,
        @Nullable String relayAdvice,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Double> collectionsUsdPerMonth,
        @Nullable Map<String, Double> exchangeRates,
        @Nullable List<Evidence> evidence) {

    public double machinesUsdPerMonth() {
        return lines.stream()
                .filter(line -> line.item().followsMachines())
                .mapToDouble(line -> Objects.requireNonNullElse(line.usdPerMonth(), 0.0))
                .sum();
    }

    /**
     * One line of the monthly bill.
     *
     * @param listUsdPerMonth what the provider charges with no commitment, and at its own price for traffic
     * @param setupUsd paid once for these machines
     * @param bytes how much is sent or stored
     * @param currency what it is billed in, if not dollars
     */
    public record Line(
            String payer,
            Item item,
            String detail,
            @Nullable Double usdPerMonth,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Double listUsdPerMonth,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Double setupUsd,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long bytes,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String currency) {}

    /** What a line pays for. */
    public enum Item {
        OBJECT_SERVERS,
        FILE_SERVERS,
        KEY_SERVERS,
        ADDRESSES,
        BOOT_DISKS,
        OBJECT_STORE,
        EGRESS,
        INTERCONNECT,
        /** What servers send beyond their own allowances. */
        OVERAGE,
        PACKET_HEADERS,
        KEY_TRAFFIC;

        /** Whether it is for all of a domain's replies. */
        public boolean replies() {
            return this == EGRESS || this == INTERCONNECT;
        }

        public boolean traffic() {
            return replies() || this == OVERAGE || this == PACKET_HEADERS || this == KEY_TRAFFIC;
        }

        /** Whether it is a rent, and not a charge for bytes. */
        public boolean machines() {
            return !traffic() && this != OBJECT_STORE;
        }

        /** Whether it depends on which machines are rented. */
        public boolean followsMachines() {
            return machines() || this == OVERAGE;
        }

        @JsonValue
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String label() {
            return key().replace('_', ' ');
        }
    }
}
