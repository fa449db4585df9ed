package popcorn.planner.model.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.BadInputException;
import popcorn.base.units.Money;
import popcorn.plan.Library;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;
import popcorn.plan.Tradeoffs;
import popcorn.plan.Verdict;
import popcorn.planner.Deepened;
import popcorn.planner.Fixtures;
import popcorn.planner.Planner;
import popcorn.planner.analysis.Study;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.report.SimulationReport;
import popcorn.planner.scenario.ScenarioReader;
import popcorn.planner.shape.LibraryShapes;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;
import popcorn.sim.Scenario;
import popcorn.sim.Simulation;
import popcorn.sim.Traffic;

/** Length classes, rungs, a lead and a burst, in a first plan. */
class CollectionsTest {
    static Plan plan(Spec spec) {
        return Planner.plan(spec, PlanningMethod.OPTIMAL);
    }

    /** Titles are named by their numbers. */
    static String catalog(Map<Integer, Integer> seconds) {
        return new TreeMap<>(seconds)
                .entrySet().stream()
                        .map(title -> "{title: t%d, duration: %d s}".formatted(title.getKey(), title.getValue()))
                        .collect(Collectors.joining(", ", "library.catalog=[", "]"));
    }

    static Spec spec(Map<Integer, Integer> seconds, String... overrides) {
        return Fixtures.paper(Stream.concat(
                        Stream.of(
                                "library.titles=",
                                "library.duration=",
                                "library.chunk=",
                                catalog(seconds),
                                "workload.concurrent_viewers=300",
                                "workload.stall_probability=1%"),
                        Stream.of(overrides))
                .toArray(String[]::new));
    }

    static Map<Integer, Integer> mixed(Random random, int titles) {
        return IntStream.range(0, titles)
                .boxed()
                .collect(Collectors.toMap(
                        title -> title, title -> List.of(40, 110, 300).get(random.nextInt(3)) + random.nextInt(10)));
    }

    /** Sixty titles, of which all but t0 last 100 s. */
    private static Map<Integer, Integer> withOneLong(int seconds) {
        return IntStream.range(0, 60).boxed().collect(Collectors.toMap(t -> t, t -> t == 0 ? seconds : 100));
    }

    @Property(seed = "1", tries = 8, shrinking = ShrinkingMode.OFF)
    void everyTitleHasOneClassOfAtLeastTheLeastSizeAtEveryRung(@ForAll long seed) {
        var random = new Random(seed);
        Map<Integer, Integer> seconds = mixed(random, 20 + random.nextInt(100));
        int least = 1 + random.nextInt(seconds.size() / 3);
        boolean ladder = random.nextBoolean();
        Plan plan = plan(spec(
                seconds,
                "library.min_anonymity=" + least,
                "library.bitrate=" + (ladder ? "[4 Mbps, 1 Mbps]" : "4 Mbps"),
                "workload.download_lead=" + 25 * random.nextInt(2) + "%"));
        Library library = plan.library();

        assertThat(library.rungs()).isEqualTo(ladder ? 2 : 1);
        assertThat(library.entries()).hasSize(seconds.size()).allSatisfy(entry -> {
            assertThat(entry.parts()).isEqualTo(1);
            assertThat(library.collectionsOf(entry.inClass()))
                    .allMatch(each ->
                            each.objectSeconds() * (1 + library.fit().maxCompression()) >= entry.seconds() - 1e-6);
        });
        for (int lengthClass = 0; lengthClass < library.lengthClasses(); lengthClass++) {
            assertThat(library.collectionsOf(lengthClass))
                    .extracting(PlannedCollection::titles)
                    .containsOnly(library.entriesOf(lengthClass).size())
                    .allMatch(titles -> titles >= least);
        }
        assertThat(library.collections().stream()
                        .mapToDouble(PlannedCollection::requestShare)
                        .sum())
                .isCloseTo(1, within(1e-9));
        assertThat(Simulation.run(plan, seed).verdict().smooth()).isTrue();
    }

    @Test
    void requestsFollowPeopleAndPopularityWhateverThePadding() {
        String titles =
                "library.catalog=[{title: a, duration: 100 s, views: 3}, {title: b, duration: 400 s, views: 1}]";
        double secondsPerMonth = Money.HOURS_PER_MONTH * 3600;

        assertThat(plan(spec(Map.of(), titles, "workload.average_to_peak=100%"))
                        .cost()
                        .requestsPerMonth())
                .isCloseTo(300 / 250.0 * secondsPerMonth, withinPercentage(1e-6));
        Plan weighted =
                plan(spec(Map.of(), titles, "workload.average_to_peak=100%", "library.popularity_column=views"));
        assertThat(weighted.cost().requestsPerMonth()).isCloseTo(300 / 175.0 * secondsPerMonth, withinPercentage(1e-6));
        assertThat(weighted.library().collections().getFirst().mix())
                .extracting(PlannedCollection.Mix::topTitle, PlannedCollection.Mix::topTitleShare)
                .containsExactly("a", 0.75);
    }

    @Test
    void withoutTheKeyThereIsOneCollectionInFormatOneAndThePlanSaysWhatTheKeyWouldSave() {
        Spec spec = spec(mixed(new Random(1), 120));
        Plan plan = plan(spec);

        assertThat(plan.library().collections()).hasSize(1);
        assertThat(Fixtures.appraisal(spec).tradeoffs().orElseThrow().anonymity())
                .extracting(Tradeoffs.Point::usdPerMonth)
                .isSorted()
                .first()
                .matches(usd -> usd < plan.cost().usdPerMonth());
    }

    @Test
    void hidingAmongAllIsPricedWithNoTitleSplit() {
        Map<Integer, Integer> lengths = withOneLong(900);
        Spec spec = spec(lengths, "library.min_anonymity=");
        Plan whole = Fixtures.draft(spec(lengths, "library.min_anonymity=60"));

        assertThat(Fixtures.draft(spec).library().fit().smallestAnonymitySet()).isEqualTo(10);
        assertThat(Fixtures.appraisal(spec)
                        .tradeoffs()
                        .orElseThrow()
                        .anonymity()
                        .getLast())
                .isEqualTo(new Tradeoffs.Point(
                        60, 1, whole.library().downloadRatio(), whole.cost().usdPerMonth()));
    }

    @Property(seed = "3", tries = 6, shrinking = ShrinkingMode.OFF)
    void ofTwoOutliersOfOneLengthOnlyTheSecondSavesAnything(@ForAll long seed) {
        int titles = 20 + new Random(seed).nextInt(40);
        Spec spec = spec(
                IntStream.range(0, titles).boxed().collect(Collectors.toMap(t -> t, t -> t < 2 ? 400 : 100)),
                "library.min_anonymity=" + titles,
                "library.max_compression=0%");
        Plan plan = Fixtures.draft(spec);
        List<Tradeoffs.Outlier> outliers =
                Fixtures.appraisal(spec).tradeoffs().orElseThrow().outliers();

        assertThat(outliers).extracting(Tradeoffs.Outlier::name).containsExactlyInAnyOrder("t0", "t1");
        assertThat(outliers.getFirst())
                .extracting(Tradeoffs.Outlier::downloadShareSaved, Tradeoffs.Outlier::usdPerMonthSaved)
                .containsExactly(0.0, null);
        assertThat(outliers.getLast().downloadShareSaved()).isCloseTo(0.75, within(0.01));
        Plan without = Fixtures.draft(spec(
                IntStream.range(0, titles).boxed().collect(Collectors.toMap(t -> t, t -> 100)),
                "library.min_anonymity=" + titles,
                "library.max_compression=0%"));
        assertThat(outliers.getLast().usdPerMonthSaved())
                .isPositive()
                .isCloseTo(plan.cost().usdPerMonth() - without.cost().usdPerMonth(), within(0.01));
    }

    @Test
    void filmsAndEpisodesDownloadLittleMoreThanIsWatched(@TempDir Path folder) throws IOException {
        var random = new Random(1);
        Path catalog = Files.writeString(
                folder.resolve("titles.csv"),
                IntStream.range(0, 6000)
                        .mapToObj(row -> "Title %d,%d,%d\n"
                                .formatted(
                                        row,
                                        List.of(22, 44, 100).get(row % 3) * random.nextInt(85, 116) / 100,
                                        1_000_000 / random.nextInt(1, 6000)))
                        .collect(Collectors.joining("", "title,minutes,views\n", "")));
        Library library = new LibraryShapes()
                .of(Fixtures.small(
                        "library={catalog: '%s', popularity_column: views, bitrate: 3 Mbps, min_anonymity: 1000}"
                                .formatted(catalog)))
                .getFirst();

        assertThat(library.lengthClasses()).isGreaterThanOrEqualTo(3);
        assertThat(library.downloadRatio()).isBetween(0.9, 1.1);
        assertThat(library.fit().smallestAnonymitySet()).isGreaterThanOrEqualTo(1000);
    }

    @Test
    void theRealCatalogOfFilmsAndEpisodesDoesToo() {
        Library library = new LibraryShapes()
                .of(SpecReader.read(Fixtures.shared("specs/service.yaml"), List.of()))
                .getFirst();

        assertThat(library.downloadRatio()).isBetween(0.9, 1.1);
        assertThat(library.fit().smallestAnonymitySet()).isGreaterThanOrEqualTo(1000);
        assertThat(50_000 * 0.5 / library.viewingSeconds() * Money.HOURS_PER_MONTH * 3600)
                .isCloseTo(23.3e6, within(0.05e6));
    }

    private static Verdict crowd(Plan plan, int viewers, double seconds) {
        var scenario = new Scenario(
                new Traffic.Replay(new Random(1)
                        .doubles(viewers, 0, seconds)
                        .sorted()
                        .boxed()
                        .toList()),
                List.of(),
                List.of(),
                false);
        return Simulation.run(plan, scenario, plan.workload().concurrentViewers(), 1, done -> {})
                .verdict();
    }

    @Test
    void aPlanForTwentyAdmitsAClassOfThirtyThatItsMachinesCanCarry() {
        Plan plan = plan(SpecReader.read(
                Fixtures.example("clouds.yaml"),
                List.of("library.titles=300", "library.duration=45 min", "workload.concurrent_viewers=20")));

        assertThat(crowd(plan, 30, 1))
                .extracting(Verdict::viewers, Verdict::troubledViewers)
                .containsExactly(30L, 0L);
    }

    /** The limits rest on a bound, and the simulator owes nothing to that. */
    @Property(seed = "2", tries = 4, shrinking = ShrinkingMode.OFF)
    @AddLifecycleHook(Deepened.class)
    void whoeverIsAdmittedFromCrowdAfterCrowdPlaysSmoothly(@ForAll long seed) {
        var random = new Random(seed);
        Plan plan = plan(SpecReader.read(
                Fixtures.example("clouds.yaml"),
                List.of(
                        "library.titles=" + (100 << random.nextInt(6)),
                        "library.duration=5 min",
                        "workload.concurrent_viewers=" + (5 << random.nextInt(6)))));
        int crowd = plan.segments().getFirst().batchMax();
        List<Double> arrivals = DoubleStream.concat(
                        random.doubles(200, 0, 1200),
                        random.doubles(12, 0, 1200)
                                .flatMap(at -> random.doubles(1 + random.nextInt(2 * crowd), at, at + 1)))
                .sorted()
                .boxed()
                .toList();
        Verdict verdict = Simulation.run(
                        plan, new Scenario(new Traffic.Replay(arrivals), List.of(), List.of(), false), 1, 1, done -> {})
                .verdict();

        assertThat(verdict.refusedViewers())
                .isPositive()
                .isEqualTo(verdict.troubledViewers())
                .isLessThan(verdict.viewers());
    }

    @Test
    void aBurstIsCarriedOnlyIfItWasPlannedFor() {
        Map<Integer, Integer> seconds = Map.of(0, 600, 1, 600);

        assertThat(crowd(plan(spec(seconds)), 20_000, 60).smooth()).isFalse();
        assertThat(crowd(plan(spec(seconds, "workload.burst={viewers: 20000, over: 1 min}")), 20_000, 60)
                        .smooth())
                .isTrue();
    }

    @Test
    void aCrowdForASplitTitleComesAgainForEachPart(@TempDir Path folder) throws IOException {
        Plan plan = plan(spec(withOneLong(400)));
        var viewers = new ArrayList<Long>();
        for (int crowd : List.of(1, 5000)) {
            Path file = Files.writeString(
                    folder.resolve("crowd.yaml"),
                    "arrivals: {burst: {viewers: %d, over: 10 s, title: t0}}".formatted(crowd));
            Scenario scenario =
                    ScenarioReader.read(file, plan, told -> {}, warned -> {}).scenario();
            viewers.add(
                    Simulation.run(plan, scenario, 10, 1, done -> {}).verdict().viewers());
        }

        assertThat(plan.library().entry("t0").orElseThrow().parts()).isEqualTo(4);
        assertThat(viewers.getLast() - viewers.getFirst()).isCloseTo(4 * 5000, within(1000L));
    }

    /** In the second, the crowd is still arriving when its first viewers ask for their next parts. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            over: 10 s, title: t0 | 4
            over: 6 min           | 4
            over: 6 min, title: t1 | 1
            """)
    void aPlanHasRoomForEveryPartOfItsBurstAndIsConfirmedOnThemAll(String burst, int parts) {
        Plan plan = plan(spec(
                withOneLong(400),
                "workload.concurrent_viewers=10",
                "workload.burst={viewers: 2000, %s}".formatted(burst)));
        Verdict verdict = Simulation.run(plan, Scenario.plannedFor(plan), 10, 1, done -> {})
                .verdict();

        assertThat(verdict.smooth()).isTrue();
        assertThat(verdict.viewers()).isCloseTo(parts * 2000L, within(700L));
        assertThat(plan.simulation().viewers()).isGreaterThanOrEqualTo(parts * 2000L);
    }

    @Test
    void aLeverSaysWhenOneCollectionThatSplitsTheLongestIsCheaperThanClasses() {
        Map<Integer, Integer> seconds = withOneLong(800);
        Spec spec = spec(seconds, "library.min_anonymity=60");

        Outlook.Lever lever = Fixtures.appraisal(spec).levers().stream()
                .filter(each -> each.set().contains("library.min_anonymity="))
                .findFirst()
                .orElseThrow();
        assertThat(lever.usdPerMonthSaved())
                .isCloseTo(
                        Fixtures.draft(spec).cost().usdPerMonth()
                                - Fixtures.draft(spec(
                                                seconds,
                                                Stream.concat(
                                                                Stream.of("library.min_anonymity=60"),
                                                                lever.set().stream())
                                                        .toArray(String[]::new)))
                                        .cost()
                                        .usdPerMonth(),
                        within(0.01));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''               | true  | true
            , title: t0      | true  | false
            , class: longest | false | true
            """)
    void aBurstIsForAnyTitleUnlessItSaysWhich(String which, boolean shortest, boolean longest) {
        Plan plan = plan(spec(
                IntStream.range(0, 20).boxed().collect(Collectors.toMap(t -> t, t -> t < 10 ? 60 : 1200)),
                "library.min_anonymity=10",
                "workload.concurrent_viewers=5000",
                "workload.burst={viewers: 2000, over: 10 s%s}".formatted(which)));

        assertThat(plan.library().lengthClasses()).isEqualTo(2);
        assertThat(Stream.of(0, 1)
                        .map(lengthClass -> new Traffic.Burst(2000, 0, 10, List.of(lengthClass), 1))
                        .map(burst -> Simulation.run(
                                        plan, new Scenario(burst, List.of(), List.of(), false), 5000, 1, done -> {})
                                .verdict()
                                .smooth()))
                .containsExactly(shortest, longest);
    }

    private static Plan threeClasses() {
        return Fixtures.draft(spec(
                IntStream.range(0, 30).boxed().collect(Collectors.toMap(t -> t, t -> 60 << (2 * (t / 10)))),
                "library.min_anonymity=10",
                "workload.concurrent_viewers=5000"));
    }

    private static Study under(Plan plan, Scenario.Fault fault) {
        return Study.of(
                plan,
                new Scenario(new Traffic.Steady(600.0), List.of(fault), List.of(), false),
                5000,
                1,
                1,
                done -> {});
    }

    @Test
    void aDeadMachineIsOneCauseHoweverManyClassesItHeld() {
        Plan plan = threeClasses();
        Verdict verdict = under(plan, new Scenario.Fault("a-1", 60, true, 1, 1)).verdict();

        assertThat(plan.library().lengthClasses()).isEqualTo(3);
        assertThat(verdict.causes()).singleElement().satisfies(cause -> {
            assertThat(cause.viewers()).isEqualTo(verdict.troubledViewers());
            assertThat(cause.explanation()).contains("a-1 is down", "workload.availability");
        });
    }

    @Test
    void causesCountSegmentsWithinTheirClassAndAccountForEveryTroubledViewer() {
        Plan plan = threeClasses();
        var fault = new Scenario.Fault("a-1", 0, false, 0.001, 0.001);
        Study study = under(plan, fault);
        Verdict verdict = study.verdict();

        assertThat(verdict.causes())
                .filteredOn(cause -> cause.segment() != null)
                .anyMatch(cause -> cause.segment() > plan.segmentsOf(0).size())
                .allSatisfy(cause -> {
                    int collection = plan.segments().get(cause.segment() - 1).inCollection();
                    long earlier = plan.segments().stream()
                            .filter(segment -> segment.inCollection() < collection)
                            .count();
                    assertThat(cause.explanation())
                            .contains("segment %d of class %d".formatted(cause.segment() - earlier, collection + 1));
                });
        var subject = new SimulationReport.Subject(
                "plan.json",
                plan,
                "slow.yaml",
                new Scenario(new Traffic.Steady(600.0), List.of(fault), List.of(), false));
        String report = SimulationReport.of(subject, study, false).text();
        assertThat(report).contains("other causes");
        assertThat(Pattern.compile("([\\d,]+) viewers?: ")
                        .matcher(report)
                        .results()
                        .mapToLong(line -> Long.parseLong(line.group(1).replace(",", "")))
                        .sum())
                .isEqualTo(verdict.troubledViewers());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            library.min_anonymity=3                                       | has only 2 titles
            library.withdrawal_margin=1                                   | goes with min_anonymity
            library.min_anonymity=1; library.object_duration=1 min        | Remove one of the two
            library.bitrate=[1 Mbps, 1000 kbps]                           | different bitrates
            library.bitrate=[1 Mbps, 2 Mbps]; workload.bitrate_shares=[1] | add up to 100%
            workload.bitrate_shares=[50%]                                 | add up to 100%
            library.popularity_column=views                               | views
            workload.download_lead=500%                                   | download_lead
            workload.burst={viewers: 10}                                  | over
            workload.burst={viewers: 10, over: 1 s, title: t2}            | no title 't2'
            workload.burst={viewers: 10, over: 1 s, title: t1, class: longest} | Keep one of the two
            """)
    void aKeyThatCannotBeMetIsRefusedWithItsCause(String overrides, String message) {
        assertThatThrownBy(() -> spec(Map.of(0, 60, 1, 60), overrides.split("; ")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
