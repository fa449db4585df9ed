package popcorn.planner.provision;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Money;
import popcorn.core.layout.Layout;
import popcorn.core.layout.SliceShape;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Library;
import popcorn.plan.PlannedCollection;
import popcorn.plan.QuerySharing;
import popcorn.plan.Workload;

/**
 * All of a plan but its machines: the library's shape, the timetables, and the load on one lane.
 *
 * <p>The segments of all collections are numbered together, earliest first, and their slices likewise. So a run of
 * segments wants one kind of machine, whichever collections they are of.
 */
public final class CandidateSchedule {
    public final Library library;
    public final Workload workload;
    public final List<Pyramid> pyramids;
    public final int lanes;
    public final Reserve reserve;

    /** The share of the machines' stated speeds to count on. */
    public final double usable;

    public final QuerySharing scheme;
    private final Numbering numbering;
    private volatile @Nullable ReplyWaits replyWaits;

    /** {@code segments} has a list for each collection. */
    public CandidateSchedule(
            Library library,
            QuerySharing scheme,
            Workload workload,
            List<List<Timetable.Cycle>> segments,
            int lanes,
            double usable,
            Reserve reserve) {
        this.library = library;
        this.scheme = scheme;
        this.workload = workload;
        this.lanes = lanes;
        this.usable = usable;
        this.reserve = reserve;
        pyramids = IntStream.range(0, segments.size())
                .mapToObj(number -> pyramid(number, segments.get(number)))
                .toList();
        numbering = new Numbering(pyramids);
    }

    private CandidateSchedule(CandidateSchedule other, List<Pyramid> pyramids) {
        library = other.library;
        scheme = other.scheme;
        workload = other.workload;
        lanes = other.lanes;
        usable = other.usable;
        reserve = other.reserve;
        numbering = other.numbering;
        this.pyramids = pyramids;
    }

    private Pyramid pyramid(int number, List<Timetable.Cycle> segments) {
        PlannedCollection collection = library.collections().get(number);
        Layout layout =
                scheme.layout(collection).withObjects((int) Math.ceil(collection.objects() * (1 + reserve.growth())));
        Workload.Burst burst = workload.burst();
        SliceShape shape = scheme.delivery(library.kind()).shapeOf(layout);
        Layout first = shape.asOneTable(SliceShape.FIRST);
        Timetable timetable = workload.timetable(collection.chunkSeconds(), segments);
        return new Pyramid(
                number,
                shape,
                new Pyramid.Pass(first, collection.passBytes(first)),
                new Pyramid.Pass(layout, collection.passBytes(layout)),
                timetable,
                library.arrivalsPerSecond(number, workload.concurrentViewers()) * scheme.originShare() / lanes,
                burst == null
                        ? 0
                        : burst.viewers()
                                * burst.overlap(timetable.downloadSeconds(layout))
                                * library.shareOfCrowd(number, burst.lengthClassesOf(library))
                                / lanes);
    }

    ReplyWaits replyWaits() {
        ReplyWaits known = replyWaits;
        if (known == null) {
            known = new ReplyWaits(this);
            replyWaits = known;
        }
        return known;
    }

    /** One pass of a segment. */
    public Pyramid.Pass pass(int segment) {
        return pyramid(segment).passOf(cycle(segment));
    }

    /** The same schedule, with each segment's admission limit replaced. */
    public CandidateSchedule withLimits(ToIntBiFunction<Pyramid, Timetable.Cycle> limit) {
        return new CandidateSchedule(
                this,
                pyramids.stream().map(pyramid -> pyramid.withLimits(limit)).toList());
    }

    public CandidateSchedule withReserve(Reserve other) {
        return other.equals(reserve)
                ? this
                : new CandidateSchedule(library, scheme, workload, cycles(), lanes, usable, other);
    }

    public CandidateSchedule withUsable(double share) {
        return new CandidateSchedule(library, scheme, workload, cycles(), lanes, share, reserve);
    }

    /** Viewers a second whom one lane must be able to take in. */
    public double sustainedArrivalsPerSecond() {
        double perSecond = 0;
        for (Pyramid pyramid : pyramids) {
            perSecond += pyramid.sustainedArrivalsPerSecond();
        }
        return perSecond;
    }

    /** The memory that a machine needs for the queries of a lane's viewers, who are seldom five deviations over their mean. */
    public double expandedQueryBytes() {
        double mean = 0;
        double variance = 0;
        double largest = 0;
        for (Pyramid pyramid : pyramids) {
            double bytes = (double) pyramid.layout().expandedQueryBytes();
            double viewers = pyramid.arrivalsPerSecond()
                    * pyramid.allowance(pyramid.layout().slices());
            mean += (viewers + pyramid.crowd()) * bytes;
            variance += viewers * bytes * bytes;
            largest = Math.max(largest, bytes);
        }
        return mean + 5 * Math.sqrt(variance) + largest;
    }

    /** What one lane sends in a month for one slice of a collection. */
    public double monthlyBytes(Pyramid pyramid) {
        return pyramid.arrivalsPerSecond()
                * (scheme.sentShare() / scheme.originShare())
                * workload.averageToPeak()
                * Money.SECONDS_PER_MONTH
                * pyramid.shape().objectReplyBytes()
                / pyramid.layout().slices();
    }

    /** The segments, by collection. */
    public List<List<Timetable.Cycle>> cycles() {
        return pyramids.stream().map(pyramid -> pyramid.timetable().segments()).toList();
    }

    public int segments() {
        return numbering.collection.length;
    }

    public int slices() {
        return start(segments());
    }

    public Pyramid pyramid(int segment) {
        return pyramids.get(numbering.collection[segment]);
    }

    /** The segment as its own collection numbers it. */
    public Timetable.Cycle cycle(int segment) {
        return pyramid(segment).timetable().segments().get(numbering.within[segment]);
    }

    public double cycleSeconds(int segment) {
        return cycle(segment).cycleSeconds();
    }

    public int batchMax(int segment) {
        return requireNonNull(cycle(segment).batchMax());
    }

    /** The first slice of a segment; one past the last segment gives the number of slices. */
    public int start(int segment) {
        return numbering.starts[segment];
    }

    public int slicesIn(int segment) {
        return start(segment + 1) - start(segment);
    }

    public int segmentOf(int slice) {
        return numbering.segmentOfSlice()[slice];
    }

    /** The segment of each slice. */
    public int[] segmentOfSlice() {
        return numbering.segmentOfSlice();
    }

    /** The slice's number in its own collection. */
    public int inCollection(int slice) {
        return numbering.inCollection(slice, segmentOf(slice));
    }

    /** From a query's arrival until the slice's chunk is due. */
    public double allowance(int slice, int segment) {
        return numbering.allowance(slice, segment);
    }

    /** The slices, shortest window first. */
    public int[] byWindow() {
        return numbering.byWindow();
    }

    /** The segments in the plan's order: by collection, and then by time. */
    public int[] inPlanOrder() {
        return IntStream.range(0, segments())
                .boxed()
                .sorted(Comparator.comparingInt(segment -> numbering.collection[segment]))
                .mapToInt(segment -> segment)
                .toArray();
    }

    /** For each slice, its number in the plan. */
    public int[] planSlices() {
        int[] first =
                IntStream.range(0, pyramids.size()).map(library::firstSliceOf).toArray();
        return IntStream.range(0, slices())
                .map(slice -> first[numbering.collection[segmentOf(slice)]] + inCollection(slice))
                .toArray();
    }
}
