package popcorn.sim;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import popcorn.core.schedule.Arrivals;
import popcorn.core.schedule.Timetable;

/**
 * The viewers of one collection who were admitted to one lane, and what its machines did to them.
 *
 * <p>Nothing is kept for each viewer's chunks. A pass that ends at time f lets its viewers start playing no earlier than
 * f less the chunk's place in the film, and that bound also holds for everyone after them, whose passes end later
 * still. So it is noted once, against the first viewer of the batch, and a running maximum gives each viewer's worst.
 */
final class Lane implements Arrivals {
    final Stage stage;
    final double[] arrivals;
    final double[] earliestStart;
    final @Nullable DelayCause[] startBlame;
    final double[] firstChunk;
    final @Nullable DelayCause[] firstChunkBlame;

    /** Likewise against the first viewer of a batch: when the last of its passes so far ended. */
    final double[] computed;

    /** For each tick, the longest that a download waits on any machine. */
    final double[] congestion;

    final @Nullable DelayCause[] congestionBlame;

    private final double lagSeconds;
    private final Ticks ticks;
    private final int[] arrivedByTick;

    /** For each slice that is asked for within the startup delay, the slice by which every machine has been asked again. */
    private final int[] allAskedBy;

    /** A viewer waits for slice s from s times {@code lagSeconds} after arriving: at once, unless it moves with a cohort. */
    Lane(Stage stage, double[] arrivals, double lagSeconds, Ticks ticks) {
        this.lagSeconds = lagSeconds;
        this.arrivals = arrivals;
        this.stage = stage;
        this.ticks = ticks;
        earliestStart = arrivals.clone();
        firstChunk = arrivals.clone();
        computed = arrivals.clone();
        Timetable timetable = stage.timetable();
        allAskedBy = new int
                [(int) Math.min(
                        stage.layout().slices(), 1 + timetable.startupDelaySeconds() / timetable.requestedAt(1))];
        startBlame = new DelayCause[arrivals.length];
        firstChunkBlame = new DelayCause[arrivals.length];
        congestion = new double[ticks.count()];
        congestionBlame = new DelayCause[ticks.count()];
        arrivedByTick = new int[ticks.count() + 2];
        Arrays.setAll(arrivedByTick, tick -> countBy(ticks.time(tick)));
    }

    /** Says that this viewer, and all later ones, cannot play without a break from before {@code start}. */
    void holdBack(int viewer, double start, Supplier<DelayCause> cause) {
        if (viewer < arrivals.length && start > earliestStart[viewer]) {
            earliestStart[viewer] = start;
            startBlame[viewer] = cause.get();
        }
    }

    /** Takes note of one machine's slices. */
    void servedBy(BitSet slices) {
        Arrays.setAll(allAskedBy, slice -> Math.max(allAskedBy[slice], slices.nextSetBit(slice)));
    }

    /** When a viewer whose replies were all computed so long after its arrival has had that word from every machine. */
    double toldAfter(double seconds) {
        double next = Math.ceil(seconds / stage.timetable().requestedAt(1));
        return next < allAskedBy.length
                ? stage.timetable().requestedAt(allAskedBy[(int) next])
                : Double.POSITIVE_INFINITY;
    }

    void deliverFirstChunk(int from, int to, double time, DelayCause cause) {
        for (int viewer = from; viewer < to; viewer++) {
            if (time > firstChunk[viewer]) {
                firstChunk[viewer] = time;
                firstChunkBlame[viewer] = cause;
            }
        }
    }

    void congest(int tick, double seconds, DelayCause cause) {
        if (seconds > congestion[tick]) {
            congestion[tick] = seconds;
            congestionBlame[tick] = cause;
        }
    }

    int countBy(double time) {
        return (int) endAt(0, time, 0);
    }

    /** About how many have arrived by a time: exact at ticks, and a straight line between them. */
    double arrivedBy(double time) {
        return arrivedByTick(Math.min(ticks.count(), (time - ticks.start()) / ticks.seconds()));
    }

    /** The same, for a time in ticks that is no later than the last. */
    double arrivedByTick(double time) {
        if (time <= 0) {
            return 0;
        }
        int tick = (int) time;
        return arrivedByTick[tick] + (time - tick) * (arrivedByTick[tick + 1] - arrivedByTick[tick]);
    }

    @Override
    public long nextNeeding(int slice, long from) {
        return from < arrivals.length ? from : NONE;
    }

    @Override
    public double arrivalTime(int slice, long query) {
        return arrivals[(int) query] + slice * lagSeconds;
    }

    @Override
    public long endAt(int slice, double now, long from) {
        int low = (int) from;
        int high = arrivals.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (arrivalTime(slice, middle) <= now) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public double earliestPlayback(int slice, long from, long to) {
        return arrivals[(int) from] + stage.timetable().startupDelaySeconds();
    }
}
