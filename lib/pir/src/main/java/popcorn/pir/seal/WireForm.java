package popcorn.pir.seal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import popcorn.pir.ring.Pages;

/**
 * Converts between SEAL's saved form of an object and ours, which is only coefficients and seeds, at a fixed length.
 *
 * <p>SEAL's loaders trust the counts in what they read: one forged count aborts the process. So nothing from the network
 * is handed to them as it came. We save a sample object of our own, and copy range-checked coefficients into the places
 * where the sample has its own. Every header and count that SEAL then sees was written by the SEAL in this process.
 */
final class WireForm {
    /** Every prime is under 2^40. */
    private static final int COEFFICIENT_BYTES = 5;

    private static final int SEED_BYTES = 64;
    private static final int HEADER_BYTES = 16;
    private static final int PARAMETERS_ID_BYTES = 32;
    private static final byte BLAKE2XB = 1;

    private final ByteBuffer sample;
    private final List<Polynomial> polynomials = new ArrayList<>();
    private final List<Span> ciphertexts = new ArrayList<>();
    private final List<Integer> seedOffsets = new ArrayList<>();

    private record Polynomial(int offset, long prime) {}

    private record Span(int offset, int bytes) {}

    private WireForm(byte[] saved) {
        sample = littleEndian(saved);
    }

    /** A seeded ciphertext has its second, random, half replaced by the seed that it grows from. */
    static WireForm ofCiphertext(byte[] saved, int primes, boolean seeded) {
        var form = new WireForm(saved);
        form.walkCiphertext(primes, seeded);
        expect(!form.sample.hasRemaining());
        return form;
    }

    static WireForm ofGaloisKeys(byte[] saved, boolean seeded) {
        var form = new WireForm(saved);
        form.skip(HEADER_BYTES + PARAMETERS_ID_BYTES);
        for (long element = form.sample.getLong(); element > 0; element--) {
            for (long key = form.sample.getLong(); key > 0; key--) {
                form.walkCiphertext(SealContext.PRIMES.size(), seeded);
            }
        }
        expect(!form.sample.hasRemaining());
        return form;
    }

    private void walkCiphertext(int primes, boolean seeded) {
        // Then the NTT flag; after the three sizes come the scale and the correction factor.
        skip(HEADER_BYTES + PARAMETERS_ID_BYTES + 1);
        expect(sample.getLong() == 2 && sample.getLong() == Pages.DEGREE && sample.getLong() == primes);
        skip(Double.BYTES + Long.BYTES + HEADER_BYTES);
        int count = (seeded ? 1 : 2) * primes;
        expect(sample.getLong() == (long) count * Pages.DEGREE);
        ciphertexts.add(new Span(sample.position(), count * Pages.DEGREE * Long.BYTES));
        for (int i = 0; i < count; i++) {
            polynomials.add(new Polynomial(sample.position(), SealContext.PRIMES.get(i % primes)));
            skip(Pages.DEGREE * Long.BYTES);
        }
        if (seeded) {
            skip(HEADER_BYTES);
            expect(sample.get() == BLAKE2XB);
            seedOffsets.add(sample.position());
            skip(SEED_BYTES);
        }
    }

    private void skip(int bytes) {
        expect(sample.remaining() >= bytes);
        sample.position(sample.position() + bytes);
    }

    private static void expect(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("this SEAL saves its objects in a form that Popcorn does not know."
                    + " Use a 4.x release built with its default random generator (docs/reference/seal.md).");
        }
    }

    int wireBytes() {
        return polynomials.size() * Pages.DEGREE * COEFFICIENT_BYTES + seedOffsets.size() * SEED_BYTES;
    }

    /** Appends the wire form of an object that was saved like the sample. */
    void toWire(byte[] saved, ByteBuffer wire) {
        expect(saved.length == sample.capacity());
        for (Polynomial polynomial : polynomials) {
            for (int i = 0; i < Pages.DEGREE; i++) {
                wire.put(saved, polynomial.offset() + i * Long.BYTES, COEFFICIENT_BYTES);
            }
        }
        seedOffsets.forEach(offset -> wire.put(saved, offset, SEED_BYTES));
    }

    /**
     * Consumes {@link #wireBytes} of a little-endian buffer.
     *
     * @throws IllegalArgumentException if a coefficient is out of range
     */
    byte[] toSeal(ByteBuffer wire) {
        byte[] bytes = blank();
        ByteBuffer saved = littleEndian(bytes);
        for (Polynomial polynomial : polynomials) {
            for (int i = 0; i < Pages.DEGREE; i++) {
                saved.putLong(polynomial.offset() + i * Long.BYTES, coefficient(wire, polynomial.prime()));
            }
        }
        seedOffsets.forEach(offset -> wire.get(bytes, offset, SEED_BYTES));
        return bytes;
    }

    private byte[] blank() {
        byte[] bytes = new byte[sample.capacity()];
        sample.get(0, bytes);
        return bytes;
    }

    private static long coefficient(ByteBuffer wire, long prime) {
        long coefficient = Integer.toUnsignedLong(wire.getInt()) | (Byte.toUnsignedLong(wire.get()) << 32);
        if (coefficient >= prime) {
            throw new IllegalArgumentException("a coefficient is not below its modulus " + prime);
        }
        return coefficient;
    }

    /** The length of a seeded ciphertext under so many primes. */
    static int seededBytes(int primes) {
        return primes * Pages.DEGREE * COEFFICIENT_BYTES + SEED_BYTES;
    }

    /** Checks and passes over an object of so many of those. */
    static void skipSeeded(ByteBuffer wire, int ciphertexts, int primes) {
        for (int polynomial = 0; polynomial < ciphertexts * primes; polynomial++) {
            long prime = SealContext.PRIMES.get(polynomial % primes);
            for (int i = 0; i < Pages.DEGREE; i++) {
                coefficient(wire, prime);
            }
        }
        wire.position(wire.position() + ciphertexts * SEED_BYTES);
    }

    /** For a sample under the first prime alone. */
    byte[] toSeal(ReplyPage page) {
        byte[] bytes = blank();
        ByteBuffer saved = littleEndian(bytes);
        for (int polynomial = 0; polynomial < 2; polynomial++) {
            int offset = polynomials.get(polynomial).offset();
            for (int i = 0; i < Pages.DEGREE; i++) {
                saved.putLong(offset + i * Long.BYTES, page.residue(polynomial, i));
            }
        }
        return bytes;
    }

    /** The coefficients of one ciphertext of an object that was saved like the sample. */
    LongBuffer residues(byte[] saved, int ciphertext) {
        Span span = ciphertexts.get(ciphertext);
        return littleEndian(saved)
                .position(span.offset)
                .limit(span.offset + span.bytes)
                .asLongBuffer();
    }

    static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
