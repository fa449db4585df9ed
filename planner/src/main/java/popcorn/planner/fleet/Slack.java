package popcorn.planner.fleet;

import java.util.Arrays;

/** What some slices leave idle of any length of time, by a bound on their work that is a straight line between given times. */
final class Slack {
    private final double[] times;

    // After so many of the times: the line that holds, and the least share that is idle from the next time on.
    private final double[] bases;
    private final double[] shares;
    private final double[] leastLater;

    private Slack(int lines, double margin) {
        times = new double[lines];
        bases = new double[lines + 1];
        shares = new double[lines + 1];
        leastLater = new double[lines + 1];
        bases[0] = margin;
    }

    /** By a {@link DemandBound}, with {@code margin} to spare. The slices are in the order of their windows. */
    static Slack underLine(Capacity capacity, int[] slices, double slowdown, double margin) {
        var slack = new Slack(slices.length, margin);
        var due = new DemandBound();
        for (int i = 0; i < slices.length; i++) {
            int segment = capacity.segmentOf[slices[i]];
            double window = capacity.demand.segment(segment).window(slices[i]);
            due.add(capacity.recurrence(segment), capacity.hardware.readSeconds(segment) * slowdown, window);
            slack.set(i, window, due.base() + margin, due.share());
        }
        return slack.withLeast();
    }

    /** Likewise, by {@link PassSteps}. */
    static Slack underSteps(Capacity capacity, int[] slices, double slowdown, double margin) {
        var steps = new PassSteps(capacity, slices, slowdown);
        var slack = new Slack(steps.count(), margin);
        for (int i = 0; steps.advance(); i++) {
            slack.set(i, steps.time(), steps.base() + margin, steps.share());
        }
        return slack.withLeast();
    }

    private void set(int index, double time, double base, double share) {
        times[index] = time;
        bases[index + 1] = base;
        shares[index + 1] = share;
    }

    private Slack withLeast() {
        leastLater[times.length] = 1 - shares[times.length];
        for (int i = times.length - 1; i >= 0; i--) {
            leastLater[i] = Math.min(leastLater[i + 1], idleShare(i + 1, times[i]));
        }
        return this;
    }

    /** Whether one machine can also do the work of one or more further slices. It looks only as far ahead as it must. */
    boolean admits(Slack further) {
        double time = further.times[0];
        int found = Arrays.binarySearch(times, time);
        int mine = Math.abs(found + 1);
        int theirs = 1;
        while (leastLater[0] >= 0) {
            double idle = idleShare(mine, time);
            double busy = 1 - further.idleShare(theirs, time);
            if (busy > idle) {
                return false;
            }
            if (Math.max(busy, 1 - further.leastLater[theirs]) <= Math.min(idle, leastLater[mine])) {
                return true;
            }
            time = Math.min(next(mine), further.next(theirs));
            if (Double.isInfinite(time)) {
                return false;
            } else if (next(mine) <= further.next(theirs)) {
                mine++;
            } else {
                theirs++;
            }
        }
        return false;
    }

    private double next(int passed) {
        return passed < times.length ? times[passed] : Double.POSITIVE_INFINITY;
    }

    private double idleShare(int passed, double seconds) {
        return 1 - shares[passed] - bases[passed] / seconds;
    }
}
