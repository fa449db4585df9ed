package popcorn.sim;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import popcorn.core.schedule.Arrivals;

/**
 * A lane's viewers as a machine sees them that stands by for lost ones. For an inherited slice, those who had not yet
 * fetched it send their queries again; later viewers come as usual.
 */
final class Takeover implements Arrivals {
    private final Lane lane;
    private final Map<Integer, Handover> inherited;

    /** The first viewer who still needs a slice, and when all have noticed the loss. */
    record Handover(int firstViewer, double atSeconds) {}

    Takeover(Lane lane, Map<Integer, Handover> inherited) {
        this.lane = lane;
        this.inherited = inherited;
    }

    /** How many of the lane's first viewers never ask this machine for the slice. */
    int passedOver(int slice) {
        Handover handover = handover(slice);
        return handover == null ? 0 : handover.firstViewer();
    }

    private @Nullable Handover handover(int slice) {
        return inherited.isEmpty() ? null : inherited.get(slice);
    }

    @Override
    public long nextNeeding(int slice, long from) {
        return lane.nextNeeding(slice, Math.max(from, passedOver(slice)));
    }

    @Override
    public double arrivalTime(int slice, long query) {
        Handover handover = handover(slice);
        return Math.max(
                lane.arrivalTime(slice, query), handover == null ? Double.NEGATIVE_INFINITY : handover.atSeconds());
    }

    @Override
    public long endAt(int slice, double now, long from) {
        return lane.endAt(slice, now, from);
    }

    @Override
    public double earliestPlayback(int slice, long from, long to) {
        return lane.earliestPlayback(slice, from, to);
    }
}
