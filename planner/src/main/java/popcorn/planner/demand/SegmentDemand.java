package popcorn.planner.demand;

/**
 * What each slice of one segment asks of whichever machine holds it.
 *
 * @param batch the largest that it is sized for
 * @param firstAllowance from a query's arrival until the first slice's chunk is due; each further one has {@code step} more
 * @param flow the bytes of its replies a second, at the highest rate that admission lets through for long
 * @param crowdFlow what a burst adds to that, while the crowd passes through the slice
 * @param monthlyBytes the replies of a month, at the mean load
 */
public record SegmentDemand(
        int collection,
        int start,
        int slices,
        double cycleSeconds,
        double batch,
        double firstAllowance,
        double step,
        double storedBytes,
        double batchBytes,
        double flow,
        double crowdFlow,
        double monthlyBytes) {
    /** So many of a slice's passes are counted as they fall due, and the rest by a straight line. */
    public static final int COUNTED_PASSES = 8;

    public int end() {
        return start + slices;
    }

    /** The least time that a slice's pass has, from when it may start until it is due. */
    public double window(int slice) {
        return firstAllowance + (slice - start) * step - cycleSeconds;
    }

    /** The replies of one slice that can be waiting at once. */
    public double waitingBytes(int slice) {
        double allowed = flow * (firstAllowance + (slice - start) * step);
        return allowed > batchBytes ? allowed : batchBytes;
    }

    public double meanWaitingBytes() {
        return flow * (firstAllowance + (slices - 1) / 2.0 * step);
    }

    /** The most passes of all its slices that can fall due within so long, by the bound that plans are held to. */
    public double passesDueWithin(double seconds) {
        double passes = 0;
        double beyondFirst = seconds - window(start);
        for (int pass = 0; pass <= COUNTED_PASSES && beyondFirst >= 0; pass++, beyondFirst -= cycleSeconds) {
            int due = (int) Math.min(slices, beyondFirst / step + 1);
            passes += due + (pass < COUNTED_PASSES ? 0 : due * (beyondFirst - step * (due - 1) / 2) / cycleSeconds);
        }
        return passes;
    }

    /** From here on, {@link #passesDueWithin} is a straight line. */
    public double straightFrom() {
        return window(end() - 1) + COUNTED_PASSES * cycleSeconds;
    }
}
