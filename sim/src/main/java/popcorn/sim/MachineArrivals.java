package popcorn.sim;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Durations;
import popcorn.core.protocol.Timeouts;
import popcorn.core.schedule.Arrivals;

/**
 * A lane's viewers as one machine sees them. For a slice that it inherits from a lost machine, those who had not yet
 * fetched it send their queries again; later viewers come as usual.
 */
final class MachineArrivals implements Arrivals {
    private static final double FAILOVER_SECONDS = Durations.seconds(Timeouts.FAILOVER);

    private final Lane lane;
    private final int answeredAlready;

    /** By slice; empty if it inherits none. */
    private final @Nullable Takeover[] handovers;

    /** The first {@code answeredAlready} viewers have their replies from the machine's own slices when it starts. */
    MachineArrivals(Lane lane, int answeredAlready, Map<Integer, Takeover> inherited) {
        this.lane = lane;
        this.answeredAlready = answeredAlready;
        handovers = new Takeover[inherited.isEmpty() ? 0 : lane.stage.layout().slices()];
        inherited.forEach((slice, handover) -> handovers[slice] = handover);
    }

    private @Nullable Takeover handoverOf(int slice) {
        return slice < handovers.length ? handovers[slice] : null;
    }

    /** How many of the lane's first viewers never ask this machine for the slice. */
    int passedOver(int slice) {
        Takeover handover = handoverOf(slice);
        return handover == null ? 0 : handover.firstViewer();
    }

    /** The first viewer whom a pass over the slice must answer. */
    int firstViewer(int slice) {
        Takeover handover = handoverOf(slice);
        return handover == null ? answeredAlready : handover.firstViewer();
    }

    @Override
    public long nextNeeding(int slice, long from) {
        long next = Math.max(from, firstViewer(slice));
        return next < lane.arrivals.length ? next : NONE;
    }

    /** A viewer is taken to miss the machine only on asking for this very slice, or with the last, so stalls come out on the long side. */
    @Override
    public double arrivalTime(int slice, long query) {
        double arrival = lane.waitsFrom(slice, (int) query);
        Takeover handover = handoverOf(slice);
        if (handover == null) {
            return arrival;
        }
        double asks = Math.max(
                handover.lostAt(),
                Math.min(arrival, handover.lostAt()) + lane.stage.timetable().requestedAt(slice));
        return Math.max(arrival, Math.min(handover.noticedAt(), asks + FAILOVER_SECONDS));
    }

    @Override
    public long endAt(int slice, double now, long from) {
        long end = Math.max(from, lane.waitingBy(slice, now));
        if (handoverOf(slice) != null) {
            while (end > from && arrivalTime(slice, end - 1) > now) {
                end--;
            }
        }
        return end;
    }

    @Override
    public boolean resumes(int slice, long from) {
        Takeover handover = handoverOf(slice);
        return handover != null && from < lane.arrivals.length && lane.arrivals[(int) from] < handover.lostAt();
    }

    @Override
    public double earliestPlayback(int slice, long from, long to) {
        return lane.arrivals[(int) from] + lane.stage.timetable().startupDelaySeconds();
    }
}
