package popcorn.planner.market;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.BitRate;
import popcorn.plan.HomomorphicCost;
import popcorn.plan.MachineType;
import popcorn.plan.ServingCost;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;

/** What a model of machine is made of and how fast it is, which all its ports and terms have in common. */
record Build(
        @Nullable String arch,
        int vcpus,
        int cores,
        long memoryBytes,
        long storageBytes,
        double readBps,
        double replyWriteBps,
        double replyReadBps,
        boolean diskEstimated,
        List<MachineType.XorRate> xor,
        boolean xorEstimated,
        HomomorphicCost homomorphic,
        ServingCost serving) {
    static final Function<String, BitRate> RATE = Values.rate(1e3, 1e18);
    static final Function<String, Integer> DISKS = Values.whole(1, 64);

    static Build of(Offer offer) throws Offer.Incomplete {
        int vcpus = offer.need("vcpus", Values.whole(1, 4096), "vCPU count");
        int cores = offer.get("cores", Values.whole(1, 4096)).orElse(Math.max(1, vcpus / 2));
        double read = diskBps(offer, "sequential_read", "disk throughput");
        Optional<Double> mixed = offer.get("mixed_read_write", RATE).map(BitRate::bitsPerSecond);
        double write = mixed.isPresent() ? mixed.get() : diskBps(offer, "sequential_write", "disk write throughput");
        Optional<Section> measured = offer.with("xor");
        String arch = offer.get("arch", Values.oneOf(List.of("amd64", "arm64"))).orElse(null);
        Optional<InstructionSet> instructions = InstructionSet.of(offer, arch);
        return new Build(
                arch,
                vcpus,
                cores,
                offer.need("memory", Values.size(1e6, 1e15), "memory size").count(),
                offer.need("storage", Values.size(1e6, 1e18), "storage size").count(),
                read,
                write,
                mixed.orElse(read),
                offer.with("sequential_read").isEmpty()
                        || (mixed.isEmpty() && offer.with("sequential_write").isEmpty()),
                measured.isPresent()
                        ? xorRates(measured.get(), "xor")
                        : CoreCurves.estimate(
                                instructions.orElseThrow(() -> new Offer.Incomplete("vector_bits", "XOR throughput")),
                                cores),
                measured.isEmpty(),
                offer.with("homomorphic")
                        .map(machine -> homomorphicCost(machine, "homomorphic", false))
                        .orElseGet(() -> CoreCurves.homomorphic(instructions.orElse(InstructionSet.NEON))),
                offer.with("serving").map(Build::servingCost).orElseGet(CoreCurves::servingCost));
    }

    private static double diskBps(Offer offer, String key, String what) throws Offer.Incomplete {
        return offer.get(key, RATE)
                .map(BitRate::bitsPerSecond)
                .or(() -> offer.get("disks", DISKS)
                        .map(disks -> disks
                                * Defaults.DISK.require(key, RATE, "1 GB/s").bitsPerSecond()))
                .orElseThrow(() -> new Offer.Incomplete(key, what));
    }

    static ServingCost servingCost(Section machine) {
        Section serving = machine.section("serving", List.of("viewer", "connection", "reply", "throughput"));
        double viewer = serving.require("viewer", Values.seconds(0, 1), "0.8 ms");
        return new ServingCost(
                viewer,
                serving.get("connection", Values.seconds(0, 1)).orElse(viewer),
                serving.require("reply", Values.seconds(0, 1), "0.05 ms"),
                serving.require("throughput", RATE, "15 Gbps").bitsPerSecond());
    }

    static HomomorphicCost homomorphicCost(Section machine, String key, boolean estimated) {
        Section core = machine.section(key, List.of("scan", "product", "reply", "row"));
        return new HomomorphicCost(
                core.require("scan", RATE, "8 Gbps").bitsPerSecond(),
                core.require("product", RATE, "25 Gbps").bitsPerSecond(),
                core.require("reply", RATE, "3 Gbps").bitsPerSecond(),
                core.require("row", Values.seconds(1e-6, 1), "0.6 ms"),
                estimated);
    }

    static List<MachineType.XorRate> xorRates(Section section, String key) {
        String example = "{1: 400 Gbps, 256: 3000 Gbps}, which is throughput by batch size";
        var rates = new TreeMap<>(section.table(key, Values.whole(1, 1 << 20), RATE, example));
        if (rates.isEmpty()) {
            throw section.error(key, "write it like %s.".formatted(example));
        }
        return rates.entrySet().stream()
                .map(rate ->
                        new MachineType.XorRate(rate.getKey(), rate.getValue().bitsPerSecond() / 1e9))
                .toList();
    }
}
