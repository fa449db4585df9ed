package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import popcorn.base.units.BitRate;
import popcorn.plan.QuerySharing;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.market.Market;
import popcorn.planner.market.Requirements;
import popcorn.planner.model.Service;
import popcorn.planner.spec.Premiere;
import popcorn.planner.spec.Spec;

/**
 * The changes that the planner tries on a spec. None drops a limit that the spec has: a domain stays in its part of the world,
 * and keeps its spares, its metering and its list of providers.
 */
record Changes(Spec spec, Service service) {
    private static final double LOWER_BITRATE = 0.75;

    private List<Market> markets() {
        return service.regions().stream()
                .flatMap(draft -> draft.spec().domains().stream())
                .toList();
    }

    /** Whether every domain rents from a price list, so that another provider could stand in for it. */
    boolean listed() {
        return markets().stream().allMatch(market -> market.site().area() != null);
    }

    /** A flat price is for the providers that the spec names, and says nothing of others. */
    boolean atListPrices() {
        return listed() && markets().stream().map(Market::egress).allMatch(egress -> egress != null && !egress.flat());
    }

    /** The areas that some domains are in. Where the spec lists regions, those are the limit already. */
    private List<String> areasOf(Predicate<String> domain) {
        return markets().stream()
                .filter(market -> spec.audience().shares().isEmpty() && domain.test(market.name()))
                .map(market -> requireNonNull(market.site().area()))
                .distinct()
                .toList();
    }

    /** Leaves each named provider to the planner. A change of its prices goes on holding for it, and for no other. */
    Change anyProvider() {
        var set = new ArrayList<String>();
        var priceChanges = new LinkedHashMap<String, Double>();
        for (Requirements domain : spec.operators().domains()) {
            if (!domain.anyProvider()) {
                Stream.of(
                                "provider=any",
                                "region=" + String.join("", areasOf(domain.name()::equals)),
                                "network=",
                                "machines=",
                                "machine_types=",
                                "discount=",
                                "price_change=",
                                "egress_price=")
                        .forEach(key -> set.add("domains.%s.%s".formatted(domain.name(), key)));
                domain.prices()
                        .change()
                        .ifPresent(change ->
                                priceChanges.put(domain.source().orElseThrow().provider(), change));
            }
        }
        priceChanges.forEach((provider, change) -> set.add("price_change.%s=%s".formatted(provider, percent(change))));
        return new Change(
                set,
                each -> each.withOperators(each.operators()
                        .withMarkets(each.operators().markets().withPriceChanges(priceChanges))
                        .withEachDomain(domain -> domain.anyProvider()
                                ? domain
                                : domain.withAnyProvider(List.of(), areasOf(domain.name()::equals)))));
    }

    /** Adds a domain on another provider, where the others are. Any peers go. */
    Change furtherDomain() {
        List<Requirements> domains = spec.operators().domains();
        List<String> areas = areasOf(domain -> true);
        Requirements added = further();
        var keys = new StringJoiner(", ", "domains.+={", "}")
                .add("name: " + added.name())
                .add("provider: any");
        Optional.of(areas).filter(some -> !some.isEmpty()).ifPresent(some -> keys.add("region: " + some));
        Optional.of(added.where().providers())
                .filter(some -> !some.isEmpty())
                .ifPresent(some -> keys.add("providers: " + some));
        added.where().metered().ifPresent(metered -> keys.add("metered: " + metered));
        added.prices().commitment().ifPresent(term -> keys.add("commitment: " + term));
        added.machines().failureRate().ifPresent(rate -> keys.add("failure_rate: " + percent(rate)));
        added.machines().repairSeconds().ifPresent(seconds -> keys.add("repair_time: %s s".formatted(plain(seconds))));
        if (added.machines().spareMachine()) {
            keys.add("spare_machines: 1");
        }
        List<String> set = Stream.concat(
                        Stream.of("peers", "replication", "peer")
                                .filter(key -> spec.scheme().peerFleet().isPresent())
                                .map(key -> "domains.%s.%s="
                                        .formatted(domains.getFirst().name(), key)),
                        Stream.of(keys.toString()))
                .toList();
        return sharing(
                set,
                new QuerySharing(domains.size() + 1, 1, false),
                Stream.concat(domains.stream(), Stream.of(added)).toList());
    }

    Requirements further() {
        List<Requirements> domains = spec.operators().domains();
        String name = Stream.of("c", "d", "e")
                .filter(each -> domains.stream().map(Requirements::name).noneMatch(each::equalsIgnoreCase))
                .findFirst()
                .orElseThrow();
        return Requirements.further(name, domains, areasOf(domain -> true));
    }

    static Change sharing(List<String> set, QuerySharing scheme, List<Requirements> domains) {
        return new Change(set, each -> each.withScheme(scheme, each.operators().withDomains(domains)));
    }

    /** For the named providers that have several. */
    Change anyNetwork() {
        List<String> names = spec.operators().domains().stream()
                .filter(domain -> !domain.anyProvider())
                .map(Requirements::name)
                .filter(name -> markets().stream()
                        .anyMatch(market ->
                                market.name().equals(name) && market.site().network() != null))
                .toList();
        return new Change(
                names.stream().map(name -> "domains." + name + ".network=any").toList(),
                each -> each.withOperators(each.operators()
                        .withEachDomain(domain -> names.contains(domain.name()) ? domain.withAnyNetwork() : domain)));
    }

    static Change commitment(String term) {
        return new Change(
                List.of("domains.*.commitment=" + term),
                each -> each.withOperators(each.operators().withEachDomain(domain -> domain.withCommitment(term))));
    }

    /** As a first plan, since an update would keep its machines. */
    static Change metered() {
        return new Change(
                List.of("metered=true"),
                each -> each.afresh()
                        .withOperators(each.operators()
                                .withMarkets(each.operators().markets().metered())));
    }

    static Change keyServerOn(String domain) {
        return new Change(
                List.of("keyserver.share_with=" + domain),
                each -> each.withOperators(each.operators().withHost(domain)));
    }

    static Change startupDelay(double seconds) {
        return new Change(
                List.of("workload.startup_delay=%s s".formatted(plain(seconds))),
                each -> each.withStartupDelay(seconds));
    }

    static Change minAnonymity(int least) {
        return new Change(List.of("library.min_anonymity=" + least), each -> each.withMinAnonymity(least));
    }

    static Change oneCollection() {
        return new Change(List.of("library.min_anonymity=", "library.withdrawal_margin="), Spec::withOneCollection);
    }

    static Change burstInLongestClass() {
        return new Change(
                List.of("workload.burst.class=longest"), each -> each.withPremiere(new Premiere.InLongestClass()));
    }

    /** Every rung a quarter lower, with its share of the viewers. */
    Change lowerBitrate() {
        List<Ladder.Rung> rungs = spec.ladder().rungs().stream()
                .map(rung -> new Ladder.Rung(
                        new BitRate(1000.0
                                * Math.round(LOWER_BITRATE * rung.bitrate().bitsPerSecond() / 1000)),
                        rung.share()))
                .toList();
        List<String> rates = rungs.stream()
                .map(rung -> plain(rung.bitrate().bitsPerSecond() / 1000) + " kbps")
                .toList();
        // The spec may list its ladder in another order, and its shares go by that.
        List<String> set = rungs.size() == 1
                ? List.of("library.bitrate=" + rates.getFirst())
                : List.of(
                        "library.bitrate=" + rates,
                        "workload.bitrate_shares="
                                + rungs.stream()
                                        .map(rung -> percent(rung.share()))
                                        .toList());
        return new Change(set, each -> each.withLadder(new Ladder(rungs)));
    }

    private static String percent(double share) {
        return plain(100 * share) + "%";
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number)
                .round(new MathContext(12))
                .stripTrailingZeros()
                .toPlainString();
    }
}
