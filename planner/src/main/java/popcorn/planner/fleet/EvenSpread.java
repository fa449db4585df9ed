package popcorn.planner.fleet;

import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.demand.SegmentDemand;
import popcorn.planner.provision.Limit;

/**
 * How many machines of one model a run of segments takes if its slices could be divided among them at will. It needs no
 * placement, so its time does not grow with the slices, and whole slices seldom need much more.
 */
final class EvenSpread {
    private static final double UNFILLED_PASS = 0.5;
    private static final int MAX_ROUNDS = 4;
    private static final double SETTLED = 1.002;

    private final Hardware hardware;
    private final ScheduleDemand demand;
    private final int spares;

    // Shares of a machine that the segments before each take, by what their passes wait for when no reply spills.
    private final double[] cpuBound;
    private final double[] diskBound;

    /** Machines, as a straight line in the slowdown of reading. It touches the true figure at one slowdown, and is below it elsewhere. */
    private record Tangent(double fixed, double perSlowdown) {
        double at(double slowdown) {
            return fixed + perSlowdown * slowdown;
        }
    }

    EvenSpread(Hardware hardware, int spares) {
        this.hardware = hardware;
        this.spares = spares;
        demand = hardware.demand;
        cpuBound = new double[demand.segments() + 1];
        diskBound = new double[demand.segments() + 1];
        for (int number = 0; number < demand.segments(); number++) {
            SegmentDemand segment = demand.segment(number);
            double share = hardware.passSeconds(number, 1) * segment.slices() / segment.cycleSeconds();
            boolean disk = hardware.bottleneck(number, 1) == Limit.DISK;
            cpuBound[number + 1] = cpuBound[number] + (disk ? 0 : share);
            diskBound[number + 1] = diskBound[number] + (disk ? share : 0);
        }
    }

    /** No more than {@link #machines}, and had at once, since it leaves deadlines out. */
    double roughly(int from, int to, ScheduleDemand.Totals totals) {
        var busy = new Tangent(cpuBound[to] - cpuBound[from], diskBound[to] - diskBound[from]);
        return Math.max(serving(busy, totals) + spares, storing(totals));
    }

    /** With the spares. More machines spill less, and so each does more; a few rounds find where the two agree. */
    double machines(int from, int to, ScheduleDemand.Totals totals) {
        double serving = Math.max(roughly(from, to, totals) - spares, forEachPass(from, to, totals));
        for (int round = 0; round < MAX_ROUNDS && Double.isFinite(serving); round++) {
            double each = Math.max(1, serving);
            double slowdown = hardware.slowdown(totals.flow() / each, totals.waitingBytes() / each);
            double before = serving;
            serving = Math.max(before, serving(tightest(from, to, slowdown), totals));
            if (slowdown == 1 || serving <= SETTLED * before) {
                break;
            }
        }
        return serving + spares;
    }

    /**
     * However little else is due, each pass must fit in its own window, after the longest stripe of any other. That limits how
     * far spilling may slow a disk. If even no spilling is too slow, only a machine for each slice will do.
     */
    private double forEachPass(int from, int to, ScheduleDemand.Totals totals) {
        double blocking = 0;
        for (int number = from; number < to; number++) {
            blocking = Math.max(blocking, hardware.blockingSeconds(number, 1));
        }
        double slowdown = Double.POSITIVE_INFINITY;
        for (int number = from; number < to; number++) {
            SegmentDemand segment = demand.segment(number);
            double left = segment.window(segment.start()) - blocking - hardware.drainSeconds(number, 1);
            slowdown = Math.min(slowdown, left < hardware.cpuSeconds(number) ? 0 : left / hardware.readSeconds(number));
        }
        int slices = demand.segment(to - 1).end() - demand.segment(from).start();
        if (slowdown < 1) {
            return slices;
        }
        double alpha = hardware.diskShareIfAllSpill(totals.flow());
        return Math.min(slices, alpha / (1 - 1 / slowdown + alpha * hardware.memoryForReplies / totals.waitingBytes()));
    }

    private double storing(ScheduleDemand.Totals totals) {
        double stored = (1 + spares) * totals.storedBytes();
        return Math.max(
                stored / hardware.room, (stored + totals.waitingBytes()) / (hardware.room + hardware.memoryForReplies));
    }

    /** Solves m = fixed + perSlowdown / (1 + beta - alpha / m), which is how the slowdown falls while replies spill. */
    private double serving(Tangent work, ScheduleDemand.Totals totals) {
        double unhindered = work.at(1);
        if (totals.waitingBytes() <= unhindered * hardware.memoryForReplies || !Double.isFinite(unhindered)) {
            return unhindered;
        }
        double alpha = hardware.diskShareIfAllSpill(totals.flow());
        double lead = 1 + alpha * hardware.memoryForReplies / totals.waitingBytes();
        double middle = alpha + work.fixed * lead + work.perSlowdown;
        // A disk that replies alone would fill leaves no finite slowdown, so the answer stays just clear of that.
        return (1 + 1e-9)
                * (middle + Math.sqrt(Math.max(0, middle * middle - 4 * lead * work.fixed * alpha)))
                / (2 * lead);
    }

    /** The work that falls due within each horizon, over the time that a machine has for it, at the horizon where that is most. */
    private Tangent tightest(int from, int to, double slowdown) {
        double[] horizons = demand.horizons();
        var onCpu = new DueWork(demand);
        var onDisk = new DueWork(demand);
        double[] longestPass = new double[horizons.length + 1];
        double blocking = 0;
        double largestShare = 0;
        int earliest = horizons.length;
        for (int number = from; number < to; number++) {
            SegmentDemand segment = demand.segment(number);
            if (hardware.bottleneck(number, slowdown) == Limit.DISK) {
                onDisk.add(number, hardware.readSeconds(number));
            } else {
                onCpu.add(number, hardware.cpuSeconds(number));
            }
            earliest = Math.min(earliest, demand.firstHorizon(number));
            blocking = Math.max(blocking, hardware.blockingSeconds(number, slowdown));
            double pass = hardware.passSeconds(number, slowdown);
            longestPass[demand.firstHorizon(number)] = Math.max(longestPass[demand.firstHorizon(number)], pass);
            if (spares > 0 && !Placer.understudyHolds(hardware, from, number + 1)) {
                largestShare = Math.max(largestShare, pass / segment.cycleSeconds());
            }
        }
        double[] cpu = onCpu.byHorizon();
        double[] disk = onDisk.byHorizon();
        Tangent tightest = withRoomToInherit(new Tangent(onCpu.share(), onDisk.share()), largestShare, slowdown);
        double pass = 0;
        for (int i = earliest; i < horizons.length; i++) {
            // Whole passes leave every machine but one some of a pass short of full.
            pass = Math.max(pass, longestPass[i]);
            double unfilled = UNFILLED_PASS * pass;
            // A machine that a long pass would hold up can be kept free of such passes, at some cost.
            double seconds = Math.max(horizons[i] - blocking - unfilled, horizons[i] / 2);
            var due = new Tangent((cpu[i] - unfilled) / seconds, disk[i] / seconds);
            tightest = due.at(slowdown) > tightest.at(slowdown) ? due : tightest;
        }
        return tightest;
    }

    /** Machines that are loaded evenly must each have room for the largest slice, as any may have to take it over. */
    private Tangent withRoomToInherit(Tangent work, double largestShare, double slowdown) {
        double left = 1 - Math.min(0.5, largestShare);
        var roomy = new Tangent(work.fixed / left - 1, work.perSlowdown / left);
        return spares > 0 && roomy.at(slowdown) > work.at(slowdown) ? roomy : work;
    }

    /** Seconds of passes that can fall due within each horizon. */
    private static final class DueWork {
        private final ScheduleDemand demand;
        private final double[] seconds;

        // In the end a segment's work is a straight line. These hold the lines that begin at each horizon.
        private final double[] intercepts;
        private final double[] slopes;

        DueWork(ScheduleDemand demand) {
            this.demand = demand;
            seconds = new double[demand.horizons().length];
            intercepts = new double[seconds.length + 1];
            slopes = new double[seconds.length + 1];
        }

        void add(int number, double passSeconds) {
            SegmentDemand segment = demand.segment(number);
            double lastWindow = segment.window(segment.end() - 1);
            int i = demand.firstHorizon(number);
            for (double passes : demand.passesDue(number)) {
                seconds[i++] += passSeconds * passes;
            }
            double slope = passSeconds * segment.slices() / segment.cycleSeconds();
            slopes[i] += slope;
            intercepts[i] +=
                    passSeconds * segment.slices() - slope * (segment.window(segment.start()) + lastWindow) / 2;
        }

        double[] byHorizon() {
            double[] sums = seconds.clone();
            double intercept = 0;
            double slope = 0;
            for (int i = 0; i < sums.length; i++) {
                intercept += intercepts[i];
                slope += slopes[i];
                sums[i] += intercept + slope * demand.horizons()[i];
            }
            return sums;
        }

        /** The share of all time, in the long run. */
        double share() {
            double share = 0;
            for (double slope : slopes) {
                share += slope;
            }
            return share;
        }
    }
}
