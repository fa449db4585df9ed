package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.units.BitRate;
import popcorn.core.units.Durations;
import popcorn.core.units.Formats;
import popcorn.plan.Domain;
import popcorn.plan.MachineType;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.plan.Site;
import popcorn.plan.Tradeoffs;
import popcorn.planner.Planner;
import popcorn.planner.market.Market;
import popcorn.planner.market.Shortlist;
import popcorn.planner.spec.Spec;

/** Finds what single changes to a spec would save. */
final class Levers {
    /** A smaller saving may be no more than the luck of the search. */
    private static final double MIN_SAVING = 0.005;

    private static final double LOWER_BITRATE = 0.75;

    private final Variations variations;
    private final Spec spec;
    private final Plan plan;

    /** The plan's sum, or a sketch's if that is less, as it may be after an update. */
    private final double usdBefore;

    Levers(Variations variations, double usdBefore) {
        this.variations = variations;
        this.usdBefore = usdBefore;
        spec = variations.spec();
        plan = variations.plan();
    }

    /** The largest first. */
    List<Outlook.Lever> find() {
        return Stream.<Supplier<Optional<Outlook.Lever>>>of(
                        this::providers,
                        this::furtherDomain,
                        this::network,
                        this::commitment,
                        this::sharedKeyServer,
                        this::delay,
                        this::anonymity,
                        this::bitrate)
                .parallel()
                .flatMap(lever -> lever.get().stream())
                .filter(lever -> lever.usdPerMonthSaved() >= MIN_SAVING * usdBefore)
                .sorted(Comparator.comparingDouble(Outlook.Lever::usdPerMonthSaved)
                        .reversed())
                .toList();
    }

    private Optional<Outlook.Lever> planned(List<String> set, Function<Plan, String> description) {
        return variations.planWith(set).map(other -> lever(set, other, description));
    }

    private Outlook.Lever lever(List<String> set, Plan other, Function<Plan, String> description) {
        return new Outlook.Lever(description.apply(other), set, usdBefore - Variations.usd(other));
    }

    /** A flat price is for the providers that the spec names, and says nothing of others. */
    private boolean atListPrices() {
        return variations.listed()
                && spec.domains().stream()
                        .noneMatch(market -> requireNonNull(market.egress()).flat());
    }

    private Optional<Outlook.Lever> providers() {
        List<String> set = variations.anyProvider();
        return !atListPrices() || set.isEmpty()
                ? Optional.empty()
                : variations
                        .specWith(set)
                        .flatMap(Variations::sketch)
                        .map(other -> lever(
                                set,
                                other,
                                found -> "Move to %s (provider: any)".formatted(Variations.providers(found))));
    }

    private Optional<Outlook.Lever> furtherDomain() {
        String text = plan.domains().size() == 1
                ? "Add a second domain, on %s. The two together could then unmask a viewer"
                : "Add a third domain, on %s. Any two of the three could then unmask a viewer";
        return !atListPrices() || plan.domains().size() > 2
                ? Optional.empty()
                : planned(
                        variations.furtherDomain(),
                        other -> String.format(
                                text, other.domains().getLast().site().place()));
    }

    private Optional<Outlook.Lever> network() {
        List<String> set = plan.domains().stream()
                .filter(domain -> domain.site().network() != null)
                .map(domain -> "domains.%s.network=any".formatted(domain.name()))
                .toList();
        return !atListPrices() || set.isEmpty()
                ? Optional.empty()
                : variations
                        .specWith(set)
                        .filter(changed ->
                                changed.sourcing().shortlists().stream().noneMatch(Shortlist::anyProvider))
                        .flatMap(Variations::sketch)
                        .map(other -> lever(
                                set,
                                other,
                                found -> "Use the cheaper network of %s (network: any)"
                                        .formatted(found.domains().stream()
                                                .map(Domain::site)
                                                .filter(site -> site.network() != null)
                                                .map(Site::place)
                                                .collect(Collectors.joining(" and ")))));
    }

    private Optional<Outlook.Lever> commitment() {
        List<String> set = List.of("domains.*.commitment=3y");
        boolean offered = variations.specWith(set).stream()
                .anyMatch(changed -> !typesOf(changed.keepingProvidersOf(plan)).equals(typesOf(spec)));
        return offered
                ? planned(set, other -> "Commit to the machines for three years (commitment: 3y)")
                : Optional.empty();
    }

    private static List<List<MachineType>> typesOf(Spec spec) {
        return spec.domains().stream().map(Market::types).toList();
    }

    /** Nothing else changes, so the saving is the key server's rent. */
    private Optional<Outlook.Lever> sharedKeyServer() {
        String domain = spec.sourcing().keys().follows();
        double rent = plan.cost().lines().stream()
                .filter(line -> line.payer().equals(spec.keyserver().name())
                        && line.item().machines())
                .mapToDouble(line -> requireNonNull(line.usdPerMonth()))
                .sum();
        List<String> set = List.of("keyserver.share_with=" + domain);
        return domain == null || spec.sourcing().keys().shares() || rent < MIN_SAVING * usdBefore
                ? Optional.empty()
                : variations
                        .planWith(set)
                        .flatMap(Plan::keyHosts)
                        .map(hosts -> new Outlook.Lever(
                                "If domain %s is your own, run the key server on its machines (share_with)"
                                        .formatted(domain),
                                set,
                                rent));
    }

    private Optional<Outlook.Lever> delay() {
        double seconds = 2 * plan.workload().startupDelaySeconds();
        return planned(
                List.of("workload.startup_delay=%s s"
                        .formatted(
                                BigDecimal.valueOf(seconds).stripTrailingZeros().toPlainString())),
                other -> "Let viewers wait %s, twice as long (startup_delay)".formatted(Durations.format(seconds)));
    }

    /** Where the spec states a figure, the next smaller. */
    private Optional<Outlook.Lever> anonymity() {
        Tradeoffs tradeoffs = plan.tradeoffs();
        Integer stated = plan.library().minAnonymity();
        if (tradeoffs == null) {
            return Optional.empty();
        }
        Optional<Tradeoffs.Point> point = stated == null
                ? tradeoffs.suggested(plan.library().titles())
                : tradeoffs.anonymity().reversed().stream()
                        .filter(each -> each.minAnonymity() < stated)
                        .findFirst();
        return point.map(each -> new Outlook.Lever(
                "Hide each title among %s, not %s (min_anonymity)"
                        .formatted(Formats.count(each.minAnonymity()), stated == null ? "all" : Formats.count(stated)),
                List.of("library.min_anonymity=" + each.minAnonymity()),
                Variations.usd(plan) - requireNonNull(each.usdPerMonth())));
    }

    /** Files that are served byte for byte are no smaller at a lower rate. */
    private Optional<Outlook.Lever> bitrate() {
        if (plan.library().kind().byteForByte() || plan.library().meanTitleSeconds() == 0) {
            return Optional.empty();
        }
        List<String> rates = spec.ladder().rungs().stream()
                .map(rung -> Math.round(LOWER_BITRATE * rung.bitrate().bitsPerSecond() / 1000) + " kbps")
                .toList();
        List<String> set = List.of("library.bitrate=" + (rates.size() == 1 ? rates.getFirst() : rates));
        return variations.specWith(set).stream()
                .flatMapToDouble(
                        changed -> Planner.modelOf(spec).estimate(plan, changed.keepingProvidersOf(plan)).stream())
                .mapToObj(usd -> new Outlook.Lever(
                        "Encode at %s, a quarter less (bitrate)"
                                .formatted(new BitRate(
                                        LOWER_BITRATE * spec.bitrate().bitsPerSecond())),
                        set,
                        Variations.usd(plan) - usd))
                .findFirst();
    }
}
