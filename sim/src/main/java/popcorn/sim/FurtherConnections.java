package popcorn.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import popcorn.core.schedule.Timetable;

/** A viewer who still waits for one reply when it is time to ask for the next opens another connection, and keeps it. */
final class FurtherConnections {
    private final Lane lane;
    private final int[] slices;

    /** For the second connection, the third and so on, the viewers who have opened it. */
    private final List<BitSet> opened = new ArrayList<>();

    private long count;

    /** {@code slices} are the machine's, in order. */
    FurtherConnections(Lane lane, int[] slices) {
        this.lane = lane;
        this.slices = slices;
    }

    long count() {
        return count;
    }

    /** Takes note that viewers {@code from} to {@code to} had their replies for a slice at that time. */
    void answered(int place, int from, int to, double time) {
        Timetable timetable = lane.stage.timetable();
        // Who waits longer than this has stalled, whatever the handshakes cost.
        double last = timetable.playsAt(slices[place]) + timetable.startupDelaySeconds();
        for (int later = place + 1; later < slices.length; later++) {
            double askedAfter = timetable.requestedAt(slices[later]);
            if (askedAfter > last || lane.arrivals[from] + askedAfter > time) {
                return;
            }
            if (opened.size() < later - place) {
                opened.add(new BitSet());
            }
            BitSet viewers = opened.get(later - place - 1);
            int end = Math.clamp(lane.countBy(time - askedAfter), from, to);
            count += end - from - viewers.get(from, end).cardinality();
            viewers.set(from, end);
        }
    }
}
