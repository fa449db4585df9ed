package popcorn.planner.cost;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.base.units.Money;
import popcorn.plan.Cost;
import popcorn.plan.Evidence;
import popcorn.plan.MachineType;
import popcorn.plan.Rental;
import popcorn.planner.market.Market;
import popcorn.planner.market.Tariff;
import popcorn.planner.market.WireOverhead;

/** One operator's lines of the bill, and the sources of their prices. */
final class Account {
    final List<Cost.Line> lines = new ArrayList<>();
    final List<Evidence> evidence = new ArrayList<>();

    private final Market market;
    private final Map<MachineType, Integer> rented = new LinkedHashMap<>();

    Account(Market market) {
        this.market = market;
    }

    void rent(Cost.Item item, MachineType type, int count) {
        Double hourly = type.usdPerHour();
        Double onDemand = type.onDemandUsdPerHour() == null ? hourly : type.onDemandUsdPerHour();
        double hours = count * Money.HOURS_PER_MONTH;
        double setup = count * type.terms().setupUsd();
        lines.add(new Cost.Line(
                market.name(),
                item,
                count + " x " + type.name(),
                hourly == null ? null : hourly * hours,
                onDemand == null ? null : onDemand * hours,
                setup == 0 ? null : setup,
                null,
                foreign(type.terms().currency())));
        rented.merge(type, count, Integer::sum);
        evidence.addAll(market.evidence().getOrDefault(type.name(), List.of()));
    }

    /** For all that has been rented. */
    void addressesAndBootDisks() {
        forEachMachine(Cost.Item.ADDRESSES, Rental::addressUsdPerMonth);
        forEachMachine(Cost.Item.BOOT_DISKS, Rental::bootDiskUsdPerMonth);
    }

    private void forEachMachine(Cost.Item item, ToDoubleFunction<Rental> price) {
        double usd = rented.entrySet().stream()
                .mapToDouble(each ->
                        each.getValue() * price.applyAsDouble(each.getKey().terms()))
                .sum();
        if (usd > 0) {
            int count = rented.values().stream().mapToInt(each -> each).sum();
            lines.add(
                    new Cost.Line(market.name(), item, Formats.count(count), usd, usd, null, null, machinesCurrency()));
        }
    }

    void wear(double usd) {
        if (usd > 0) {
            lines.add(new Cost.Line(
                    market.name(), Cost.Item.DISK_WEAR, "writes beyond the rating", usd, usd, null, null, null));
        }
    }

    void store(double bytes) {
        Tariff store = market.tariffs().objectStore();
        if (store != null) {
            charge(Cost.Item.OBJECT_STORE, bytes, store, store.usdFor(bytes), store.usdFor(bytes));
        }
    }

    /**
     * A domain's replies.
     *
     * @param tariff the provider's, or a flat one in its place
     * @param overageUsd what the provider charges its machines one by one
     */
    void send(Cost.Item item, double bytes, @Nullable Tariff tariff, double overageUsd) {
        if (tariff == null) {
            lines.add(new Cost.Line(
                    market.name(), item, new Bytes((long) bytes).toString(), null, null, null, (long) bytes, null));
            return;
        }
        double usd = tariff.usdFor(bytes);
        if (tariff.flat()) {
            charge(item, bytes, tariff, usd, listed(tariff).usdToSend(bytes) + overageUsd);
            return;
        }
        charge(item, bytes, tariff, usd, usd);
        double headers = tariff.usdToSend(bytes) - usd;
        if (headers > 0) {
            charge(Cost.Item.PACKET_HEADERS, WireOverhead.withHeaders(bytes) - bytes, tariff, headers, headers);
        }
        if (overageUsd > 0) {
            lines.add(new Cost.Line(
                    market.name(),
                    Cost.Item.OVERAGE,
                    "beyond each server's allowance",
                    overageUsd,
                    overageUsd,
                    null,
                    null,
                    machinesCurrency()));
        }
    }

    /** A key server whose traffic has no price sends too little to leave the plan without a total. */
    void sendKeys(double bytes, double overageUsd) {
        Tariff tariff = market.egress();
        if (tariff != null) {
            double listed = listed(tariff).usdToSend(bytes) + overageUsd;
            charge(Cost.Item.KEY_TRAFFIC, bytes, tariff, tariff.flat() ? tariff.usdFor(bytes) : listed, listed);
        }
    }

    /** Where the provider's own price is not known, the spec's stands for it. */
    private Tariff listed(Tariff planned) {
        return Objects.requireNonNullElse(market.tariffs().listedEgress(), planned);
    }

    private void charge(Cost.Item item, double bytes, Tariff tariff, double usd, double listUsd) {
        lines.add(new Cost.Line(
                market.name(),
                item,
                new Bytes((long) bytes).toString(),
                usd,
                listUsd,
                null,
                (long) bytes,
                foreign(tariff.currency())));
        evidence.addAll(tariff.evidence());
    }

    private @Nullable String machinesCurrency() {
        return foreign(rented.keySet().iterator().next().terms().currency());
    }

    private static @Nullable String foreign(String currency) {
        return currency.equals(Money.USD) ? null : currency;
    }
}
