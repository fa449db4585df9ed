package popcorn.planner.provision;

import java.util.List;
import java.util.stream.IntStream;
import popcorn.plan.MachineType;
import popcorn.planner.market.Market;

/** Machines of one type, in one lane, that share a run of slices. */
public final class Pool {
    private final MachineType type;
    private final int machines;
    private final int firstSlice;
    private final int[] machineOf;

    /** Empty without a spare. */
    private final int[] standbyOf;

    /** By lane, the ids that its first machines have from an earlier plan. */
    private final List<List<String>> knownIds;

    /** {@code machineOf} gives the machine of each slice, from the first. */
    public Pool(MachineType type, int machines, int firstSlice, int[] machineOf) {
        this(type, machines, firstSlice, machineOf, new int[0], List.of());
    }

    private Pool(
            MachineType type,
            int machines,
            int firstSlice,
            int[] machineOf,
            int[] standbyOf,
            List<List<String>> knownIds) {
        this.knownIds = knownIds;
        this.standbyOf = standbyOf;

        this.type = type;
        this.machines = machines;
        this.firstSlice = firstSlice;
        this.machineOf = machineOf;
    }

    /** Slices go round the machines in turn, as the paper stripes them. */
    public static Pool roundRobin(MachineType type, int machines, int firstSlice, int slices) {
        return new Pool(
                type,
                machines,
                firstSlice,
                IntStream.range(0, slices).map(slice -> slice % machines).toArray());
    }

    public Pool withStandby(int[] standby) {
        return new Pool(type, machines, firstSlice, machineOf, standby, knownIds);
    }

    public Pool withIds(List<List<String>> ids) {
        return new Pool(type, machines, firstSlice, machineOf, standbyOf, ids);
    }

    public List<List<String>> knownIds() {
        return knownIds;
    }

    /** The pool once a machine's slices are served by their standbys. */
    public Pool without(int lost) {
        return new Pool(
                type,
                machines,
                firstSlice,
                IntStream.range(0, machineOf.length)
                        .map(i -> machineOf[i] == lost ? standbyOf[i] : machineOf[i])
                        .toArray(),
                IntStream.range(0, machineOf.length)
                        .map(i -> machineOf[i] == lost ? lost : standbyOf[i])
                        .toArray(),
                knownIds);
    }

    public boolean hasStandby() {
        return standbyOf.length > 0;
    }

    public int standbyOf(int slice) {
        return standbyOf[slice - firstSlice];
    }

    public MachineType type() {
        return type;
    }

    public int machines() {
        return machines;
    }

    public int firstSlice() {
        return firstSlice;
    }

    public int endSlice() {
        return firstSlice + machineOf.length;
    }

    public int machineOf(int slice) {
        return machineOf[slice - firstSlice];
    }

    /** What it costs an hour, with the traffic that its machines are charged for one by one. */
    public double weight(CandidateSchedule schedule) {
        return Market.weight(
                type,
                machines,
                schedule.monthlyBytes(schedule.segmentOf(firstSlice), schedule.segmentOf(endSlice() - 1) + 1));
    }

    public static double weight(List<Pool> pools, CandidateSchedule schedule) {
        return pools.stream().mapToDouble(pool -> pool.weight(schedule)).sum();
    }
}
