package popcorn.planner.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.planner.Deepened;
import popcorn.planner.Fixtures;
import popcorn.planner.Planner;
import popcorn.planner.compute.Progress;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.Plans;
import popcorn.planner.model.Service;
import popcorn.planner.report.AnalysisReports;
import popcorn.planner.report.Document;
import popcorn.planner.report.OutlookReport;
import popcorn.planner.report.PlanReport;
import popcorn.planner.spec.Spec;

class AppraisalTest {
    private static final List<String> TWO_REGIONS = List.of(
            "regions=[{name: europe, share: 75%}, {name: north-america, share: 25%}]",
            "library.duration=10 min",
            "library.chunk=",
            "providers=[hetzner, ovh, oci]",
            "workload.concurrent_viewers=200");

    private static Spec spec(List<String> keys, String... more) {
        return Fixtures.small(Fixtures.with(keys, List.of(more)));
    }

    private static Service applied(List<String> keys, Outlook.Lever lever) {
        return Fixtures.service(Fixtures.small(Fixtures.with(keys, lever.set())));
    }

    @Test
    void leversComeLargestFirst() {
        List<Outlook.Lever> levers = Fixtures.appraisal(Fixtures.small(
                        "domains.a.provider=aws",
                        "domains.b.provider=gcp",
                        "library.titles=2000",
                        "library.duration=20 min",
                        "workload.concurrent_viewers=50"))
                .levers();

        assertThat(levers)
                .isSortedAccordingTo(Comparator.comparingDouble(Outlook.Lever::usdPerMonthSaved)
                        .reversed());
        assertThat(levers)
                .extracting(lever -> lever.set().getFirst())
                .startsWith("domains.a.provider=any")
                .contains("domains.b.network=any", "domains.*.commitment=3y", "library.bitrate=3000 kbps");
    }

    /** A lever is tried on a changed copy of the spec, and a user applies its --set arguments to the file. */
    @Property(seed = "1", tries = 2, shrinking = ShrinkingMode.OFF)
    @AddLifecycleHook(Deepened.class)
    void eachLeverAppliedSavesWhatItSaidAndKeepsTheSpecsLimits(@ForAll long seed) {
        var random = new Random(seed);
        var providers = new ArrayList<>(List.of("aws", "gcp", "oci", "azure", "hetzner"));
        Collections.shuffle(providers, random);
        boolean metered = random.nextBoolean();
        int spare = random.nextInt(2);
        List<String> keys = List.of(
                "domains.a.provider=" + providers.getFirst(),
                "domains.b.provider=" + (random.nextInt(3) == 0 ? "any" : providers.getLast()),
                "domains.*.region=europe",
                "domains.*.metered=" + metered,
                "domains.*.spare_machines=" + spare,
                "domains.a.price_change=" + (random.nextBoolean() ? "" : "30%"),
                "library.chunk=",
                "library.duration=5 min",
                "library.bitrate=" + (random.nextBoolean() ? "4 Mbps" : "[5 Mbps, 1 Mbps]"),
                "library.titles=" + (int) Fixtures.logUniform(random, 100, 4000),
                "workload.concurrent_viewers=" + (int) Fixtures.logUniform(random, 50, 5000));
        Variations variations = Fixtures.variations(spec(keys));
        Service before = variations.draft();

        assertThat(Appraisal.of(variations, before, Progress.NONE).levers())
                .isNotEmpty()
                .allSatisfy(lever -> {
                    Service after = applied(keys, lever);
                    assertThat(before.usdPerMonth() - after.usdPerMonth())
                            .as(lever.description())
                            .isCloseTo(lever.usdPerMonthSaved(), withinPercentage(0.01));
                    assertThat(after.regions().getFirst().spec().domains())
                            .as(lever.description())
                            .allSatisfy(market -> {
                                assertThat(market.site().area()).isEqualTo("europe");
                                assertThat(market.terms().spareMachine()).isEqualTo(spare == 1);
                                assertThat(market.types())
                                        .noneMatch(
                                                type -> metered && type.terms().unlimitedTraffic());
                            });
                });
    }

    @Test
    void aLowerLadderKeepsEachRungsShareInWhateverOrderTheSpecListedThem() {
        List<String> keys = List.of(
                "domains.*.provider=aws",
                "library.chunk=",
                "library.duration=5 min",
                "library.bitrate=[4 Mbps, 1 Mbps]",
                "workload.bitrate_shares=[80%, 20%]");
        Variations variations = Fixtures.variations(spec(keys));
        Service before = variations.draft();
        Change lower = new Changes(variations.spec(), before).lowerBitrate();

        assertThat(Fixtures.service(Fixtures.small(Fixtures.with(keys, lower.set())))
                        .usdPerMonth())
                .isLessThan(before.usdPerMonth())
                .isCloseTo(variations.with(lower).orElseThrow().usdPerMonth(), withinPercentage(0.01));
    }

    @Test
    void providersThatNameNoRegionAreNotLeftForAnotherPartOfTheWorld() {
        List<String> keys = List.of(
                "domains.a.provider=hetzner",
                "domains.b.provider=ovh",
                "library.titles=2000",
                "library.duration=10 min");
        Outlook.Lever move = Fixtures.appraisal(spec(keys)).levers().getFirst();

        assertThat(move.set()).contains("domains.b.provider=any", "domains.b.region=europe");
        assertThat(applied(keys, move).regions().getFirst().spec().domains())
                .allMatch(market -> market.site().area().equals("europe"));
    }

    @Test
    void unlimitedTrafficIsSetAgainstThePlanThatDoesWithout() {
        List<String> keys = List.of("providers=[hetzner, ovh, oci]", "library.duration=10 min");
        double metered = Fixtures.service(spec(keys, "metered=true")).usdPerMonth();

        assertThat(metered).isGreaterThan(Fixtures.service(spec(keys)).usdPerMonth());
        assertThat(Fixtures.appraisal(spec(keys)).ranges())
                .filteredOn(range -> range.estimate().contains("unlimited"))
                .extracting(Outlook.Range::highUsdPerMonth)
                .containsExactly(metered);
        assertThat(Fixtures.appraisal(spec(keys, "metered=true")).ranges())
                .noneMatch(range -> range.estimate().contains("unlimited"));
    }

    @Test
    void aRangeHoldsTheSumAndTheEuroMovesOnlyWhatIsBilledInIt() {
        List<String> keys = List.of("providers=[hetzner, oci]", "library.titles=5000", "library.duration=20 min");
        List<Outlook.Range> ranges = Fixtures.appraisal(spec(keys)).ranges();

        assertThat(Fixtures.service(spec(keys)).usdPerMonth())
                .isStrictlyBetween(
                        ranges.getFirst().lowUsdPerMonth(), ranges.getFirst().highUsdPerMonth());
        assertThat(ranges.getLast().highUsdPerMonth())
                .isCloseTo(
                        Fixtures.service(spec(keys, "exchange_rates={EUR: 1.32}"))
                                .usdPerMonth(),
                        within(0.01));
    }

    @Test
    void regionsShareTheViewersAndOneLibraryAndYearsAddUp() {
        Spec spec = spec(TWO_REGIONS, "workload.yearly_growth=100%");
        Plans plans = Fixtures.unsimulated(spec, PlanningMethod.OPTIMAL).plans().withRegions();
        Plan europe = plans.in("europe");
        Plan america = plans.in("north-america");
        Appraisal extras = Fixtures.appraisal(spec);
        List<Outlook.Year> years = extras.years();

        assertThat(america.outlook().regions())
                .extracting(Outlook.Region::concurrentViewers, Outlook.Region::usdPerMonth, Outlook.Region::planned)
                .containsExactly(
                        tuple(150.0, europe.cost().usdPerMonth(), false),
                        tuple(50.0, america.cost().usdPerMonth(), true));
        assertThat(america.domains()).allMatch(domain -> domain.site().area().equals("north-america"));
        assertThat(america.library()).isEqualTo(europe.library());
        assertThat(years).extracting(Outlook.Year::concurrentViewers).containsExactly(200.0, 400.0, 800.0);
        assertThat(years.getFirst().usd())
                .isCloseTo(europe.cost().firstYearUsd() + america.cost().firstYearUsd(), within(1e-6));
        assertThat(years.getLast().usdPerMonth()).isGreaterThan(years.getFirst().usdPerMonth());
        assertThat(new OutlookReport(plans, extras, Curves.NONE, false)
                        .document()
                        .text())
                .contains("Year by year, all regions", "in 3 years");
    }

    @Test
    void aLaterYearIsPricedForItsOwnLibrary() {
        List<String> keys = List.of("providers=[hetzner, ovh]", "regions=[{name: europe}]", "library.duration=10 min");
        List<Outlook.Year> years = Fixtures.appraisal(spec(keys, "library.titles=3000", "library.yearly_growth=100%"))
                .years();

        assertThat(years).extracting(Outlook.Year::titles).containsExactly(3000, 6000, 12_000);
        assertThat(years.getLast().usdPerMonth())
                .isGreaterThan(2 * years.getFirst().usdPerMonth())
                .isCloseTo(Fixtures.service(spec(keys, "library.titles=12000")).usdPerMonth(), within(0.01));
    }

    @Test
    void aYearThatNoPlanCarriesEndsTheTotalsAndLosesNothingElse() {
        Appraisal extras = Fixtures.appraisal(
                Fixtures.small("library.titles=3000", "library.duration=2 min", "library.yearly_growth=1000%"));

        assertThat(extras.years()).hasSize(2);
        assertThat(extras.warnings()).singleElement().asString().contains("year 3");
        assertThat(extras.levers()).isNotEmpty();
    }

    @Test
    void aSetUpFeeIsPaidOnce() {
        Spec spec = Fixtures.small("workload.years=2");

        assertThat(Fixtures.appraisal(spec).years())
                .extracting(Outlook.Year::setupUsd)
                .satisfiesExactly(
                        first -> assertThat(first)
                                .isPositive()
                                .isCloseTo(Fixtures.service(spec).cost().setupUsd(), within(1e-6)),
                        second -> assertThat(second).isZero());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aws     | 20000 | 100% | at its peak all month
            hetzner | 20000 | 30%  | no machine is rented by the hour
            aws     | 10    | 30%  | every slice is read however few are watching
            """)
    void scalingDownAtNightSaysWhyItSavesNothing(String provider, int viewers, String mean, String reason) {
        assertThat(night(provider, viewers, mean))
                .satisfies(night -> assertThat(night.explanation()).contains("would save nothing", reason))
                .extracting(Outlook.Night::usdPerMonthSaved)
                .isEqualTo(0.0);
    }

    @Test
    void hourlyMachinesSaveAtMostAThirdOfTheirRentAtNight() {
        double rent = Fixtures.service(nightSpec("aws", 20_000, "30%"))
                .cost()
                .usdPerMonthOf(line -> line.item().machines());

        assertThat(night("aws", 20_000, "30%").usdPerMonthSaved()).isBetween(0.1 * rent, rent / 3);
    }

    private static Spec nightSpec(String provider, int viewers, String mean) {
        return Fixtures.small(
                "domains.*.provider=" + provider,
                "library.duration=10 min",
                "workload.concurrent_viewers=" + viewers,
                "workload.average_to_peak=" + mean);
    }

    private static Outlook.Night night(String provider, int viewers, String mean) {
        return Nights.of(Fixtures.planner(), Fixtures.service(nightSpec(provider, viewers, mean)));
    }

    @Test
    void theReportOpensWithTheMoneyAndLeavesSegmentsForLater() {
        Spec spec = Fixtures.small();
        Plans plans = Plans.of(Planner.plan(spec, PlanningMethod.OPTIMAL));
        Document extras = new OutlookReport(plans, Fixtures.appraisal(spec), Curves.NONE, true).document();

        assertThat(PlanReport.of(plans, true).document(extras).markdown())
                .containsSubsequence(
                        "Summary",
                        "a month",
                        "a viewing",
                        "an hour watched",
                        "without privacy",
                        "the difference",
                        "machine failures a year",
                        "Levers",
                        "at night",
                        "lower bound",
                        "whole machines",
                        "Availability",
                        "Assumptions",
                        "Left out",
                        "2026-11-21",
                        "second-hand",
                        "can add titles of up to 78 min",
                        "Segments");
    }

    @Test
    void compareGivesEachChoiceTheFigureThatPlanningItGives() {
        List<String> keys =
                List.of("library.duration=10 min", "library.titles=2000", "workload.concurrent_viewers=2000");
        Comparison comparison = Comparison.of(Fixtures.variations(spec(keys)), Progress.NONE);
        List<Options.Pair> pairs = comparison.options().pairs();
        ToDoubleFunction<String> planned =
                set -> Fixtures.service(spec(keys, set)).usdPerMonth();
        Map<String, Double> changes = comparison.options().changes().stream()
                .collect(
                        Collectors.toMap(choice -> choice.name().replaceFirst(",.*", ""), Options.Choice::usdPerMonth));

        assertThat(pairs).hasSize(7 * 6 / 2);
        assertThat(pairs.getFirst().usdPerMonthMore()).isCloseTo(0, within(1e-6));
        for (Options.Pair pair : List.of(pairs.get(1), pairs.get(4), pairs.getLast())) {
            assertThat(pair.usdPerMonth())
                    .isCloseTo(planned.applyAsDouble("providers=" + pair.providers()), within(1e-6));
        }
        assertThat(changes.get("a relay")).isCloseTo(planned.applyAsDouble("delivery=relay"), within(1e-6));
        assertThat(changes.get("min_anonymity: 500"))
                .isCloseTo(planned.applyAsDouble("library.min_anonymity=500"), within(1e-6));
        assertThat(comparison.choices())
                .extracting(Comparison.Choice::name, Comparison.Choice::usdPerMonth)
                .contains(
                        tuple("2 domains", changes.get("as specified")),
                        tuple("2 domains, relay", changes.get("a relay")));
        assertThat(AnalysisReports.comparison(comparison).text())
                .startsWith("Pairs of providers")
                .containsSubsequence("a third domain, on", "a relay", "min_anonymity", "The paper's baselines");
    }

    @Test
    void compareCoversEveryRegion() {
        Spec spec = spec(TWO_REGIONS);
        Options options =
                Comparison.of(Fixtures.variations(spec), Progress.NONE).options();

        assertThat(options.pairs())
                .extracting(Options.Pair::region)
                .containsExactly("europe", "europe", "europe", "north-america");
        assertThat(options.changes().getFirst().usdPerMonth())
                .isEqualTo(Fixtures.service(spec).usdPerMonth());
    }

    @Test
    void aThirdDomainIsNamedForThePlaceThatItAdds() {
        Variations variations =
                Fixtures.variations(Fixtures.small("regions=[{name: europe}]", "providers=[hetzner, ovh, scaleway]"));
        Service two = variations.draft();
        Service three = Fixtures.service(Fixtures.small(
                "regions=[{name: europe}]",
                "providers=[hetzner, ovh, scaleway]",
                "domains.+={name: c, provider: any}"));

        assertThat(Levers.newPlaces(two, three))
                .isIn(three.regions().getFirst().places())
                .isNotIn(two.regions().getFirst().places());
    }
}
