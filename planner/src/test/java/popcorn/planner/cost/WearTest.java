package popcorn.planner.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import popcorn.plan.Cost;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.planner.Fixtures;
import popcorn.planner.spec.SpecReader;
import popcorn.sim.Simulation;

/** Replies that wait, and the disks that they wear. */
class WearTest {
    private static final String SLOW = "workload.viewer_links=[{rate: 10 Mbps}]";

    private static Plan headline(String... overrides) {
        return Fixtures.draft(SpecReader.read(
                Fixtures.example("anywhere.yaml"),
                Stream.concat(Stream.of("providers=[hetzner, scaleway]"), Stream.of(overrides))
                        .toList()));
    }

    private static DoubleStream writesPerDay(Plan plan) {
        return plan.domains().stream()
                .flatMapToDouble(domain -> domain.machines().stream()
                        .mapToDouble(machine -> (double) machine.load().ssdWriteBytesPerDay()
                                / domain.typeOf(machine).storageBytes()));
    }

    /** The simulator's bytes written to all disks, over the planner's. Its figure for one disk rests on few viewers. */
    private static double simulatedOverPlanned(Plan plan, Verdict verdict) {
        double sent = plan.domains().stream()
                .flatMapToDouble(domain -> domain.machines().stream()
                        .mapToDouble(machine ->
                                machine.load().egress() * domain.typeOf(machine).egressBps() / 8 * 86_400))
                .sum();
        double planned = plan.domains().stream()
                .flatMap(domain -> domain.machines().stream())
                .mapToDouble(machine -> (double) machine.load().ssdWriteBytesPerDay())
                .sum();
        return verdict.waiting().spilledShare() * sent / planned;
    }

    private static double billed(Plan plan) {
        return plan.cost().usdPerMonthOf(line -> line.item() == Cost.Item.DISK_WEAR);
    }

    @Test
    void onTheAssumedLinksTheHeadlinesDisksKeepTheirRatingAndAt50MbpsHalfAFilmsTimeIsEnough() {
        Plan plan = headline();
        Verdict verdict = Simulation.run(plan, 1).verdict();

        assertThat(billed(plan)).isZero();
        assertThat(simulatedOverPlanned(plan, verdict)).isBetween(0.5, 2.0);
        assertThat(writesPerDay(plan).max().orElseThrow()).isLessThanOrEqualTo(1);

        Verdict fast = Simulation.run(headline("workload.viewer_links=[{rate: 50 Mbps}]"), 1)
                .verdict();
        double longestCycle = plan.segments().getLast().cycleSeconds();
        assertThat(fast.wholeObjectSeconds().p50()).isBetween(0.9 * longestCycle, 45 * 60.0);
        assertThat(fast.waiting().leadCovered()).isGreaterThan(0.9);
    }

    @Test
    void onSlowLinksWhatIsWrittenBeyondTheRatingIsBilledAndTheSimulatorAgrees() {
        Plan plan = headline(SLOW);
        double excessBytes = plan.domains().stream()
                .flatMapToDouble(domain -> domain.machines().stream()
                        .mapToDouble(machine -> Math.max(
                                0,
                                machine.load().ssdWriteBytesPerDay()
                                        - domain.typeOf(machine).storageBytes())))
                .sum();
        Verdict verdict = Simulation.run(plan, 1).verdict();

        assertThat(billed(plan))
                .isPositive()
                .isCloseTo(excessBytes * 730 / 24 * 150e-12 / (5 * 365), withinPercentage(2));
        assertThat(verdict.waiting().mostDiskWritesPerDay()).isGreaterThan(2);
        assertThat(simulatedOverPlanned(plan, verdict)).isCloseTo(1, withinPercentage(25));
        assertThat(verdict.wholeObjectSeconds().p50()).isGreaterThan(70 * 60.0);
    }

    @Test
    void linksMustAddUp() {
        assertThatThrownBy(() -> Fixtures.small("workload.viewer_links=[{share: 70%, rate: 50 Mbps}]"))
                .hasMessageContaining("the shares come to 70%");
    }
}
