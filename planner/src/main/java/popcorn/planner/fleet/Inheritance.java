package popcorn.planner.fleet;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.demand.SegmentDemand;
import popcorn.planner.provision.Pool;

/**
 * Whether one machine can take over its standby slices from whichever other machine is lost.
 *
 * <p>Testing each loss in full would take a machine's slices times the machines. But most losses leave it little, so each is
 * first held against the {@link Slack} that the machine would have at worst, and only those in doubt are tested in full.
 */
final class Inheritance {
    private final Capacity capacity;
    private final Hardware hardware;
    private final int[] own;
    private final ScheduleDemand.Totals load;

    // By the machine that is lost: the slices that come here, and what they add.
    private final int[][] inherited;
    private final double[] flow;
    private final double[] waiting;
    private final double[] crowdFlow;

    // The worst that any loss makes them.
    private final double slowdown;
    private final double margin;

    /** Worked out only if the line leaves a doubt, since it takes longer. */
    private @Nullable Slack underSteps;

    /** Both lists are in the order of their windows, and {@code load} counts the storage of both. */
    Inheritance(Capacity capacity, Pool pool, int[] own, int[] standby, ScheduleDemand.Totals load) {
        this.capacity = capacity;
        this.own = own;
        this.load = load;
        hardware = capacity.hardware;
        flow = new double[pool.machines()];
        waiting = new double[pool.machines()];
        crowdFlow = new double[pool.machines()];
        int[] counts = new int[pool.machines()];
        for (int slice : standby) {
            int lost = pool.machineOf(slice);
            counts[lost]++;
            flow[lost] += segment(slice).flow();
            waiting[lost] += segment(slice).waitingBytes(slice);
            crowdFlow[lost] += segment(slice).crowdFlow();
        }
        inherited = new int[pool.machines()][];
        Arrays.setAll(inherited, lost -> new int[counts[lost]]);
        for (int j = standby.length - 1; j >= 0; j--) {
            int lost = pool.machineOf(standby[j]);
            inherited[lost][--counts[lost]] = standby[j];
        }
        slowdown = IntStream.range(0, flow.length)
                .mapToDouble(lost -> hardware.slowdown(load.flow() + flow[lost], load.waitingBytes() + waiting[lost]))
                .reduce(1, Math::max);
        margin = Math.max(capacity.blockingSeconds(own, slowdown), capacity.blockingSeconds(standby, slowdown))
                + Math.max(longestDrain(own), longestDrain(standby));
    }

    boolean isCarried() {
        Slack underLine = Slack.underLine(capacity, own, slowdown, margin);
        double ownFlow = load.flow() + capacity.crowdFlow(own);
        for (int lost = 0; lost < inherited.length; lost++) {
            int[] slices = inherited[lost];
            if (slices.length == 0) {
                continue;
            }
            var after = new ScheduleDemand.Totals(
                    load.storedBytes(),
                    load.flow() + flow[lost],
                    load.waitingBytes() + waiting[lost],
                    load.monthlyBytes());
            boolean sure = ownFlow + flow[lost] + crowdFlow[lost] <= capacity.port.flow()
                    && hardware.onDisk(after.storedBytes(), after.waitingBytes()) <= hardware.room
                    && (underLine.admits(Slack.underLine(capacity, slices, slowdown, 0))
                            || underSteps().admits(Slack.underSteps(capacity, slices, slowdown, 0)));
            if (!sure && !capacity.carries(withOwn(slices), after)) {
                return false;
            }
        }
        return true;
    }

    private Slack underSteps() {
        if (underSteps == null) {
            underSteps = Slack.underSteps(capacity, own, slowdown, margin);
        }
        return underSteps;
    }

    private double longestDrain(int[] slices) {
        double longest = 0;
        for (int slice : slices) {
            double drain = hardware.drainSeconds(capacity.segmentOf[slice], slowdown);
            longest = drain > longest ? drain : longest;
        }
        return longest;
    }

    private int[] withOwn(int[] more) {
        int[] slices = new int[own.length + more.length];
        for (int i = 0, j = 0; i + j < slices.length; ) {
            boolean ownFirst = j == more.length || (i < own.length && window(own[i]) <= window(more[j]));
            slices[i + j] = ownFirst ? own[i++] : more[j++];
        }
        return slices;
    }

    private SegmentDemand segment(int slice) {
        return capacity.demand.segment(capacity.segmentOf[slice]);
    }

    private double window(int slice) {
        return segment(slice).window(slice);
    }
}
