package popcorn.planner.market;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.plan.HomomorphicCost;
import popcorn.plan.MachineType;
import popcorn.plan.ServingCost;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;

/** Estimates processor time for machines that nobody has calibrated, from one core that we measured. */
public final class CoreCurves {

    private static final Section CURVES = new Section(
            Defaults.resource("core-curves.yaml"),
            "",
            List.of("format_version", "source", "discount", "serving", "xor", "homomorphic"));

    private static final double SPEED = 1 - CURVES.require("discount", Values.share(0, 1), "50%");

    private static final ServingCost SERVING = Build.servingCost(CURVES);

    private static final Map<InstructionSet, List<MachineType.XorRate>> XOR = forEachSet(set -> Build.xorRates(
            CURVES.section(
                    "xor",
                    Stream.of(InstructionSet.values()).map(InstructionSet::key).toList()),
            set.key()));

    private static final Map<InstructionSet, HomomorphicCost> HOMOMORPHIC = forEachSet(set -> Build.homomorphicCost(
                    CURVES.section("homomorphic", List.of("java", "native")), set.homomorphic, true)
            .times(SPEED));

    private CoreCurves() {}

    private static <T> Map<InstructionSet, T> forEachSet(Function<InstructionSet, T> row) {
        return Stream.of(InstructionSet.values()).collect(Collectors.toMap(set -> set, row));
    }

    /** The estimate, for a machine that states none. */
    public static ServingCost servingCost() {
        return discounted(SERVING);
    }

    public static ServingCost discounted(ServingCost measured) {
        return new ServingCost(
                measured.viewerSeconds() / SPEED,
                measured.connectionSeconds() / SPEED,
                measured.replySeconds() / SPEED,
                measured.throughputBps() * SPEED);
    }

    static HomomorphicCost homomorphic(InstructionSet set) {
        return requireNonNull(HOMOMORPHIC.get(set));
    }

    /** A home computer with AVX2 and a SATA SSD, as a peer is taken to be. */
    public static MachineType peer(int cores, Bytes memory, Bytes disk, BitRate uplink) {
        return unlisted("peer", cores, cores, memory, disk, 4e9, 4e9, uplink.bitsPerSecond(), 0.0);
    }

    /** A middling server for rent, of 8 cores, two NVMe disks and a port of 10 Gbps, for weighing choices that must not depend on a provider. */
    public static MachineType typicalServer() {
        return unlisted("typical", 16, 8, new Bytes(64 * Bytes.GB), new Bytes(3840 * Bytes.GB), 32e9, 16e9, 10e9, null);
    }

    private static MachineType unlisted(
            String name,
            int vcpus,
            int cores,
            Bytes memory,
            Bytes disk,
            double readBps,
            double writeBps,
            double egressBps,
            @Nullable Double usd) {
        return new MachineType(
                name,
                null,
                vcpus,
                cores,
                memory.count(),
                disk.count(),
                readBps,
                writeBps,
                readBps,
                egressBps,
                usd,
                usd,
                estimate(InstructionSet.AVX2, cores),
                true,
                homomorphic(InstructionSet.AVX2),
                servingCost(),
                "an estimate",
                null);
    }

    static List<MachineType.XorRate> estimate(InstructionSet set, int cores) {
        double scale = cores * SPEED;
        return requireNonNull(XOR.get(set)).stream()
                .map(rate -> new MachineType.XorRate(rate.batch(), rate.gbps() * scale))
                .toList();
    }
}
