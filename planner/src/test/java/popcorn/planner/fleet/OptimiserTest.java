package popcorn.planner.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import org.junit.jupiter.api.Test;
import popcorn.base.units.Money;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.Deepened;
import popcorn.planner.Fixtures;
import popcorn.planner.Planner;
import popcorn.planner.model.Draft;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.paper.PaperMethod;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.provision.Search;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;
import popcorn.sim.Scenario;
import popcorn.sim.Simulation;

class OptimiserTest {

    static Spec randomSpec(long seed) {
        var random = new Random(seed);
        var machines = new StringJoiner(",", "[", "]");
        for (int type = random.nextInt(3); type >= 0; type--) {
            double peak = Fixtures.logUniform(random, 1000, 30_000);
            machines.add(String.format(
                    Locale.ROOT,
                    "{name: t%d, vcpus: %d, memory: %.0f GB, storage: %.0f GB, sequential_read: %.1f Gbps, sequential_write: %.1f Gbps, %s price: %.2f USD/h, xor: {1: %.0f Gbps, 256: %.0f Gbps}}",
                    type,
                    8 << random.nextInt(3),
                    Fixtures.logUniform(random, 32, 256),
                    Fixtures.logUniform(random, 500, 8000),
                    Fixtures.logUniform(random, 8, 60),
                    Fixtures.logUniform(random, 4, 30),
                    random.nextBoolean() ? "egress: 5 Gbps," : "",
                    Fixtures.logUniform(random, 0.3, 4),
                    peak / 10,
                    peak));
        }
        var domains = new StringJoiner(",", "[", "]");
        IntStream.range(0, 2 + random.nextInt(4) / 3)
                .forEach(domain -> domains.add("{name: d" + domain + ", machines: " + machines + "}"));
        return Fixtures.paper(
                "domains=" + domains,
                "library.chunk=",
                "workload.stall_probability=" + (random.nextInt(4) == 0 ? "0.1%" : "1%"),
                "library.titles=" + (int) Fixtures.logUniform(random, 1, 10_000),
                "library.duration=" + (int) Fixtures.logUniform(random, 20, 4000) + " s",
                "library.bitrate=" + (int) Fixtures.logUniform(random, 500, 8000) + " kbps",
                "workload.concurrent_viewers=" + (int) Fixtures.logUniform(random, 1, 20_000),
                "workload.startup_delay=" + (int) Fixtures.logUniform(random, 5, 60) + " s",
                "workload.playback_buffer=" + random.nextInt(3) + " s");
    }

    @Property(seed = "1", tries = 4, shrinking = net.jqwik.api.ShrinkingMode.OFF)
    @AddLifecycleHook(Deepened.class)
    void aPlanOfAnySpecIsWholeAndSound(@ForAll long seed) {
        Spec spec = randomSpec(seed);
        Plan plan = Planner.plan(spec, PlanningMethod.OPTIMAL);

        for (Domain domain : plan.domains()) {
            assertThat(domain.placement()).hasSize(plan.library().extent().slices());
            assertThat(domain.firstUnservedSlice(plan.lanes())).isEmpty();
            Map<String, Long> held = domain.placement().stream()
                    .flatMap(List::stream)
                    .collect(Collectors.groupingBy(id -> id, Collectors.counting()));
            for (Machine machine : domain.machines()) {
                MachineType type = domain.typeOf(machine);
                double sent = 8
                        * held.get(machine.id())
                        * plan.layout(0).replyBytes()
                        * spec.workload().concurrentViewers()
                        / plan.library().extent().objectSeconds()
                        / plan.lanes();
                assertThat(sent).isLessThan(type.egressBps() == null ? Double.MAX_VALUE : type.egressBps());
                assertThat(held.get(machine.id()) * plan.layout(0).sliceBytes()).isLessThan(type.storageBytes());
                assertThat(List.of(
                                machine.load().busy(),
                                machine.load().disk(),
                                machine.load().storage()))
                        .allMatch(share -> share < 1);
            }
        }
        Cost cost = plan.cost();
        assertThat(cost.lines().stream().mapToDouble(Cost.Line::usdPerMonth).sum())
                .isCloseTo(cost.usdPerMonth(), withinPercentage(1e-9));
        assertThat((cost.machineUsdPerRequest() + cost.storageUsdPerRequest() + cost.networkUsdPerRequest())
                        * cost.requestsPerMonth())
                .isCloseTo(cost.usdPerMonth(), withinPercentage(1e-9));
        // No more than the part of each machine that its most used resource takes; loads are rounded to four places.
        double used = 0;
        for (Domain domain : plan.domains()) {
            for (Machine machine : domain.machines()) {
                Machine.Load load = machine.load();
                used += Money.HOURS_PER_MONTH
                        * domain.typeOf(machine).usdPerHour()
                        * (1e-4
                                + DoubleStream.of(
                                                load.cpu(),
                                                load.disk(),
                                                load.storage(),
                                                Objects.requireNonNullElse(load.egress(), 0.0))
                                        .max()
                                        .orElseThrow());
            }
        }
        assertThat(cost.lowerBoundUsdPerMonth()
                        - (cost.usdPerMonth()
                                - cost.usdPerMonthOf(line -> line.item().followsMachines())))
                .isPositive()
                .isLessThan(used);
        assertThat(plan.simulation().conclusive()).isTrue();
        assertThat(Simulation.run(plan, seed).verdict().smooth()).isTrue();
    }

    @Property(seed = "2", tries = 15, shrinking = net.jqwik.api.ShrinkingMode.OFF)
    void thePapersMethodWithTheSameHeadroomIsNeverCheaper(@ForAll long seed) {
        Spec spec = randomSpec(seed);
        Provisioning ours = Fixtures.service(spec).in(spec).provisioning();
        double probability =
                spec.workload().stallProbability() / ours.schedule().segments();
        Optional<PaperMethod.Result> paper =
                new PaperMethod(spec, mean -> Headroom.batchLimit(mean, probability), Headroom.USABLE).solve();
        assertThat(AdmissionLimits.hold(ours)).isTrue();
        assertThat(ours.weight())
                .isLessThanOrEqualTo(
                        paper.map(result -> result.provisioning().weight()).orElse(Double.MAX_VALUE));
    }

    @Test
    void aPlanThatTheSimulatorRejectsIsRepairedOrWithheld() {
        Spec spec = Fixtures.paper("library.duration=10 min");
        Function<Double, Function<Plan, Verdict>> onSlowerMachines = speed -> plan -> {
            List<Scenario.Fault> faults = plan.domains().getFirst().machines().stream()
                    .map(machine -> new Scenario.Fault(machine.id(), -1e9, false, speed, speed))
                    .toList();
            return Simulation.run(
                            plan,
                            new Scenario(Scenario.STEADY.traffic(), faults, List.of(), false),
                            10_000,
                            1,
                            done -> {})
                    .verdict();
        };
        Draft first = Fixtures.service(spec).in(spec);
        Plan repaired =
                Fixtures.planner().repaired(first, onSlowerMachines.apply(0.7)).plan();
        assertThat(repaired.simulation().smooth()).isTrue();
        assertThat(repaired.cost().usdPerMonth())
                .isGreaterThan(1.01 * Fixtures.draft(spec).cost().usdPerMonth());
        assertThatThrownBy(() -> Fixtures.planner().repaired(first, onSlowerMachines.apply(0.1)))
                .hasMessageContaining("no plan simulates smoothly");
    }

    @Test
    void aCrowdTooLargeForOneSliceAMachineIsSharedBetweenLanes() {
        Plan plan = Planner.plan(
                Fixtures.paper("library.duration=2 min", "workload.concurrent_viewers=30000"), PlanningMethod.OPTIMAL);
        assertThat(plan.lanes()).isGreaterThan(1);
        assertThat(plan.domains().getFirst().placement())
                .allMatch(holders -> Set.copyOf(holders).size() == plan.lanes());
    }

    @Property(seed = "3")
    void aSearchFindsTheFirstNumberThatPasses(
            @ForAll @IntRange(max = 300) int least,
            @ForAll @IntRange(max = 300) int most,
            @ForAll @IntRange(max = 300) int first) {
        assertThat(Search.firstPassing(least, most, n -> n >= first))
                .isEqualTo(IntStream.rangeClosed(least, most)
                        .filter(n -> n >= first)
                        .findFirst());
    }

    @Test
    void aLibraryTooLargeForTheUsualCyclesCostsAboutAsMuchForEachTitle() {
        List<Double> each = Stream.of(40_000, 60_000, 80_000, 100_000)
                .map(titles -> Fixtures.service(SpecReader.read(
                                        Fixtures.example("anywhere.yaml"),
                                        List.of(
                                                "providers=[hetzner, scaleway]",
                                                "workload.startup_delay=45 s",
                                                "library.titles=" + titles)))
                                .usdPerMonth()
                        / titles)
                .toList();

        assertThat(Collections.max(each)).isLessThan(1.2 * Collections.min(each));
    }
}
