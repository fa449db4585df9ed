package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Dollars. A figure is null where something that it needs has no price.
 *
 * @param machineUsdPerRequest all that is not traffic: machines and the object store
 * @param lowerBoundUsdPerMonth no plan for this library on these machine types can cost less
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
        @Nullable Double lowerBoundUsdPerMonth,
        double requestsPerMonth,
        List<Line> lines,
        @Nullable String relayAdvice,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Double> collectionsUsdPerMonth) {

    /** The priced lines that are neither traffic nor the object store. */
    public double machinesUsdPerMonth() {
        return lines.stream()
                .filter(line -> line.item().machines())
                .mapToDouble(line -> Objects.requireNonNullElse(line.usdPerMonth(), 0.0))
                .sum();
    }

    /** One line of the monthly bill. */
    public record Line(
            String payer,
            Item item,
            String detail,
            @Nullable Double usdPerMonth) {}

    /** What a line pays for. */
    public enum Item {
        OBJECT_SERVERS,
        FILE_SERVERS,
        KEY_SERVERS,
        OBJECT_STORE,
        EGRESS,
        INTERCONNECT;

        public boolean traffic() {
            return this == EGRESS || this == INTERCONNECT;
        }

        /** Whether it is a rent, and not a charge for bytes. */
        public boolean machines() {
            return !traffic() && this != OBJECT_STORE;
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
