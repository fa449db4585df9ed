package popcorn.planner.fleet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import popcorn.plan.MachineType;
import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.demand.SegmentDemand;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.Pool;

/**
 * Whether one machine keeps its limits and deadlines with given slices.
 *
 * <p>Each slice is a sporadic task: it recurs at most once a cycle, costs a pass at the largest admitted batch, and is due
 * within its window. Earliest-deadline-first meets every deadline if, for every length of time, the work that can fall
 * due within it fits. We test a straight-line bound on that work, and if that fails a closer one. Both are safe.
 */
final class Capacity {
    final ScheduleDemand demand;
    final Hardware hardware;
    final MachineType type;
    final Port port;
    final int[] segmentOf;
    private final DemandBound.Recurrence[] recurrences;

    Capacity(ScheduleDemand demand, MachineType type) {
        this(new Hardware(demand, type), type);
    }

    /** {@code type} is the hardware's model with one of its ports. */
    Capacity(Hardware hardware, MachineType type) {
        this(hardware, type, segment -> DemandBound.Recurrence.fullBatches(hardware, segment));
    }

    private Capacity(Hardware hardware, MachineType type, IntFunction<DemandBound.Recurrence> recurrence) {
        this.hardware = hardware;
        this.type = type;
        demand = hardware.demand;
        port = Port.of(type, demand.schedule().usable);
        segmentOf = demand.schedule().segmentOfSlice();
        recurrences = new DemandBound.Recurrence[demand.segments()];
        Arrays.setAll(recurrences, recurrence);
    }

    /** The same, by a bound that is tighter where a full batch is a rare crowd, and may be looser elsewhere. Both are safe. */
    Capacity forCrowds() {
        return new Capacity(hardware, type, segment -> DemandBound.Recurrence.amongCrowds(hardware, segment));
    }

    DemandBound.Recurrence recurrence(int segment) {
        return recurrences[segment];
    }

    /** Why a machine with nothing else to do could not serve a slice of the segment, or null. */
    @Nullable
    Limit obstacle(int number) {
        SegmentDemand segment = demand.segment(number);
        return port.carries(segment.flow() + segment.crowdFlow(), segment.monthlyBytes())
                ? hardware.obstacle(number)
                : Limit.EGRESS;
    }

    /** Whether every machine of the pool keeps its limits, even with any other lost if the pool has standbys. */
    boolean carries(Pool pool, Holdings holdings) {
        var loads = new ScheduleDemand.Totals[pool.machines()];
        for (int machine = 0; machine < loads.length; machine++) {
            ScheduleDemand.Totals own = totals(holdings.served()[machine]);
            loads[machine] = new ScheduleDemand.Totals(
                    own.storedBytes() + totals(holdings.standby()[machine]).storedBytes(),
                    own.flow(),
                    own.waitingBytes(),
                    own.monthlyBytes());
            if (own.monthlyBytes() > port.monthlyBytes() || !carries(holdings.served()[machine], loads[machine])) {
                return false;
            }
        }
        for (int machine = 0; machine < loads.length && pool.hasStandby(); machine++) {
            if (!new Inheritance(this, pool, holdings.served()[machine], holdings.standby()[machine], loads[machine])
                    .isCarried()) {
                return false;
            }
        }
        return true;
    }

    ScheduleDemand.Totals totals(int[] slices) {
        double stored = 0;
        double flow = 0;
        double waiting = 0;
        double monthly = 0;
        for (int slice : slices) {
            SegmentDemand segment = demand.segment(segmentOf[slice]);
            stored += segment.storedBytes();
            flow += segment.flow();
            waiting += segment.waitingBytes(slice);
            monthly += segment.monthlyBytes();
        }
        return new ScheduleDemand.Totals(stored, flow, waiting, monthly);
    }

    /** For one machine's slices, in the order of their windows. */
    boolean carries(int[] slices, ScheduleDemand.Totals load) {
        return load.flow() + crowdFlow(slices) <= port.flow()
                && hardware.onDisk(load.storedBytes(), load.waitingBytes()) <= hardware.room
                && keepsDeadlines(slices, hardware.slowdown(load.flow(), load.waitingBytes()));
    }

    /** The most that a burst adds to a machine's flow: the crowd is at any time within a stretch of the object. */
    double crowdFlow(int[] slices) {
        if (demand.crowdSeconds() == 0) {
            return 0;
        }
        var byCollection = new TreeMap<Integer, List<Integer>>();
        for (int slice : slices) {
            SegmentDemand segment = demand.segment(segmentOf[slice]);
            if (segment.crowdFlow() > 0) {
                byCollection
                        .computeIfAbsent(segment.collection(), none -> new ArrayList<>())
                        .add(slice);
            }
        }
        return byCollection.values().stream().mapToDouble(this::crowdFlowWithin).sum();
    }

    /** The same for some slices of one collection. */
    private double crowdFlowWithin(List<Integer> slices) {
        int[] times = slices.stream()
                .mapToInt(demand.schedule()::inCollection)
                .sorted()
                .toArray();
        SegmentDemand earliest = demand.segment(segmentOf[Collections.min(slices)]);
        double stretch = demand.crowdSlices(earliest);
        int peak = 0;
        for (int first = 0, last = 0; last < times.length; last++) {
            while (times[last] - times[first] >= stretch) {
                first++;
            }
            peak = Math.max(peak, last - first + 1);
        }
        return peak * earliest.crowdFlow();
    }

    /** The longest that a pass of any of these can keep a more urgent one waiting. */
    double blockingSeconds(int[] slices, double slowdown) {
        double longest = 0;
        for (int slice : slices) {
            double blocking = hardware.blockingSeconds(segmentOf[slice], slowdown);
            longest = blocking > longest ? blocking : longest;
        }
        return longest;
    }

    private boolean keepsDeadlines(int[] slices, double slowdown) {
        double blocking = blockingSeconds(slices, slowdown);
        return fitsUnderLine(slices, slowdown, blocking) || PassSteps.fit(this, slices, slowdown, blocking);
    }

    private boolean fitsUnderLine(int[] slices, double slowdown, double blocking) {
        var due = new DemandBound();
        for (int i = 0; i < slices.length; i++) {
            int segment = segmentOf[slices[i]];
            double window = demand.segment(segment).window(slices[i]);
            due.add(recurrences[segment], hardware.readSeconds(segment) * slowdown, window);
            // Only a pass that is due later can hold this one up, and the last in order has none.
            boolean last = i == slices.length - 1;
            double margin = (last ? 0 : blocking) + hardware.drainSeconds(segment, slowdown);
            if (!due.fitsIn(window, margin) || (last && !due.fitsEverAfter(margin))) {
                return false;
            }
        }
        return true;
    }
}
