package popcorn.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.spec.SpecReader;
import popcorn.sim.Scenario;
import popcorn.sim.Simulation;
import popcorn.sim.Traffic;

/** On a pooled machine, whose late slices keep its processor busy whatever its disk does. */
class BlameTest {
    @Test
    void theResourceThatWasSlowedIsTheOneBlamed() {
        Plan plan = Fixtures.draft(SpecReader.read(Fixtures.example("clouds.yaml"), List.of()));

        assertThat(blamed(plan, new Scenario.Fault("central-1", 0, false, 1, 0.4)))
                .containsOnly("disk");
        assertThat(blamed(plan, new Scenario.Fault("central-1", 0, false, 0.4, 1)))
                .containsOnly("cpu");
    }

    /** One title takes no time to multiply, so only its replies can be too much. */
    @Test
    void coresThatCannotSendAsMuchAsIsAskedForStallViewers() {
        Plan plan = Fixtures.draft(
                Fixtures.small(
                        "library.titles=1",
                        "library.duration=2 min",
                        "workload.concurrent_viewers=50",
                        "domains=[{name: a, machines: [%s]}, {name: b, machines: [%<s]}]"
                                .formatted(
                                        "{name: box, vcpus: 1, xor: {1: 1000 Gbps}, memory: 64 GB, storage: 1 TB, disks: 1, price: 1 USD/h, serving: {viewer: 1 ms, reply: 0.1 ms, throughput: 1 Gbps}}")));
        assertThat(blamed(plan, new Scenario.Fault("a-1", 0, false, 0.3, 1))).doesNotContain("cpu");
        assertThat(blamed(plan, new Scenario.Fault("a-1", 0, false, 0.15, 1))).contains("cpu");
    }

    private static List<String> blamed(Plan plan, Scenario.Fault fault) {
        var scenario = new Scenario(new Traffic.Steady(3600.0), List.of(fault), List.of(), false);
        return Simulation.run(plan, scenario, plan.workload().concurrentViewers(), 1, done -> {})
                .verdict()
                .causes()
                .stream()
                .map(Verdict.Cause::resource)
                .toList();
    }
}
