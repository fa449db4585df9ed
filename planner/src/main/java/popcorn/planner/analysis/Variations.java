package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.BadInputException;
import popcorn.plan.Domain;
import popcorn.plan.Plan;
import popcorn.planner.Planner;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Spec;

/** Sketches of changes to a spec. They keep one plan's library and, where they may, its providers; none is simulated. */
record Variations(Spec spec, Plan plan) {
    /** Nothing if the changes do not go with the rest of the spec. */
    Optional<Spec> specWith(List<String> overrides) {
        try {
            return Optional.of(spec.varied(overrides).withLibrary(plan.library()));
        } catch (BadInputException doesNotApply) {
            return Optional.empty();
        }
    }

    Optional<Plan> planWith(List<String> overrides) {
        return specWith(overrides).flatMap(changed -> sketch(changed.keepingProvidersOf(plan)));
    }

    /** Nothing if none fits, or it has no total. */
    static Optional<Plan> sketch(Spec changed) {
        try {
            return Planner.sketch(changed).filter(found -> found.cost().usdPerMonth() != null);
        } catch (InfeasibleException tooFewProviders) {
            return Optional.empty();
        }
    }

    static double usd(Plan priced) {
        return requireNonNull(priced.cost().usdPerMonth());
    }

    /** Whether every domain rents from a price list, so that another provider could stand in for it. */
    boolean listed() {
        return plan.domains().stream().allMatch(domain -> domain.site().listed());
    }

    /** The overrides that leave every domain's provider to the planner, at list prices. */
    List<String> anyProvider() {
        return spec.varied(List.of()).sourcing().shortlists().stream()
                .filter(shortlist -> !shortlist.anyProvider())
                .map(shortlist -> shortlist.markets().getFirst().name())
                .flatMap(name -> Stream.of(
                                "provider=any",
                                "region=",
                                "network=",
                                "machines=",
                                "machine_types=",
                                "discount=",
                                "egress_price=")
                        .map(key -> "domains.%s.%s".formatted(name, key)))
                .toList();
    }

    /** The overrides that add a domain on another provider, in the area that the others are in if they share one. Any peers go. */
    List<String> furtherDomain() {
        List<String> names = plan.domains().stream().map(Domain::name).toList();
        String name = Stream.of("c", "d", "e")
                .filter(each -> names.stream().noneMatch(each::equalsIgnoreCase))
                .findFirst()
                .orElseThrow();
        List<String> areas = plan.domains().stream()
                .flatMap(domain -> Stream.ofNullable(domain.site().area()))
                .distinct()
                .toList();
        return Stream.concat(
                        Stream.of("peers", "replication", "peer")
                                .filter(key -> plan.scheme().peers() != null)
                                .map(key -> "domains.%s.%s=".formatted(names.getFirst(), key)),
                        Stream.of("domains.+={name: %s, provider: any%s}"
                                .formatted(name, areas.size() == 1 ? ", region: " + areas.getFirst() : "")))
                .toList();
    }

    static String providers(Plan other) {
        return other.domains().stream().map(domain -> domain.site().place()).collect(Collectors.joining(" and "));
    }
}
