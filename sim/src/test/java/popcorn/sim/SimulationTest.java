package popcorn.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.plan.Plan;
import popcorn.plan.ServingCost;
import popcorn.plan.Verdict;

/**
 * The simulator, against closed forms and against sabotage. The stored plan has 600 viewers of 4,000 titles of 4 minutes. In
 * each domain, machines 1 to 6 hold the first three segments and 7 to 10 the last, and all are about 90% busy reading.
 */
class SimulationTest {
    private static final Path STORED =
            Path.of(System.getProperty("popcorn.root"), "lib/plan/src/test/resources/plan.json");
    private static final Plan PLAN = Plan.read(STORED);
    private static final int VIEWERS = 600;
    private static final double FILM_SECONDS = 240;
    private static final double RATE = VIEWERS / FILM_SECONDS;
    private static final Traffic TWO_HOURS = new Traffic.Steady(7200.0);

    @TempDir
    Path folder;

    private static Run run(Plan plan, double viewers, Scenario.Fault... faults) {
        return Simulation.run(plan, new Scenario(TWO_HOURS, List.of(faults), List.of(), false), viewers, 1, done -> {});
    }

    private Plan edited(Consumer<ObjectNode> edit) throws IOException {
        var tree = (ObjectNode) new ObjectMapper().readTree(STORED.toFile());
        edit.accept(tree);
        return Plan.read(Files.writeString(folder.resolve("plan.json"), tree.toString()));
    }

    private static Verdict.Cause causeOf(Run run, String resource) {
        assertThat(run.verdict().smooth()).isFalse();
        assertThat(run.verdict().causes().getFirst().resource())
                .as("%s", run.verdict().causes())
                .isEqualTo(resource);
        return run.verdict().causes().getFirst();
    }

    /** Machines that are far faster than planned start each pass on time, which is what the closed forms assume. */
    private static Run unhurried() {
        return run(
                PLAN,
                VIEWERS,
                PLAN.domains().stream()
                        .flatMap(domain -> domain.machines().stream())
                        .map(machine -> new Scenario.Fault(machine.id(), -1e9, false, 1000, 1000))
                        .toArray(Scenario.Fault[]::new));
    }

    @Test
    void theStoredPlanIsSmoothAndASeedReplaysARun() {
        Run run = Simulation.run(PLAN, 1);
        assertThat(run.verdict().smooth()).isTrue();
        assertThat(run.verdict().startupSeconds().max()).isLessThanOrEqualTo(15);
        assertThat(Simulation.run(PLAN, 1)).isEqualTo(run).isNotEqualTo(Simulation.run(PLAN, 2));
    }

    private static <T> T onThreads(int threads, Supplier<T> job) {
        try (var pool = new ForkJoinPool(threads)) {
            return pool.invoke(ForkJoinTask.adapt(job::get));
        }
    }

    @Test
    void oneThreadAndSeveralGiveTheSameRunAndBlameTheEarlierOfTwoTwins() {
        // The domains are alike, so these two are late by exactly as much.
        Supplier<Run> twins = () -> run(
                PLAN,
                VIEWERS,
                new Scenario.Fault("a-2", 600, false, 1, 0.5),
                new Scenario.Fault("b-2", 600, false, 1, 0.5));
        Run alone = onThreads(1, twins);

        assertThat(alone.verdict().causes()).isNotEmpty().allMatch(cause -> "a-2".equals(cause.machine()));
        for (int threads : List.of(2, 5, 20)) {
            assertThat(onThreads(threads, twins)).isEqualTo(alone);
        }
    }

    @Test
    void aClearlySmoothPlanIsSettledByASampleThatIsConclusive() {
        var heard = new ConcurrentLinkedQueue<Double>();
        Verdict sample = Simulation.run(PLAN, 1, heard::add).verdict();

        assertThat(PLAN.workload().describe(sample)).isEqualTo("smooth");
        assertThat(sample.viewers()).isLessThan(whole(PLAN).viewers() / 10);
        assertThat(heard).hasSize(20).doesNotHaveDuplicates().contains(1.0);
    }

    private static Verdict whole(Plan plan) {
        return Simulation.run(plan, Scenario.STEADY, plan.workload().concurrentViewers(), 1, done -> {})
                .verdict();
    }

    /** The last segment's machines get worse in small steps, since a sample is most easily deceived just past the limit. */
    @ParameterizedTest
    @CsvSource({"gbps,0.5", "read_bps,1", "egress_bps,0.05", "storage_bytes,0.12"})
    void aPlanJustPastItsLimitGetsTheWholeRun(String key, double from) throws IOException {
        int smooth = 0;
        int failing = 32;
        var verdicts = new HashMap<Integer, Verdict>();
        while (failing - smooth > 1) {
            int step = (smooth + failing) / 2;
            verdicts.put(step, whole(worsened(key, from, step)));
            if (verdicts.get(step).smooth()) {
                smooth = step;
            } else {
                failing = step;
            }
        }
        assertThat(smooth).as("the limit lies within the steps").isBetween(1, 30);
        assertThat(Simulation.run(worsened(key, from, failing), 1).verdict()).isEqualTo(verdicts.get(failing));
    }

    private Plan worsened(String key, double from, int step) throws IOException {
        double factor = from * Math.pow(0.97, step);
        return edited(tree -> tree.withObject("/domains/0/machine_types/1")
                .put("egress_bps", 1e10)
                .findParents(key)
                .forEach(parent -> ((ObjectNode) parent)
                        .put(key, Math.round(factor * parent.get(key).asDouble()))));
    }

    @Test
    void theHeirsAloneShowWhatADeathCosts() throws IOException {
        // Each slice of domain a has the next machine of its kind as its standby, and a-2 is the busiest.
        Plan plan = edited(tree -> {
            ObjectNode domain = tree.withObject("/domains/0");
            ArrayNode standby = domain.putArray("standby");
            domain.get("placement").forEach(holders -> {
                int own = Integer.parseInt(holders.get(0).asText().substring(2));
                standby.addArray().add("a-" + (own <= 6 ? own % 6 + 1 : (own - 6) % 4 + 7));
            });
            IntStream.range(0, 10)
                    .forEach(machine -> domain.withObject("/machines/" + machine + "/load")
                            .put("busy", machine == 1 ? 0.9 : 0.8)
                            .put("cpu", 0)
                            .put("disk", 0)
                            .put("storage", 0)
                            .put("memory", 0)
                            .put("ssd_write_bytes_per_day", 0));
        });
        Verdict all = Simulation.run(plan, Failover.deathOf("a-2"), VIEWERS, 1, done -> {})
                .verdict();

        assertThat(Failover.of(PLAN, 1, done -> {})).isEmpty();
        assertThat(Failover.of(plan, 1, done -> {})).singleElement().satisfies(recovery -> {
            assertThat(recovery.machine()).isEqualTo("a-2");
            assertThat(recovery.viewers()).isEqualTo(all.viewers());
            assertThat(recovery.stalledViewers()).isPositive().isCloseTo(all.stalledViewers(), withinPercentage(10));
            assertThat(recovery.longestStallSeconds()).isCloseTo(all.longestStallSeconds(), withinPercentage(10));
        });
    }

    @Test
    void theFirstChunksWaitReachesButNeverPassesACyclePlusOnePass() throws IOException {
        // Each domain's first slice gets a machine of its own, so that its passes wait for no other.
        Plan plan = edited(tree -> tree.withArray("domains").forEach(domain -> {
            String id = domain.get("name").asText() + "-0";
            ((ObjectNode) domain)
                    .withArray("/machines")
                    .addObject()
                    .put("id", id)
                    .put("type", "i2.4xl");
            ((ObjectNode) domain).withArray("/placement/0").set(0, id);
        }));
        double cycle = plan.segments().getFirst().cycleSeconds();
        double pass = 8 * plan.layout(0).sliceBytes() / 12.6e9;
        Verdict.Percentiles startup = run(plan, VIEWERS).verdict().firstChunkSeconds();
        assertThat(startup.max()).isCloseTo(cycle + pass, withinPercentage(1));
        assertThat(startup.p50()).isCloseTo(cycle / 2 + pass, withinPercentage(2));
    }

    @Test
    void theMeanBatchIsTheArrivalRateTimesTheCycle() {
        Run run = unhurried();
        for (int segment = 0; segment < PLAN.segments().size(); segment++) {
            assertThat(run.batches().get(segment).mean())
                    .isCloseTo(RATE * PLAN.segments().get(segment).cycleSeconds(), withinPercentage(2));
        }
    }

    @Test
    void theReplyBufferFollowsLittlesLaw() {
        // A reply is ready after a wait spread evenly over the cycle, and is fetched when its chunk's time comes.
        double mean = 0;

        for (int slice = 0; slice < PLAN.library().extent().slices(); slice++) {
            double fetched = 2.0 * slice;
            double cycle =
                    PLAN.segments().get(PLAN.timetable(0).segmentOf(slice)).cycleSeconds();
            mean += 2 * RATE * 1e6 * (fetched >= cycle ? fetched - cycle / 2 : fetched * fetched / cycle / 2);
        }
        Run.ReplyBuffer buffer = unhurried().replyBuffer();
        assertThat((double) buffer.meanBytes()).isCloseTo(mean, withinPercentage(2));
        assertThat(buffer.peakBytes()).isGreaterThan(buffer.meanBytes());
    }

    @Test
    void threeTimesTheViewersAreRefusedAndTheAdmittedPlayOn() {
        Run run = run(PLAN, 3 * VIEWERS);
        causeOf(run, "admission");
        assertThat(run.verdict().stalledViewers()).isLessThan(run.verdict().viewers() / 1000);
    }

    @ParameterizedTest
    @CsvSource({"a-2,1,0.5,disk", "b-9,1,0.5,disk", "a-2,0.2,1,cpu", "b-9,0.2,1,cpu"})
    void aSlowMachineIsNamedWithWhatIsSlow(String machine, double cpuSpeed, double diskSpeed, String resource) {
        assertThat(causeOf(run(PLAN, VIEWERS, new Scenario.Fault(machine, 600, false, cpuSpeed, diskSpeed)), resource)
                        .machine())
                .isEqualTo(machine);
    }

    @Test
    void aMachineRemoved() throws IOException {
        assertThat(causeOf(
                                run(
                                        edited(plan -> plan.withArray("/domains/1/machines")
                                                .remove(4)),
                                        VIEWERS),
                                "machine")
                        .machine())
                .isEqualTo("b-5");
    }

    @Test
    void oneMachinesSlicesGivenToAnother() throws IOException {
        Plan plan = edited(tree -> tree.at("/domains/0/placement")
                .forEach(holders ->
                        ((ArrayNode) holders).set(0, holders.get(0).asText().replace("a-10", "a-9"))));
        assertThat(causeOf(run(plan, VIEWERS), "disk").machine()).isEqualTo("a-9");
    }

    @Test
    void aCycleTooLong() throws IOException {
        Plan plan = edited(
                tree -> tree.withObject("/segments/2").put("cycle_seconds", 90).putNull("batch_max"));
        assertThat(causeOf(run(plan, VIEWERS), "cycle").segment()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "/domains/0/machine_types/1,egress_bps,100000000,egress",
        "/domains/0/machine_types/1,storage_bytes,30000000000,storage",
        "/keyserver,fetch_seconds,10,keyserver"
    })
    void aResourceTooSmallIsNamed(String pointer, String key, long value, String resource) throws IOException {
        causeOf(run(edited(plan -> plan.withObject(pointer).put(key, value)), VIEWERS), resource);
    }

    @Test
    void aMachineThatDiesStrandsThoseWatchingAndRefusesTheRest() {
        Run run = run(PLAN, VIEWERS, new Scenario.Fault("a-10", 3600, true, 1, 1));
        causeOf(run, "machine");
        assertThat((double) run.verdict().refusedViewers()).isCloseTo(RATE * 3600, within(3 * Math.sqrt(RATE * 3600)));
        assertThat((double) run.verdict().stalledViewers()).isCloseTo(VIEWERS, within(3 * Math.sqrt(VIEWERS)));
    }

    @Test
    void aLinkSlowerThanTwoCopiesStallsItsViewersByTheShortfall() {
        Run run = Simulation.run(
                PLAN,
                new Scenario(TWO_HOURS, List.of(), List.of(new Scenario.Link(0.1, 6e6, 0, 0)), false),
                VIEWERS,
                1,
                done -> {});
        causeOf(run, "link");
        Verdict verdict = run.verdict();
        assertThat((double) verdict.stalledViewers() / verdict.viewers()).isCloseTo(0.1, within(0.01));
        // Whatever is left of the startup delay once the first chunk has come makes up some of it.
        double shortfall = (FILM_SECONDS - 2) * (8 / 6.0 - 1);
        assertThat(verdict.stallSeconds() / verdict.stalledViewers()).isBetween(shortfall - 15, shortfall);
    }

    private static Verdict replay(Plan plan, Double... arrivals) {
        var faults = plan.domains().stream()
                .flatMap(domain -> domain.machines().stream())
                .map(machine -> new Scenario.Fault(machine.id(), -1e9, false, 1000, 1000))
                .toList();
        return Simulation.run(
                        plan,
                        new Scenario(new Traffic.Replay(List.of(arrivals)), faults, List.of(), false),
                        1,
                        1,
                        done -> {})
                .verdict();
    }

    @Test
    void playbackStartsAtThePromiseUnlessEveryMachineHasSaidThatAllIsComputed() throws IOException {
        assertThat(Simulation.run(PLAN, 1).verdict().startupSeconds().p50()).isEqualTo(15);
        // The machines of the last segment are not heard from within the startup delay.
        assertThat(replay(PLAN, 0.0).startupSeconds().max()).isEqualTo(15);

        Plan oneMachineEach = edited(tree -> tree.withArray("domains").forEach(domain -> {
            var first = domain.at("/placement/0/0");
            domain.get("placement").forEach(holders -> ((ArrayNode) holders).set(0, first));
        }));
        // The second viewer has just missed every pass.
        Verdict two = replay(oneMachineEach, 0.0, 1.0);
        assertThat(two.startupSeconds().p50())
                .isEqualTo(PLAN.timetable(0).requestedAt(1) + PLAN.workload().playbackBufferSeconds())
                .isLessThan(15);
        assertThat(two.startupSeconds().max()).isEqualTo(15);
    }

    @Test
    void aFewViewersShowNothingAndASteadyRunFollowsEnough() {
        Verdict few = replay(PLAN, 0.0, 1.0);
        assertThat(few.conclusive()).isFalse();
        assertThat(PLAN.workload().describe(few)).isEqualTo("inconclusive");

        Verdict quiet = Simulation.run(PLAN, Scenario.STEADY, 1, 1, done -> {}).verdict();
        assertThat(quiet.viewers() * PLAN.workload().stallProbability()).isGreaterThanOrEqualTo(3);
        assertThat(PLAN.workload().describe(quiet)).isEqualTo("smooth");
    }

    @Test
    void coresThatServingAloneFillsAreBlamedWithNoSegment() throws IOException {
        Plan plan = edited(tree -> {
            ObjectNode type = tree.withObject("/domains/0/machine_types/1");
            type.findParents("gbps").forEach(rate -> ((ObjectNode) rate).put("gbps", 1e9));
            type.putObject("serving")
                    .put("viewer_seconds", 0)
                    .put("connection_seconds", 0)
                    .put("reply_seconds", 1)
                    .put("throughput_bps", 1e15);
        });

        assertThat(whole(plan).causes())
                .extracting(Verdict.Cause::explanation)
                .anyMatch(said -> said.contains("too few cores to take viewers in"))
                .noneMatch(said -> said.contains("null"));
    }

    @Test
    void takingViewersInAndSendingTheirRepliesTakesProcessorTime() throws IOException {
        assertThat(PLAN.domains().getFirst().machineTypes().getFirst().servingCost())
                .as("a plan that states none")
                .isEqualTo(new ServingCost(0, 0, 200e-6, 8e9));
        DoubleFunction<Double> cpu = viewerSeconds -> {
            try {
                Plan plan = edited(tree -> tree.findValues("machine_types")
                        .forEach(types -> types.forEach(type -> ((ObjectNode) type)
                                .put("cores", 8)
                                .putObject("serving")
                                .put("viewer_seconds", viewerSeconds)
                                .put("connection_seconds", 0)
                                .put("reply_seconds", 0)
                                .put("throughput_bps", 1e15))));
                return run(plan, VIEWERS).machines().getFirst().cpu();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        assertThat(cpu.apply(0.2) - cpu.apply(0)).isCloseTo(RATE * 0.2 / 8, withinPercentage(5));
    }
}
