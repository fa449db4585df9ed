package popcorn.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.io.Json;
import popcorn.base.units.Money;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.Plan;
import popcorn.planner.analysis.Appraisal;
import popcorn.planner.analysis.Variations;
import popcorn.planner.compute.Progress;
import popcorn.planner.market.WireOverhead;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.Service;
import popcorn.planner.shape.LibraryShapes;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;
import popcorn.planner.spec.UpdateRequest;
import popcorn.sim.Simulation;

/** What the planner says of one spec must agree with itself, and with what it says of an easier one. */
class ConsistencyTest {
    @Test
    void aSmallServiceWithABurstIsSimulatedUntilItsVerdictIsConclusive() {
        Plan plan = Planner.plan(
                Fixtures.small(
                        "library.duration=2 min",
                        "workload.concurrent_viewers=20",
                        "workload.burst={viewers: 60, over: 1 min}"),
                PlanningMethod.OPTIMAL);

        assertThat(plan.workload().describe(plan.simulation())).isEqualTo("smooth");
    }

    private static final double TOLERANCE = 1.005;

    /** On providers whose traffic is nearly free, where a machine more or less shows most. */
    private record Sample(List<String> keys, int titles, int viewers, int delaySeconds) {
        static Sample draw(Random random) {
            var providers = new ArrayList<>(List.of("hetzner", "ovh", "scaleway"));
            Collections.shuffle(providers, random);
            return new Sample(
                    List.of(
                            "regions=[{name: europe}]",
                            "providers=" + providers.subList(0, 2),
                            "library.chunk=",
                            "library.duration=%d min".formatted((int) Fixtures.logUniform(random, 10, 100)),
                            "library.bitrate=%d kbps".formatted((int) Fixtures.logUniform(random, 1500, 8000)),
                            "library.growth=%d%%".formatted(10 * random.nextInt(3)),
                            "workload.average_to_peak=%d%%".formatted(20 + random.nextInt(81)),
                            "domains.*.spare_machines=" + random.nextInt(4) / 3),
                    (int) Fixtures.logUniform(random, 50, 10_000),
                    (int) Fixtures.logUniform(random, 20, 20_000),
                    (int) Fixtures.logUniform(random, 6, 40));
        }

        Spec spec(String... changes) {
            var all = new ArrayList<>(keys);
            all.add("library.titles=" + titles);
            all.add("workload.concurrent_viewers=" + viewers);
            all.add("workload.startup_delay=%d s".formatted(delaySeconds));
            return Fixtures.small(Fixtures.with(all, List.of(changes)));
        }
    }

    @Property(seed = "24", tries = 9, shrinking = ShrinkingMode.OFF)
    @AddLifecycleHook(Deepened.class)
    void moreFreedomNeverCostsMore(@ForAll long seed) {
        var random = new Random(seed);
        Sample service = Sample.draw(random);
        Planner planner = Fixtures.planner();
        double cost = planner.draft(service.spec().regions()).cost().firstYearUsd();

        for (String easier : List.of(
                "providers=",
                "workload.startup_delay=%d s"
                        .formatted(service.delaySeconds + 1 + random.nextInt(service.delaySeconds)),
                "workload.concurrent_viewers=" + (int) (service.viewers * random.nextDouble(0.5, 1)),
                "library.titles=" + (int) (service.titles * random.nextDouble(0.5, 1)))) {
            assertThat(planner.draft(service.spec(easier).regions()).cost().firstYearUsd())
                    .as("%s with %s", service, easier)
                    .isLessThanOrEqualTo(TOLERANCE * cost);
        }
    }

    @Test
    void smallerClassesThatSaveNothingAreNotMade() {
        List<Service> services = Stream.of(200, 500)
                .map(least -> Fixtures.service(
                        SpecReader.read(Fixtures.example("anywhere.yaml"), List.of("library.min_anonymity=" + least))))
                .toList();

        assertThat(services.getFirst().cost().firstYearUsd())
                .isLessThanOrEqualTo(services.getLast().cost().firstYearUsd());
        assertThat(services.getFirst().library().minAnonymity()).isEqualTo(200);
        assertThat(services.getFirst().library().fit().smallestAnonymitySet()).isGreaterThanOrEqualTo(500);
    }

    /** One class doubles what is fetched. That is far from a tie, unless it all fits on one machine anyway. */
    @ParameterizedTest
    @CsvSource({"100, true", "100000, false"})
    void largerClassesArePlannedTooWhereOneMachineOutweighsTheEstimatesDifference(int viewers, boolean tried) {
        Spec spec = Fixtures.small(
                "library.titles=",
                "library.duration=",
                IntStream.range(0, 20)
                        .mapToObj(title -> "{title: t%d, duration: %d min}".formatted(title, title < 10 ? 2 : 120))
                        .collect(Collectors.joining(", ", "library.catalog=[", "]")),
                "library.min_anonymity=10",
                "workload.concurrent_viewers=" + viewers);
        var shapes = new LibraryShapes();

        assertThat(shapes.classes(spec)).hasSize(2);
        assertThat(shapes.coarser(spec).isPresent()).isEqualTo(tried);
    }

    @Test
    void aDelayThatWouldOnlyKeepRepliesWaitingIsNotUsedUpEvenByAnUpdate() {
        var shortFilms = new Sample(
                List.of(
                        "regions=[{name: europe}]",
                        "providers=[scaleway, ovh]",
                        "library.chunk=",
                        "library.duration=10 min",
                        "library.bitrate=2 Mbps"),
                500,
                12_000,
                300);
        String[] byName = {
            "library.titles=",
            "library.duration=",
            "library.catalog="
                    + IntStream.range(0, 500)
                            .mapToObj("{title: t%d, duration: 10 min}"::formatted)
                            .toList()
        };
        Plan plan = Fixtures.draft(shortFilms.spec(byName));

        assertThat(plan.workload().startupDelaySeconds()).isLessThan(300);
        assertThat(plan.warnings()).anyMatch(warning -> warning.contains("not the 5 min that the spec allows"));
        assertThat(plan.cost().firstYearUsd())
                .isLessThanOrEqualTo(TOLERANCE
                        * Fixtures.draft(shortFilms.spec("workload.startup_delay=128 s"))
                                .cost()
                                .firstYearUsd());
        assertThat(Fixtures.draft(shortFilms.spec(byName).following(new UpdateRequest(plan, Set.of(), false, false)))
                        .cost()
                        .usdPerMonth())
                .isCloseTo(plan.cost().usdPerMonth(), withinPercentage(0.01));
    }

    @Property(seed = "25", tries = 5, shrinking = ShrinkingMode.OFF)
    @AddLifecycleHook(Deepened.class)
    void aPlanCostsWhatItsDraftDidAndNoRunnerUpCostsLess(@ForAll long seed) {
        var random = new Random(seed);
        Sample service = Sample.draw(random);
        Planner.Outcome outcome = Fixtures.unsimulated(
                service.spec("library.min_anonymity=" + (random.nextBoolean() ? "" : service.titles / 4)),
                PlanningMethod.OPTIMAL);
        Plan plan = outcome.plans().first();
        Cost cost = plan.cost();

        assertThat(cost.firstYearUsd()).isCloseTo(outcome.service().cost().firstYearUsd(), withinPercentage(0.01));
        assertThat(Fixtures.planner().estimate(outcome.service()).plans().cost().firstYearUsd())
                .as("the quick estimate")
                .isCloseTo(cost.firstYearUsd(), withinPercentage(0.01));
        for (Domain domain : plan.domains()) {
            double chosen = cost.lines().stream()
                    .filter(line ->
                            line.payer().equals(domain.name()) && line.item().followsMachines())
                    .mapToDouble(line -> 12 * line.usdPerMonth() + Objects.requireNonNullElse(line.setupUsd(), 0.0))
                    .sum();
            assertThat(domain.alternatives())
                    .isNotEmpty()
                    .allMatch(other -> other.firstYearUsd() >= chosen * (1 - 1e-6));
        }
        Map<String, Double> causes = cost.aboveLowerBound().byCause();
        assertThat(causes.values()).allMatch(usd -> usd >= -1e-6);
        assertThat(cost.lowerBoundUsdPerMonth()
                        + causes.values().stream().mapToDouble(usd -> usd).sum())
                .isCloseTo(cost.usdPerMonth(), within(1e-6));
        if (plan.domains().getFirst().standby() == null) {
            assertThat(causes.get("spares")).isZero();
        }
        if (plan.library().growth() == null) {
            assertThat(causes.get("growth")).isZero();
        }
    }

    @Test
    void eachCauseAboveTheLowerBoundIsAboutWhatDoingWithoutItSaves() {
        var service = new Sample(
                List.of(
                        "domains.*.provider=ovh",
                        "domains.*.region=us",
                        "library.duration=40 min",
                        "library.growth=30%",
                        "domains.*.spare_machines=1"),
                20_000,
                2000,
                15);
        Cost cost = Fixtures.draft(service.spec()).cost();
        ToDoubleFunction<String[]> without =
                keys -> Fixtures.service(service.spec(keys)).usdPerMonth();
        double noSpares = without.applyAsDouble(new String[] {"domains.*.spare_machines=0"});

        // A cause is priced under the plan's own cycles, and a plan without spares may choose longer ones.
        double shorterCycles = cost.aboveLowerBound().deadlines()
                - Fixtures.draft(service.spec("domains.*.spare_machines=0"))
                        .cost()
                        .aboveLowerBound()
                        .deadlines();
        assertThat(cost.aboveLowerBound().spares())
                .isCloseTo(cost.usdPerMonth() - noSpares - shorterCycles, withinPercentage(40));
        assertThat(cost.aboveLowerBound().growth())
                .isCloseTo(
                        noSpares
                                - without.applyAsDouble(new String[] {"domains.*.spare_machines=0", "library.growth="}),
                        withinPercentage(35));
    }

    /** Counted from the placement, and not from the sums that the search keeps. */
    @Property(seed = "26", tries = 8, shrinking = ShrinkingMode.OFF)
    void noMachineSendsMoreThanItsFairUse(@ForAll long seed) {
        var random = new Random(seed);
        int terabytes = 20 + random.nextInt(200);
        Plan plan = Fixtures.draft(Fixtures.small(
                "domains.*.provider=hetzner",
                "domains.*.machines=[{name: AX42-1, fair_use: %d TB}]".formatted(terabytes),
                "domains.*.machine_types=AX42-1",
                "domains.a.spare_machines=" + random.nextInt(2),
                "library.titles=300",
                "library.duration=20 min",
                "library.bitrate=[2 Mbps, 4 Mbps]",
                "workload.concurrent_viewers=" + (1000 + random.nextInt(3000))));

        for (int domain = 0; domain < 2; domain++) {
            var sent = new HashMap<String, Double>();
            for (int collection = 0; collection < plan.library().collections().size(); collection++) {
                double bytes = plan.library()
                                .arrivalsPerSecond(collection, plan.workload().concurrentViewers())
                        * plan.layout(collection).replyBytes()
                        * Money.SECONDS_PER_MONTH
                        / plan.lanes();
                plan.placementOf(collection).get(domain).placement().stream()
                        .flatMap(List::stream)
                        .forEach(machine -> sent.merge(machine, WireOverhead.withHeaders(bytes), Double::sum));
            }
            assertThat(Collections.max(sent.values())).isBetween(0.7e12 * terabytes, 1e12 * terabytes);
        }
    }

    @Test
    void thePlanIsTheSameOnOneCoreAsOnMany() throws Exception {
        Spec spec = Sample.draw(new Random(3))
                .spec(
                        "providers=",
                        "library.duration=10 min",
                        "domains.a.spare_machines=1",
                        "workload.yearly_growth=50%");
        var plans = new ArrayList<String>();
        for (int threads : List.of(1, 5)) {
            try (var pool = new ForkJoinPool(threads)) {
                plans.add(pool.submit(() -> {
                            Variations variations = Fixtures.variations(spec);
                            Planner.Outcome outcome = variations.planner().confirm(variations.draft());
                            Appraisal extras = Appraisal.of(variations, outcome.service(), Progress.NONE);
                            return Json.write(List.of(outcome.plans().first(), extras.levers(), extras.years()));
                        })
                        .get());
            }
        }

        assertThat(plans.getLast()).isEqualTo(plans.getFirst());
    }

    @Test
    void viewersWhoLeaveEarlyMakeMoreRequestsAndPlainDeliverySendsNoMore() {
        Cost whole = Fixtures.draft(Fixtures.paper()).cost();
        Plan leaving = Fixtures.draft(Fixtures.paper("workload.watched_share=70%"));

        assertThat(leaving.cost().requestsPerMonth() / whole.requestsPerMonth()).isCloseTo(1 / 0.7, within(1e-9));
        assertThat(leaving.cost().nonPrivateUsdPerMonth()).isCloseTo(whole.nonPrivateUsdPerMonth(), within(1e-6));
        assertThat(leaving.cost().usdPerMonth())
                .isCloseTo(
                        Fixtures.draft(Fixtures.paper("workload.concurrent_viewers=" + 10_000 / 0.7))
                                .cost()
                                .usdPerMonth(),
                        withinPercentage(0.5));
        assertThat(Simulation.run(leaving, 1).verdict().smooth()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            domains.a.price_change=20%   | 1.2
            price_change={hetzner: 20%}  | 1.2
            price_change={hetzner: -10%} | 0.9
            """)
    void aChangeOfPricesMovesAllOfOneProvidersAndNoneOfAnothers(String change, double factor) {
        List<String> keys = List.of("domains.a.provider=hetzner", "domains.b.provider=oci");
        List<Cost.Line> before = Fixtures.draft(Fixtures.small(Fixtures.with(keys, List.of())))
                .cost()
                .lines();
        List<Cost.Line> after = Fixtures.draft(Fixtures.small(Fixtures.with(keys, List.of(change))))
                .cost()
                .lines();

        assertThat(after).zipSatisfy(before, (changed, listed) -> {
            double expected = listed.payer().equals("b") ? 1 : factor;
            assertThat(changed.usdPerMonth()).isCloseTo(expected * listed.usdPerMonth(), within(1e-6));
            assertThat(Objects.requireNonNullElse(changed.setupUsd(), 0.0))
                    .isCloseTo(expected * Objects.requireNonNullElse(listed.setupUsd(), 0.0), within(1e-6));
        });
    }

    @Test
    void aRiseInPricesCanChangeTheProvider() {
        String first =
                Fixtures.draft(Fixtures.small()).domains().getFirst().site().provider();

        assertThat(Fixtures.draft(Fixtures.small("price_change.%s=900%%".formatted(first)))
                        .domains())
                .noneMatch(domain -> domain.site().provider().equals(first));
    }
}
