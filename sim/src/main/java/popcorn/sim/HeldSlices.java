package popcorn.sim;

import java.util.BitSet;
import java.util.Map;
import popcorn.core.layout.Layout;
import popcorn.core.layout.SliceShape;
import popcorn.core.schedule.CycleScheduler;
import popcorn.core.schedule.Pass;
import popcorn.core.schedule.SliceIndex;
import popcorn.plan.MachineType;

/** The slices of one collection on one machine, and how far each has come. */
final class HeldSlices {
    final Lane lane;
    final Stage stage;
    final SliceIndex slices;
    final MachineArrivals arrivals;
    final CycleScheduler.Holding holding;
    final FurtherConnections connections;
    final Deliveries deliveries;

    /** On average, since the first slice's has the hash list too. */
    final double replyBytes;

    private final Table first;
    private final Table later;

    /** What a pass multiplies, in how many stripes, and what it costs a disk. */
    record Table(Layout layout, int stripes, double passBytes) {
        Table(Stage stage, Layout layout) {
            this(layout, layout.stripes(), stage.planned().passBytes(layout));
        }
    }

    // By place in slices: its segment, the share of its pass that is done, and the first viewer who is yet to be
    // answered.
    final int[] segment;
    final double[] progress;
    final int[] unanswered;
    private final double[] computeSeconds;

    private final MachineType type;

    /** How many viewers have had their queries expanded here. */
    private long expanded;

    /**
     * @param inherited the slices that the machine takes over from others that die
     * @param passesFrom those who came earlier are taken to have been answered
     */
    HeldSlices(MachineRun.Machine machine, Lane lane, BitSet own, Map<Integer, Takeover> inherited, double passesFrom) {
        type = machine.type();
        this.lane = lane;
        stage = lane.stage;
        BitSet held = (BitSet) own.clone();
        inherited.keySet().forEach(held::set);
        slices = new SliceIndex(held);
        arrivals = new MachineArrivals(lane, lane.countBy(passesFrom), inherited);
        holding = new CycleScheduler.Holding(stage.timetable(), held, arrivals);
        connections = new FurtherConnections(lane, slices);
        deliveries = new Deliveries(lane, machine);
        first = new Table(stage, stage.shape().asOneTable(SliceShape.FIRST));
        later = new Table(stage, stage.layout());
        replyBytes = (double) stage.shape().replyBytes(held) / held.cardinality();
        segment = new int[slices.size()];
        progress = new double[slices.size()];
        unanswered = new int[slices.size()];
        computeSeconds = new double[slices.size()];
        for (int place = 0; place < slices.size(); place++) {
            segment[place] = stage.timetable().segmentOf(slices.sliceAt(place));
            unanswered[place] = arrivals.firstViewer(slices.sliceAt(place));
        }
    }

    Table tableOf(int slice) {
        return slice == SliceShape.FIRST ? first : later;
    }

    /** A pass's processor time, with that of expanding the queries which it is the first here to answer. */
    double computeSeconds(Demand demand, Pass pass, int place) {
        if (progress[place] == 0) {
            Layout layout = tableOf(pass.slice()).layout();
            double batch = (double) (pass.to() - pass.from());
            long firstNew = Math.clamp(expanded, pass.from(), pass.to());
            computeSeconds[place] = (demand.arriveTogether()
                            ? type.passSeconds(batch, requests(demand, pass.from(), pass.to()), layout)
                            : type.passSeconds(batch, layout))
                    + type.expansionSeconds(requests(demand, firstNew, pass.to()), layout);
            expanded = Math.max(expanded, pass.to());
        }
        return computeSeconds[place];
    }

    private double requests(Demand demand, long from, long to) {
        if (!demand.arriveTogether()) {
            return (double) (to - from);
        }
        int instants = 0;
        for (int query = (int) from; query < to; query++) {
            instants += query == from || lane.arrivals[query] != lane.arrivals[query - 1] ? 1 : 0;
        }
        return instants;
    }

    /** Among the plan's. */
    int lastSegment() {
        return stage.firstSegment() + segment[segment.length - 1];
    }

    double storedBytes() {
        return (slices.size() - 1.0) * later.layout().sliceBytes()
                + tableOf(slices.sliceAt(0)).layout().sliceBytes();
    }
}
