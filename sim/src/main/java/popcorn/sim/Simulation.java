package popcorn.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import popcorn.plan.PeerFleet;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.plan.Workload;

/**
 * One seeded run of a plan. Admission depends on arrivals alone, so once it is settled the machines are independent. Each
 * is a task in the caller's fork-join pool, or in the common one, and the result does not depend on their order.
 */
public final class Simulation {
    private final Plan plan;
    private final Scenario scenario;
    private final double concurrentViewers;
    private final long seed;
    private final PassCoverage scope;
    private final Attendance audience;
    private final Ticks ticks;
    private final Recorder recorder;
    private final PlaybackEvaluator evaluator;
    private final Entrance entrance;
    private final Optional<EarlyCollection> collection;

    /** By lane. */
    private final List<List<MachineAssignment>> assignments;

    /** By lane and collection. */
    private final List<List<Lane>> lanes = new ArrayList<>();

    /** Draws the audience and admits it. */
    private Simulation(Plan plan, Scenario scenario, double concurrentViewers, long seed, PassCoverage scope) {
        this.plan = plan;
        this.scenario = scenario;
        this.concurrentViewers = concurrentViewers;
        this.seed = seed;
        this.scope = scope;
        List<Stage> stages = Stage.allIn(plan, scenario.cohorts());
        var random = new SplittableRandom(seed);
        audience = new Attendance(
                plan,
                stages,
                scenario.traffic(),
                concurrentViewers * plan.scheme().originShare(),
                scope,
                random);
        ticks = Ticks.covering(audience.start, audience.end, plan.workload().startupDelaySeconds() / 4);
        recorder = new Recorder(ticks, audience.judgedSeconds, plan.segments().size());
        evaluator = new PlaybackEvaluator(plan, scenario.links(), audience, ticks, random.split());
        assignments = IntStream.range(0, plan.lanes())
                .mapToObj(lane -> MachineAssignment.allIn(plan, lane, scenario.faults()))
                .toList();
        entrance = new Entrance(plan, stages, assignments, scenario.faults(), audience, evaluator, random);
        audience.inOrder(entrance::arrive);
        for (int number = 0; number < plan.lanes(); number++) {
            var collections = new ArrayList<Lane>();
            for (Stage stage : stages) {
                double lag = scenario.cohorts() ? stage.timetable().requestedAt(1) : 0;
                collections.add(new Lane(stage, entrance.admitted(number, stage), lag, ticks));
            }
            lanes.add(collections);
        }
        boolean served = assignments.getFirst().stream().allMatch(machine -> machine.type() != null);
        collection = served
                ? EarlyCollection.of(plan, scenario, lanes.getFirst(), audience.judgedSeconds, random.split())
                : Optional.empty();
    }

    /** {@link #run(Plan, long, DoubleConsumer)}, in silence. */
    public static Run run(Plan plan, long seed) {
        return run(plan, seed, done -> {});
    }

    /**
     * Checks a plan at the load that it was made for: its own number of viewers, and any burst on top. A sample settles a plan
     * that is clearly smooth, and any other gets the whole run. {@code progress} hears the share that is done, from any
     * thread, and begins again if the whole run follows.
     */
    public static Run run(Plan plan, long seed, DoubleConsumer progress) {
        Scenario scenario = Scenario.plannedFor(plan);
        double viewers = plan.workload().concurrentViewers();
        var sample = new Simulation(plan, scenario, viewers, seed, PassCoverage.SAMPLE);
        Run sampled = sample.play(progress);
        return sample.clearlySmooth(sampled) ? sample.withPeers(sampled) : run(plan, scenario, viewers, seed, progress);
    }

    /**
     * Runs a scenario; {@code progress} hears the share that is done, from any thread. With peers, the plan's own machines are
     * run on the share of the audience that they are sized for. If that is smooth, the verdict is that of the whole audience
     * with its peers.
     */
    public static Run run(Plan plan, Scenario scenario, double concurrentViewers, long seed, DoubleConsumer progress) {
        var simulation = new Simulation(plan, scenario, concurrentViewers, seed, PassCoverage.WHOLE);
        return simulation.withPeers(simulation.play(progress));
    }

    /** What the heirs of the machines that die in a scenario do to the plan's viewers. */
    static Verdict ofHeirs(Plan plan, Scenario scenario, long seed, DoubleConsumer progress) {
        return new Simulation(plan, scenario, plan.workload().concurrentViewers(), seed, PassCoverage.HEIRS)
                .play(progress)
                .verdict();
    }

    /**
     * Whether a sample shows no sign of the trouble that a longer run might find. A queue is let through only while the
     * playback buffer hides it, and a machine may be falling behind too slowly to be late yet. Refusals are held to half the
     * allowance, as the planner holds all trouble.
     */
    private boolean clearlySmooth(Run sample) {
        Workload workload = plan.workload();
        Verdict verdict = sample.verdict();
        return verdict.stalledViewers() + verdict.lateViewers() == 0
                && workload.tolerates(2 * verdict.refusedViewers(), verdict.viewers())
                && workload.tolerates(2 * entrance.refused(), entrance.measured())
                && entrance.longestKeyWait() <= workload.startupDelaySeconds()
                && recorder.everyPassWasInTime()
                && recorder.everyMachineKeepsUp()
                && lanes.stream()
                        .flatMap(List::stream)
                        .allMatch(lane -> lane.longestQueue() <= workload.playbackBufferSeconds());
    }

    private Run withPeers(Run origin) {
        PeerFleet peers = plan.scheme().peers();
        return peers == null || !origin.verdict().smooth()
                ? origin
                : new Run(
                        new PeerSimulation(plan, peers, concurrentViewers, seed).run(),
                        origin.machines(),
                        origin.batches(),
                        origin.replyBuffer(),
                        origin.judgedSeconds(),
                        origin.timeline());
    }

    private Run play(DoubleConsumer progress) {
        var jobs = new ArrayList<Runnable>();
        for (int lane = 0; lane < plan.lanes(); lane++) {
            List<MachineAssignment> all = assignments.get(lane);
            List<Lane> collections = lanes.get(lane);
            Optional<EarlyCollection> followed = lane == 0 ? collection : Optional.empty();
            for (MachineAssignment assignment : all) {
                if (assignment.id() != null
                        && assignment.type() != null
                        && (scope != PassCoverage.HEIRS || assignment.inherits(all))) {
                    var machine = new MachineRun.Machine(
                            jobs.size(), assignment.domain(), assignment.id(), assignment.type());
                    jobs.add(() -> runMachine(machine, assignment, all, collections, followed));
                }
            }
        }
        // One task for each, since a stream would cut the list into a few pieces of very uneven work.
        var done = new AtomicInteger();
        ForkJoinTask.invokeAll(jobs.stream()
                .map(job -> ForkJoinTask.adapt(() -> {
                    job.run();
                    progress.accept((double) done.incrementAndGet() / jobs.size());
                }))
                .toList());
        for (int number = 0; number < plan.lanes(); number++) {
            for (Lane lane : lanes.get(number)) {
                evaluator.follow(lane, entrance.keysReady(number, lane.stage));
            }
        }
        Verdict verdict = evaluator.verdict(seed, concurrentViewers);
        return new Run(
                collection
                        .map(early -> early.addedTo(verdict, assignments.getFirst()))
                        .orElse(verdict),
                recorder.machines(),
                recorder.batches(),
                recorder.replyBuffer(),
                audience.judgedSeconds,
                recorder.timeline(
                        lanes.stream().flatMap(List::stream).toList(),
                        scope.trimsPasses() ? 0 : plan.library().extent().objectSeconds()));
    }

    private void runMachine(
            MachineRun.Machine machine,
            MachineAssignment assignment,
            List<MachineAssignment> all,
            List<Lane> here,
            Optional<EarlyCollection> followed) {
        double cycle = assignment.longestCycle(here);
        double passesFrom =
                scope.trimsPasses() ? Math.max(ticks.start(), ticks.time(ticks.at(0)) - cycle) : ticks.start();
        var holdings = new ArrayList<HeldSlices>();
        for (Lane lane : here) {
            BitSet own = lane.stage.own(assignment.slices());
            Map<Integer, Takeover> inherited = assignment.inherited(all, lane);
            if (!own.isEmpty() || !inherited.isEmpty()) {
                holdings.add(new HeldSlices(machine, lane, own, inherited, passesFrom));
            }
        }
        Recorder log = recorder.blank();
        var run = new MachineRun(
                machine, Demand.of(plan), holdings, assignment.keepsReplies(), scenario.faults(), log, followed);
        if (scope.trimsPasses()) {
            run.answerJudged(passesFrom, Surge.of(holdings, cycle, ticks, audience.judgedSeconds));
        } else {
            run.runUntil(assignment.death());
        }
        recorder.add(log);
        for (Lane lane : here) {
            BitSet own = lane.stage.own(assignment.slices());
            if (!own.isEmpty()) {
                lane.servedBy(own);
                lane.holdBack(
                        lane.countBy(assignment.unservedFrom(lane.stage, all)
                                - lane.stage.timetable().requestedAt(own.length() - 1)),
                        Double.POSITIVE_INFINITY,
                        machine.number(),
                        assignment.absence());
            }
        }
    }
}
