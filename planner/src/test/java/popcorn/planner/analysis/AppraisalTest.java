package popcorn.planner.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.planner.Fixtures;
import popcorn.planner.Planner;
import popcorn.planner.report.AnalysisReports;
import popcorn.planner.report.PlanReport;
import popcorn.planner.spec.Spec;

class AppraisalTest {
    private static Plan appraised(Spec written) {
        Spec spec = Planner.settled(written);
        return Appraisal.of(spec, Fixtures.draft(spec));
    }

    @Test
    void eachLeverSavesWhatPlanningWithItSaves() {
        Spec spec = Fixtures.small(
                "domains.a.provider=aws",
                "domains.b.provider=gcp",
                "library.titles=2000",
                "library.duration=20 min",
                "workload.concurrent_viewers=50");
        Plan plan = appraised(spec);
        List<Outlook.Lever> levers = plan.outlook().levers();

        assertThat(levers)
                .isSortedAccordingTo(Comparator.comparingDouble(Outlook.Lever::usdPerMonthSaved)
                        .reversed());
        assertThat(levers)
                .extracting(lever -> lever.set().getFirst())
                .startsWith("domains.a.provider=any")
                .contains("domains.b.network=any", "domains.*.commitment=3y", "library.bitrate=3000 kbps");
        assertThat(levers)
                .allSatisfy(lever -> assertThat(
                                Fixtures.draft(spec.varied(lever.set())).cost().usdPerMonth())
                        .as(lever.description())
                        .isCloseTo(plan.cost().usdPerMonth() - lever.usdPerMonthSaved(), withinPercentage(10)));
    }

    @Test
    void aRangeHoldsTheSumAndTheEuroMovesOnlyWhatIsBilledInIt() {
        Plan plan =
                appraised(Fixtures.small("providers=[hetzner, oci]", "library.titles=5000", "library.duration=20 min"));
        double usd = plan.cost().usdPerMonth();
        Outlook.Range speeds = plan.outlook().ranges().getFirst();

        assertThat(usd).isStrictlyBetween(speeds.lowUsdPerMonth(), speeds.highUsdPerMonth());
        Spec dearer = Fixtures.small(
                "providers=[hetzner, oci]",
                "library.titles=5000",
                "library.duration=20 min",
                "exchange_rates={EUR: 1.32}");
        assertThat(plan.outlook().ranges().getLast().highUsdPerMonth())
                .isCloseTo(Fixtures.draft(dearer).cost().usdPerMonth(), within(0.01));
    }

    @Test
    void regionsShareTheViewersAndOneLibraryAndYearsAddUp() {
        Spec spec = Fixtures.small(
                "regions=[{name: europe, share: 75%}, {name: north-america, share: 25%}]",
                "library.duration=10 min",
                "library.chunk=",
                "providers=[hetzner, ovh, oci]",
                "workload.concurrent_viewers=200",
                "workload.yearly_growth=100%");
        Plan plan = appraised(spec);
        Plan america = Fixtures.draft(spec.inRegion("north-america"));
        List<Outlook.Year> years = plan.outlook().years();

        assertThat(plan.outlook().regions())
                .extracting(Outlook.Region::concurrentViewers, Outlook.Region::usdPerMonth)
                .containsExactly(
                        tuple(150.0, plan.cost().usdPerMonth()),
                        tuple(50.0, america.cost().usdPerMonth()));
        assertThat(america.domains()).allMatch(domain -> domain.site().area().equals("north-america"));
        assertThat(america.library()).isEqualTo(plan.library());
        assertThat(years).extracting(Outlook.Year::concurrentViewers).containsExactly(200.0, 400.0, 800.0);
        assertThat(years.getFirst().usd())
                .isCloseTo(
                        12 * Budget.usdPerMonth(plan)
                                + plan.cost().setupUsd()
                                + america.cost().setupUsd(),
                        within(1e-6));
        assertThat(years.getLast().usdPerMonth()).isGreaterThan(years.getFirst().usdPerMonth());
        assertThat(PlanReport.brief(plan).text())
                .startsWith("Summary, of all regions")
                .contains("Year by year", "in 3 years");
    }

    @Test
    void aSetUpFeeIsPaidOnce() {
        assertThat(appraised(Fixtures.small("workload.years=2")).outlook().years())
                .extracting(year -> Math.round(year.setupUsd()))
                .containsExactly(Math.round(2 * 198 + 1.2 * 129), 0L);
    }

    @Test
    void theReportOpensWithTheMoneyAndLeavesSegmentsForLater() {
        Plan plan = appraised(Fixtures.small());

        for (String text : List.of(
                PlanReport.brief(plan).text(), PlanReport.full(plan, List.of()).markdown())) {
            assertThat(text)
                    .containsSubsequence(
                            "Summary",
                            "a month",
                            "a viewing",
                            "an hour watched",
                            "without privacy",
                            "the difference",
                            "largest levers",
                            "Assumptions",
                            "Left out",
                            "2026-11-21",
                            "second-hand",
                            "Segments");
        }
    }

    @Test
    void compareLeadsWithEveryPairOfProviders() {
        Comparison comparison = Comparison.of(Fixtures.small("library.duration=10 min"));
        List<Options.Pair> pairs = comparison.options().pairs();

        assertThat(pairs).hasSize(7 * 6 / 2);
        assertThat(pairs.getFirst().usdPerMonth())
                .isCloseTo(comparison.options().changes().getFirst().usdPerMonth(), within(0.01));
        assertThat(AnalysisReports.comparison(comparison).text())
                .startsWith("Pairs of providers")
                .containsSubsequence("a third domain, on", "a relay", "min_anonymity", "The paper's baselines");
    }
}
