package popcorn.planner.model.stream;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.plan.MachineType;
import popcorn.plan.Workload;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.LeastFirst;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Pyramid;
import popcorn.planner.provision.Search;

/**
 * What one type of machine can carry under a schedule.
 *
 * <p>Each slice is a sporadic task: it recurs at most once a cycle, costs a pass at the largest admitted batch, and is due
 * within its window. Earliest-deadline-first meets every deadline if, for every length of time, the work that can fall
 * due within it fits. We test the usual straight-line bound on that work, which errs on the safe side.
 */
final class Capacity {
    final CandidateSchedule schedule;
    final MachineType type;

    /** Bytes of replies a second that a machine may send, and bytes that it may store. */
    private final double maxFlow;

    private final double room;
    private final boolean holdsQueries;
    private final SliceCost[] costs;
    private final DemandBound.Recurrence[] recurrences;

    /** Sums over some slices; {@code waitingBytes} are replies that can be waiting at once. */
    private record Totals(double storedBytes, double flow, double waitingBytes) {
        Totals each(int machines) {
            return new Totals(storedBytes / machines, flow / machines, waitingBytes / machines);
        }
    }

    Capacity(CandidateSchedule schedule, MachineType type) {
        this(schedule, type, false);
    }

    /** The same, by a bound that is tighter where a full batch is a rare crowd, and may be looser elsewhere. Both are safe. */
    Capacity forCrowds() {
        return new Capacity(schedule, type, true);
    }

    private Capacity(CandidateSchedule schedule, MachineType type, boolean crowds) {
        this.schedule = schedule;
        this.type = type;
        maxFlow = Objects.requireNonNullElse(type.egressBps(), Double.POSITIVE_INFINITY) * schedule.usable / 8;
        room = type.storageBytes() * Headroom.USABLE;
        double usableCpu = SliceCost.usableCpu(schedule, type);
        holdsQueries = schedule.expandedQueryBytes() <= type.queryMemoryBytes();
        costs = IntStream.range(0, schedule.segments())
                .mapToObj(segment -> SliceCost.of(schedule, segment, type, usableCpu))
                .toArray(SliceCost[]::new);
        recurrences = IntStream.range(0, costs.length)
                .mapToObj(segment -> crowds
                        ? costs[segment].amongCrowds(schedule, segment, type, usableCpu)
                        : new DemandBound.Recurrence(costs[segment].cycleSeconds(), costs[segment].cpuSeconds()))
                .toArray(DemandBound.Recurrence[]::new);
    }

    private double waitingBytes(int slice, int segment) {
        return Math.max(costs[segment].batchBytes(), costs[segment].flow() * schedule.allowance(slice, segment));
    }

    private double meanWaitingBytes(int segment) {
        return costs[segment].flow()
                * schedule.allowance((schedule.start(segment) + schedule.start(segment + 1) - 1) / 2, segment);
    }

    private Totals totals(int from, int to) {
        double stored = 0;
        double flow = 0;
        double waiting = 0;
        for (int segment = from; segment < to; segment++) {
            int slices = schedule.slicesIn(segment);
            stored += slices * costs[segment].storedBytes();
            flow += slices * costs[segment].flow();
            waiting += slices * meanWaitingBytes(segment);
        }
        return new Totals(stored, flow, waiting);
    }

    /** How many machines' networks all segments take. */
    double machinesByEgress() {
        return totals(0, costs.length).flow / maxFlow;
    }

    /** The least share of a machine that a whole segment takes. Infinite if the type cannot serve it. */
    double leastMachines(int segment) {
        return obstacle(segment) != null
                ? Double.POSITIVE_INFINITY
                : costs[segment].passSeconds(1) / costs[segment].cycleSeconds() * schedule.slicesIn(segment);
    }

    /** The share of a disk that goes to writing and reading back the replies that do not fit in memory. */
    double replyDiskShare(double flow, double waitingBytes) {
        return spilledBytesPerSecond(flow, waitingBytes) * (8 / type.replyWriteBps() + 8 / type.replyReadBps());
    }

    double spilledBytesPerSecond(double flow, double waitingBytes) {
        return waitingBytes <= type.waitingReplyBytes() ? 0 : flow * (1 - type.waitingReplyBytes() / waitingBytes);
    }

    double onDisk(double sliceBytes, double waitingBytes) {
        return sliceBytes + Math.max(0, waitingBytes - type.waitingReplyBytes());
    }

    private double slowdown(double flow, double waitingBytes) {
        double left = 1 - replyDiskShare(flow, waitingBytes) / schedule.usable;
        return left > 0 ? 1 / left : Double.POSITIVE_INFINITY;
    }

    /** Why a machine with nothing else to do could not serve a slice of the segment, or null. */
    @Nullable
    Limit obstacle(int segment) {
        SliceCost cost = costs[segment];
        double waiting = waitingBytes(schedule.start(segment + 1) - 1, segment);
        // Room for this pass, and for the shorter ones that interrupt it.
        if (!holdsQueries || 2 * cost.batchBytes() > type.replyMemoryBytes() - type.waitingReplyBytes()) {
            return Limit.MEMORY;
        }
        if (cost.flow() + crowdFlow(schedule.pyramid(segment)) > maxFlow) {
            return Limit.EGRESS;
        }
        if (onDisk(cost.storedBytes(), waiting) > room) {
            return Limit.STORAGE;
        }
        double slowdown = slowdown(cost.flow(), waiting);
        double pass = cost.passSeconds(slowdown);
        return pass > cost.cycleSeconds()
                        || pass + cost.drainSeconds(slowdown) > schedule.window(schedule.start(segment), segment)
                ? cost.bound(slowdown)
                : null;
    }

    /** What a burst adds to a slice's flow, while the crowd passes through it. */
    private double crowdFlow(Pyramid pyramid) {
        Workload.Burst burst = schedule.workload.burst();
        return burst == null
                ? 0
                : pyramid.crowd() / crowdSeconds(burst) * pyramid.layout().replyBytes();
    }

    /** A crowd that comes all at once can be sent its chunks within the playback buffer. */
    private double crowdSeconds(Workload.Burst burst) {
        return Math.max(burst.overSeconds(), schedule.workload.playbackBufferSeconds());
    }

    /** The share of a machine that one slice of each segment takes, if a run of segments is spread evenly. */
    double[] shares(int from, int to, int machines) {
        Totals each = totals(from, to).each(machines);
        double slowdown = slowdown(each.flow, each.waitingBytes);
        double[] shares = new double[costs.length];
        for (int segment = from; segment < to; segment++) {
            shares[segment] = costs[segment].passSeconds(slowdown) / costs[segment].cycleSeconds();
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
        Totals all = totals(from, to);
        return Search.firstPassing(
                        (int) Math.ceil(Math.max(1, all.flow / maxFlow)),
                        schedule.start(to) - schedule.start(from),
                        machines -> {
                            Totals each = all.each(machines);
                            double slowdown = slowdown(each.flow, each.waitingBytes);
                            double time = 0;
                            for (int segment = from; segment < to; segment++) {
                                time += costs[segment].passSeconds(slowdown)
                                        / costs[segment].cycleSeconds()
                                        * schedule.slicesIn(segment);
                            }
                            return time <= machines && onDisk(each.storedBytes, each.waitingBytes) <= room;
                        })
                .orElse(0);
    }

    /** The first limit that some machine of the pool breaks, or null if all keep every deadline. */
    @Nullable
    Limit broken(Pool pool) {
        int machines = pool.machines();
        double[] stored = new double[machines];
        double[] flow = new double[machines];
        double[] waiting = new double[machines];
        for (int slice = pool.firstSlice(); slice < pool.endSlice(); slice++) {
            int machine = pool.machineOf(slice);
            int segment = schedule.segmentOf(slice);
            stored[machine] += costs[segment].storedBytes();
            flow[machine] += costs[segment].flow();
            waiting[machine] += waitingBytes(slice, segment);
            if (pool.hasStandby()) {
                stored[pool.standbyOf(slice)] += costs[segment].storedBytes();
            }
        }
        double[] crowds = crowdFlows(pool);
        double[] slowdown = new double[machines];
        for (int machine = 0; machine < machines; machine++) {
            if (flow[machine] + crowds[machine] > maxFlow) {
                return Limit.EGRESS;
            }
            if (onDisk(stored[machine], waiting[machine]) > room) {
                return Limit.STORAGE;
            }
            slowdown[machine] = slowdown(flow[machine], waiting[machine]);
        }
        return lateness(pool, slowdown);
    }

    /** For each machine, the most that a burst adds to its flow: the crowd is at any time within a stretch of the object. */
    private double[] crowdFlows(Pool pool) {
        double[] most = new double[pool.machines()];
        Workload.Burst burst = schedule.workload.burst();
        for (Pyramid pyramid : schedule.pyramids) {
            if (burst != null && pyramid.crowd() > 0) {
                int[] holders = IntStream.range(pool.firstSlice(), pool.endSlice())
                        .filter(slice ->
                                schedule.pyramid(schedule.segmentOf(slice)).collection() == pyramid.collection())
                        .map(pool::machineOf)
                        .toArray();
                int stretch = (int)
                        Math.ceil(crowdSeconds(burst) / pyramid.timetable().requestedAt(1));
                int[] within = new int[most.length];
                int[] peak = new int[most.length];
                for (int i = 0; i < holders.length; i++) {
                    if (i >= stretch) {
                        within[holders[i - stretch]]--;
                    }
                    peak[holders[i]] = Math.max(peak[holders[i]], ++within[holders[i]]);
                }
                Arrays.setAll(most, machine -> most[machine] + peak[machine] * crowdFlow(pyramid));
            }
        }
        return most;
    }

    private @Nullable Limit lateness(Pool pool, double[] slowdown) {
        int machines = pool.machines();
        int[] left = new int[machines];
        double[] blocking = new double[machines];
        for (int slice = pool.firstSlice(); slice < pool.endSlice(); slice++) {
            int machine = pool.machineOf(slice);
            SliceCost cost = costs[schedule.segmentOf(slice)];
            left[machine]++;
            blocking[machine] = Math.max(blocking[machine], cost.passSeconds(slowdown[machine]) * cost.uninterrupted());
        }
        DemandBound[] demand = Stream.generate(DemandBound::new).limit(machines).toArray(DemandBound[]::new);
        double[] diskBoundShare = new double[machines];
        for (int slice : schedule.byWindow()) {
            if (slice < pool.firstSlice() || slice >= pool.endSlice()) {
                continue;
            }
            int machine = pool.machineOf(slice);
            int segment = schedule.segmentOf(slice);
            SliceCost cost = costs[segment];
            double window = schedule.window(slice, segment);
            double rate = demand[machine].add(recurrences[segment], cost.readSeconds() * slowdown[machine], window);
            diskBoundShare[machine] += cost.bound(slowdown[machine]) == Limit.DISK ? rate : 0;
            // Only a pass that is due later can hold this one up, and the last in order has none.
            boolean last = --left[machine] == 0;
            double margin = (last ? 0 : blocking[machine]) + cost.drainSeconds(slowdown[machine]);
            if (!demand[machine].fitsIn(window, margin) || (last && !demand[machine].fitsEverAfter(margin))) {
                return 2 * diskBoundShare[machine] > demand[machine].share() ? Limit.DISK : Limit.CPU;
            }
        }
        return null;
    }

    /** About the bytes that one slice of a segment takes on a machine, with its replies. */
    double footprint(int segment) {
        return costs[segment].storedBytes() + meanWaitingBytes(segment);
    }

    /** The most that a machine can hold of {@link #footprint}s. */
    double maxFootprint() {
        return room + type.waitingReplyBytes();
    }

    double storedBytes(int segment) {
        return costs[segment].storedBytes();
    }

    /**
     * Each slice of a run of segments, the earliest first, goes to the machine with the least to do that has room for it. So
     * every machine gets some early slices, which need its disk, and some late ones, which need its processor and can be
     * interrupted.
     */
    Pool balanced(int from, int to, int machines) {
        double[] shares = shares(from, to, machines);
        Totals each = totals(from, to).each(machines);
        double[] load = new double[machines];
        double[] flow = new double[machines];
        double[] held = new double[machines];
        int first = schedule.start(from);
        int[] machineOf = new int[schedule.start(to) - first];
        var open = new LeastFirst(machines);
        IntStream.range(0, machines).forEach(machine -> open.add(machine, 0));
        for (int segment = from; segment < to; segment++) {
            double footprint = footprint(segment);
            for (int slice = schedule.start(segment); slice < schedule.start(segment + 1); slice++) {
                // With every machine full the pool is too small, wherever the rest go.
                int machine = open.isEmpty() ? slice % machines : open.remove();
                machineOf[slice - first] = machine;
                load[machine] += shares[segment];
                flow[machine] += costs[segment].flow();
                held[machine] += footprint;
                if ((flow[machine] < each.flow || flow[machine] + costs[segment].flow() <= maxFlow)
                        && (held[machine] < each.storedBytes + each.waitingBytes
                                || held[machine] + footprint <= maxFootprint())) {
                    open.add(machine, load[machine]);
                }
            }
        }
        return new Pool(type, machines, first, machineOf);
    }
}
