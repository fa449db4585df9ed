package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.units.Formats;
import popcorn.plan.QuerySharing;
import popcorn.planner.compute.Jobs;
import popcorn.planner.compute.Progress;
import popcorn.planner.market.Requirements;
import popcorn.planner.model.Draft;
import popcorn.planner.model.Service;
import popcorn.planner.spec.Spec;

/**
 * What a buyer can choose between, in dollars. Each is drafted as {@code planner plan} would draft it, and none is simulated.
 *
 * @param pairs of providers at list prices, by region and cheapest first; empty unless the spec's own have price lists
 * @param changes to the spec, over all regions; the first is none
 */
public record Options(List<Pair> pairs, List<Choice> changes) {
    /**
     * Two providers for one region.
     *
     * @param region null if the spec lists none
     * @param usdPerMonthMore than the spec's own choice for that region
     * @param metered whether neither counts on unlimited traffic
     */
    public record Pair(
            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String region,

            List<String> providers,
            List<String> places,
            double usdPerMonth,
            double usdPerRequest,
            double usdPerMonthMore,
            double setupUsd,
            boolean metered) {}

    /** {@code privacy} is what viewers are then promised. */
    public record Choice(String name, double usdPerMonth, double usdPerRequest, String privacy) {}

    static Options of(Variations variations, Service service, Progress progress) {
        if (!service.priced()) {
            return new Options(List.of(), List.of());
        }
        var changes = new Changes(variations.spec(), service);
        var jobs = new Jobs();
        var pairs = new ArrayList<Supplier<Optional<Pair>>>();
        if (changes.listed() && variations.spec().domains().size() == 2) {
            for (Draft own : service.regions()) {
                pairs.addAll(pairsIn(variations, changes, own, jobs));
            }
        }
        List<Supplier<Optional<Choice>>> choices = choices(variations, changes, service, jobs);
        jobs.run(progress.begin("Drafting other providers and choices"));
        List<String> regions = service.regions().stream().map(Draft::region).toList();
        return new Options(
                pairs.stream()
                        .flatMap(pair -> pair.get().stream())
                        .sorted(Comparator.<Pair>comparingInt(
                                        pair -> regions.indexOf(Objects.requireNonNullElse(pair.region, "")))
                                .thenComparingDouble(pair -> 12 * pair.usdPerMonth + pair.setupUsd))
                        .toList(),
                Stream.concat(
                                Stream.of(choice("as specified, on " + service.places(), service, guarantee(service))),
                                choices.stream().flatMap(choice -> choice.get().stream()))
                        .toList());
    }

    /** A later region keeps the library that the first has given it. */
    private static List<Supplier<Optional<Pair>>> pairsIn(
            Variations variations, Changes changes, Draft own, Jobs jobs) {
        Spec written = variations.regions().stream()
                .filter(region -> region.region().equals(own.region()))
                .findFirst()
                .orElseThrow();
        Spec open;
        try {
            Spec any = changes.anyProvider()
                    .apply()
                    .apply(written.equals(variations.spec()) ? written : written.withLibrary(own.library()));
            open = any.withOperators(any.operators()
                    .withMarkets(any.operators().markets().atListPrices())
                    .withEachDomain(Requirements::atListPrices));
        } catch (BadInputException boundToItsProviders) {
            return List.of();
        }
        List<String> providers = open.operators().markets().providers();
        return jobs.addEach(
                providers.stream()
                        .flatMap(one -> providers.stream()
                                .skip(providers.indexOf(one) + 1L)
                                .map(other -> Set.of(one, other)))
                        .flatMap(pair -> open.among(pair).stream())
                        .toList(),
                spec -> variations
                        .planner()
                        .quiet()
                        .tryDraft(List.of(spec))
                        .map(found -> pair(found.regions().getFirst(), own)));
    }

    private static Pair pair(Draft draft, Draft own) {
        double usd = requireNonNull(draft.cost().usdPerMonth());
        return new Pair(
                draft.spec().audience().planned(),
                draft.spec().domains().stream()
                        .map(market -> market.site().provider())
                        .toList(),
                draft.places(),
                usd,
                usd / draft.cost().requestsPerMonth(),
                usd - requireNonNull(own.cost().usdPerMonth()),
                requireNonNull(draft.cost().setupUsd()),
                !draft.countsOnUnlimitedTraffic());
    }

    private static List<Supplier<Optional<Choice>>> choices(
            Variations variations, Changes changes, Service service, Jobs jobs) {
        Spec spec = variations.spec();
        var choices = new ArrayList<Supplier<Optional<Choice>>>();
        BiConsumer<Change, Function<Service, Choice>> add = (change, choice) -> choices.add(
                jobs.add(() -> variations.with(change).filter(Service::priced).map(choice)));
        boolean relayed = spec.scheme().repliesDownloaded() < spec.scheme().domains();
        if (spec.domains().size() == 2 && changes.listed() && !relayed) {
            add.accept(
                    changes.furtherDomain(),
                    found -> choice("a third domain, on " + Levers.newPlaces(service, found), found, guarantee(found)));
        }
        var other = new QuerySharing(2, 1, !relayed);
        if (spec.domains().size() == 2
                && variations.planner().modelOf(spec).twoDomainChoices().containsValue(other)) {
            add.accept(
                    Changes.sharing(List.of(), other, spec.operators().domains()),
                    found -> choice(
                            relayed ? "no relay" : "a relay, which halves the download", found, guarantee(found)));
        }
        for (int least : new AnonymityLevels(variations, service).others().reversed()) {
            add.accept(
                    Changes.minAnonymity(least),
                    found -> choice(
                            "min_anonymity: " + least,
                            found,
                            "Each title hides among at least %s.".formatted(Formats.count(least))));
        }
        return choices;
    }

    private static String guarantee(Service service) {
        return service.regions().getFirst().spec().scheme().guarantee();
    }

    private static Choice choice(String name, Service service, String privacy) {
        return new Choice(name, service.usdPerMonth(), service.usdPerMonth() / service.requestsPerMonth(), privacy);
    }
}
