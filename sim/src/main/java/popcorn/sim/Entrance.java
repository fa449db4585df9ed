package popcorn.sim;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import popcorn.core.schedule.Admission;
import popcorn.core.scheme.Access;
import popcorn.plan.Plan;

/** Sends each arrival to a random lane, where one refusal turns it away, and then to the key servers. */
final class Entrance {
    /** By lane and collection. */
    private final List<List<Door>> doors = new ArrayList<>();

    private final List<QueryMemory> memories = new ArrayList<>();
    private final boolean together;
    private final DoubleUnaryOperator keyReady;
    private final Attendance audience;
    private final PlaybackEvaluator evaluator;
    private final SplittableRandom random;

    private int lane;
    private double lastArrival = Double.NaN;
    private double longestKeyWait;
    private long measured;
    private long refused;

    /** Where the viewers of one collection enter one lane. */
    private static final class Door {
        final Admission admission;
        final MachineAssignment firstToDie;
        final double closesAt;
        final DoubleStream.Builder admitted = DoubleStream.builder();
        final DoubleStream.Builder keysReady = DoubleStream.builder();

        Door(Stage stage, List<MachineAssignment> machines) {
            admission = new Admission(stage.timetable());
            firstToDie = Collections.min(
                    machines, Comparator.comparingDouble(machine -> machine.unservedFrom(stage, machines)));
            closesAt = firstToDie.unservedFrom(stage, machines);
        }
    }

    /** {@code assignments} are by lane. The evaluator hears of each refusal. */
    Entrance(
            Plan plan,
            List<Stage> stages,
            List<List<MachineAssignment>> assignments,
            List<Scenario.Fault> faults,
            Attendance audience,
            PlaybackEvaluator evaluator,
            SplittableRandom random) {
        this.audience = audience;
        this.evaluator = evaluator;
        this.random = random;
        for (List<MachineAssignment> machines : assignments) {
            doors.add(stages.stream().map(stage -> new Door(stage, machines)).toList());
            memories.add(new QueryMemory(plan));
        }
        together = Demand.of(plan).arriveTogether();
        var keyServers = new KeyQueues(plan.keyserver(), faults, random.split());
        keyReady = switch (plan.library().access()) {
            case Access.Keyed keyed -> keyServers::serve;
            case Access.Public open -> DoubleUnaryOperator.identity();
        };
    }

    /** Arrivals must come in order of time. */
    void arrive(Stage stage, double arrival) {
        lane = together && arrival == lastArrival ? lane : random.nextInt(doors.size());
        lastArrival = arrival;
        measured += audience.measures(stage, arrival) ? 1 : 0;
        Door door = doors.get(lane).get(stage.collection());
        QueryMemory memory = memories.get(lane);
        if (arrival >= door.closesAt) {
            refuse(stage, arrival, door.firstToDie.absence());
        } else if (!together && !memory.hasRoom(stage, arrival)) {
            refuse(stage, arrival, DelayCause.on(DelayCause.Resource.MEMORY));
        } else if (door.admission.admit(arrival)) {
            memory.take(stage, arrival);
            double key = keyReady.applyAsDouble(arrival);
            longestKeyWait = Math.max(longestKeyWait, key - arrival);
            door.admitted.add(arrival);
            door.keysReady.add(key);
        } else {
            refuse(stage, arrival, DelayCause.on(DelayCause.Resource.ADMISSION));
        }
    }

    private void refuse(Stage stage, double arrival, DelayCause cause) {
        refused += audience.measures(stage, arrival) ? 1 : 0;
        evaluator.refuse(stage, arrival, cause);
    }

    /** How many came in the measured time, of which a sample judges only the first part. */
    long measured() {
        return measured;
    }

    /** How many of those were turned away. */
    long refused() {
        return refused;
    }

    /** When each viewer whom a lane admitted came. It can be asked once. */
    double[] admitted(int inLane, Stage stage) {
        return doors.get(inLane).get(stage.collection()).admitted.build().toArray();
    }

    /** Likewise, when each one's key was ready. */
    double[] keysReady(int inLane, Stage stage) {
        return doors.get(inLane).get(stage.collection()).keysReady.build().toArray();
    }

    double longestKeyWait() {
        return longestKeyWait;
    }
}
