package popcorn.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.plan.Domain;
import popcorn.core.plan.Machine;
import popcorn.core.plan.MachineType;
import popcorn.core.plan.Plan;
import popcorn.core.schedule.Admission;
import popcorn.core.schedule.Timetable;

/**
 * One seeded run of a plan. Admission depends on arrivals alone, so once it is settled the machines are independent, and
 * each is run from start to end in turn.
 */
public final class Simulation {
    private final Plan plan;
    private final Scenario scenario;
    private final Timetable timetable;
    private final SplittableRandom random;
    private final Audience audience;
    private final Ticks ticks;
    private final Recorder recorder;
    private final Judge judge;

    /** A machine's place in a lane; it has no type if the plan does not list it. */
    private record Post(
            @Nullable String id, @Nullable MachineType type, BitSet slices, boolean keepsReplies, double death) {}

    private Simulation(Plan plan, Scenario scenario, double concurrentViewers, long seed) {
        this.plan = plan;
        this.scenario = scenario;
        timetable = scenario.cohorts() ? inCohorts(plan.timetable()) : plan.timetable();
        random = new SplittableRandom(seed);
        audience = Audience.draw(plan, scenario.traffic(), concurrentViewers, random);
        double margin = plan.library().objectSeconds() + timetable.startupDelaySeconds();
        ticks = Ticks.covering(-margin, audience.measuredSeconds + margin, timetable.startupDelaySeconds() / 4);
        recorder = new Recorder(ticks, audience, plan.segments().size());
        judge = new Judge(plan, scenario.links(), audience, ticks, random.split());
    }

    /** Steady load at the plan's own number of viewers. */
    public static Run run(Plan plan, long seed) {
        return run(plan, Scenario.STEADY, plan.workload().concurrentViewers(), seed, done -> {});
    }

    /** Runs a scenario; {@code progress} hears the share that is done. */
    public static Run run(Plan plan, Scenario scenario, double concurrentViewers, long seed, DoubleConsumer progress) {
        var simulation = new Simulation(plan, scenario, concurrentViewers, seed);
        List<Lane> lanes = simulation.play(progress);
        Recorder recorder = simulation.recorder;
        return new Run(
                simulation.judge.verdict(seed, concurrentViewers),
                recorder.machines,
                recorder.batches(),
                recorder.replyBuffer(),
                recorder.timeline(lanes, plan.library().objectSeconds()));
    }

    private static Timetable inCohorts(Timetable planned) {
        Timetable.Cycle first = planned.segments().getFirst();
        return new Timetable(
                planned.chunkSeconds(),
                planned.startupDelaySeconds(),
                planned.playbackBufferSeconds(),
                planned.segments().stream()
                        .map(segment -> new Timetable.Cycle(
                                segment.firstSlice(), segment.slices(), first.cycleSeconds(), first.batchMax()))
                        .toList());
    }

    private List<Lane> play(DoubleConsumer progress) {
        List<List<Post>> posts =
                IntStream.range(0, plan.lanes()).mapToObj(this::postsIn).toList();
        List<DoubleStream.Builder> admitted =
                Stream.generate(DoubleStream::builder).limit(plan.lanes()).toList();
        List<DoubleStream.Builder> keysReady =
                Stream.generate(DoubleStream::builder).limit(plan.lanes()).toList();
        admit(posts, admitted, keysReady);

        var stage = new MachineRun.Stage(timetable, plan.layout(), scenario.faults(), recorder);
        var lanes = new ArrayList<Lane>();
        for (int number = 0; number < plan.lanes(); number++) {
            var lane = new Lane(
                    admitted.get(number).build().toArray(),
                    timetable.startupDelaySeconds(),
                    scenario.cohorts() ? timetable.chunkSeconds() : 0,
                    ticks);
            List<Post> here = posts.get(number);
            for (int i = 0; i < here.size(); i++) {
                runMachine(here.get(i), stage, lane);
                progress.accept((number + (i + 1.0) / here.size()) / plan.lanes());
            }
            judge.follow(lane, keysReady.get(number).build().toArray());
            lanes.add(lane);
        }
        return lanes;
    }

    private void runMachine(Post post, MachineRun.Stage stage, Lane lane) {
        if (post.id() == null || post.type() == null) {
            return;
        }
        new MachineRun(post.id(), post.type(), post.slices(), stage, post.keepsReplies(), lane).runUntil(post.death());
        // Its replies die with it, so everyone who had yet to fetch its last slice is stranded.
        int stranded =
                lane.countBy(post.death() - timetable.playsAt(post.slices().length() - 1));
        lane.holdBack(stranded, Double.POSITIVE_INFINITY, () -> blame(post));
    }

    private Blame blame(Post post) {
        return new Blame(
                Blame.Resource.MACHINE,
                post.id(),
                timetable.segmentOf(post.slices().nextSetBit(0)) + 1);
    }

    private List<Post> postsIn(int lane) {
        var posts = new ArrayList<Post>();
        for (Domain domain : plan.domains()) {
            Map<String, MachineType> types =
                    domain.machines().stream().collect(Collectors.toMap(Machine::id, domain::typeOf));
            var held = new LinkedHashMap<Optional<String>, BitSet>();
            for (int slice = 0; slice < domain.placement().size(); slice++) {
                List<String> holders = domain.placement().get(slice);
                held.computeIfAbsent(
                                lane < holders.size() ? Optional.of(holders.get(lane)) : Optional.empty(),
                                id -> new BitSet())
                        .set(slice);
            }
            held.forEach((id, slices) -> {
                MachineType type = id.map(types::get).orElse(null);
                double death = type == null ? Double.NEGATIVE_INFINITY : deathOf(id.orElseThrow());
                posts.add(new Post(
                        id.orElse(null), type, slices, domain.fileServers().isEmpty(), death));
            });
        }
        return posts;
    }

    private double deathOf(String machine) {
        return scenario.faults().stream()
                .filter(fault -> fault.dies() && fault.machine().equals(machine))
                .mapToDouble(Scenario.Fault::atSeconds)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    /** Sends each arrival to a random lane, where one refusal turns it away, and then to the key servers. */
    private void admit(
            List<List<Post>> posts, List<DoubleStream.Builder> admitted, List<DoubleStream.Builder> keysReady) {
        List<Admission> gates = Stream.generate(() -> new Admission(timetable))
                .limit(plan.lanes())
                .toList();
        List<Post> firstToDie = posts.stream()
                .map(lane -> Collections.min(lane, Comparator.comparingDouble(Post::death)))
                .toList();
        var keyServers = new KeyQueues(plan.keyserver(), scenario.faults(), random.split());
        for (double arrival : audience.arrivals) {
            int lane = random.nextInt(plan.lanes());
            if (arrival >= firstToDie.get(lane).death()) {
                judge.refuse(arrival, blame(firstToDie.get(lane)));
            } else if (gates.get(lane).admit(arrival)) {
                admitted.get(lane).add(arrival);
                keysReady.get(lane).add(keyServers.serve(arrival));
            } else {
                judge.refuse(arrival, Blame.on(Blame.Resource.ADMISSION));
            }
        }
    }
}
