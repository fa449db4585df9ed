package popcorn.planner.provision;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.core.library.Layout;
import popcorn.core.plan.MachineType;

/**
 * What one type of machine can carry under a design.
 *
 * <p>Each slice is a sporadic task: it recurs at most once a cycle, costs a pass at the largest admitted batch, and is due
 * within its window. Earliest-deadline-first meets every deadline if, for every length of time, the work that can fall
 * due within it fits. We test the usual straight-line bound on that work, which errs on the safe side.
 */
final class Capacity {
    final Design design;
    final MachineType type;
    private final double sustained;
    private final double readSeconds;
    private final double[] cpuSeconds;

    /** Shares of a pass: what one core spends on a stripe, and how long the pass can keep another waiting. */
    private final double stripeOnOneCore;

    private final double uninterrupted;

    Capacity(Design design, MachineType type) {
        this.design = design;
        this.type = type;
        sustained = design.sustainedArrivalsPerSecond();
        readSeconds = 8.0 * design.layout.sliceBytes() / type.readBps() / design.usable;
        cpuSeconds = IntStream.range(0, design.segments().size())
                .mapToDouble(segment -> type.passCpuSeconds(design.batchMax(segment), design.layout) / design.usable)
                .toArray();
        stripeOnOneCore = (double) type.cores() / design.layout.stripes();
        uninterrupted = Math.min(1, Layout.STRIPES_IN_FLIGHT_PER_CORE * stripeOnOneCore);
    }

    /** The replies of one slice that can be waiting at once, in bytes. */
    private double waitingBytes(int slice, int segment) {
        return Math.max(design.batchMax(segment), sustained * design.allowance(slice)) * design.layout.replyBytes();
    }

    /** The most slices that one machine's network can serve. */
    double slicesByEgress() {
        Double cap = type.egressBps();
        return cap == null
                ? Double.POSITIVE_INFINITY
                : cap * design.usable / (8 * sustained * design.layout.replyBytes());
    }

    /** About the most slices of a run of segments that one machine can store, with their replies. */
    double slicesByStorage(int from, int to) {
        return (type.storageBytes() * Headroom.USABLE + type.waitingReplyBytes())
                / (design.layout.sliceBytes() + meanWaitingBytes(from, to));
    }

    private double meanWaitingBytes(int from, int to) {
        return sustained
                * design.allowance((design.start(from) + design.start(to) - 1) / 2)
                * design.layout.replyBytes();
    }

    /** The least share of a machine that a whole segment takes. Infinite if the type cannot serve it. */
    double leastMachines(int segment) {
        double time = Math.max(readSeconds, cpuSeconds[segment]) / design.cycleSeconds(segment);
        return obstacle(segment) != null
                ? Double.POSITIVE_INFINITY
                : time * design.segments().get(segment).slices();
    }

    /** The share of a disk that goes to writing and reading back the replies that do not fit in memory. */
    double replyDiskShare(double arrivalsPerSecond, double slices, double waitingBytes) {
        return spilledBytesPerSecond(arrivalsPerSecond, slices, waitingBytes)
                * (8 / type.replyWriteBps() + 8 / type.replyReadBps());
    }

    double spilledBytesPerSecond(double arrivalsPerSecond, double slices, double waitingBytes) {
        return arrivalsPerSecond
                * slices
                * design.layout.replyBytes()
                * Math.max(0, 1 - type.waitingReplyBytes() / waitingBytes);
    }

    double storedBytes(double slices, double waitingBytes) {
        return slices * design.layout.sliceBytes() + Math.max(0, waitingBytes - type.waitingReplyBytes());
    }

    private double diskSeconds(double slices, double waitingBytes) {
        double left = 1 - replyDiskShare(sustained, slices, waitingBytes) / design.usable;
        return left > 0 ? readSeconds / left : Double.POSITIVE_INFINITY;
    }

    /** The time after a pass has issued its last stripe until that stripe is done. */
    private double drainSeconds(int segment, double diskSeconds) {
        return cpuSeconds[segment] * stripeOnOneCore + diskSeconds / design.layout.stripes();
    }

    /** Why a machine with nothing else to do could not serve a slice of the segment, or null. */
    @Nullable
    Limit obstacle(int segment) {
        int first = design.start(segment);
        double waiting = waitingBytes(design.start(segment + 1) - 1, segment);
        // Room for this pass, and for the shorter ones that interrupt it.
        if (2.0 * design.batchMax(segment) * design.layout.replyBytes()
                > type.replyMemoryBytes() - type.waitingReplyBytes()) {
            return Limit.MEMORY;
        }
        if (slicesByEgress() < 1) {
            return Limit.EGRESS;
        }
        if (storedBytes(1, waiting) > type.storageBytes() * Headroom.USABLE) {
            return Limit.STORAGE;
        }
        double disk = diskSeconds(1, waiting);
        double pass = Math.max(disk, cpuSeconds[segment]);
        double cycle = design.cycleSeconds(segment);
        return pass > cycle || pass + drainSeconds(segment, disk) > design.allowance(first) - cycle
                ? bound(segment, disk)
                : null;
    }

    private Limit bound(int segment, double diskSeconds) {
        return diskSeconds > cpuSeconds[segment] ? Limit.DISK : Limit.CPU;
    }

    /** The share of a machine that one slice of each segment takes, if a run of segments is spread evenly. */
    double[] shares(int from, int to, int machines) {
        double slices = (double) (design.start(to) - design.start(from)) / machines;
        double disk = diskSeconds(slices, slices * meanWaitingBytes(from, to));
        double[] shares = new double[cpuSeconds.length];
        for (int segment = from; segment < to; segment++) {
            shares[segment] = Math.max(disk, cpuSeconds[segment]) / design.cycleSeconds(segment);
        }
        return shares;
    }

    /** The fewest machines for a run of segments if slices could be divided at will; 0 if no number would do. */
    int fewestMachines(int from, int to) {
        for (int segment = from; segment < to; segment++) {
            if (obstacle(segment) != null) {
                return 0;
            }
        }
        int slices = design.start(to) - design.start(from);
        double waiting = slices * meanWaitingBytes(from, to);
        int least = (int) Math.ceil(Math.max(1, slices / Math.floor(slicesByEgress())));
        return Search.firstPassing(least, slices, machines -> {
                    double[] shares = shares(from, to, machines);
                    double time = 0;
                    for (int segment = from; segment < to; segment++) {
                        time += shares[segment] * design.segments().get(segment).slices();
                    }
                    return time <= machines
                            && storedBytes((double) slices / machines, waiting / machines)
                                    <= type.storageBytes() * Headroom.USABLE;
                })
                .orElse(0);
    }

    /** The first limit that some machine of the pool breaks, or null if all keep every deadline. */
    @Nullable
    Limit broken(Pool pool) {
        int machines = pool.machines();
        int[] slices = new int[machines];
        double[] waiting = new double[machines];
        double[] longestCpu = new double[machines];
        for (int slice = pool.firstSlice(); slice < pool.endSlice(); slice++) {
            int machine = pool.machineOf(slice);
            int segment = design.segmentOf(slice);
            slices[machine]++;
            waiting[machine] += waitingBytes(slice, segment);
            longestCpu[machine] = Math.max(longestCpu[machine], cpuSeconds[segment]);
        }
        double[] disk = new double[machines];
        for (int machine = 0; machine < machines; machine++) {
            if (slices[machine] > slicesByEgress()) {
                return Limit.EGRESS;
            }
            if (storedBytes(slices[machine] + pool.idleCopies(machine), waiting[machine])
                    > type.storageBytes() * Headroom.USABLE) {
                return Limit.STORAGE;
            }
            disk[machine] = diskSeconds(slices[machine], waiting[machine]);
        }

        // The work due within a time t on a machine is at most base + share * t.
        double[] base = new double[machines];
        double[] share = new double[machines];
        double[] diskBoundShare = new double[machines];
        for (int slice : design.byWindow()) {
            if (slice < pool.firstSlice() || slice >= pool.endSlice()) {
                continue;
            }
            int machine = pool.machineOf(slice);
            int segment = design.segmentOf(slice);
            double pass = Math.max(disk[machine], cpuSeconds[segment]);
            double window = design.window(slice);
            double rate = pass / design.cycleSeconds(segment);
            base[machine] += pass - rate * window;
            share[machine] += rate;
            diskBoundShare[machine] += bound(segment, disk[machine]) == Limit.DISK ? rate : 0;
            // Only a pass that is due later can hold this one up, and the last in order has none.
            double blocking = --slices[machine] == 0 ? 0 : Math.max(disk[machine], longestCpu[machine]) * uninterrupted;
            if (share[machine] > 1
                    || base[machine] + share[machine] * window + blocking + drainSeconds(segment, disk[machine])
                            > window) {
                return 2 * diskBoundShare[machine] > share[machine] ? Limit.DISK : Limit.CPU;
            }
        }
        return null;
    }
}
