package popcorn.planner.fleet;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import popcorn.plan.Plan;
import popcorn.planner.Fixtures;
import popcorn.planner.provision.Headroom;

/** One title takes no time to multiply, so these machines spend theirs on HTTP and TLS. */
class ServingHeadroomTest {
    private static final double THREE_QUARTERS = 0.75 * Headroom.USABLE;

    @Test
    void aCalibratedMachineKeepsAQuarterOfItsTimeForServingInHand() {
        assertThat(busiestProcessor("xor: {1: 1000 Gbps}")).isBetween(0.5, THREE_QUARTERS);
    }

    @Test
    void anEstimateIsNotDiscountedTwice() {
        assertThat(busiestProcessor("vector_bits: 512")).isBetween(THREE_QUARTERS, Headroom.USABLE);
    }

    private static double busiestProcessor(String speed) {
        String machine = ("{name: box, vcpus: 1, %s, memory: 64 GB, storage: 1 TB, disks: 1, price: 1 USD/h,"
                        + " serving: {viewer: 1 ms, reply: 0.1 ms, throughput: 1 Gbps}}")
                .formatted(speed);
        Plan plan = Fixtures.draft(Fixtures.small(
                "library.titles=1",
                "library.duration=2 min",
                "workload.concurrent_viewers=3000",
                "domains=[{name: a, machines: [%s]}, {name: b, machines: [%<s]}]".formatted(machine)));
        return plan.domains().getFirst().machines().stream()
                .mapToDouble(each -> requireNonNull(each.load()).cpu())
                .max()
                .orElseThrow();
    }
}
