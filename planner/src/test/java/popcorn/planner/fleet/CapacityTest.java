package popcorn.planner.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.commons.statistics.distribution.PoissonDistribution;
import popcorn.planner.Fixtures;
import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.demand.SegmentDemand;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.LeastFirst;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.spec.Spec;

/** The search's shortcuts, against the plain computations that they stand for. */
class CapacityTest {
    @Property(seed = "1", tries = 20, shrinking = ShrinkingMode.OFF)
    void aPoolWithStandbysIsCarriedExactlyIfEachLossIs(@ForAll long seed) {
        var random = new Random(seed);
        Spec spec = OptimiserTest.randomSpec(seed);
        Provisioning sized = Fixtures.service(spec).in(spec).provisioning();
        Pool plain = sized.fleets().getFirst().pools().getLast();
        CandidateSchedule schedule = sized.schedule();
        var steady = new Capacity(ScheduleDemand.admitted(schedule), plain.type());

        for (Capacity capacity : List.of(steady, steady.forCrowds())) {
            for (int more : List.of(1, 2, 3 + random.nextInt(plain.machines()))) {
                Pool pool = new Placer(
                                capacity,
                                schedule.segmentOf(plain.firstSlice()),
                                schedule.segments(),
                                plain.machines() + more,
                                1)
                        .pool();
                Holdings holdings = Holdings.of(pool, schedule);

                assertThat(IntStream.range(pool.firstSlice(), pool.endSlice()))
                        .noneMatch(slice -> pool.machineOf(slice) == pool.standbyOf(slice));
                assertThat(capacity.carries(pool, holdings))
                        .isEqualTo(IntStream.range(0, pool.machines())
                                .allMatch(lost -> carriesWithout(capacity, pool, lost)));
            }
        }
    }

    /** Against a count of every pass that can fall due, over many cycles. */
    @Property(seed = "4", tries = 15, shrinking = ShrinkingMode.OFF)
    void theStepsAdmitNoMachineThatWouldMissADeadlineUpToTheSlowestDiskThatTheyAdmit(@ForAll long seed) {
        Spec spec = OptimiserTest.randomSpec(seed);
        Provisioning sized = Fixtures.service(spec).in(spec).provisioning();
        Pool pool = sized.fleets().getFirst().pools().getFirst();
        var capacity = new Capacity(ScheduleDemand.admitted(sized.schedule()), pool.type());
        int[] slices = Holdings.of(pool, sized.schedule()).served()[0];
        double slowdown = 1;
        assertThat(PassSteps.fit(capacity, slices, slowdown, 0)).isTrue();
        while (PassSteps.fit(capacity, slices, 1.01 * slowdown, 0)) {
            slowdown *= 1.01;
        }

        assertNoDeadlineIsMissed(capacity, slices, slowdown);
    }

    /** If it admitted less, every loss would be tested in full, and a large plan with spares would take minutes. */
    @Property(seed = "5", tries = 15, shrinking = ShrinkingMode.OFF)
    void theSlackOfSomeSlicesAdmitsTheRestWhereverTheStepsAdmitAllAndMissesNoDeadline(@ForAll long seed) {
        Spec spec = OptimiserTest.randomSpec(seed);
        Provisioning sized = Fixtures.service(spec).in(spec).provisioning();
        Pool pool = sized.fleets().getFirst().pools().getFirst();
        var capacity = new Capacity(ScheduleDemand.admitted(sized.schedule()), pool.type());
        int[] slices = Holdings.of(pool, sized.schedule()).served()[0];
        int lot = slices[new Random(seed).nextInt(slices.length)] % 3;
        int[] own = IntStream.of(slices).filter(slice -> slice % 3 != lot).toArray();
        int[] rest = IntStream.of(slices).filter(slice -> slice % 3 == lot).toArray();
        double slowdown = 1;
        while (Slack.underSteps(capacity, own, 1.01 * slowdown, 0)
                .admits(Slack.underSteps(capacity, rest, 1.01 * slowdown, 0))) {
            slowdown *= 1.01;
        }

        assertThat(PassSteps.fit(capacity, slices, 1.01 * slowdown, 0)).isFalse();
        assertNoDeadlineIsMissed(capacity, slices, slowdown);
    }

    private static void assertNoDeadlineIsMissed(Capacity capacity, int[] slices, double slowdown) {
        var due = new TreeMap<Double, Double>();
        for (int slice : slices) {
            SegmentDemand segment = capacity.demand.segment(capacity.segmentOf[slice]);
            for (int pass = 0; pass < 100; pass++) {
                due.merge(
                        segment.window(slice) + pass * segment.cycleSeconds(),
                        capacity.hardware.passSeconds(capacity.segmentOf[slice], slowdown),
                        Double::sum);
            }
        }
        double work = 0;
        for (Map.Entry<Double, Double> each : due.entrySet()) {
            work += each.getValue();
            assertThat(work).isLessThanOrEqualTo(each.getKey());
        }
    }

    private static boolean carriesWithout(Capacity capacity, Pool pool, int lost) {
        CandidateSchedule schedule = capacity.demand.schedule();
        int[] servers = IntStream.range(pool.firstSlice(), pool.endSlice())
                .map(slice -> pool.machineOf(slice) == lost ? pool.standbyOf(slice) : pool.machineOf(slice))
                .toArray();
        int[][] served = Holdings.of(new Pool(pool.type(), pool.machines(), pool.firstSlice(), servers), schedule)
                .served();
        double[] stored = pool.storedBytes(schedule);
        return IntStream.range(0, pool.machines()).allMatch(machine -> {
            ScheduleDemand.Totals own = capacity.totals(served[machine]);
            return capacity.carries(
                    served[machine], new ScheduleDemand.Totals(stored[machine], own.flow(), own.waitingBytes(), 0));
        });
    }

    @Property(seed = "2", tries = 500)
    void aBatchLimitIsThePoissonQuantile(@ForAll long seed) {
        var random = new Random(seed);
        double mean = Fixtures.logUniform(random, 1e-9, 1e6);
        double probability = Fixtures.logUniform(random, 1e-8, 0.5);
        int limit = Headroom.batchLimit(mean, probability);
        var poisson = PoissonDistribution.of(mean);

        assertThat(poisson.survivalProbability(limit - 1)).isLessThanOrEqualTo(1.001 * probability);
        assertThat(poisson.survivalProbability(limit - 2)).isGreaterThan(0.999 * probability);
    }

    @Property(seed = "3")
    void theHeapGivesTheLeastKeyAndThenTheLeastNumber(@ForAll long seed) {
        var random = new Random(seed);
        int count = 1 + random.nextInt(40);
        double[] keys = random.ints(count, 0, 6).asDoubleStream().toArray();
        var heap = new LeastFirst(count);
        var plain = new TreeSet<>(
                Comparator.<Integer>comparingDouble(number -> keys[number]).thenComparing(number -> number));
        for (int number = count - 1; number >= 0; number--) {
            heap.add(number, keys[number]);
            plain.add(number);
        }

        while (!plain.isEmpty()) {
            int least = plain.removeFirst();
            assertThat(heap.least()).isEqualTo(least);
            if (random.nextBoolean()) {
                keys[least] += random.nextInt(3);
                heap.raiseLeast(keys[least]);
                plain.add(least);
            } else {
                heap.remove();
            }
        }
        assertThat(heap.isEmpty()).isTrue();
    }
}
