package popcorn.planner.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.base.units.Money;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.Evidence;
import popcorn.plan.KeyServerFleet;
import popcorn.plan.MachineType;
import popcorn.plan.Rental;
import popcorn.plan.Site;
import popcorn.planner.market.WireOverhead;

/** Warnings of what a plan's price rests on. */
final class Caveats {
    /** A port that is this busy over a whole month is in sustained use. */
    private static final double SUSTAINED_LOAD = 0.1;

    /** A flat price is worth a warning if the provider charges this much more. */
    private static final double DEARER = 1.1;

    private Caveats() {}

    static List<String> of(List<Domain> domains, KeyServerFleet keyServers, Cost cost) {
        return Stream.of(
                        cost.lines().stream().flatMap(line -> flatPrice(line).stream()),
                        secondHand(cost).stream(),
                        estimatedDisks(domains).stream(),
                        domains.stream().flatMap(domain -> unlimited(domain, cost).stream()),
                        orderLimits(domains, keyServers).stream(),
                        farApart(domains).stream())
                .flatMap(each -> each)
                .toList();
    }

    private static Optional<String> flatPrice(Cost.Line line) {
        Double planned = line.usdPerMonth();
        Double listed = line.listUsdPerMonth();
        return !line.item().replies() || planned == null || listed == null || listed <= DEARER * planned
                ? Optional.empty()
                : Optional.of(
                        "The traffic of %s is planned at the spec's flat price, for %s a month. Its provider charges %s, unless you have a contract."
                                .formatted(line.payer(), new Money(planned), new Money(listed)));
    }

    private static Optional<String> secondHand(Cost cost) {
        List<String> weak = requireNonNull(cost.evidence()).stream()
                .filter(each ->
                        each.figure() == Evidence.Figure.MACHINE_PRICES || each.figure() == Evidence.Figure.TRAFFIC)
                .filter(each -> each.strength().compareTo(Evidence.Strength.SECOND_HAND) >= 0)
                .map(each ->
                        "%s's %s (%s)".formatted(each.provider(), each.figure().label(), each.date()))
                .distinct()
                .toList();
        return weak.isEmpty()
                ? Optional.empty()
                : Optional.of("The plan rests on second-hand prices: %s. Get a quote before you commit."
                        .formatted(String.join(", ", weak)));
    }

    private static Optional<String> estimatedDisks(List<Domain> domains) {
        List<String> models = domains.stream()
                .flatMap(domain -> domain.machineTypes().stream())
                .map(MachineType::terms)
                .filter(Rental::diskEstimated)
                .map(Rental::model)
                .distinct()
                .toList();
        return models.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "The disk rates of %s are estimates. Rent one of each and run 'popcorn calibrate' before you order the rest."
                                .formatted(String.join(", ", models)));
    }

    private static Optional<String> unlimited(Domain domain, Cost cost) {
        double bytesEach = cost.lines().stream()
                        .filter(line -> line.payer().equals(domain.name())
                                && line.item().replies())
                        .mapToDouble(line -> requireNonNull(line.bytes()))
                        .sum()
                / domain.machines().size();
        double bps = 8 * bytesEach / Money.SECONDS_PER_MONTH;
        boolean sustained = domain.machineTypes().stream()
                .anyMatch(type -> type.terms().unlimitedTraffic()
                        && bps
                                >= SUSTAINED_LOAD
                                        * Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY));
        return !sustained
                ? Optional.empty()
                : Optional.of(
                        "Domain %s counts on %s's \"unlimited\" traffic at %s a server a month%s. Get that in writing, or plan with 'metered: true'."
                                .formatted(
                                        domain.name(),
                                        domain.site().provider(),
                                        new Bytes((long) bytesEach),
                                        againstFairUse(domain, bytesEach)));
    }

    private static String againstFairUse(Domain domain, double bytesEach) {
        List<Double> limits = domain.machines().stream()
                .map(machine -> domain.typeOf(machine).terms().mostBytesPerMonth())
                .toList();
        double least = Collections.min(limits);
        if (Double.isInfinite(least)) {
            return ", and nothing shows that it holds at such a load";
        }
        double allowedEach =
                limits.stream().mapToDouble(bytes -> bytes).average().orElseThrow();
        return ", which with headers is %s the fair use of %s"
                .formatted(WireOverhead.withHeaders(bytesEach) <= allowedEach ? "within" : "above", new Bytes((long)
                        least));
    }

    /**
     * No account reaches two domains. Key servers with machines of their own are taken to be on the account of the first
     * domain that has their provider, as the distributor runs both.
     */
    private static List<String> orderLimits(List<Domain> domains, KeyServerFleet keyServers) {
        List<Rental> forKeys = keyServers.machines().stream()
                .filter(machine -> machine.host() == null)
                .map(machine -> MachineType.named(machine.type(), keyServers.machineTypes())
                        .terms())
                .toList();
        Optional<Domain> distributors = domains.stream()
                .filter(domain -> domain.site().listed()
                        && domain.site().provider().equals(keyServers.site().provider()))
                .findFirst();
        var warnings = new ArrayList<String>();
        for (Domain domain : domains) {
            List<Rental> own = domain.machines().stream()
                    .map(machine -> domain.typeOf(machine).terms())
                    .toList();
            warnings.addAll(overLimit(
                    "Domain " + domain.name(),
                    domain.site(),
                    own,
                    distributors.filter(domain::equals).isPresent() ? forKeys : List.of()));
        }
        if (distributors.isEmpty()) {
            warnings.addAll(overLimit("The key server", keyServers.site(), forKeys, List.of()));
        }
        return warnings;
    }

    private static List<String> overLimit(String who, Site site, List<Rental> own, List<Rental> forKeys) {
        Map<String, List<Rental>> byModel = Stream.concat(own.stream(), forKeys.stream())
                .collect(Collectors.groupingBy(Rental::model, TreeMap::new, Collectors.toList()));
        var warnings = new ArrayList<String>();
        byModel.forEach((model, rented) -> {
            Integer limit = rented.getFirst().orderLimit();
            if (limit != null && rented.size() > limit) {
                warnings.add(
                        "%s needs %s of %s%s, and a new account at %s may have %s. Have that quota raised, and the stock confirmed, before any operator orders."
                                .formatted(
                                        who,
                                        Formats.count(rented.size()),
                                        model,
                                        forKeys.stream()
                                                        .anyMatch(rental ->
                                                                rental.model().equals(model))
                                                ? ", counting the key server"
                                                : "",
                                        site.provider(),
                                        Formats.count(limit)));
            }
        });
        return warnings;
    }

    private static Optional<String> farApart(List<Domain> domains) {
        List<String> areas = domains.stream()
                .flatMap(domain -> Stream.ofNullable(domain.site().area()))
                .distinct()
                .toList();
        return areas.size() < 2
                ? Optional.empty()
                : Optional.of(
                        "The domains are in %s, and every viewer downloads from all of them. To keep them near the viewers, list 'regions'."
                                .formatted(String.join(" and ", areas)));
    }
}
