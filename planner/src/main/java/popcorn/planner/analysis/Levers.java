package popcorn.planner.analysis;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.units.BitRate;
import popcorn.base.units.Durations;
import popcorn.plan.Library;
import popcorn.plan.Outlook;
import popcorn.plan.Site;
import popcorn.planner.market.Market;
import popcorn.planner.model.Service;
import popcorn.planner.spec.Premiere;
import popcorn.planner.spec.Sourcing;
import popcorn.planner.spec.Spec;

/** Finds what single changes to a spec would save, over all its regions. */
final class Levers {
    /** A smaller saving may be no more than the luck of the search. */
    private static final double MIN_SAVING = 0.005;

    private static final double LONGEST_DELAY_SECONDS = 3600;

    private final Variations variations;
    private final Spec spec;
    private final Service service;
    private final Changes changes;

    /** A change to try, and how to say it once its outcome is known. */
    record Trial(Change change, Function<Service, String> description) {}

    Levers(Variations variations, Service service) {
        this.variations = variations;
        this.service = service;
        spec = variations.spec();
        changes = new Changes(spec, service);
    }

    /** Those that go with the spec. That of smaller classes is {@link AnonymityLevels#suggested}. */
    List<Trial> trials() {
        return Stream.of(
                        providers(),
                        furtherDomain(),
                        network(),
                        commitment(),
                        sharedKeyServer(),
                        delay(),
                        bitrate(),
                        burst(),
                        new AnonymityLevels(variations, service).oneCollection())
                .flatMap(Optional::stream)
                .filter(trial -> !trial.change.set().isEmpty())
                .toList();
    }

    Optional<Outlook.Lever> tryOut(Trial trial) {
        return variations.with(trial.change, service.cost().firstYearUsd()).flatMap(changed -> lever(trial, changed));
    }

    /** Nothing, unless it saves enough to name, also once its set-up fees are paid. */
    Optional<Outlook.Lever> lever(Trial trial, Service changed) {
        double saved = service.usdPerMonth() - changed.usdPerMonth();
        return changed.priced()
                        && saved >= MIN_SAVING * service.usdPerMonth()
                        && changed.cost().firstYearUsd() < service.cost().firstYearUsd()
                ? Optional.of(new Outlook.Lever(trial.description.apply(changed), trial.change.set(), saved))
                : Optional.empty();
    }

    private Optional<Trial> providers() {
        return Optional.of(changes)
                .filter(Changes::atListPrices)
                .map(listed -> new Trial(
                        listed.anyProvider(), found -> "Move to %s (provider: any)".formatted(found.places())));
    }

    private Optional<Trial> furtherDomain() {
        int domains = spec.domains().size();
        String text = domains == 1
                ? "Add a second domain, on %s. The two together could then unmask a viewer"
                : "Add a third domain, on %s. Any two of the three could then unmask a viewer";
        return !changes.atListPrices() || domains > 2 || spec.scheme().repliesDownloaded() < domains
                ? Optional.empty()
                : Optional.of(
                        new Trial(changes.furtherDomain(), found -> String.format(text, newPlaces(service, found))));
    }

    /** Where a further domain takes a service. The domains may change places too, so it need not be the last one's. */
    static String newPlaces(Service before, Service after) {
        return IntStream.range(0, after.regions().size())
                .boxed()
                .flatMap(region -> after.regions().get(region).places().stream()
                        .filter(place -> !before.regions().get(region).places().contains(place)))
                .collect(Collectors.joining(" and "));
    }

    private Optional<Trial> network() {
        return Optional.of(changes)
                .filter(Changes::atListPrices)
                .map(listed -> new Trial(
                        listed.anyNetwork(),
                        found -> "Use the cheaper network of %s (network: any)"
                                .formatted(found.regions().stream()
                                        .flatMap(draft -> draft.spec().domains().stream())
                                        .map(Market::site)
                                        .filter(site -> site.network() != null)
                                        .map(Site::place)
                                        .collect(Collectors.joining(" and ")))));
    }

    private Optional<Trial> commitment() {
        return Optional.of(new Trial(
                Changes.commitment("3y"),
                found -> "Commit to the machines for three years%s (commitment: 3y)"
                        .formatted(found.places().equals(service.places()) ? "" : ", on " + found.places())));
    }

    private Optional<Trial> sharedKeyServer() {
        Sourcing.Keys keys = spec.sourcing().keys();
        double rent = service.sum(draft -> draft.cost()
                .usdPerMonthOf(line -> line.payer().equals(spec.keyserver().name())));
        return Optional.ofNullable(keys.follows())
                .filter(domain -> !keys.shares() && rent >= MIN_SAVING * service.usdPerMonth())
                .map(domain -> new Trial(
                        Changes.keyServerOn(domain),
                        found -> "If domain %s is your own, run the key server on its machines (share_with)"
                                .formatted(domain)));
    }

    private Optional<Trial> delay() {
        return Optional.of(2 * spec.workload().startupDelaySeconds())
                .filter(seconds -> seconds <= LONGEST_DELAY_SECONDS)
                .map(seconds -> new Trial(
                        Changes.startupDelay(seconds),
                        found -> "Let viewers wait %s, twice as long (startup_delay)"
                                .formatted(Durations.format(seconds))));
    }

    private Optional<Trial> burst() {
        return spec.workload().burst() == null
                        || !(spec.premiere() instanceof Premiere.AnyTitle)
                        || service.library().lengthClasses() == 1
                ? Optional.empty()
                : Optional.of(
                        new Trial(
                                Changes.burstInLongestClass(),
                                found ->
                                        "If the burst is for one of the longest titles, have room in their class only (burst.class; for another, burst.title)"));
    }

    /** Files that are served byte for byte are no smaller at a lower rate. */
    private Optional<Trial> bitrate() {
        Library library = service.library();
        return library.kind().byteForByte() || library.meanTitleSeconds() == 0
                ? Optional.empty()
                : Optional.of(new Trial(
                        changes.lowerBitrate(),
                        found -> "Encode at %s, a quarter less (bitrate)"
                                .formatted(new BitRate(found.library().extent().bitrateBps()))));
    }
}
