package popcorn.planner.provision;

import java.util.PriorityQueue;
import java.util.stream.IntStream;
import popcorn.core.plan.MachineType;
import popcorn.planner.market.Market;

/** Machines of one type, in one lane, that share a run of slices. */
final class Pool {
    private final MachineType type;
    private final int machines;
    private final int firstSlice;
    private final int[] machineOf;

    /** Empty without a spare. */
    private final int[] standbyOf;

    /** How many slices each machine stores and does not serve. */
    private final int[] idleCopies;

    private Pool(MachineType type, int machines, int firstSlice, int[] machineOf) {
        this(type, machines, firstSlice, machineOf, new int[0]);
    }

    private Pool(MachineType type, int machines, int firstSlice, int[] machineOf, int[] standbyOf) {
        this.standbyOf = standbyOf;
        idleCopies = new int[machines];
        for (int machine : standbyOf) {
            idleCopies[machine]++;
        }
        this.type = type;
        this.machines = machines;
        this.firstSlice = firstSlice;
        this.machineOf = machineOf;
    }

    /** Slices go round the machines in turn, as the paper stripes them. */
    static Pool striped(MachineType type, int machines, int firstSlice, int slices) {
        return new Pool(
                type,
                machines,
                firstSlice,
                IntStream.range(0, slices).map(slice -> slice % machines).toArray());
    }

    /**
     * Each slice of a run of segments, the heaviest first, goes to the machine with the least to do. So every machine gets
     * some early slices, which need its disk, and some late ones, which need its processor and can be interrupted.
     */
    static Pool balanced(Capacity capacity, int from, int to, int machines) {
        Design design = capacity.design;
        double[] shares = capacity.shares(from, to, machines);
        double[] load = new double[machines];
        int[] held = new int[machines];
        int first = design.start(from);
        int[] machineOf = new int[design.start(to) - first];
        int most = (int) Math.max(
                Math.ceilDiv(machineOf.length, machines),
                Math.min(capacity.slicesByEgress(), capacity.slicesByStorage(from, to)));
        var open = new PriorityQueue<Integer>(
                machines, (a, b) -> load[a] != load[b] ? Double.compare(load[a], load[b]) : a - b);
        IntStream.range(0, machines).forEach(open::add);
        for (int slice = 0; slice < machineOf.length; slice++) {
            int machine = open.remove();
            machineOf[slice] = machine;
            load[machine] += shares[design.segmentOf(first + slice)];
            if (++held[machine] < most) {
                open.add(machine);
            }
        }
        return new Pool(capacity.type, machines, first, machineOf);
    }

    Pool withStandby(int[] standby) {
        return new Pool(type, machines, firstSlice, machineOf, standby);
    }

    /** The pool once a machine's slices are served by their standbys. */
    Pool without(int lost) {
        return new Pool(
                type,
                machines,
                firstSlice,
                IntStream.range(0, machineOf.length)
                        .map(i -> machineOf[i] == lost ? standbyOf[i] : machineOf[i])
                        .toArray(),
                IntStream.range(0, machineOf.length)
                        .map(i -> machineOf[i] == lost ? lost : standbyOf[i])
                        .toArray());
    }

    boolean hasStandby() {
        return standbyOf.length > 0;
    }

    int standbyOf(int slice) {
        return standbyOf[slice - firstSlice];
    }

    int idleCopies(int machine) {
        return idleCopies[machine];
    }

    MachineType type() {
        return type;
    }

    int machines() {
        return machines;
    }

    int firstSlice() {
        return firstSlice;
    }

    int endSlice() {
        return firstSlice + machineOf.length;
    }

    int machineOf(int slice) {
        return machineOf[slice - firstSlice];
    }

    double weight() {
        return machines * Market.weight(type);
    }
}
