package popcorn.planner.market;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Money;
import popcorn.plan.Availability;
import popcorn.plan.Domain;
import popcorn.plan.Evidence;
import popcorn.plan.MachineType;
import popcorn.plan.Reliability;
import popcorn.plan.Rental;
import popcorn.plan.Site;

/**
 * What one operator can rent.
 *
 * @param excluded the types that cannot be used, with the reason
 * @param evidence the sources of each type's figures, by its name
 */
public record Market(
        String name,
        Site site,
        List<MachineType> types,
        List<Domain.Alternative> excluded,
        Tariffs tariffs,
        Terms terms,
        Map<String, List<Evidence>> evidence) {
    /** In choosing between machines, a set-up fee is spread over so many months. */
    public static final int SETUP_MONTHS = 12;

    /**
     * Each is null if there is no such price.
     *
     * @param egress what traffic is planned at
     * @param listedEgress what the provider charges for it, which a flat price replaces
     */
    public record Tariffs(
            @Nullable Tariff egress,
            @Nullable Tariff listedEgress,
            @Nullable Tariff objectStore) {}

    /** Whether the domain can lose a machine, and whether it only stands by for the loss of another domain. */
    public record Terms(Availability.Spare spare, boolean spareDomain, Reliability reliability) {
        public boolean spareMachine() {
            return spare != Availability.Spare.NONE;
        }
    }

    /** The same, with a spare that the planner adds unless it has one. */
    public Market withSpare() {
        var spared = new Terms(Availability.Spare.ADDED, terms.spareDomain, terms.reliability);
        return terms.spareMachine() ? this : new Market(name, site, types, excluded, tariffs, spared, evidence);
    }

    /** What a month may carry of replies, if their headers too are to stay within the port's fair use. */
    public static double fairUsePayloadBytes(MachineType type) {
        return type.terms().mostBytesPerMonth() / WireOverhead.withHeaders(1);
    }

    public @Nullable Tariff egress() {
        return tariffs.egress();
    }

    /** By the name of each model, its type with the cheapest port. */
    public SequencedMap<String, MachineType> cheapestOfEachModel() {
        return types.stream()
                .collect(Collectors.toMap(
                        type -> type.terms().model(),
                        type -> type,
                        BinaryOperator.minBy(Comparator.comparingDouble(Market::usdPerMonth)),
                        LinkedHashMap::new));
    }

    /** That of its cheapest machine. */
    public double leastWeight() {
        return types.stream().mapToDouble(Market::weight).min().orElseThrow();
    }

    public Optional<MachineType> offered(String name) {
        return types.stream().filter(type -> type.name().equals(name)).findFirst();
    }

    public Market withTypes(List<MachineType> others) {
        return new Market(name, site, others, excluded, tariffs, terms, evidence);
    }

    /** What a machine that sends so many bytes in a month pays beyond its allowance. */
    public static double overageUsd(MachineType type, double payloadBytes) {
        Rental.Allowance allowance = type.terms().allowance();
        return allowance == null
                ? 0
                : allowance.usdPerByte() * Math.max(0, WireOverhead.withHeaders(payloadBytes) - allowance.bytes());
    }

    /** A machine's price with its address and boot disk. */
    public static double usdPerMonth(MachineType type) {
        Rental terms = type.terms();
        return Objects.requireNonNullElse(type.usdPerHour(), 0.0) * Money.HOURS_PER_MONTH
                + terms.addressUsdPerMonth()
                + terms.bootDiskUsdPerMonth();
    }

    /** What to minimise: an hour of all that a machine costs, or where machines have no price, their number. */
    public static double weight(MachineType type) {
        double usd = usdPerMonth(type) + type.terms().setupUsd() / SETUP_MONTHS;
        return usd == 0 ? 1e-6 : usd / Money.HOURS_PER_MONTH;
    }

    /** Likewise for machines that share a month's traffic evenly. */
    public static double weight(MachineType type, double machines, double payloadBytes) {
        return machines * (weight(type) + overageUsd(type, payloadBytes / machines) / Money.HOURS_PER_MONTH);
    }
}
