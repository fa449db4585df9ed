package popcorn.pir.seal;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.stream.IntStream;
import popcorn.pir.ring.Pages;

/**
 * How a query carries its selectors, each an encrypted bit. A ciphertext holds 2^levels of them, and each level needs a
 * Galois key.
 */
public record QueryShape(int selectors, int levels) {
    /** Each level adds noise; {@link Noise} allows for so many. */
    static final int MAX_LEVELS = 9;

    private static final int CIPHERTEXT_BYTES = WireForm.seededBytes(2);
    private static final int GALOIS_KEY_BYTES = 2 * WireForm.seededBytes(3);

    /** The shortest, and of two such the one with fewer levels. */
    public static QueryShape of(int selectors) {
        return IntStream.rangeClosed(0, MAX_LEVELS)
                .mapToObj(levels -> new QueryShape(selectors, levels))
                .min(Comparator.comparingLong(QueryShape::bytes).thenComparingInt(QueryShape::levels))
                .orElseThrow();
    }

    int ciphertexts() {
        return Math.ceilDiv(selectors, 1 << levels);
    }

    public long bytes() {
        return (long) ciphertexts() * CIPHERTEXT_BYTES + (long) levels * GALOIS_KEY_BYTES;
    }

    /** Throws {@link IllegalArgumentException} unless the bytes are such a query, with every coefficient in range. */
    void check(byte[] query) {
        if (query.length != bytes()) {
            throw new IllegalArgumentException("a query has %d bytes, not %d".formatted(bytes(), query.length));
        }
        ByteBuffer in = WireForm.littleEndian(query);
        for (int i = 0; i < ciphertexts(); i++) {
            WireForm.skipSeeded(in, 1, 2);
        }
        WireForm.skipSeeded(in, 2 * levels, 3);
    }

    /** The power of x that holds a selector within its ciphertext. With its bits reversed, expansion yields them in order. */
    int powerOf(int selector) {
        return levels == 0 ? 0 : Integer.reverse(selector) >>> (Integer.SIZE - levels);
    }

    /** The automorphism x to x^element negates the terms whose lowest set bit of degree is {@code level}. */
    static int galoisElement(int level) {
        return (Pages.DEGREE >> level) + 1;
    }
}
