package popcorn.planner.fleet;

import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;
import popcorn.plan.MachineType;
import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.demand.SegmentDemand;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.ProcessorTime;
import popcorn.planner.provision.Pyramid;

/** How one model of machine copes with a schedule, whichever port it has: the time of each pass, and where replies wait. */
final class Hardware {
    final ScheduleDemand demand;
    final MachineType type;

    /** The bytes that it may store, and those of waiting replies that stay in memory. */
    final double room;

    final double memoryForReplies;

    /** The disk's time for each byte of replies that is written and read back. */
    private final double secondsPerSpilledByte;

    private final ProcessorTime processorTime;
    private final double usable;

    /** What taking viewers in leaves for passes. */
    private final double usableCpu;

    // By segment. The last two are what a pass takes after it has issued its last stripe.
    private final double[] readSeconds;
    private final double[] cpuSeconds;
    private final double[] uninterrupted;
    private final double[] drainReadSeconds;
    private final double[] drainCpuSeconds;

    Hardware(ScheduleDemand demand, MachineType type) {
        this.demand = demand;
        this.type = type;
        CandidateSchedule schedule = demand.schedule();
        usable = schedule.usable;
        room = type.storageBytes() * Math.max(Headroom.USABLE, usable);
        memoryForReplies = type.waitingReplyBytes();
        secondsPerSpilledByte = 8 / type.replyWriteBps() + 8 / type.replyReadBps();
        processorTime = ProcessorTime.withHeadroom(type);
        usableCpu = Math.max(0, usable - processorTime.shareOfArrivals(schedule.pyramids, demand::arrivalsPerSecond));
        int segments = demand.segments();
        readSeconds = new double[segments];
        cpuSeconds = new double[segments];
        uninterrupted = new double[segments];
        drainReadSeconds = new double[segments];
        drainCpuSeconds = new double[segments];
        for (int segment = 0; segment < segments; segment++) {
            Pyramid.Pass pass = schedule.pass(segment);
            Layout layout = pass.layout();
            double batch = demand.segment(segment).batch();
            double stripe = 1.0 / layout.stripes();
            readSeconds[segment] = 8 * pass.bytes() / type.readBps() / usable;
            cpuSeconds[segment] = cpuSeconds(batch, layout);
            uninterrupted[segment] = Math.min(1, Layout.STRIPES_IN_FLIGHT_PER_CORE * type.cores() * stripe);
            drainReadSeconds[segment] = readSeconds[segment] * stripe;
            drainCpuSeconds[segment] =
                    type.expansionSeconds(batch, layout) / usable + cpuSeconds[segment] * type.cores() * stripe;
        }
    }

    double cpuSeconds(double batch, Layout layout) {
        return processorTime.ofPass(batch, layout) / usableCpu;
    }

    double readSeconds(int segment) {
        return readSeconds[segment];
    }

    double cpuSeconds(int segment) {
        return cpuSeconds[segment];
    }

    /** {@code slowdown} is how much longer reading takes for the replies that pass through the disk. */
    double passSeconds(int segment, double slowdown) {
        double reading = readSeconds[segment] * slowdown;
        return reading > cpuSeconds[segment] ? reading : cpuSeconds[segment];
    }

    /** How long a pass can keep a more urgent one waiting. */
    double blockingSeconds(int segment, double slowdown) {
        return passSeconds(segment, slowdown) * uninterrupted[segment];
    }

    /** The time after a pass has issued its last stripe until that stripe is done, and any that went to expansion before its first. */
    double drainSeconds(int segment, double slowdown) {
        return drainCpuSeconds[segment] + drainReadSeconds[segment] * slowdown;
    }

    Limit bottleneck(int segment, double slowdown) {
        return readSeconds[segment] * slowdown > cpuSeconds[segment] ? Limit.DISK : Limit.CPU;
    }

    private double spilledBytesPerSecond(double flow, double waitingBytes) {
        return waitingBytes <= memoryForReplies ? 0 : flow * (1 - memoryForReplies / waitingBytes);
    }

    /** The share of the disk that goes to writing and reading back the replies that do not fit in memory. */
    double replyDiskShare(double flow, double waitingBytes) {
        return spilledBytesPerSecond(flow, waitingBytes) * secondsPerSpilledByte;
    }

    /** The share of the usable disk that these replies would take if none stayed in memory. */
    double diskShareIfAllSpill(double flow) {
        return flow * secondsPerSpilledByte / usable;
    }

    double slowdown(double flow, double waitingBytes) {
        double left = 1 - replyDiskShare(flow, waitingBytes) / usable;
        return left > 0 ? 1 / left : Double.POSITIVE_INFINITY;
    }

    double onDisk(double sliceBytes, double waitingBytes) {
        return waitingBytes > memoryForReplies ? sliceBytes + (waitingBytes - memoryForReplies) : sliceBytes;
    }

    /** Why a machine with nothing else to do could not serve a slice of the segment, or null. */
    @Nullable
    Limit obstacle(int number) {
        SegmentDemand segment = demand.segment(number);
        double waiting = segment.waitingBytes(segment.end() - 1);
        // Room for this pass, and for the shorter ones that interrupt it.
        if (demand.expandedQueryBytes() > type.queryMemoryBytes()
                || 2 * segment.batchBytes() > type.replyMemoryBytes() - memoryForReplies) {
            return Limit.MEMORY;
        }
        if (onDisk(segment.storedBytes(), waiting) > room) {
            return Limit.STORAGE;
        }
        double slowdown = slowdown(segment.flow(), waiting);
        double pass = passSeconds(number, slowdown);
        return pass > segment.cycleSeconds() || pass + drainSeconds(number, slowdown) > segment.window(segment.start())
                ? bottleneck(number, slowdown)
                : null;
    }
}
