package popcorn.planner.model.stream;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.Segment;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.ProcessorTime;
import popcorn.planner.provision.Pyramid;

/** What a pool's machines do at the planned mean load, as opposed to the worst case that they are sized for. */
final class MeanLoad {
    private static final double SECONDS_PER_DAY = 86_400;

    private final CandidateSchedule schedule;
    private final Pool pool;
    private final List<Machine.Load> loads = new ArrayList<>();
    private final double[] segmentMachines;
    private final double[] segmentDiskBound;

    MeanLoad(Capacity capacity, Pool pool) {
        schedule = capacity.schedule;
        this.pool = pool;
        segmentMachines = new double[schedule.segments()];
        segmentDiskBound = new double[schedule.segments()];
        Map<Integer, List<Integer>> held = IntStream.range(pool.firstSlice(), pool.endSlice())
                .boxed()
                .collect(Collectors.groupingBy(pool::machineOf));
        double[] stored = new double[pool.machines()];
        for (int slice = pool.firstSlice(); slice < pool.endSlice(); slice++) {
            double bytes = capacity.storedBytes(schedule.segmentOf(slice));
            stored[pool.machineOf(slice)] += bytes;
            if (pool.hasStandby()) {
                stored[pool.standbyOf(slice)] += bytes;
            }
        }
        for (int machine = 0; machine < pool.machines(); machine++) {
            loads.add(load(capacity, held.getOrDefault(machine, List.of()), stored[machine]));
        }
    }

    private Machine.Load load(Capacity capacity, List<Integer> slices, double storedBytes) {
        MachineType type = pool.type();
        double flow = 0;
        double waiting = 0;
        for (int slice : slices) {
            int segment = schedule.segmentOf(slice);
            Pyramid pyramid = schedule.pyramid(segment);
            double bytesPerSecond =
                    pyramid.arrivalsPerSecond() * pyramid.layout().replyBytes();
            flow += bytesPerSecond;
            // A reply is computed about half a cycle after its query, and waits until it is asked for.
            waiting += bytesPerSecond
                    * Math.max(
                            0,
                            pyramid.timetable().requestedAt(schedule.inCollection(slice))
                                    - schedule.cycleSeconds(segment) / 2);
        }
        double replyShare = capacity.replyDiskShare(flow, waiting);
        double cpu = ProcessorTime.shareOfArrivals(type, schedule.pyramids, Pyramid::arrivalsPerSecond);
        double arrivalsShare = cpu;
        double busy = 0;
        double disk = replyShare;
        for (int slice : slices) {
            int segment = schedule.segmentOf(slice);
            Pyramid pyramid = schedule.pyramid(segment);
            double rate = pyramid.arrivalsPerSecond();
            double read = 8 * pyramid.passBytes() / type.readBps();
            double passes = Segment.passesPerSecond(rate, schedule.cycleSeconds(segment));
            double compute = ProcessorTime.ofPass(type, rate / passes, pyramid.layout());
            double time = passes * Math.max(compute / (1 - arrivalsShare), read / (1 - replyShare));
            busy += time;
            cpu += passes * compute;
            disk += passes * read;
            segmentMachines[segment] += time;
            segmentDiskBound[segment] += read / (1 - replyShare) > compute / (1 - arrivalsShare) ? time : 0;
        }
        Double cap = type.egressBps();
        return new Machine.Load(
                round(busy + arrivalsShare * (1 - busy)),
                round(cpu),
                round(disk),
                round(capacity.onDisk(storedBytes, waiting) / type.storageBytes()),
                round(Math.min(waiting, type.waitingReplyBytes()) / type.memoryBytes()),
                cap == null ? null : round(8 * flow / cap),
                (long) (capacity.spilledBytesPerSecond(flow, waiting) * SECONDS_PER_DAY));
    }

    private static double round(double share) {
        return Math.round(share * 1e4) / 1e4;
    }

    Machine.Load of(int machine) {
        return loads.get(machine);
    }

    /** How many machines' worth of time a segment takes, over all lanes. */
    double machinesFor(int segment) {
        return round(segmentMachines[segment] * schedule.lanes);
    }

    /** What a segment's passes wait for. */
    Limit bound(int segment) {
        return 2 * segmentDiskBound[segment] > segmentMachines[segment] ? Limit.DISK : Limit.CPU;
    }

    /** The resource that the pool is nearest to running out of. */
    Limit tightest() {
        double busy = mean(Machine.Load::busy);
        double storage = mean(Machine.Load::storage);
        double egress = mean(load -> Objects.requireNonNullElse(load.egress(), 0.0));
        if (busy >= Math.max(storage, egress)) {
            return 2 * Arrays.stream(segmentDiskBound).sum()
                            > Arrays.stream(segmentMachines).sum()
                    ? Limit.DISK
                    : Limit.CPU;
        }
        return storage > egress ? Limit.STORAGE : Limit.EGRESS;
    }

    private double mean(ToDoubleFunction<Machine.Load> resource) {
        return loads.stream().mapToDouble(resource).average().orElseThrow();
    }
}
