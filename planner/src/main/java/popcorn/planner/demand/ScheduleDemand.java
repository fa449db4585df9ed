package popcorn.planner.demand;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import popcorn.core.layout.Layout;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Workload;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Pyramid;

/** What a schedule asks of one lane's machines, whatever they are. Every market sizes its fleet from the same one. */
public final class ScheduleDemand {
    /** Each horizon is so many times the one before. */
    private static final double HORIZON_SPACING = 1.3;

    private final CandidateSchedule schedule;
    private final SegmentDemand[] segments;
    private final double[] arrivalsPerSecond;
    private final double expandedQueryBytes;

    // Sums over the segments before each.
    private final double[] stored;
    private final double[] flow;
    private final double[] waiting;
    private final double[] monthly;

    private final double[] horizons;
    private final int[] firstHorizon;

    /** Filled when first asked for, since most schedules are ruled out sooner. */
    private final AtomicReferenceArray<double[]> passesDue;

    /** Sums over some slices; {@code waitingBytes} are replies that can be waiting at once. */
    public record Totals(double storedBytes, double flow, double waitingBytes, double monthlyBytes) {
        public Totals plusFlow(double more) {
            return new Totals(storedBytes, flow + more, waitingBytes, monthlyBytes);
        }
    }

    /** For full batches, at the rate that the schedule's admission limits let through. */
    public static ScheduleDemand admitted(CandidateSchedule schedule) {
        return new ScheduleDemand(schedule, Pyramid::sustainedArrivalsPerSecond, schedule::batchMax, true);
    }

    /** For the mean load, with no headroom and no burst. */
    public static ScheduleDemand mean(CandidateSchedule schedule) {
        return new ScheduleDemand(
                schedule,
                Pyramid::arrivalsPerSecond,
                segment -> schedule.pyramid(segment).arrivalsPerSecond() * schedule.cycleSeconds(segment),
                false);
    }

    private ScheduleDemand(
            CandidateSchedule schedule, ToDoubleFunction<Pyramid> perSecond, IntToDoubleFunction batch, boolean burst) {
        this.schedule = schedule;
        expandedQueryBytes = schedule.expandedQueryBytes();
        arrivalsPerSecond = new double[schedule.pyramids.size()];
        for (Pyramid pyramid : schedule.pyramids) {
            arrivalsPerSecond[pyramid.collection()] = perSecond.applyAsDouble(pyramid);
        }
        int count = schedule.segments();
        segments = new SegmentDemand[count];
        stored = new double[count + 1];
        flow = new double[count + 1];
        waiting = new double[count + 1];
        monthly = new double[count + 1];
        double shortest = Double.POSITIVE_INFINITY;
        double longest = 0;
        for (int number = 0; number < count; number++) {
            SegmentDemand segment = segment(number, batch.applyAsDouble(number), burst);
            segments[number] = segment;
            stored[number + 1] = stored[number] + segment.slices() * segment.storedBytes();
            flow[number + 1] = flow[number] + segment.slices() * segment.flow();
            waiting[number + 1] = waiting[number] + segment.slices() * segment.meanWaitingBytes();
            monthly[number + 1] = monthly[number] + segment.slices() * segment.monthlyBytes();
            shortest = Math.min(shortest, segment.window(segment.start()));
            longest = Math.max(longest, segment.straightFrom());
        }
        horizons = horizons(Math.max(1e-3, shortest), longest);
        firstHorizon = new int[count];
        passesDue = new AtomicReferenceArray<>(count);
        for (int number = 0; number < count; number++) {
            int found = Arrays.binarySearch(horizons, segments[number].window(segments[number].start()));
            firstHorizon[number] = found < 0 ? -found - 1 : found;
        }
    }

    private SegmentDemand segment(int number, double batch, boolean burst) {
        Pyramid pyramid = schedule.pyramid(number);
        Timetable.Cycle cycle = schedule.cycle(number);
        Layout table = pyramid.passOf(cycle).layout();
        double replyBytes = table.replyBytes();
        return new SegmentDemand(
                pyramid.collection(),
                schedule.start(number),
                cycle.slices(),
                cycle.cycleSeconds(),
                batch,
                pyramid.allowance(cycle.firstSlice()),
                pyramid.timetable().requestedAt(1),
                table.sliceBytes() * (1 + schedule.reserve.swap()),
                batch * replyBytes,
                arrivalsPerSecond[pyramid.collection()] * replyBytes,
                burst && pyramid.crowd() > 0 ? pyramid.crowd() / crowdSeconds() * replyBytes : 0,
                schedule.monthlyBytes(pyramid));
    }

    private static double[] horizons(double shortest, double longest) {
        double[] horizons =
                new double[2 + (int) (Math.log(Math.max(1, longest / shortest)) / Math.log(HORIZON_SPACING))];
        horizons[0] = shortest;
        for (int i = 1; i < horizons.length; i++) {
            horizons[i] = HORIZON_SPACING * horizons[i - 1];
        }
        return horizons;
    }

    /** How long a burst takes to arrive. A crowd that comes all at once can be sent its chunks within the playback buffer. */
    public double crowdSeconds() {
        Workload.Burst burst = schedule.workload.burst();
        return burst == null ? 0 : Math.max(burst.overSeconds(), schedule.workload.playbackBufferSeconds());
    }

    /** How many of a collection's slices a burst's crowd is spread over at any time. */
    public double crowdSlices(SegmentDemand segment) {
        return Math.ceil(crowdSeconds() / segment.step());
    }

    /** What a burst adds to the flow of a run of segments, at its height. */
    public double crowdFlow(int from, int to) {
        if (crowdSeconds() == 0) {
            return 0;
        }
        double[] counted = new double[schedule.pyramids.size()];
        double most = 0;
        for (int number = from; number < to; number++) {
            SegmentDemand segment = segments[number];
            double more = Math.min(segment.slices(), crowdSlices(segment) - counted[segment.collection()]);
            counted[segment.collection()] += more;
            most += more * segment.crowdFlow();
        }
        return most;
    }

    public CandidateSchedule schedule() {
        return schedule;
    }

    public int segments() {
        return segments.length;
    }

    public SegmentDemand segment(int number) {
        return segments[number];
    }

    /** The viewers a second that a collection is sized to take in. */
    public double arrivalsPerSecond(Pyramid pyramid) {
        return arrivalsPerSecond[pyramid.collection()];
    }

    public double expandedQueryBytes() {
        return expandedQueryBytes;
    }

    /** Over a run of segments. */
    public Totals totals(int from, int to) {
        return new Totals(
                stored[to] - stored[from],
                flow[to] - flow[from],
                waiting[to] - waiting[from],
                monthly[to] - monthly[from]);
    }

    /** Rising lengths of time that span the windows, at which an estimate weighs the work that falls due. */
    public double[] horizons() {
        return horizons;
    }

    /** The first horizon within which anything of a segment falls due. */
    public int firstHorizon(int segment) {
        return firstHorizon[segment];
    }

    /** A segment's passes that can fall due within each horizon from its first, until they follow a straight line. */
    public double[] passesDue(int number) {
        double[] known = passesDue.get(number);
        if (known == null) {
            SegmentDemand segment = segments[number];
            int first = firstHorizon[number];
            int end = first;
            while (end < horizons.length && horizons[end] < segment.straightFrom()) {
                end++;
            }
            known = new double[end - first];
            for (int i = first; i < end; i++) {
                known[i - first] = segment.passesDueWithin(horizons[i]);
            }
            passesDue.set(number, known);
        }
        return known;
    }
}
