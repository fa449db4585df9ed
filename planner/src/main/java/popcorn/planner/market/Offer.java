package popcorn.planner.market;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Evidence;
import popcorn.plan.MachineType;
import popcorn.planner.input.yaml.Section;

/**
 * One model of machine as it was written. A user's entry of the same name as a provider's, such as a calibration, is laid
 * over it key by key.
 *
 * @param own the user's entry, if there is one
 * @param listed the price list's entries, the one that wins first
 */
record Offer(String name, @Nullable Section own, List<Section> listed, Citations sources) {
    static final List<String> KEYS = List.of(
            "name",
            "arch",
            "vcpus",
            "cores",
            "vector_bits",
            "gfni",
            "memory",
            "storage",
            "disks",
            "disk_layout",
            "disk_writes_per_day",
            "disk_price",
            "sequential_read",
            "sequential_write",
            "mixed_read_write",
            "egress",
            "line_rate",
            "ports",
            "traffic",
            "fair_use",
            "price",
            "setup_fee",
            "order_limit",
            "xor",
            "homomorphic",
            "serving",
            "source");

    static final List<String> LISTED_KEYS =
            Stream.concat(KEYS.stream(), Stream.of("evidence")).toList();

    private static final List<String> EVIDENCE_KEYS =
            List.of("shape", "disk", "network", "traffic", "price", "price_monthly", "price_1y", "price_3y");

    /** An offer that lacks a figure. */
    static final class Incomplete extends Exception {
        private static final long serialVersionUID = 1;

        final String key;

        Incomplete(String key, String what) {
            super("no " + what + " is known");
            this.key = key;
        }
    }

    static Offer listed(Citations sources, Section... layers) {
        return new Offer(nameOf(layers[0]), null, List.of(layers), sources);
    }

    /** A user's entry, over the one of its name among these if there is one. */
    static Offer own(Section entry, List<Offer> bases) {
        String name = nameOf(entry);
        return bases.stream()
                .filter(base -> base.name.equals(name))
                .findFirst()
                .map(base -> new Offer(name, entry, base.listed, base.sources))
                .orElseGet(() -> new Offer(name, entry, List.of(), Citations.NONE));
    }

    static String nameOf(Section entry) {
        return entry.require("name", Offer::typeName, "big-box");
    }

    private static String typeName(String text) {
        if (!MachineType.NAME.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "'%s' cannot name a machine. Use letters, digits, dots and dashes.".formatted(text));
        }
        return text;
    }

    /** The entry that gives a key. */
    Optional<Section> with(String key) {
        if (own != null && own.has(key)) {
            return Optional.of(own);
        }
        for (Section layer : listed) {
            if (layer.has(key)) {
                return Optional.of(layer);
            }
        }
        return Optional.empty();
    }

    <T> Optional<T> get(String key, Function<String, T> parser) {
        return with(key).flatMap(layer -> layer.get(key, parser));
    }

    <T> T need(String key, Function<String, T> parser, String what) throws Incomplete {
        return get(key, parser).orElseThrow(() -> new Incomplete(key, what));
    }

    /** The source of a key's figure, unless the user gave that: the first of these names that the list's evidence has. */
    Optional<Evidence> evidence(String key, Evidence.Figure figure, String... names) {
        return own != null && own.has(key)
                ? Optional.empty()
                : Stream.of(names)
                        .flatMap(each -> listed.stream()
                                .flatMap(layer ->
                                        sources.cited(layer.section("evidence", EVIDENCE_KEYS), each, figure).stream()))
                        .findFirst();
    }
}
