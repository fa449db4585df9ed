package popcorn.sim;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import popcorn.core.schedule.CycleScheduler;
import popcorn.core.schedule.Pass;
import popcorn.plan.MachineType;
import popcorn.plan.ServingCost;

/** The slices of one collection on one machine, and how far each has come. */
final class HeldSlices {
    final Lane lane;
    final Stage stage;
    final CycleScheduler.Holding holding;
    final FurtherConnections connections;
    private final int[] slices;

    // By position in slices: the share of its pass that is done, and the viewers answered so far.
    final double[] progress;
    final long[] answered;
    private final int[] passedOver;
    private final double[] computeSeconds;

    /** How many viewers have had their queries expanded here. */
    private long expanded;

    /** How many ticks after arriving a viewer asks for each slice. */
    private final double[] askedAfterTicks;

    /** The bytes of replies that have been asked for since the start, and of those that wait. */
    record Replies(double requested, double held) {}

    /** {@code inherited} are the slices that the machine takes over from others that die. */
    HeldSlices(Lane lane, BitSet own, Map<Integer, Takeover.Handover> inherited, Ticks ticks) {
        this.lane = lane;
        stage = lane.stage;
        BitSet held = (BitSet) own.clone();
        inherited.keySet().forEach(held::set);
        var takeover = new Takeover(lane, inherited);
        holding = new CycleScheduler.Holding(stage.timetable(), held, inherited.isEmpty() ? lane : takeover);
        slices = held.stream().toArray();
        connections = new FurtherConnections(lane, slices);
        progress = new double[slices.length];
        answered = new long[slices.length];
        computeSeconds = new double[slices.length];
        passedOver = held.stream().map(takeover::passedOver).toArray();
        askedAfterTicks = held.stream()
                .mapToDouble(slice -> stage.timetable().requestedAt(slice) / ticks.seconds())
                .toArray();
    }

    int placeOf(int slice) {
        return Arrays.binarySearch(slices, slice);
    }

    /** A pass's processor time, with that of expanding the queries which it is the first here to answer. */
    double computeSeconds(MachineType type, Demand demand, Pass pass) {
        int place = placeOf(pass.slice());
        if (progress[place] == 0) {
            double batch = (double) (pass.to() - pass.from());
            long firstNew = Math.clamp(expanded, pass.from(), pass.to());
            computeSeconds[place] = (demand.arriveTogether()
                            ? type.passSeconds(batch, requests(demand, pass.from(), pass.to()), stage.layout())
                            : type.passSeconds(batch, stage.layout()))
                    + type.expansionSeconds(requests(demand, firstNew, pass.to()), stage.layout());
            expanded = Math.max(expanded, pass.to());
        }
        return computeSeconds[place];
    }

    private double requests(Demand demand, long from, long to) {
        return (double)
                (demand.arriveTogether()
                        ? Arrays.stream(lane.arrivals, (int) from, (int) to)
                                .distinct()
                                .count()
                        : to - from);
    }

    int lastSegment() {
        return stage.segmentOf(slices[slices.length - 1]);
    }

    double storedBytes() {
        return (double) slices.length * stage.layout().sliceBytes();
    }

    /** One core's time, since the start, for the viewers who have come by a tick and the replies that they have asked for. */
    double servingSeconds(ServingCost cost, int tick, double requestedBytes) {
        return lane.arrivedByTick(tick) * cost.viewerSeconds()
                + connections.count() * cost.connectionSeconds()
                + cost.secondsFor(requestedBytes / stage.layout().replyBytes(), requestedBytes);
    }

    Replies repliesAt(int tick) {
        double requested = 0;
        double held = 0;
        for (int place = 0; place < slices.length; place++) {
            double asked = lane.arrivedByTick(tick - askedAfterTicks[place]);
            requested += asked > passedOver[place] ? asked - passedOver[place] : 0;
            held += answered[place] > asked ? answered[place] - asked : 0;
        }
        int replyBytes = stage.layout().replyBytes();
        return new Replies(requested * replyBytes, held * replyBytes);
    }
}
