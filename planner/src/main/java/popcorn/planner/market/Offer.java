package popcorn.planner.market;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.units.BitRate;
import popcorn.core.units.Money;
import popcorn.plan.MachineType;
import popcorn.plan.ServingCost;
import popcorn.plan.Site;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Node;
import popcorn.planner.input.yaml.Section;

/**
 * One machine type as it was written. A user's entry of the same name as a cloud's, such as a calibration, is laid over
 * it key by key.
 *
 * @param layers the entries, the one that wins first
 */
record Offer(String name, List<Section> layers) {
    static final List<String> KEYS = List.of(
            "name",
            "arch",
            "vcpus",
            "cores",
            "vector_bits",
            "memory",
            "storage",
            "sequential_read",
            "sequential_write",
            "mixed_read_write",
            "egress",
            "price",
            "xor",
            "serving",
            "source");
    static final List<String> COMMITMENTS = List.of("on-demand", "1y", "3y");

    private static final Function<String, BitRate> RATE = Values.rate(1e3, 1e18);

    /** An offer that lacks a figure. */
    static final class Incomplete extends Exception {
        private static final long serialVersionUID = 1;

        final String key;

        Incomplete(String key, String what) {
            super("no " + what + " is known");
            this.key = key;
        }
    }

    static Offer of(Section entry) {
        return new Offer(entry.require("name", Offer::typeName, "big-box"), List.of(entry));
    }

    private static String typeName(String text) {
        if (!MachineType.NAME.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "'%s' cannot name a machine. Use letters, digits, dots and dashes.".formatted(text));
        }
        return text;
    }

    Offer over(Offer base) {
        return new Offer(
                name, Stream.concat(layers.stream(), base.layers.stream()).toList());
    }

    private Optional<Section> with(String key) {
        return layers.stream().filter(layer -> layer.has(key)).findFirst();
    }

    private <T> Optional<T> get(String key, Function<String, T> parser) {
        return with(key).flatMap(layer -> layer.get(key, parser));
    }

    private <T> T need(String key, Function<String, T> parser, String what) throws Incomplete {
        return get(key, parser).orElseThrow(() -> new Incomplete(key, what));
    }

    /** A single price holds under any commitment. */
    Optional<Money> price(String commitment) {
        return with("price")
                .flatMap(layer -> layer.node("price").orElseThrow() instanceof Node.Mapping
                        ? layer.section("price", COMMITMENTS).get(commitment, Money::parsePerHour)
                        : layer.get("price", Money::parsePerHour));
    }

    MachineType resolve(Site site, boolean needsPrice) throws Incomplete {
        int vcpus = need("vcpus", Values.whole(1, 4096), "vCPU count");
        int cores = get("cores", Values.whole(1, 4096)).orElse(Math.max(1, vcpus / 2));
        BitRate read = need("sequential_read", RATE, "disk throughput");
        Optional<BitRate> mixed = get("mixed_read_write", RATE);
        BitRate write = mixed.isPresent() ? mixed.get() : need("sequential_write", RATE, "disk write throughput");
        Optional<Money> price = price(site.commitment());
        if (price.isEmpty() && needsPrice) {
            throw new Incomplete("price", site.commitment() + " price");
        }
        Optional<Section> measured = with("xor");
        Function<Money, Double> discounted = money -> money.usd() * (1 - site.discount());
        return new MachineType(
                name,
                get("arch", Values.oneOf(List.of("amd64", "arm64"))).orElse(null),
                vcpus,
                cores,
                need("memory", Values.size(1e6, 1e15), "memory size").count(),
                need("storage", Values.size(1e6, 1e18), "storage size").count(),
                read.bitsPerSecond(),
                write.bitsPerSecond(),
                mixed.orElse(read).bitsPerSecond(),
                get("egress", RATE).map(BitRate::bitsPerSecond).orElse(null),
                price.map(discounted).orElse(null),
                price("on-demand").map(discounted).orElse(null),
                measured.isPresent()
                        ? xorRates(measured.get(), "xor")
                        : CoreCurves.estimate(
                                need("vector_bits", Values.oneOf(CoreCurves.WIDTHS), "XOR throughput"), cores),
                measured.isEmpty(),
                with("serving").map(Offer::servingCost).orElseGet(CoreCurves::servingCost),
                layers.stream()
                        .map(layer -> layer.get("source", text -> text)
                                .orElse(layer.location("name").toString()))
                        .collect(Collectors.joining("; over ")));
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

    static List<MachineType.XorRate> xorRates(Section section, String key) {
        if (!(section.node(key).orElse(null) instanceof Node.Mapping points)
                || points.members().isEmpty()) {
            throw section.error(key, "give throughput by batch size, like {1: 400 Gbps, 256: 3000 Gbps}.");
        }
        var rates = new TreeMap<Integer, MachineType.XorRate>();
        points.members().forEach((size, point) -> {
            int batch = Section.parse(
                    new Node.Scalar(size, point.location()), section.pathOf(key), Values.whole(1, 1 << 20));
            rates.put(
                    batch,
                    new MachineType.XorRate(
                            batch,
                            Section.parse(point.value(), section.pathOf(key), RATE)
                                            .bitsPerSecond()
                                    / 1e9));
        });
        return List.copyOf(rates.values());
    }
}
