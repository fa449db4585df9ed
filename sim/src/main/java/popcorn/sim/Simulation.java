package popcorn.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import popcorn.core.schedule.Admission;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.Access;
import popcorn.plan.PeerFleet;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;
import popcorn.plan.Workload;

/**
 * One seeded run of a plan. Admission depends on arrivals alone, so once it is settled the machines are independent, and
 * each is run from start to end in turn.
 */
public final class Simulation {
    private final Plan plan;
    private final Scenario scenario;
    private final List<Stage> stages;
    private final SplittableRandom random;
    private final Audience audience;
    private final Ticks ticks;
    private final Recorder recorder;
    private final PlaybackEvaluator evaluator;

    /** Where the viewers of one collection enter one lane. */
    private static final class Door {
        final Stage stage;
        final Admission admission;
        final MachineAssignment firstToDie;
        final double closesAt;
        final DoubleStream.Builder admitted = DoubleStream.builder();
        final DoubleStream.Builder keysReady = DoubleStream.builder();

        Door(Stage stage, List<MachineAssignment> machines) {
            this.stage = stage;
            admission = new Admission(stage.timetable());
            firstToDie = Collections.min(
                    machines, Comparator.comparingDouble(machine -> machine.unservedFrom(stage, machines)));
            closesAt = firstToDie.unservedFrom(stage, machines);
        }
    }

    private Simulation(Plan plan, Scenario scenario, double concurrentViewers, long seed) {
        this.plan = plan;
        this.scenario = scenario;
        stages = Stage.allIn(plan, scenario.cohorts());
        random = new SplittableRandom(seed);
        audience = new Audience(plan, stages, scenario.traffic(), concurrentViewers, random);
        ticks = Ticks.covering(audience.start, audience.end, plan.workload().startupDelaySeconds() / 4);
        recorder = new Recorder(ticks, audience, plan.segments().size());
        evaluator = new PlaybackEvaluator(plan, scenario.links(), audience, ticks, random.split());
    }

    /** The load that the plan was made for: its own number of viewers, and any burst on top. */
    public static Run run(Plan plan, long seed) {
        Workload.Burst burst = plan.workload().burst();
        Scenario scenario = burst == null
                ? Scenario.STEADY
                : new Scenario(
                        new Traffic.Burst(burst.viewers(), 0, burst.overSeconds(), burst.lengthClass()),
                        List.of(),
                        List.of(),
                        false);
        return run(plan, scenario, plan.workload().concurrentViewers(), seed, done -> {});
    }

    /**
     * Runs a scenario; {@code progress} hears the share that is done. With peers, the plan's own machines are run on the share
     * of the audience that they are sized for. If that is smooth, the verdict is that of the whole audience with its peers.
     */
    public static Run run(Plan plan, Scenario scenario, double concurrentViewers, long seed, DoubleConsumer progress) {
        var simulation =
                new Simulation(plan, scenario, concurrentViewers * plan.scheme().originShare(), seed);
        List<Lane> lanes = simulation.play(progress);
        Recorder recorder = simulation.recorder;
        Verdict verdict = simulation.evaluator.verdict(seed, concurrentViewers);
        PeerFleet peers = plan.scheme().peers();
        return new Run(
                peers != null && verdict.smooth()
                        ? new PeerSimulation(plan, peers, concurrentViewers, seed).run()
                        : verdict,
                recorder.machines,
                recorder.batches(),
                recorder.replyBuffer(),
                recorder.timeline(lanes, plan.library().objectSeconds()));
    }

    private List<Lane> play(DoubleConsumer progress) {
        List<List<MachineAssignment>> assignments = IntStream.range(0, plan.lanes())
                .mapToObj(lane -> MachineAssignment.allIn(plan, lane, scenario.faults()))
                .toList();
        List<List<Door>> doors = assignments.stream()
                .map(machines ->
                        stages.stream().map(stage -> new Door(stage, machines)).toList())
                .toList();
        admit(doors);
        var all = new ArrayList<Lane>();
        for (int number = 0; number < plan.lanes(); number++) {
            List<Lane> lanes = doors.get(number).stream()
                    .map(door -> new Lane(
                            door.stage,
                            door.admitted.build().toArray(),
                            scenario.cohorts() ? door.stage.timetable().requestedAt(1) : 0,
                            ticks))
                    .toList();
            List<MachineAssignment> here = assignments.get(number);
            for (int i = 0; i < here.size(); i++) {
                runMachine(here.get(i), here, lanes);
                progress.accept((number + (i + 1.0) / here.size()) / plan.lanes());
            }
            for (Door door : doors.get(number)) {
                evaluator.follow(
                        lanes.get(door.stage.collection()),
                        door.keysReady.build().toArray());
            }
            all.addAll(lanes);
        }
        return all;
    }

    private void runMachine(MachineAssignment machine, List<MachineAssignment> all, List<Lane> lanes) {
        if (machine.id() == null || machine.type() == null) {
            return;
        }
        List<HeldSlices> holdings = lanes.stream()
                .map(lane ->
                        new HeldSlices(lane, lane.stage.own(machine.slices()), inherited(machine, all, lane), ticks))
                .filter(held -> !held.holding.slices().isEmpty())
                .toList();
        new MachineRun(
                        machine.id(),
                        machine.type(),
                        Demand.of(plan),
                        holdings,
                        machine.keepsReplies(),
                        scenario.faults(),
                        recorder)
                .runUntil(machine.death());
        for (Lane lane : lanes) {
            BitSet own = lane.stage.own(machine.slices());
            lane.servedBy(own);
            if (!own.isEmpty()) {
                lane.holdBack(
                        lane.countBy(machine.unservedFrom(lane.stage, all)
                                - lane.stage.timetable().requestedAt(own.length() - 1)),
                        Double.POSITIVE_INFINITY,
                        () -> cause(machine, lane.stage));
            }
        }
    }

    /** Replies die with their machine, so a slice is needed again by all who had yet to fetch it, or to be answered. */
    private static Map<Integer, Takeover.Handover> inherited(
            MachineAssignment heir, List<MachineAssignment> all, Lane lane) {
        Stage stage = lane.stage;
        Timetable timetable = stage.timetable();
        var inherited = new HashMap<Integer, Takeover.Handover>();
        for (MachineAssignment lost : all) {
            if (lost.death() < heir.death() && lost.type() != null) {
                double noticed = lost.noticedAt(stage);
                stage.own(lost.slices()).stream()
                        .filter(slice -> Objects.equals(heir.id(), lost.heirs().get(stage.firstSlice() + slice)))
                        .forEach(slice -> {
                            double unansweredFor = Math.max(
                                    timetable.requestedAt(slice),
                                    timetable
                                            .segments()
                                            .get(timetable.segmentOf(slice))
                                            .cycleSeconds());
                            inherited.put(
                                    slice,
                                    new Takeover.Handover(
                                            lane.countBy(lost.death() - unansweredFor), lost.death(), noticed));
                        });
            }
        }
        return inherited;
    }

    private static DelayCause cause(MachineAssignment machine, Stage stage) {
        return new DelayCause(
                DelayCause.Resource.MACHINE,
                machine.id(),
                stage.segmentOf(stage.own(machine.slices()).nextSetBit(0)) + 1);
    }

    /** Sends each arrival to a random lane, where one refusal turns it away, and then to the key servers. */
    private void admit(List<List<Door>> doors) {
        var keyServers = new KeyQueues(plan.keyserver(), scenario.faults(), random.split());
        List<QueryMemory> memories =
                doors.stream().map(lane -> new QueryMemory(plan)).toList();
        boolean together = Demand.of(plan).arriveTogether();
        DoubleUnaryOperator keyReady = switch (plan.library().access()) {
            case Access.Keyed keyed -> keyServers::serve;
            case Access.Public open -> DoubleUnaryOperator.identity();
        };
        var last = new Object() {
            int lane;
            double arrival = Double.NaN;
        };
        audience.inOrder((stage, arrival) -> {
            last.lane = together && arrival == last.arrival ? last.lane : random.nextInt(plan.lanes());
            last.arrival = arrival;
            Door door = doors.get(last.lane).get(stage.collection());
            if (arrival >= door.closesAt) {
                evaluator.refuse(stage, arrival, cause(door.firstToDie, stage));
            } else if (!together && !memories.get(last.lane).hasRoom(stage, arrival)) {
                evaluator.refuse(stage, arrival, DelayCause.on(DelayCause.Resource.MEMORY));
            } else if (door.admission.admit(arrival)) {
                memories.get(last.lane).take(stage, arrival);
                door.admitted.add(arrival);
                door.keysReady.add(keyReady.applyAsDouble(arrival));
            } else {
                evaluator.refuse(stage, arrival, DelayCause.on(DelayCause.Resource.ADMISSION));
            }
        });
    }
}
