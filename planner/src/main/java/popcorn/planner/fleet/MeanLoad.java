package popcorn.planner.fleet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.Segment;
import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.demand.SegmentDemand;
import popcorn.planner.market.Market;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.ProcessorTime;
import popcorn.planner.provision.Pyramid;
import popcorn.planner.provision.Wear;

/** What a pool's machines do at the planned mean load, as opposed to the worst case that they are sized for. */
public final class MeanLoad {

    private final CandidateSchedule schedule;
    private final ScheduleDemand demand;
    private final Hardware hardware;
    private final double arrivalsShare;
    private final List<Machine.Load> loads = new ArrayList<>();

    // By segment: a slice's passes a second, and the time that each takes the disk and the processor.
    private final double[] passes;
    private final double[] read;
    private final double[] compute;

    private final double[] segmentMachines;
    private final double[] segmentDiskBound;
    private double fairUse;

    /** {@code demand} is a schedule's {@link ScheduleDemand#mean}. */
    public MeanLoad(ScheduleDemand demand, Pool pool) {
        this.demand = demand;
        schedule = demand.schedule();
        hardware = new Hardware(demand, pool.type());
        ProcessorTime processorTime = ProcessorTime.expected(pool.type());
        arrivalsShare = processorTime.shareOfArrivals(schedule.pyramids, Pyramid::arrivalsPerSecond);
        passes = new double[schedule.segments()];
        read = new double[passes.length];
        compute = new double[passes.length];
        segmentMachines = new double[passes.length];
        segmentDiskBound = new double[passes.length];
        for (int segment = 0; segment < passes.length; segment++) {
            Pyramid pyramid = schedule.pyramid(segment);
            passes[segment] = Segment.passesPerSecond(pyramid.arrivalsPerSecond(), schedule.cycleSeconds(segment));
            read[segment] = 8 * schedule.pass(segment).bytes() / pool.type().readBps();
            compute[segment] = processorTime.ofPass(
                    pyramid.arrivalsPerSecond() / passes[segment],
                    schedule.pass(segment).layout());
        }
        int[][] held = pool.slicesByMachine();
        double[] stored = pool.storedBytes(schedule);
        double[] written = Wear.bytesPerDay(schedule, pool);
        for (int machine = 0; machine < pool.machines(); machine++) {
            loads.add(load(held[machine], stored[machine], written[machine]));
        }
    }

    private Machine.Load load(int[] slices, double storedBytes, double writtenPerDay) {
        MachineType type = hardware.type;
        int[] segmentOf = schedule.segmentOfSlice();
        double startup = schedule.allowance(0, 0);
        double flow = 0;
        double waiting = 0;
        for (int slice : slices) {
            SegmentDemand segment = demand.segment(segmentOf[slice]);
            flow += segment.flow();
            fairUse += segment.monthlyBytes() / Market.fairUsePayloadBytes(type);
            // A reply is computed about half a cycle after its query, and waits until it is asked for.
            waiting += segment.flow() * Math.max(0, segment.window(slice) - startup + segment.cycleSeconds() / 2);
        }
        double replyShare = hardware.replyDiskShare(flow, waiting);
        double cpu = arrivalsShare;
        double busy = 0;
        double disk = replyShare;
        for (int slice : slices) {
            int segment = segmentOf[slice];
            double computing = compute[segment] / (1 - arrivalsShare);
            double reading = read[segment] / (1 - replyShare);
            double time = passes[segment] * Math.max(computing, reading);
            busy += time;
            cpu += passes[segment] * compute[segment];
            disk += passes[segment] * read[segment];
            segmentMachines[segment] += time;
            segmentDiskBound[segment] += reading > computing ? time : 0;
        }
        Double cap = type.egressBps();
        return new Machine.Load(
                round(busy + arrivalsShare * (1 - busy)),
                round(cpu),
                round(disk),
                round(hardware.onDisk(storedBytes, waiting) / type.storageBytes()),
                round(Math.min(waiting, type.waitingReplyBytes()) / type.memoryBytes()),
                cap == null ? null : round(8 * flow / cap),
                (long) writtenPerDay);
    }

    private static double round(double share) {
        return Math.round(share * 1e4) / 1e4;
    }

    public Machine.Load of(int machine) {
        return loads.get(machine);
    }

    /** How many machines' worth of time a segment takes, over all lanes. */
    public double machinesFor(int segment) {
        return round(segmentMachines[segment] * schedule.lanes);
    }

    /** What a segment's passes wait for. */
    public Limit bound(int segment) {
        return 2 * segmentDiskBound[segment] > segmentMachines[segment] ? Limit.DISK : Limit.CPU;
    }

    /** The resource that the pool is nearest to running out of. */
    public Limit tightest() {
        double busy = mean(Machine.Load::busy);
        double storage = mean(Machine.Load::storage);
        double egress = Math.max(fairUse / loads.size(), mean(load -> Objects.requireNonNullElse(load.egress(), 0.0)));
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
