package popcorn.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.BadInputException;
import popcorn.core.manifest.DomainPlacement;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.Plans;
import popcorn.planner.report.PlanReport;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;
import popcorn.sim.Scenario;
import popcorn.sim.Simulation;
import popcorn.sim.Traffic;

/** Spares, further domains, the relay and blocks, as the planner and the simulator see them. */
class SchemesTest {
    private static final String THREE =
            "domains=[{name: east, provider: aws, commitment: 3y}, {name: central, provider: gcp, commitment: 3y}, {name: west, provider: aws, commitment: 3y}]";

    private static Spec clouds(String... overrides) {
        return SpecReader.read(Fixtures.example("clouds.yaml"), List.of(overrides));
    }

    private static Plan draft(String... overrides) {
        return Fixtures.draft(clouds(overrides));
    }

    @Test
    void aThirdDomainGoesBelowTwoCopiesAndASharedProviderIsNamed() {
        Plan plan = Planner.plan(clouds(THREE), PlanningMethod.OPTIMAL);
        Plan chor = draft(THREE, "collusion_tolerance=2");

        assertThat(plan.cost().ratioToNonPrivate()).isBetween(1.5, 1.9);
        assertThat(Simulation.run(plan, 77).verdict().smooth()).isTrue();
        assertThat(PlanReport.of(Plans.of(plan), true).document().html())
                .contains("one provider could unmask viewers", "any two of the 3 domains collude");
        assertThat(chor.cost().networkUsdPerRequest() / plan.cost().networkUsdPerRequest())
                .isCloseTo(2, within(0.001));
        assertThat(chor.guarantee()).contains("all 3 domains");
        assertThat(chor.warnings().toString()).doesNotContain("could unmask");
    }

    @Test
    void aRelayIsBilledAtItsOwnPriceAndThePlanSaysWhenItPays() {
        Cost cheap = draft("delivery=relay", "interconnect_price=0.002 USD/GB").cost();

        assertThat(cheap.networkUsdPerRequest()).isCloseTo(2.7 * (0.006 + 0.002), withinPercentage(0.1));
        assertThat(cheap.relayAdvice()).contains("under $0.006 a GB", "saves");
        assertThat(draft("interconnect_price=0.02 USD/GB").cost().relayAdvice()).contains("costs a further");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "collusion_tolerance=2|with two domains it can only be 1",
                "collusion_tolerance=0|can only be 1",
                "domains.east.spare=true|layout: blocks",
                "library.public=true|only 'layout: blocks'",
                "library.layout=blocks|go with 'files'",
                "workload.request_rate=3/s|concurrent_viewers",
                "domains.east.spare_machines=2|from 0 to 1",
                "domains.east.hosts=[a]|provider: hosts"
            })
    void whatDoesNotGoTogetherIsRefused(String override, String message) {
        assertThatThrownBy(() -> clouds(override))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void withASpareAnyOneMachineMayDieAtTheStatedCost() {
        String load = "workload.concurrent_viewers=2000";
        Plan plan = Planner.plan(clouds(load, "domains.east.spare_machines=1"), PlanningMethod.OPTIMAL);
        Domain east = plan.domains().getFirst();
        var placement = new DomainPlacement("east", east.placement(), east.standby());

        assertThat(IntStream.range(0, plan.library().extent().slices()))
                .noneMatch(slice ->
                        east.standby().get(slice).equals(east.placement().get(slice)));
        assertThat(east.machines()).allSatisfy(machine -> {
            assertThat(placement.standingBy(machine.id()).isEmpty()).isFalse();
            assertThat(placement.machines().get(machine.id()).cardinality()
                            * plan.layout(0).sliceBytes())
                    .isLessThan(east.typeOf(machine).storageBytes());
        });
        Plan.Recovery stated = plan.recovery().getFirst();
        for (String machine :
                List.of(stated.machine(), east.machines().getLast().id())) {
            Verdict after = deathOf(machine, plan);
            assertThat(after.refusedViewers()).isLessThan(after.viewers() / 200);
            assertThat(after.longestStallSeconds())
                    .isPositive()
                    .isLessThan(Math.min(
                            1.5 * stated.longestStallSeconds(),
                            plan.library().extent().objectSeconds() / 4));
        }
        Verdict bare = deathOf("central-1", plan);
        assertThat(bare.refusedViewers()).isGreaterThan(bare.viewers() / 3);
        assertThat(bare.longestStallSeconds()).isEqualTo(plan.library().extent().objectSeconds());
    }

    private static Verdict deathOf(String machine, Plan plan) {
        return Simulation.run(
                        plan,
                        new Scenario(
                                new Traffic.Steady(10_000.0),
                                List.of(new Scenario.Fault(machine, 5000, true, 1, 1)),
                                List.of(),
                                false),
                        plan.workload().concurrentViewers(),
                        5,
                        done -> {})
                .verdict();
    }

    @Test
    void blocksFollowTheFilesAndMirrorsFollowTheRate(@TempDir Path folder) throws IOException {
        Plan small = release(folder.resolve("small"), 20_000, "1/s");
        Plan large = release(folder.resolve("large"), 5_000_000, "1/s");
        Plan busy = release(folder.resolve("busy"), 5_000_000, "200/s");

        assertThat(small.library().extent().chunkBytes())
                .isLessThan(large.library().extent().chunkBytes());
        assertThat(busy.lanes()).isGreaterThan(large.lanes());
        assertThat(large.keyserver().machines()).isEmpty();
        assertThat(large.library().entries()).allMatch(entry -> Integer.bitCount(entry.parts()) == 1);
        assertThat(Simulation.run(busy, Scenario.STEADY, 20 * busy.workload().concurrentViewers(), 1, done -> {})
                        .verdict()
                        .smooth())
                .isFalse();
    }

    private static Plan release(Path folder, int typicalBytes, String rate) throws IOException {
        Files.createDirectories(folder.resolve("packages"));
        var random = new Random(1);
        for (int i = 0; i < 80; i++) {
            try (var sparse =
                    new RandomAccessFile(folder.resolve("packages/" + i).toFile(), "rw")) {
                sparse.setLength((long) (typicalBytes * Math.exp(random.nextGaussian())));
            }
        }
        return Planner.plan(
                SpecReader.read(
                        Files.copy(Fixtures.example("updates.yaml"), folder.resolve("spec.yaml")),
                        List.of("workload.request_rate=" + rate)),
                PlanningMethod.OPTIMAL);
    }
}
