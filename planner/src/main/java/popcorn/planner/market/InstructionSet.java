package popcorn.planner.market;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import popcorn.planner.input.Values;

/** What decides which kernel a processor runs, and so which of {@link CoreCurves} is its own. */
enum InstructionSet {
    /** Or any other processor that has only the Java loops. */
    NEON("java"),
    AVX2("native"),
    AVX512("native"),
    GFNI("native");

    /** Its row of homomorphic speeds. */
    final String homomorphic;

    InstructionSet(String homomorphic) {
        this.homomorphic = homomorphic;
    }

    /** Its row of XOR rates. */
    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Nothing, if the offer does not give its vectors' width. */
    static Optional<InstructionSet> of(Offer offer, @Nullable String arch) {
        boolean gfni = offer.get("gfni", Values.flag()).orElse(false);
        return offer.get("vector_bits", Values.oneOf(List.of("128", "256", "512")))
                .map(bits -> bits.equals("128") || "arm64".equals(arch)
                        ? NEON
                        : gfni ? GFNI : bits.equals("512") ? AVX512 : AVX2);
    }
}
