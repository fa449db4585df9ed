package popcorn.planner.export;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Money;
import popcorn.plan.Cost;
import popcorn.plan.Site;
import popcorn.planner.market.ShippedPrices;
import popcorn.planner.market.WireOverhead;

/** What an operator's provider will charge: with no commitment, and at its own price for traffic, whatever the plan assumes. */
record BundleBill(Operator operator) {
    private List<Cost.Line> lines() {
        return operator.plan().cost().lines().stream()
                .filter(line -> line.payer().equals(operator.name()))
                .toList();
    }

    /** A month at the planned load; null if something has no price. */
    @Nullable
    Double usdPerMonth() {
        return sum(item -> true, this::billed);
    }

    /** What runs from the start, with or without viewers. */
    @Nullable
    Double machinesUsdPerHour() {
        Double month = sum(Cost.Item::machines, this::billed);
        return month == null ? null : month / Money.HOURS_PER_MONTH;
    }

    double setupUsd() {
        return lines().stream()
                .mapToDouble(line -> Objects.requireNonNullElse(line.setupUsd(), 0.0))
                .sum();
    }

    /** A month's replies, with their headers. */
    double bytesSent() {
        return WireOverhead.withHeaders(lines().stream()
                .filter(line -> line.item().replies())
                .mapToDouble(line ->
                        line.bytes() == null ? bytesOf(line) : line.bytes().doubleValue())
                .sum());
    }

    /** Whether the plan counts on a price for traffic that is not the provider's. */
    boolean assumesFlatPrice() {
        return !money(sum(Cost.Item::traffic, this::billed))
                .equals(money(sum(Cost.Item::traffic, Cost.Line::usdPerMonth)));
    }

    Table table() {
        Table table = Table.of("item", "amount", "billed a month", "as planned");
        lines().forEach(line ->
                table.add(line.item().label(), line.detail(), money(billed(line)), money(line.usdPerMonth())));
        table.add("total", "", money(usdPerMonth()), money(sum(item -> true, Cost.Line::usdPerMonth)));
        return table;
    }

    private @Nullable Double billed(Cost.Line line) {
        Double planned = line.usdPerMonth();
        return planned == null
                ? null
                : Objects.requireNonNullElseGet(line.listUsdPerMonth(), () -> repriced(line, planned));
    }

    /** A plan from an earlier release has only the planned price, and its amounts only as text. */
    private double repriced(Cost.Line line, double planned) {
        Site site = operator.site();
        if (line.item().replies()) {
            return ShippedPrices.egress(site)
                    .map(tariff -> tariff.usdToSend(bytesOf(line)))
                    .orElse(planned);
        }
        return operator.types().stream()
                .filter(type -> line.detail().endsWith(" x " + type.name()) && type.onDemandUsdPerHour() != null)
                .mapToDouble(type -> Money.HOURS_PER_MONTH
                        * requireNonNull(type.onDemandUsdPerHour())
                        * operator.machines().stream()
                                .filter(machine -> machine.type().equals(type.name()))
                                .count())
                .findFirst()
                .orElse(planned);
    }

    private static double bytesOf(Cost.Line line) {
        try {
            return (double) Bytes.parse(line.detail()).count();
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "the traffic of %s is not as the planner writes it. Make the plan again.".formatted(line.payer()),
                    e);
        }
    }

    private @Nullable Double sum(Predicate<Cost.Item> wanted, Function<Cost.Line, @Nullable Double> price) {
        List<@Nullable Double> prices = lines().stream()
                .filter(line -> wanted.test(line.item()))
                .map(price)
                .toList();
        return prices.contains(null)
                ? null
                : prices.stream().mapToDouble(usd -> requireNonNull(usd)).sum();
    }

    static String money(@Nullable Double usd) {
        return usd == null ? "-" : new Money(usd).toString();
    }
}
